"""Each fault ends in a clear message and a non-zero exit, and the next good night makes up for it."""

import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import event, text

from consolidator.base import when
from consolidator.llm.setup.server import free_port
from consolidator.nightly.run_state import RunState
from store import database, schema
from tests.scripted_ollama import MODEL, claim_in, finished

ROOT = Path(__file__).parents[3]
FACTS = ["Backups go to /srv/cold.", "The API listens on port 8410.", "The upload limit is 25MB."]


@pytest.fixture
def notes(note):
    return [note(fact, days_ago=n) for n, fact in enumerate(FACTS)]


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def hang(http):
    http.server.script.closing.wait(30)
    return True


def die_mid_reply(http):
    http.send_response(200)
    http.send_header("Content-Length", "500")
    http.end_headers()
    http.wfile.write(b'{"response": "{\\"fa')
    return True


SERVER_FAULTS = {
    "hanging": (hang, "timed out"),
    "dying mid-reply": (die_mid_reply, "broke off its reply"),
    "500": (lambda http: http.reply({"error": "runner crashed"}, 500), "answered 500: runner crashed"),
    "503": (lambda http: http.reply({"error": "server busy"}, 503), "answered 503: server busy"),
    "not JSON": (lambda http: http.reply(b"<html>a proxy</html>"), "not Ollama's JSON"),
    "empty": (lambda http: http.reply(finished("")), "was empty"),
    "looping": (lambda http: http.reply(finished("the " * 40, done=False, done_reason=None)), "loops"),
    "cut off": (lambda http: http.reply(finished("The", done_reason="length")), "Try another model"),
    "context full": (lambda http: http.reply(finished("The", prompt_eval_count=4096)), "context"),
}
RUNNING_ON = ["looping", "cut off"]
FAILING = [(name, at) for name in SERVER_FAULTS for at in ("judge", "all")]
FAILING += [(name, "writer") for name in SERVER_FAULTS if name not in RUNNING_ON]


@pytest.mark.parametrize(("name", "at"), FAILING)
def test_a_faulty_model(cli, ollama, notes, monkeypatch, name, at):
    fault, expected = SERVER_FAULTS[name]
    ollama.fault = lambda http, stage, request: at in (stage, "all") and fault(http)
    with monkeypatch.context() as patch:
        patch.setenv("CONSOLIDATE_CALL_SECONDS", "0.4" if fault is hang else "30")
        assert any(expected in message for message in cli.errors(status=1))
    assert cli.texts("facts") == []
    assert "empty" not in {episode["status"] for episode in cli.json("report")["episodes"]}
    ollama.fault = None
    cli()
    assert cli.texts("facts") == FACTS


@pytest.mark.parametrize("name", RUNNING_ON)
def test_a_quote_stands_in_for_a_sentence_that_runs_on(cli, ollama, note, name):
    note("\n\n".join(FACTS))
    fault, _ = SERVER_FAULTS[name]
    ollama.fault = lambda http, stage, request: stage == "writer" and FACTS[1] in request["prompt"] and fault(http)
    cli()
    assert sorted(cli.texts("facts")) == FACTS
    [drop] = cli.json("drops")
    assert "ran on" in drop["reason"]
    assert [each["quote"] for each in drop["citations"]] == [FACTS[1]]


def test_a_quote_stands_in_for_endless_blank_lines_too(cli, ollama, notes):
    blank = finished("\n" * 400, done_reason="length")
    ollama.fault = lambda http, stage, request: stage == "writer" and http.reply(blank)
    cli()
    assert (cli.texts("facts"), cli.texts("drops")) == (FACTS, ["(no words)"] * 3)


