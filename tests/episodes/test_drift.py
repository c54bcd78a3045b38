import os
from datetime import UTC, datetime, timedelta

import pytest

from episodes.drift import drift_warnings
from episodes.model import ReadOptions
from episodes.reading import read_episode
from tests.command_line import shared
from tests.episodes import test_codex as codex
from tests.episodes.files import jsonl, read
from tests.episodes.test_claude_code import assistant, record, user

GEMINI = {"sessionId": "s", "projectHash": "ab"}


def warnings(tmp_path, *logs):
    return drift_warnings(read(tmp_path / f"{at}.jsonl", jsonl(*log)).census for at, log in enumerate(logs))


def test_unknown_records_are_summed_over_an_agents_files(tmp_path):
    claude = [user("Go.", version="3.0.1"), *(record("utterance") for _ in range(5))]
    items = [codex.record("event_msg", type="item_completed", item={"type": "Speech"})] * 10
    assert warnings(tmp_path, claude) == []
    first, second = warnings(tmp_path, claude, claude, [codex.header(cli_version="0.200.0"), *items])
    assert first.startswith("Claude Code 3.0.1 may have changed its format: 10 of 12 records are of unknown kinds (utt")
    assert second.startswith("Codex 0.200.0 ")
    assert "(item_completed/Speech)" in second


def test_a_small_share_of_unknown_records_is_no_drift(tmp_path):
    assert warnings(tmp_path, [*(user("Go.") for _ in range(50)), *(record("badge") for _ in range(10))]) == []


@pytest.mark.parametrize("prompt", [user, codex.legacy])
def test_unknown_tags(tmp_path, prompt):
    def log(tag):
        return [*([codex.header()] if prompt is codex.legacy else []), *(prompt(f"{tag}\nGo {n}.") for n in range(5))]

    [warning] = warnings(tmp_path, log("<open_tabs>a.py</open_tabs>"))
    assert "5 of 5 prompts hold unknown tags (open_tabs)" in warning
    assert warnings(tmp_path, log("<example>a</example>"), log("<relevant-memories>a</relevant-memories>")) == []


@pytest.mark.parametrize(
    "log",
    [
        [user("Go.", origin={"kind": "keyboard"}), assistant("Done.")],
        [codex.header(), codex.record("event_msg", type="user_message", text="Go."), codex.item("assistant", "Done.")],
        [GEMINI, {"id": "1", "type": "human", "content": "Go."}, {"id": "2", "type": "gemini", "content": "Done."}],
    ],
)
def test_replies_without_a_person(tmp_path, log):
    [warning] = warnings(tmp_path, log, log)
    assert "2 transcripts have replies but no line from a person" in warning


@pytest.mark.parametrize(
    "prompt",
    [
        user("Go.", isSidechain=True),
        user("Go.", entrypoint="sdk-cli"),
        user("<command-name>/review</command-name>"),
        user("Implement the following plan: go."),
        user('<pasted_content id="a">Go.</pasted_content id="a">'),
        user([{"type": "image"}]),
    ],
)
def test_a_claude_session_can_rightly_have_no_persons_line(tmp_path, prompt):
    assert warnings(tmp_path, [prompt, assistant("Done.")]) == []


@pytest.mark.parametrize(
    "start",
    [
        [codex.header(source="exec")],
        [codex.header(), codex.record("event_msg", type="entered_review_mode")],
        [codex.header(), codex.record("event_msg", type="user_message", message="", local_images=["a.png"])],
    ],
)
def test_so_can_a_codex_session(tmp_path, start):
    assert warnings(tmp_path, [*start, codex.item("assistant", "Done.")]) == []


def test_a_logs_names_reach_no_terminal_as_they_are(tmp_path):
    [warning] = warnings(tmp_path, [user("Go.", version="\x1b[2J"), *(record("a\nb") for _ in range(10))])
    assert warning.isprintable()


def test_no_real_log_has_drifted():
    for path in [*shared("episodes").glob("*/*.jsonl"), *shared("more-episodes").glob("*/*.jsonl")]:
        assert drift_warnings([read_episode(path, ReadOptions()).census]) == []


def test_the_report_and_the_probe_tell_once(cli, ollama, home):
    folder, now = home / ".claude/projects/kiln", datetime.now(UTC).isoformat()
    for name in ("a", "b"):
        log = jsonl(user("Go.", origin={"kind": "keyboard"}), assistant("Done.", version="3.0.1", timestamp=now))
        read(folder / f"{name}.jsonl", log)
    cli()
    [warning] = [each for each in cli.json("report")["warnings"] if "format" in each]
    assert warning.startswith("Claude Code 3.0.1 may have changed its format: 2 transcripts have replies")
    probe = sources_probe(cli)
    assert (probe["status"], probe["detail"].count("Claude Code 3.0.1")) == ("warn", 1)


@pytest.mark.parametrize("unknown", [3, 10])  # in a file: too few to warn of alone, and enough
def test_a_night_that_plans_several_times_counts_once(cli, ollama, home, picks_all, monkeypatch, unknown):
    monkeypatch.setattr("consolidator.nightly.estimate.Estimate.room", lambda _: 0)  # one file a plan
    for n in range(4):
        said = datetime.now(UTC) - timedelta(hours=n + 1)
        prompt = user(f"Service {n} listens on port 900{n}.", timestamp=said.isoformat())
        log = jsonl(prompt, *(record("utterance") for _ in range(unknown)))
        os.utime(read(home / f".claude/projects/kiln/{n}.jsonl", log).source, (said.timestamp(),) * 2)
    assert "changed its format" in cli("episodes").stderr
    assert cli().stdout.count("There is time for more") == 3
    [warning] = [each for each in cli.json("report")["warnings"] if "format" in each]
    assert f"{4 * unknown} of {4 * unknown + 4} records" in warning


def test_the_probe_looks_past_an_observers_logs(cli, ollama, home):
    folder = home / ".claude/projects"
    work = read(folder / "kiln/a.jsonl", jsonl(user("Go."))).source
    os.utime(work, (work.stat().st_mtime - 60,) * 2)
    for n in range(4):
        read(folder / f"observer/{n}.jsonl", jsonl(assistant("Noted.", cwd="/home/ann/.notetaker/observer-sessions")))
    assert sources_probe(cli)["detail"] == "Read 1 lines from a.jsonl."


def sources_probe(cli):
    return next(probe for probe in cli.json("health")["probes"] if probe["name"] == "sources")
