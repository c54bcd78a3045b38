"""The LaunchAgent, the wait for mains power, the heartbeat and `uninstall`, against scripted system programs."""

import os
import plistlib
import re
import shutil
import subprocess
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from werkzeug.test import Client

from consolidator.base import mains_wait, paths
from consolidator.base.config import load_settings
from consolidator.base.labels import BLOCK_END, BLOCK_START
from consolidator.memory.locking import store_lock
from consolidator.schedule import daemon, launchd, power, systemd
from consolidator.web.app import audit_site
from store.database import open_store
from tests.command_line import PROGRAM

PORT = "The API listens on port 8410."
LAUNCHCTL = """echo "$*" >> "$HOME/launchctl"
case "$1 $2" in
  bootstrap*) [ ! -e "$HOME/loaded" ] && touch "$HOME/loaded";;
  bootout*) rm "$HOME/loaded";;
  print*nightly) [ -e "$HOME/loaded" ];;
esac"""
BATTERY, UNPLUGGED = {"type": "Battery", "status": "Discharging"}, {"type": "Mains", "online": "0"}


@pytest.fixture(autouse=True)
def script(tmp_path, monkeypatch):
    def write(name, text):
        (file := tmp_path / "bin" / name).parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{text}\n")
        file.chmod(0o755)
        return file

    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    write("launchctl", LAUNCHCTL)
    write("pmset", "echo \"Now drawing from 'AC Power'\"")
    for name in ("systemctl", "osascript"):
        write(name, f'echo "$*" >> "$HOME/{name}"')
    return write


def supply(**supplies):
    for name, values in supplies.items():
        (power.SUPPLIES / name).mkdir(parents=True, exist_ok=True)
        for key, value in values.items():
            (power.SUPPLIES / name / key).write_text(f"{value}\n")


def probe(cli, status=0):
    return next(each for each in cli.json("health", status=status)["probes"] if each["name"] == "schedule")


def front_page():
    settings = load_settings()
    with open_store(settings.store_location) as store:
        return Client(audit_site(settings, store, "secret")).get("http://127.0.0.1/secret/").text


def fire():
    agent = plistlib.loads(launchd.agent_file().read_bytes())
    environment = agent["EnvironmentVariables"] | {"HOME": os.environ["HOME"]}
    environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
    return subprocess.run(agent["ProgramArguments"], env=environment, cwd="/").returncode


