"""What is stuck holds up nothing else, and a damaged file of ours is noticed."""

import pytest

from consolidator import api
from consolidator.base import paths
from store.database import Store

OFFICE, SHOP = "The office is in Ghent.", "The shop uses Redis."


def break_off(http):
    """The night counts this as it counts a timeout, and the test need not wait."""
    http.send_response(200)
    http.send_header("Content-Length", "500")
    http.end_headers()
    return True


def test_stuck_candidates_end_no_night(cli, ollama, note, picks_all):
    jobs = ["backup", "import", "cleanup", "billing"]
    note(*(f"The {job} runs every night at 03:00." for job in jobs), days_ago=5)
    cli()
    note(*(f"The nightly {job} starts at 03:00." for job in jobs), days_ago=4)
    ollama.fault = lambda http, stage, request: stage == "reconcile" and break_off(http)
    cli(status=1)
    note(OFFICE, days_ago=1)
    note(SHOP)
    night = cli.json(status=1)["run"]
    assert (night["left"], len(night["errors"])) == (0, 4)
    assert {OFFICE, SHOP} <= set(cli.texts("facts"))


def test_stuck_files_end_no_night(cli, ollama, note):
    for n in range(3):
        note(f"Service {n} listens on port 900{n}.", days_ago=n)
    note(OFFICE, days_ago=4)
    ollama.fault = lambda http, stage, request: stage == "writer" and "Service" in request["prompt"] and break_off(http)
    cli(status=1)
    assert cli.texts("facts") == [OFFICE]


def test_a_server_that_stops_answering_still_ends_the_night(cli, ollama, note):
    for n in range(5):
        note(f"Service {n} listens on port 900{n}.", days_ago=n)
    ollama.fault = lambda http, stage, request: ollama.prompts("writer") and break_off(http)
    assert cli.json(status=1)["run"]["left"] == 2


@pytest.mark.parametrize("wrong", ["[1]", '{"text": 3, "bytes": 0}'])
def test_json_of_the_wrong_shape_in_a_cache_is_a_miss(cli, ollama, note, wrong):
    note(OFFICE)
    cli("--dry-run")
    for file in paths.cache_folder().glob("*/*.json"):
        file.write_text(wrong)
    ollama.requests.clear()
    assert "cache entry is unreadable" in cli().stderr
    assert ollama.prompts("decoy")
    assert cli.texts("facts") == [OFFICE]


def test_a_store_of_no_bytes_is_refused(cli, ollama, note, store_file):
    note(OFFICE)
    cli()
    store_file.write_bytes(b"")
    for command in ((), ("facts",), ("--dry-run",), ("--store", store_file), ("add", SHOP, "--project", "kiln")):
        assert "an empty file (0 bytes)" in cli.errors(*command, status=1)[0]
    assert store_file.read_bytes() == b""
    store_file.unlink()
    cli()
    assert cli.texts("facts") == [OFFICE]


def test_an_empty_file_that_is_named_starts_a_store(cli, ollama, note, tmp_path, monkeypatch):
    note(OFFICE)
    (named := tmp_path / "tmp.x1").touch()
    for command in (("--dry-run", "--store", named), ("--store", named, "episodes"), ("facts", "--store", named)):
        assert cli(*command).stderr.count("is taken for a new store") == 1
    assert "0 bytes" in cli("context", "--store", named).stdout
    with monkeypatch.context() as patch:
        patch.setenv("CONSOLIDATE_STORE", str(named))
        assert "0 bytes" in cli.errors(status=1)[0]
    assert (list(tmp_path.iterdir()), named.read_bytes()) == ([named], b"")
    assert "is taken for a new store" in cli("--store", named).stderr
    assert cli.texts("facts", "--store", named) == [OFFICE]
    (other := tmp_path / "tmp.x2").touch()
    assert api.run(store=other).ok


def test_a_run_killed_just_after_creating_the_store_is_made_up_for(cli, ollama, note, store_file):
    note(OFFICE)
    with Store(str(store_file)) as store:
        store.create_file()
    assert store_file.read_bytes() == b""
    cli()
    assert cli.texts("facts") == [OFFICE]
