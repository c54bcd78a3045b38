"""Each probe is shown its dependency broken."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from consolidator.llm.setup.server import free_port
from consolidator.verify.checks import hard_tokens
from healthchecks import store
from tests.scripted_ollama import MODEL, finished

PORT = "The API listens on port 8410."
SPEECH_PROBE = Path(__file__).parents[2] / "docs/examples/speech-probe"


@pytest.fixture(autouse=True)
def _a_working_setup(ollama, note):
    note(PORT)


def probes(cli, status):
    return {probe["name"]: (probe["status"], probe["detail"]) for probe in cli.json("health", status=status)["probes"]}


def failing(cli):
    return {name: detail for name, (status, detail) in probes(cli, 1).items() if status == "fail"}


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def own(**fields):
    return "[[probes]]\nname = 'mine'\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in fields.items())


def test_all_is_well_and_a_warning_exits_0(cli):
    statuses = {name: status for name, (status, _) in probes(cli, 0).items()}
    assert statuses == dict.fromkeys(["store", "sources", "gate", "writer", f"judge:{MODEL}"], "ok") | {
        "schedule": "warn"
    }


def test_probes_send_the_jobs_options_and_use_no_cache(cli, ollama, home):
    cli("health")
    assert not (home / ".cache/consolidate/replies").exists()
    cli()
    options = {stage: request["options"] for stage, request in ollama.requests}
    assert (options["writer-probe"], options["judge-probe"]) == (options["writer"], options["judge"])


def test_sources(cli, note, monkeypatch, tmp_path):
    path = note(PORT)
    os.utime(path, (time.time() - 20 * 86_400,) * 2)
    assert "quiet for 20 days" in probes(cli, 0)["sources"][1]
    path.write_text("---\ntags: [daily]\n---\n")
    assert probes(cli, 0)["sources"] == (
        "warn",
        f"{path} has content but yields no lines. Its format may have changed: upgrade consolidate.",
    )
    monkeypatch.setenv("CONSOLIDATE_SOURCES", str(tmp_path / "gone"))
    assert "gone" in failing(cli)["sources"]


def test_store(cli, store_file, monkeypatch):
    monkeypatch.setattr(store, "LOW_SPACE_BYTES", 10**18)
    assert probes(cli, 0)["store"][0] == "warn"
    store_file.write_bytes(b"not a store" * 100)
    assert "corrupt" in failing(cli)["store"]


def test_the_store_probe_clears_away_what_a_killed_one_left(cli, store_file):
    probes(cli, 0)
    left = [("canary:killed", "2026-01-02T02:00:00+00:00"), ("canary:running", datetime.now(UTC).isoformat())]
    with closing(sqlite3.connect(store_file, isolation_level=None)) as database:
        database.executemany("INSERT INTO state VALUES (?, ?)", left)
        probes(cli, 0)
        assert database.execute("SELECT * FROM state WHERE name LIKE 'canary%'").fetchall() == left[1:]


def test_writer(cli, ollama):
    stale = finished('{"facts": ["The billing API listens on port 1."]}')
    ollama.fault = lambda http, stage, request: stage == "writer-probe" and http.reply(stale)
    assert list(failing(cli)) == ["writer"]


@pytest.mark.parametrize(
    ("missing", "fault"), [(lambda claim: [], "kept the false"), (lambda claim: claim.tokens, "not keep the true")]
)
def test_gate(cli, monkeypatch, missing, fault):
    monkeypatch.setattr(hard_tokens, "unsupported", missing)
    assert fault in failing(cli)["gate"]


@pytest.mark.parametrize(("always", "fault"), [(0.99, "kept the false"), (0.01, "not keep the true")])
def test_judge(cli, ollama, always, fault):
    ollama.fault = lambda http, stage, request: stage == "judge-probe" and http.reply(ollama.vote(always))
    assert fault in failing(cli)[f"judge:{MODEL}"]


def test_a_probe_that_hangs_fails(cli, ollama, monkeypatch):
    monkeypatch.setenv("CONSOLIDATE_PROBE_SECONDS", "2")
    ollama.fault = lambda http, stage, request: stage == "writer-probe" and ollama.closing.wait(30)
    assert "Timed out after 2 s" in failing(cli)["writer"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"command": "echo goodbye"}, 'Expected "hello", but got: goodbye'),
        ({"command": "echo hello; echo broken >&2; exit 3"}, "Exited with 3: broken"),
        ({"command": ["no-such-program"]}, "Cannot run no-such-program"),
        ({"command": "sleep 30", "seconds": 0.1}, "Timed out"),
    ],
)
def test_own_commands(cli, configure, fields, expected):
    configure(own(expect="hello", command="echo Hello there"))
    assert probes(cli, 0)["mine"][0] == "ok"
    configure(own(expect="hello", **fields))
    assert expected in failing(cli)["mine"]


def test_own_requests(cli, ollama, configure):
    configure(own(url=f"{ollama.url}/api/version", expect="0.24.0"))
    assert probes(cli, 0)["mine"][0] == "ok"
    ollama.version = "0.1.0"
    assert 'Expected "0.24.0"' in failing(cli)["mine"]
    configure(own(url=f"http://127.0.0.1:{free_port()}/", expect="0.24.0"))
    assert "The request failed" in failing(cli)["mine"]


@pytest.mark.parametrize("as_list", [True, False])
def test_a_dead_interpreter_is_named(cli, configure, tmp_path, as_list):
    listen = str(script(tmp_path / "listen", f"#!{tmp_path}/deleted/bin/python\nprint('hello')\n"))
    configure(own(command=[listen] if as_list else f"{listen} --now", expect="hello"))
    assert f"names the interpreter {tmp_path}/deleted/bin/python, which does not exist" in failing(cli)["mine"]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_the_speech_example_fails_for_a_dead_or_deaf_transcriber(cli, configure, tmp_path):
    listen = script(tmp_path / "listen", f"#!{tmp_path}/deleted/bin/python\n")
    configure(own(command=f"{SPEECH_PROBE} {listen}", expect="heard it"))
    assert f"{listen} names the interpreter {tmp_path}/deleted/bin/python" in failing(cli)["mine"]
    script(listen, '#!/bin/sh\nhead -c 4 "$1"\n')
    assert 'but the transcript is "riff"' in failing(cli)["mine"]


def test_a_failing_probe_fails_the_night_but_stops_no_work(cli, configure):
    configure(own(command="false", expect="hello"))
    cli("--dry-run")
    assert "The probe mine failed" in cli.errors("--scheduled", status=1)[0]
    assert cli.texts("facts") == [PORT]
    assert ("mine", "fail") in [(probe["name"], probe["status"]) for probe in cli.json("report")["probes"]]
    assert cli.json("--scheduled")["run"]["skipped"]