def test_the_launch_agent_is_shown_anywhere_without_a_proxys_password(cli, home, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:3128")
    shown = cli("install", "--dry-run", "--for", "launchd").stdout
    agent = plistlib.loads(shown[shown.index("<?xml") : shown.index("</plist>") + 8].encode())
    assert {"Minute": 0} in agent["StartCalendarInterval"]
    assert agent["EnvironmentVariables"]["HTTPS_PROXY"] == "http://***@127.0.0.1:3128"
    assert "hunter2" not in cli("install", "--dry-run").stdout
    cli("install", "--for", "launchd", status=2)
    assert list(home.iterdir()) == []


def test_the_launch_agent_runs_the_night_and_is_probed(cli, ollama, note, home, monkeypatch, configure):
    monkeypatch.setattr(power, "IS_MAC", True)
    configure("run_on_battery = true")
    note(PORT)
    cli("install")
    cli("install")
    assert (fire(), (paths.data_folder() / "store.db").exists()) == (0, False)
    daemon.looks_file().write_text('["2020-01-01", 0, null]')
    assert fire() == 0
    assert cli.texts("facts") == [PORT]
    assert "LaunchAgent is live" in probe(cli)["detail"]
    (home / "loaded").unlink()
    assert "not loaded" in probe(cli, 1)["detail"]
    launchd.agent_file().write_text("<?xml")
    assert "damaged" in launchd.state().fault
    cli("install")
    cli("install", "--undo")
    assert (launchd.installed(), (home / "loaded").exists(), (home / "osascript").exists()) == ([], False, False)


def test_a_broken_program_raises_one_alert_a_day(cli, home, monkeypatch):
    monkeypatch.setattr(power, "IS_MAC", True)
    monkeypatch.setattr(launchd, "program", lambda: str(home / "it's gone"))
    cli("install")
    assert (fire(), fire()) == (127, 127)
    assert (home / "osascript").read_text().count("consolidate failed") == 1


def test_single_looks_retry_a_failure_once(cli, home, script, monkeypatch):
    failing = script("failing", 'echo run >> "$HOME/runs"; exit 1')
    monkeypatch.setattr(daemon, "program", lambda: str(failing))
    monkeypatch.setattr(daemon, "RETRY_AFTER", timedelta(0))
    for status in (1, 1, 0):
        cli("daemon", "--once", status=status)
    assert (home / "runs").read_text() == "run\nrun\n"


@pytest.mark.parametrize(
    ("supplies", "expected"),
    [
        ({}, False),
        ({"BAT0": BATTERY, "AC": UNPLUGGED}, True),
        ({"BAT0": BATTERY, "AC": UNPLUGGED, "usb": {"type": "USB", "online": "1"}}, False),
        ({"mouse": BATTERY | {"scope": "Device"}, "AC": UNPLUGGED}, False),
        ({"mouse": BATTERY}, False),
        ({"ups": BATTERY | {"type": "UPS"}, "AC": UNPLUGGED}, False),
    ],
)
def test_only_the_machines_own_battery_counts(supplies, expected):
    supply(**supplies)
    assert power.is_on_battery() == expected


@pytest.mark.parametrize(
    ("source", "device", "expected"),
    [("Battery", "InternalBattery-0", True), ("AC", "InternalBattery-0", False), ("UPS", "Back-UPS", False)],
)
def test_a_mac_is_asked_with_pmset(script, monkeypatch, source, device, expected):
    monkeypatch.setattr(power, "IS_MAC", True)
    script("pmset", f"echo \"Now drawing from '{source} Power'\"; echo ' -{device} (id=1) 80%'")
    assert power.is_on_battery() == expected


def test_a_night_waits_for_mains_and_hides_nothing(cli, ollama, note):
    cli("install")
    supply(BAT0=BATTERY, AC=UNPLUGGED)
    note(PORT)
    cli()  # by hand, it never waits
    before = cli.json("report")
    assert "waits for mains power" in cli("--scheduled").stdout
    after = cli.json("report")
    assert after["waits_for_mains_since"]
    assert after | {"waits_for_mains_since": None} == before
    assert "waits for mains power" in cli("report").stdout
    assert "waits for mains power" in front_page()
    assert "8410" in front_page()
    assert probe(cli)["status"] == "ok"
    assert f"ConditionPathExists={mains_wait.file()}\n" in (systemd.unit_folder() / systemd.MAINS_SERVICE).read_text()

    mains_wait.file().write_text((datetime.now(UTC) - timedelta(days=3)).isoformat())
    assert "for 3 days" in cli("--scheduled").stderr
    assert "for 3 days" in cli.json("report")["warnings"][0]
    assert probe(cli)["status"] == "warn"

    supply(AC={"online": "1"})
    assert cli.json("--scheduled")["run"]["id"]
    supply(AC=UNPLUGGED)
    assert cli.json("--scheduled")["run"]["skipped"]
    assert not mains_wait.file().exists()


def test_older_units_that_cannot_retry_a_wait_are_named(cli, ollama):
    cli("install")
    (systemd.unit_folder() / systemd.MAINS_TIMER).unlink()
    mains_wait.note()
    assert "Run `consolidate install`" in probe(cli)["detail"]


def test_a_setting_lets_the_night_run_on_battery(cli, ollama, configure):
    supply(BAT0=BATTERY, AC=UNPLUGGED)
    configure("run_on_battery = true")
    assert cli.json("--scheduled")["run"]["id"]


def test_the_daemon_tries_a_waiting_night_until_it_has_run():
    tries = []

    def run():
        tries.append(minute)
        (mains_wait.note if minute < 60 else mains_wait.end)()
        return 0

    nights = daemon.Nights(UTC, run)
    for minute in range(200):
        nights.look(datetime(2027, 6, 1, 2, tzinfo=UTC) + timedelta(minutes=minute))
    assert tries == [0, 15, 30, 45, 60]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_the_unit_carries_proxies_and_any_path(cli, tmp_path, monkeypatch):
    (odd := tmp_path / "o'brien $5 100%").symlink_to(PROGRAM)
    monkeypatch.setattr(systemd, "program", lambda: str(odd))
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:3128")
    monkeypatch.setenv("SSL_CERT_FILE", "/etc/ours.pem")
    cli("install")
    service = systemd.unit_folder() / systemd.SERVICE
    assert '"https_proxy=http://127.0.0.1:3128"' in service.read_text()
    assert '"SSL_CERT_FILE=/etc/ours.pem"' in service.read_text()
    assert systemd.state().program == str(odd)
    environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
    subprocess.run(["systemd-analyze", "--user", "verify", service], env=environment, check=True)


@pytest.mark.parametrize("manager", ["systemd", "launchd"])
def test_a_schedule_carries_every_variable_that_moves_an_agents_folder(cli, tmp_path, monkeypatch, manager):
    docs = Path(__file__).parents[3] / "docs"
    pages = "".join((docs / name).read_text() for name in ("sources.md", "connect.md"))
    variables = set(re.findall(r"`([A-Z_]+_(?:DIR|HOME))`", pages))
    assert {"COPILOT_HOME", "OPENCODE_CONFIG_DIR"} <= variables
    for name in variables:
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    shown = cli("install", "--dry-run", "--for", manager).stdout
    assert [name for name in variables if name not in shown] == []


@pytest.fixture
def heartbeat(configure, monkeypatch):
    """Returns the replies to give before plain OKs, and the paths that were pinged."""
    replies, pinged = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            pinged.append(self.path)
            status, text = replies.pop(0) if replies else (200, b"OK")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text)

        def log_message(self, *_):
            pass

    monkeypatch.setattr("consolidator.nightly.monitoring.FIRST_PAUSE_SECONDS", 0)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        configure(f"heartbeat_url = 'http://127.0.0.1:{server.server_port}/key'")
        yield replies, pinged
        server.shutdown()