def test_ollama_down_then_the_model_missing(cli, ollama, notes, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")
        [message] = cli.errors(status=1)
    assert "does not answer" in message
    digest = ollama.digests.pop(MODEL)
    [message] = cli.errors(status=1)
    assert f"ollama pull {MODEL}" in message
    ollama.digests[MODEL] = digest
    cli()
    assert cli.texts("facts") == FACTS


def test_a_passing_fault_is_retried(cli, ollama, notes):
    refusals = iter([True, True])
    ollama.fault = lambda http, stage, request: stage == "writer" and next(refusals, False) and http.reply({}, 503)
    cli()
    assert cli.texts("facts") == FACTS


def test_a_scheduled_run_waits_for_ollama_and_runs_once_a_night(cli, ollama, notes, note):
    ollama.refusals_while_booting = 1
    assert cli.json("--scheduled")["run"]["status"] == "ok"
    note("The office is in Ghent.", suffix="-late")
    assert cli.json("--scheduled")["run"]["skipped"]
    assert cli.texts("facts") == FACTS


def test_a_failed_night_is_not_done(cli, ollama, notes):
    ollama.fault = lambda http, stage, request: http.reply(finished(""))
    cli("--scheduled", status=1)
    ollama.fault = None
    cli("--scheduled")
    assert cli.texts("facts") == FACTS


def test_the_budget_takes_the_newest_first_and_leaves_the_rest_due(cli, ollama, notes, monkeypatch):
    clock, real = [0], time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: real() + clock[0])

    def write_for_five_hours(statement):
        clock[0] += 5 * 3600
        return statement

    ollama.write = write_for_five_hours
    night = cli.json()["run"]
    assert (cli.texts("facts"), night["left"]) == (FACTS[:1], 2)
    assert "minutes ran out" in night["warnings"][0]
    ollama.write, clock[0] = str, 0
    cli()
    assert cli.texts("facts") == FACTS


def test_an_episode_that_fails_three_nights_is_set_aside(cli, ollama, notes, monkeypatch):
    ollama.fault = lambda http, stage, request: FACTS[0] in request["prompt"] and http.reply(finished(""))
    first = when.today(None)
    for night in (0, 0, 1, 2):
        monkeypatch.setattr(when, "today", lambda zone, n=night: first.fromordinal(first.toordinal() + n))
        cli(status=1)
    ollama.requests.clear()
    cli()
    assert ollama.prompts("writer") == []
    assert f"{notes[0]} failed 3 nights running" in cli("report").stdout
    ollama.fault = None
    cli("--episodes", notes[0])
    assert cli.texts("facts") == FACTS


def test_a_full_disk(cli, ollama, notes, store_file):
    cli("--limit", 0)
    limit = resource.RLIMIT_FSIZE, (4096, 4096)  # no file can grow, the journal included
    process = cli.start(preexec_fn=lambda: resource.setrlimit(*limit))
    stderr = process.communicate()[1]
    assert process.returncode == 1
    assert "cannot be used" in stderr
    assert "space" in stderr
    assert "Traceback" not in stderr
    cli()
    assert cli.texts("facts") == FACTS


