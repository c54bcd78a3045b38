"""Reconciling has a system text of its own, so each of its turns costs a night the time to read two."""

import signal
import threading
from itertools import groupby

import pytest

from tests.consolidator.nightly.test_faults import hang

PROJECTS = ["kiln", "loom", "oven", "tide"]
KNOWN, CONFLICTING, PLAIN = "The on-call lead is Priya.", "The on-call lead is Tomasz.", "Backups are kept for 30 days."


@pytest.fixture
def notes(cli, ollama, note, picks_all):
    """Each holds a fact that only the judge can relate to the store."""
    for project in PROJECTS:
        note(KNOWN, days_ago=2, project=project, suffix=f"-{project}")
    cli()
    ollama.requests.clear()
    ollama.compare, ollama.related_as = lambda *pair: 0.7, lambda *pair: "Changed"
    return [
        note(
            f"{CONFLICTING[:-1]} {project.title()}son.",
            f"{PLAIN[:-1]} in {project}.",
            project=project,
            suffix=f"-{project}",
        )
        for project in PROJECTS
    ]


def turns(ollama):
    return sum(is_its_turn for is_its_turn, _ in groupby(ollama.requests, lambda each: each[0] == "reconcile"))


@pytest.mark.parametrize(("most", "expected"), [(12, 1), (2, 2)])
def test_several_episodes_are_reconciled_in_one_turn(cli, ollama, notes, monkeypatch, most, expected):
    monkeypatch.setattr("consolidator.nightly.episode_loop.MOST_RECONCILED_TOGETHER", most)
    job = cli.json()
    assert turns(ollama) == expected
    assert job["run"]["verdicts"] == {"keep": 4, "review": 4}
    assert [each["check"] for each in job["candidates"]] == ["reconcile", None] * 4


def test_a_late_ruling_is_shown_under_its_own_log(cli, ollama, notes):
    heading, rulings = None, {}
    for line in cli().stdout.splitlines():
        heading = line if line.endswith(".md") else heading
        if line.lstrip().startswith("review"):
            rulings[heading.removesuffix(".md")[-4:]] = line.split()[-1]
    assert rulings == {project: f"{project.title()}son." for project in PROJECTS}


def test_a_stopped_run_leaves_only_what_needs_the_judge_and_the_next_one_settles_it(cli, ollama, notes):
    asked = threading.Event()
    ollama.fault = lambda http, stage, request: stage == "reconcile" and (asked.set() or hang(http))
    run = cli.start()
    assert asked.wait(120)
    run.send_signal(signal.SIGTERM)
    run.communicate(timeout=30)
    assert sum(each.startswith("Backups") for each in cli.texts("facts")) == 4
    assert cli.json("review") == []
    ollama.fault = None
    cli()
    assert [each["check"] for each in cli.json("review")] == ["reconcile"] * 4