def test_neither_a_trial_nor_a_wait_pings(cli, ollama, heartbeat, tmp_path, store_file):
    cli("--store", tmp_path / "trial.db")
    supply(BAT0=BATTERY, AC=UNPLUGGED)
    cli("--scheduled")
    assert heartbeat[1] == []
    cli("--store", store_file)
    assert heartbeat[1] == ["/key/start", "/key"]


@pytest.mark.parametrize(
    ("replies", "starts", "cause"),
    [
        ([(200, b"OK (not found)")], 1, "no such check"),
        ([(200, b"OK (rate limited)")] * 3, 3, "rate limited"),
        ([(503, b""), (200, b"OK (rate limited)")], 3, None),
    ],
)
def test_a_ping_that_did_not_count_is_retried_or_reported(cli, ollama, heartbeat, replies, starts, cause):
    heartbeat[0].extend(replies)
    stderr = cli().stderr
    assert heartbeat[1] == ["/key/start"] * starts + ["/key"]
    assert cause in stderr if cause else "ping failed" not in stderr


def put(file, text="x"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def files_in(home):
    return {file for file in home.rglob("*") if file.is_file()}


def test_uninstall_removes_what_is_ours_and_no_more(cli, ollama, note, home, configure, store_file):
    agents = put(home / "AGENTS.md", "# Mine\n")
    theirs = put(home / ".ollama/models/blob")
    configure(f"exports = [{{ file = '{agents}' }}]")
    log = note(PORT)
    cli()
    cli("install")
    cli("connect", "claude", "--yes")
    put(paths.cache_folder() / "ollama/program/bin/ollama")
    (paths.cache_folder() / "ollama/models").symlink_to(theirs.parent)
    put(paths.data_folder() / "models/small/model.onnx")
    before = files_in(home)

    listed = cli("uninstall", "--dry-run").stdout
    assert all(each in listed for each in ("consolidate.timer", "hook", "AGENTS.md", "embedded Ollama"))
    cli("uninstall", typed="n\n", status=1)
    cli("uninstall", "--yes", "--delete-store", agents, status=2)
    assert files_in(home) == before

    cli("uninstall", typed="y\n")
    assert agents.read_text() == "# Mine\n"
    assert cli.texts("facts") == [PORT]
    assert not paths.cache_folder().exists()
    cli("uninstall", "--yes", "--delete-store", store_file)
    assert files_in(home) == {agents, theirs, log, paths.config_file(), home / "systemctl"}
    assert "nothing to remove" in cli("uninstall").stdout


def test_uninstall_removes_nothing_under_a_run(cli, store_file):
    cached = put(paths.cache_folder() / "replies/one")
    with open_store(str(store_file)) as store, store_lock(store):
        cli("uninstall", "--yes", status=75)
    assert cached.exists()


def test_uninstall_spares_prose_a_broken_block_and_a_store_in_the_cache(cli, home, configure):
    store = put(paths.cache_folder() / "mine/store.db")
    configure(f"store = '{store}'")
    prose = f"It writes between {BLOCK_START} and {BLOCK_END}.\n"
    quoting = put(home / "a.md", f"{prose}{BLOCK_START}\n- fact\n{BLOCK_END}\nmore\n")
    broken = put(home / "b.md", f"{BLOCK_START}\nmine\n")
    [error] = cli.errors("uninstall", "--yes", "--block-in", broken, "--block-in", quoting, status=1)
    assert "b.md was left as it is" in error
    assert (quoting.read_text(), broken.read_text()) == (f"{prose}more\n", f"{BLOCK_START}\nmine\n")
    assert store.exists()