def test_a_locked_store(cli, ollama, notes, store_file, monkeypatch):
    cli("--limit", 1)
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(store_file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "database is locked. Another program holds it" in cli.errors(status=1)[0]
    cli()
    assert cli.texts("facts") == FACTS


def test_an_unwritable_store(cli, ollama, notes, store_file):
    cli("--limit", 1)
    whole = store_file.read_bytes()
    # Root ignores permissions, but SQLite writes to no file whose header asks for a newer writer.
    store_file.write_bytes(whole[:18] + b"\x03" + whole[19:])
    assert "Make the file and its folder writable" in cli.errors(status=1)[0]
    store_file.write_bytes(whole)
    cli()
    assert cli.texts("facts") == FACTS


@pytest.mark.parametrize("start", [0, 60_000])
def test_a_corrupt_store(cli, ollama, notes, store_file, start):
    cli("--limit", 1)
    whole = store_file.read_bytes()
    store_file.write_bytes(whole[:start] + b"\xff" * (len(whole) - start))
    ollama.requests.clear()
    assert "restore a backup" in cli.errors(status=1)[0]
    assert ollama.prompts("writer") == []
    store_file.write_bytes(whole)
    cli()
    assert cli.texts("facts") == FACTS


def test_a_store_from_a_newer_release_is_refused_untouched(cli, ollama, notes, store_file):
    cli()
    with closing(sqlite3.connect(store_file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = store_file.read_bytes()
    for command in ((), ("facts",), ("--dry-run",), ("approve", 1)):
        assert "from a newer release" in cli.errors(*command, status=1)[0]
    assert store_file.read_bytes() == before


def test_a_migration_is_backed_up_first_and_a_dry_run_makes_none(cli, ollama, notes, store_file, tmp_path, monkeypatch):
    cli()
    old, before = schema.latest(), store_file.read_bytes()
    migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions/9000_rebuild.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{old}'\n"
        "def upgrade():\n    with op.batch_alter_table('projects', recreate='always'):\n        pass\n"
    )
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    cli("--dry-run")
    assert store_file.read_bytes() == before
    cli()
    assert rows(store_file, "SELECT * FROM alembic_version") == [("9000",)]
    assert rows(f"{store_file}.format-{old}.bak", "SELECT * FROM alembic_version") == [(old,)]
    assert cli.texts("facts") == FACTS


@pytest.fixture
def held_run(cli, ollama, notes):
    """A run in a process of its own, waiting for the writer."""
    asked = threading.Event()
    ollama.fault = lambda http, stage, request: stage == "writer" and (asked.set() or hang(http))
    process = cli.start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert asked.wait(120)
    ollama.fault = None
    yield process
    process.kill()
    process.communicate()


def test_two_runs_at_once_and_a_dead_runs_lock(cli, held_run):
    assert "Another run is using" in cli.errors(status=75)[0]
    cli("--dry-run")
    held_run.kill()
    held_run.wait()
    cli()
    assert cli.texts("facts") == FACTS
    assert cli.json("report", "--run", 1)["run"]["status"] == "killed"


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_a_run_cleanly(cli, held_run, stop):
    held_run.send_signal(stop)
    stderr = held_run.communicate(timeout=20)[1]
    assert held_run.returncode == 128 + stop
    assert json.loads(stderr.splitlines()[-1])["event"].startswith("Stopped.")
    assert cli.json("report")["run"]["status"] == "interrupted"
    cli()
    assert cli.texts("facts") == FACTS


def test_fifty_kills_lose_nothing_and_double_nothing():
    benchmark = [sys.executable, ROOT / "benchmarks/kills/run.py", "50"]
    done = subprocess.run(benchmark, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "50 kills over" in done.stdout


def test_a_writer_that_only_chats_fails_its_probe_and_loses_no_fact(cli, ollama, notes):
    ollama.fault = lambda http, stage, request: stage.startswith("writer") and http.reply(finished("Sure, here it is!"))
    assert "The probe writer failed" in cli.errors(status=1)[0]
    assert cli.texts("facts") == FACTS


def test_a_judge_that_only_chats_fails_the_episode(cli, ollama, notes):
    ollama.fault = lambda http, stage, request: stage == "judge" and http.reply(finished("Sure, here it is!"))
    assert "neither yes nor no" in cli.errors(status=1)[0]
    assert cli.texts("facts") == []


def test_episodes_that_the_server_refuses_stop_no_other(cli, ollama, notes, note):
    note("The office is in Ghent.", days_ago=5)
    ollama.fault = lambda http, stage, request: (
        stage == "writer" and "Ghent" not in request["prompt"] and http.reply({}, 400)
    )
    cli(status=1)
    assert cli.texts("facts") == ["The office is in Ghent."]


def test_a_paragraph_that_lies_in_two_windows_stays_due_if_one_fails(cli, ollama, note, picks_all):
    note(" ".join(f"Shelf {n} holds the spare parts for the older presses." for n in range(115, 170)))
    ollama.fault = lambda http, stage, request: (
        stage == "writer" and "Shelf 169" in request["prompt"] and http.reply(finished(""))
    )
    cli(status=1)
    ollama.fault = None
    cli()
    assert "Shelf 169 holds the spare parts for the older presses." in cli.texts("facts")


@pytest.mark.parametrize("reply", [(finished("Perhaps"), 200), ({}, 500)])
def test_one_fact_that_cannot_be_compared_holds_up_no_other(cli, ollama, note, reply):
    note("Backups run every night at 03:00.", days_ago=1)
    cli()
    note("The nightly backup starts at 03:00.", "The shop uses Redis.")
    note("The office is in Ghent.", days_ago=2)
    ollama.fault = lambda http, stage, request: stage == "reconcile" and http.reply(*reply)
    [error] = cli.errors(status=1)
    assert "could not be compared" in error
    assert cli.texts("facts") == [
        "Backups run every night at 03:00.",
        "The office is in Ghent.",
        "The shop uses Redis.",
    ]


def test_one_candidate_that_cannot_be_judged_late_holds_up_no_other(cli, ollama, note):
    note("The office is in Ghent.", "The shop uses Redis.")
    fair, ollama.judge_decoy = ollama.judge_decoy, lambda case, model: 0.99
    cli(status=1)
    ollama.judge_decoy, ollama.version = fair, "0.24.1"
    ollama.fault = lambda http, stage, request: "Ghent" in (claim_in(request["prompt"]) or "") and http.reply({}, 500)
    [error] = cli.errors(status=1)
    assert "Candidate 1 could not be judged" in error
    assert (cli.texts("facts"), cli.texts("review")) == (["The shop uses Redis."], ["The office is in Ghent."])


def test_what_is_judged_late_becomes_a_fact_even_if_the_time_is_then_up(cli, ollama, note, monkeypatch):
    note("The office is in Ghent.", "The shop uses Redis.")
    fair, ollama.judge_decoy = ollama.judge_decoy, lambda case, model: 0.99
    cli(status=1)
    ollama.judge_decoy, ollama.version = fair, "0.24.1"
    monkeypatch.setattr(RunState, "is_out_of_time", property(lambda _: bool(ollama.prompts("judge"))))
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == (["The office is in Ghent."], ["The shop uses Redis."])


def test_a_file_that_cannot_be_parsed_fails_three_nights_and_is_read_once_it_can_be(cli, ollama, note, monkeypatch):
    note("-", days_ago=1).write_bytes("The café is in Ghent.".encode("cp1252"))
    note("The shop uses Redis.")
    first = when.today(None)
    for night in range(3):
        monkeypatch.setattr(when, "today", lambda zone, n=night: first + timedelta(n))
        [cause] = cli.json(status=1)["run"]["errors"]
    assert cli.json()["run"]["warnings"] == [cause]
    monkeypatch.setenv("CONSOLIDATE_ENCODING", "windows-1252")
    cli()
    assert "The café is in Ghent." in cli.texts("facts")


def test_a_file_name_that_is_not_text_is_reported_and_stops_nothing(cli, ollama, note):
    note("The shop uses Redis.").with_name("caf\udce9.md").write_text("The office is in Ghent.")
    assert any("caf?.md: its name is not valid UTF-8" in error for error in cli.errors(status=1))
    assert cli.texts("facts") == ["The shop uses Redis."]


def test_a_signal_in_the_middle_of_a_query_does_not_lock_the_store(cli, ollama, note, picks_all, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    def read_and_be_stopped(loop):
        with loop.store.reading() as session:
            event.listen(session.connection(), "after_cursor_execute", stop)
            session.execute(text("SELECT name FROM sqlite_master"))

    note("The API listens on port 8410.")
    monkeypatch.setattr("store.database.BUSY_SECONDS", 0.1)
    monkeypatch.setattr("consolidator.nightly.episode_loop.EpisodeLoop.run", read_and_be_stopped)
    assert "Stopped" in cli(status=130).stderr
    assert "told to stop" in cli("report").stdout
