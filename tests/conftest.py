import os
import time
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import settings

from consolidator.llm.setup import server
from consolidator.nightly.outcome import RunOutcome
from consolidator.picking.picker import PICKED_FROM
from tests.command_line import CommandLine
from tests.scripted_ollama import MODEL, ScriptedOllama

pytest_plugins = ["tests.postgres", "tests.real_ollama"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees this machine's logs, settings, store or Ollama."""
    folder = tmp_path_factory.mktemp("home")
    for name in os.environ:
        if name.startswith(("CONSOLIDATE_", "XDG_", "OLLAMA_", "CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE_", "DBUS_")):
            monkeypatch.delenv(name)
    for name in ("PI_CODING_AGENT_DIR", "OPENCLAW_STATE_DIR", "COPILOT_HOME", "CLINE_DATA_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CONSOLIDATE_TIMEZONE", "UTC")
    monkeypatch.setenv("CONSOLIDATE_SEARCH_BY_MEANING", "false")  # a night would download its model
    monkeypatch.setattr(server, "DEFAULT_URL", f"http://127.0.0.1:{server.free_port()}")
    monkeypatch.setattr("consolidator.llm.server.FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr("consolidator.schedule.power.IS_MAC", False)
    monkeypatch.setattr("consolidator.schedule.power.SUPPLIES", folder / "power_supply")
    return folder


@pytest.fixture
def ollama(monkeypatch):
    scripted = ScriptedOllama()
    monkeypatch.setenv("OLLAMA_HOST", scripted.url)
    monkeypatch.setenv("CONSOLIDATE_MODEL", MODEL)
    yield scripted
    scripted.close()


@pytest.fixture
def picks_all(monkeypatch):
    """For tests of what happens to a statement after it is picked."""
    monkeypatch.setattr("consolidator.picking.picker.PICKED_FROM", dict.fromkeys(PICKED_FROM, 0))


@pytest.fixture
def spend(monkeypatch):
    """Moves the clock on by so many seconds, for the rest of the run. Each run starts at the real time."""
    spent, real, begin = [], time.monotonic, RunOutcome.__init__
    monkeypatch.setattr(time, "monotonic", lambda: real() + sum(spent))
    monkeypatch.setattr(RunOutcome, "__init__", lambda *given, **named: spent.clear() or begin(*given, **named))
    return spent.append


@pytest.fixture
def cli():
    return CommandLine()


@pytest.fixture
def store_file(home):
    from consolidator.base.paths import data_folder

    return data_folder() / "store.db"


@pytest.fixture
def note(home):
    """Writes a daily note where the job finds it by itself."""
    folder = home / ".openclaw/workspace/memory"
    folder.mkdir(parents=True)

    def write(*lines, days_ago=0, project="kiln", suffix=""):
        path = folder / f"{(datetime.now(UTC) - timedelta(days=days_ago)).date()}{suffix}.md"
        path.write_text(f"---\nproject: {project}\n---\n" + "".join(f"- {line}\n" for line in lines))
        return path

    return write


@pytest.fixture
def configure(home):
    def write(text):
        from consolidator.base.paths import config_file

        config_file().parent.mkdir(parents=True, exist_ok=True)
        config_file().write_text(text)

    return write
