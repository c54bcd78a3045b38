"""How far a rejection reaches."""

from datetime import UTC, datetime

import pytest

from tests.consolidator.memory.conftest import START

PORT = "The API listens on port 8080."


def tomorrow():
    return (datetime.now(UTC).date() - START).days + 1


@pytest.mark.parametrize("which", [0, 1], ids=["fact", "repeat"])
def test_what_was_stale_comes_back_only_if_it_is_said_after_the_rejection(cli, night, which):
    ids = night(0, PORT) + night(1, PORT)
    cli("reject", ids[which], "--as", "stale")
    night(5, PORT)
    assert cli.texts("facts") == []
    night(tomorrow(), PORT)
    assert cli.texts("facts") == [PORT]


@pytest.mark.parametrize(("why", "facts"), [("false", []), ("junk", []), ("stale", [PORT])])
def test_a_rejection_outlives_its_log_with_its_reason(cli, night, tmp_path, why, facts):
    [fact], [repeat] = night(0, PORT), night(1, PORT)
    cli("reject", fact, "--as", why)
    cli("forget", "--episode", tmp_path / "kiln/2026-01-01.md", "--yes")
    assert cli.json("why", repeat)["rejected_as"] == why
    night(5, PORT)
    assert cli.texts("facts") == []
    night(tomorrow(), PORT)
    assert cli.texts("facts") == facts


def test_the_scorer_learns_from_the_latest_decisions(cli, ollama, note, monkeypatch):
    monkeypatch.setattr("consolidator.intake.rating.MOST_LESSONS", 1)
    line = "The staging cache is flushed by the {} job every night."
    note(line.format("cleanup"), PORT, days_ago=1)
    first, second = cli.json()["candidates"]
    cli("approve", second["id"])
    cli("reject", first["id"], "--as", "junk")
    note(line.format("sweeper"))
    assert cli.json()["candidates"] == []


@pytest.fixture
def under(cli, ollama, picks_all, tmp_path):
    """Runs the job on a note that says the same under the given heading."""

    def run(day, heading):
        path = tmp_path / f"2026-01-0{day}.md"
        path.write_text("---\nproject: shop\n---\n" + (f"## {heading}\n" if heading else "") + f"- {PORT}\n")
        return cli.json("--episodes", path)["candidates"][0]["id"]

    return run


@pytest.mark.parametrize(
    ("first", "second"),
    [("Label Printer", ""), ("", "Label Printer"), ("Zebra ZD421 Printer", "Zebra Printer"), ("Kiln v2.1", "")],
)
def test_rejected_words_are_no_fact_under_a_longer_or_shorter_heading(cli, under, first, second):
    cli("reject", under(1, first))
    under(2, second)
    assert (cli.texts("facts"), len(cli.json("review")) + len(cli.json("drops"))) == ([], 2)


@pytest.mark.parametrize(("action", "verdict"), [("approve", "keep"), ("reject", "review")])
def test_the_same_words_about_another_subject_are_another_fact(cli, ollama, under, action, verdict):
    ollama.compare = lambda one, other: 0.99
    cli(action, under(1, "Kiln"))
    story = cli.json("why", under(2, "Loom"))
    assert (story["verdict"], story["repeats"]) == (verdict, None)


@pytest.mark.parametrize(("why", "waiting"), [("false", 1), ("junk", 0), ("stale", 0)])
@pytest.mark.parametrize(
    "form",
    [
        "---\nproject: shop\n---\n## {}\n### Mailer\n",
        "## {}\n### Mailer\n",
        "## {}\n### Notes\n",
        "## {}\n",
        "## Project: {}\n### Mailer\n",
    ],
)
def test_a_rejection_holds_when_a_heading_above_is_edited(cli, ollama, picks_all, tmp_path, form, why, waiting):
    for heading in ("Alder", "Birch", "Cedar"):
        (tmp_path / "hosts.md").write_text(f"{form.format(heading)}- Needs a lock file\n- {PORT}\n")
        found = cli.json("--episodes", tmp_path)["candidates"]
        if heading == "Alder":
            cli("reject", found[0]["id"], "--as", why)
        assert [each.endswith(PORT) for each in cli.texts("facts")] == [True]
    assert len(cli.json("review")) == waiting


@pytest.mark.parametrize("change", ["undo", "approve", "line"])
def test_a_rejection_does_not_outlast_a_change_of_mind_or_of_the_line(cli, ollama, picks_all, tmp_path, change):
    def run(heading, words="Needs a lock file"):
        (tmp_path / "hosts.md").write_text(f"## {heading}\n### Mailer\n- {words}\n")
        return cli.json("--episodes", tmp_path)["candidates"][0]["id"]

    cli("reject", first := run("Alder"), "--as", "junk")
    if change == "line":
        last = run("Alder", "Needs no lock file")
    else:
        cli(change, first if change == "undo" else run("Birch"))
        last = run("Cedar")
    assert cli.json("why", last)["verdict"] != "drop"


def test_an_edited_heading_bars_only_the_rejected_fact_of_a_line(cli, ollama, picks_all, tmp_path):
    for heading in ("Alder", "Birch"):
        (tmp_path / "hosts.md").write_text(f"## {heading}\n### Mailer\n- The office is in Ghent. {PORT}\n")
        found = cli.json("--episodes", tmp_path)["candidates"]
        if heading == "Alder":
            cli("reject", found[0]["id"], "--as", "junk")
    assert cli.texts("facts") == [f"Birch – Mailer: {PORT}"]
