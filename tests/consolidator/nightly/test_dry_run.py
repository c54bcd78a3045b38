"""A dry run tells what would change, or how two writers differ, and stores nothing."""

import pytest

from tests.scripted_ollama import MODEL, finished, log_lines

OLD, NEW = "The API listens on port 8080.", "The API now listens on port 9090."
SHOP, OFFICE = "The shop uses Redis.", "The office is in Ghent."
RIVAL = "rival:4b"


def changes(job):
    return {
        each["text"]: (each["change"]["kind"], [other["text"] for other in each["change"]["others"]])
        for each in job["candidates"]
    }


@pytest.fixture
def news(cli, ollama, note):
    def write():
        note(OLD, SHOP, days_ago=2)
        cli()
        note(NEW, SHOP, OFFICE)

    return write


EXPECTED = {NEW: ("replaces", [OLD]), SHOP: ("known", [SHOP]), OFFICE: ("new", [])}


def test_each_fact_is_marked_as_the_real_run_then_stores_it(cli, news, store_file):
    news()
    before = {file: file.read_bytes() for file in store_file.parent.iterdir()}
    job = cli.json("--dry-run")
    assert changes(job) == EXPECTED
    assert job["run"]["changes"] == {"replaces": 1, "known": 1, "new": 1}
    assert {job["run"]["id"], *(each["id"] for each in job["candidates"])} == {None}
    printed = cli("--dry-run").stdout
    assert f"replaces {NEW}\n           fact 1: {OLD}" in printed
    assert "1 new, 1 already known, 1 replacing an older fact." in printed
    assert {file: file.read_bytes() for file in store_file.parent.iterdir()} == before
    cli()
    assert cli.texts("facts") == sorted([NEW, SHOP, OFFICE])


def test_on_postgres(cli, news, postgres, monkeypatch):
    monkeypatch.setenv("CONSOLIDATE_STORE", postgres)
    news()
    assert changes(cli.json("--dry-run")) == EXPECTED
    assert cli.texts("facts") == [OLD, SHOP]


def test_an_older_value_and_an_edited_line(cli, ollama, note):
    note(NEW, SHOP)
    cli()
    note(OLD, days_ago=3)
    note(NEW, edited := "The shop uses Valkey.")
    assert changes(cli.json("--dry-run")) == {OLD: ("outdated", [NEW]), edited: ("replaces", [SHOP])}


def test_what_a_person_rejected_is_shown_as_dropped(cli, ollama, note):
    note(SHOP, days_ago=1)
    cli()
    cli("reject", 1)
    note(SHOP)
    assert [(each["verdict"], each["change"]) for each in cli.json("--dry-run")["candidates"]] == [("drop", None)]


@pytest.fixture
def rival(ollama, note):
    """It rewords one statement and invents a port for another."""
    ollama.digests[RIVAL] = "b2" * 32
    own = {OFFICE: "The kiln office is in Ghent.", OLD: "The API listens on port 1234."}

    def write(http, stage, request):
        said = stage == "writer" and request["model"] == RIVAL and own.get(log_lines(request["prompt"])[-1])
        return said and http.reply(finished(said))

    ollama.fault = write
    note(OLD, SHOP, OFFICE, days_ago=1)


def test_two_writers_on_episodes_that_were_read_before(cli, ollama, rival, store_file):
    cli()
    before = store_file.read_bytes()
    contest = cli.json("--against", RIVAL)
    assert [(each["first"], each["second"]) for each in contest["differences"]] == [
        ([OFFICE], ["The kiln office is in Ghent."])
    ]
    assert [
        (each["model"], each["kept"], each["dropped"], each["only"], each["writing_calls"])
        for each in contest["writers"]
    ] == [(MODEL, 3, 0, 1, 3), (RIVAL, 3, 1, 1, 3)]
    assert {request["model"] for stage, request in ollama.requests if stage == "judge"} == {MODEL}
    printed = cli("--dry-run", "--against", RIVAL).stdout
    assert any(f"Only {MODEL}" in row and f"Only {RIVAL}" in row for row in printed.splitlines())
    assert "Both kept 2 facts" in printed
    assert store_file.read_bytes() == before


def test_the_table_is_not_learned_from_when_it_is_pasted(cli, rival, tmp_path):
    (pasted := tmp_path / "pasted.md").write_text(f"{cli('--against', RIVAL).stdout}\n{NEW}\n")
    [episode] = cli.json("episodes", "--episodes", pasted)
    read = " ".join(line["text"] for line in episode["lines"])
    assert (NEW in read, "Ghent" in read) == (True, False)


def test_an_episode_that_one_writer_fails_is_no_difference(cli, ollama, rival, store_file):
    ollama.fault = lambda http, stage, request: request["model"] == RIVAL and http.reply(finished(""))
    contest = cli.json("--against", RIVAL, status=1)
    assert (contest["episodes"], contest["left_out"], contest["differences"]) == (0, 1, [])
    assert "--since" not in cli("--against", RIVAL, status=1).stdout
    assert not store_file.exists()


@pytest.mark.parametrize(
    ("name", "status", "cause"), [("absent:1b", 1, "has no model"), (MODEL, 2, "already"), ("big:cloud", 2, "cloud")]
)
def test_a_rival_that_cannot_be_used_is_refused_before_any_reading(cli, ollama, rival, name, status, cause):
    assert cause in cli.errors("--against", name, status=status)[0]
    assert ollama.requests == []
