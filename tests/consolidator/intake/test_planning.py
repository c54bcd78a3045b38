"""Planning opens no more of the backlog than the night will use, and reads in the order that opening it all gives."""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consolidator.intake.newest_first import Due, NewestFirst, Unopened
from episodes.reading import read_episode
from episodes.status import Status

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")


def fact(n):
    return f"Service {n} listens on port {9000 + n}."


@pytest.fixture
def opened(monkeypatch):
    """The files that were parsed, to plan or to learn names."""
    paths = set()
    for module in ("consolidator.intake.looking", "episodes.survey"):
        monkeypatch.setattr(f"{module}.read_episode", lambda path, how: paths.add(path) or read_episode(path, how))
    return paths


@pytest.fixture
def notes(cli, note, opened):
    """Newest first, all written just now, and known only for their names."""
    paths = [note(fact(n), days_ago=n, project=f"shop{n}") for n in range(20)]
    cli("--since", "all", "--limit", 0)
    opened.clear()
    return paths


def sources(night):
    return [Path(each["source"]) for each in night["episodes"]]


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_a_limit_opens_only_the_notes_that_are_read(cli, notes, opened, flags):
    night = cli.json("--since", "all", "--limit", 2, *flags)
    assert (sources(night), night["run"]["left"]) == (notes[:2], 18)
    assert opened == set(notes[:2])
    assert "Still due: up to " in cli("--since", "all", "--limit", 1, *flags).stdout


def test_what_is_left_is_called_a_bound_while_files_are_unopened(cli, notes):
    run = cli.json("--since", "all", "--project", "shop0", "--limit", 1)["run"]  # no other file has that project
    assert (run["left"], run["unopened"], cli.json("report")["unopened"]) == (19, 19, 19)
    assert "up to 19 still due" in cli("report").stdout
    assert cli.json("--since", "all")["run"]["unopened"] == 0


def test_a_transcript_that_was_only_touched_does_not_come_first(cli, tmp_path, opened):
    paths = [tmp_path / f"{n}.jsonl" for n in range(10)]
    for n, path in enumerate(paths):
        said = datetime.now(UTC) - timedelta(hours=n + 1)
        path.write_text(json.dumps({"text": fact(n), "time": said.isoformat(), "project": "kiln"}) + "\n")
        os.utime(path, (said.timestamp(),) * 2)
    paths[7].touch()
    assert sources(cli.json("--episodes", tmp_path, "--limit", 2)) == paths[:2]
    assert opened == {paths[7], *paths[:2]}


def test_a_night_that_is_cut_short_opens_what_it_has_time_for(cli, ollama, notes, opened, spend, monkeypatch):
    ollama.write = lambda statement: spend(3600) or statement
    cli("--since", "all", "--limit", 1)
    opened.clear()
    monkeypatch.setenv("CONSOLIDATE_NIGHT_MINUTES", "150")
    night = cli.json("--since", "all")
    assert (sources(night), night["run"]["left"]) == (notes[1:4], 16)
    assert opened == set(notes[1:4])
    assert night["run"]["estimated_seconds"] == pytest.approx(150 * 60, rel=0.01)


@pytest.mark.parametrize(("flags", "read"), [((), 20), (("--limit", 15), 15)])
def test_a_night_that_is_quicker_than_expected_plans_on(cli, notes, monkeypatch, flags, read):
    monkeypatch.setenv("CONSOLIDATE_NIGHT_MINUTES", "2")  # at the first guess, that is 12 statements
    assert "There is time for more" in cli("--since", "all", *flags).stdout
    night = cli.json("report")
    assert (sources(night), night["left"]) == (notes[:read], 20 - read)


def test_an_edit_is_noticed_however_long_the_backlog(cli, note, opened):
    note(fact(1), fact(2), days_ago=6)
    cli()
    edited = note(fact(1), days_ago=6)
    newest, *_ = [note(fact(10 + n), days_ago=n) for n in range(3)]
    cli("--limit", 0)
    assert cli.json("--limit", 1)["run"]["left"] == 2
    opened.clear()
    cli()
    assert {edited, newest}.isdisjoint(opened)
    assert cli.texts("review") == [fact(2)]


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 9), st.integers(0, 3), st.integers(-1, 3)), max_size=12),
    st.none() | st.integers(1, 4),
    st.integers(0, 6),
)
def test_any_backlog_is_handed_out_whole_and_in_order(backlog, most, statements):
    files, dues = [], {}
    for n, (is_note, newest, slack, picked) in enumerate(backlog):
        path = Path(f"{n}.md" if is_note else f"{n}.jsonl")
        files.append(Unopened(path, Status("", 0), newest + slack))
        if picked >= 0:
            dues[path] = Due(path, "", datetime.fromtimestamp(newest, UTC), 0, picked)
    queue, taken = NewestFirst(files), []
    while queue.left:
        taken += (some := queue.take(lambda file: dues.get(file.path), most, statements))
        assert len(some) == most or sum(due.picked for due in some) > statements or not queue.left
    assert taken == sorted(dues.values(), key=lambda due: due.newest, reverse=True)
