"""Reconciling has a system text of its own, so each of its turns costs a night the time to read two."""

import signal
import threading
from itertools import groupby

import pytest

from tests.consolidator.nightly.test_faults import die_mid_reply, hang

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
        heading = line if ".md" in line else heading
        if line.lstrip().startswith("review"):
            rulings[heading.partition(".md")[0][-4:]] = line.split()[-1]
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


def test_an_older_rival_does_not_slip_in_while_the_newer_value_waits(cli, ollama, note, picks_all):
    note(phone := "The on-call lead gets a company phone.", days_ago=3)
    cli()
    ollama.compare = lambda older, newer: 0.01 if phone in (older, newer) else 0.7
    ollama.related_as = lambda *pair: "Changed"
    note(older := "The lead is Priya Raman.", days_ago=2)
    note(newer := "The on-call lead is Tomasz Raman.", days_ago=1)
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == ([phone, newer], [older])


def test_a_server_that_dies_before_the_judges_turn_leaves_a_count_of_what_waits(cli, ollama, notes, note):
    for n in range(3):
        note(f"The glaze of batch {n} is blue.", days_ago=1, suffix=f"-{n}")
    ollama.fault = lambda http, stage, request: (
        any("glaze" in each for each in ollama.prompts()) and die_mid_reply(http)
    )
    [warning] = cli.json(status=1)["run"]["warnings"]
    assert warning.endswith("until the next run: 4 candidates.")
