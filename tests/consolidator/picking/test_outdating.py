"""What a log goes on to change. The logs are made up, and none is among the models' examples."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from consolidator.picking.outdating import later_changes
from consolidator.picking.sequels import REACH
from tests.agents import converse
from tests.consolidator.picking.test_picking import statements

GAP = "The tide export currently has no retry, so one timeout of the feed fails the whole export."
MENDED = "Added a retry to the tide export, so a timeout of the feed no longer fails it."
LASTING = "Backups are kept for 30 days."


@pytest.fixture
def session(home):
    """The fix comes two prompts later, where no rule about an edit's own exchange looks."""
    edit = [{"type": "tool_use", "id": "1", "name": "Edit", "input": {"file_path": str(home / "kiln/export.py")}}]
    talk = [("user", "Why did it fail?"), ("assistant", GAP), ("user", "And the backups?"), ("assistant", LASTING)]
    work = [("user", "Go ahead."), ("assistant", edit), ("assistant", MENDED)]
    return lambda *, is_mended, at=None: converse("talk", home / "kiln", *talk, *(work if is_mended else ()), at=at)


def test_a_gap_that_the_session_goes_on_to_close_waits_for_a_person(cli, ollama, session, picks_all):
    session(is_mended=True)
    cli()
    [held] = cli.json("review", "--check", "outdating")
    assert held["text"].endswith(GAP)
    assert 'line 7 says "Added a retry' in held["reason"]
    facts = " ".join(cli.texts("facts"))
    assert (GAP in facts, LASTING in facts, MENDED in facts) == (False, True, True)
    cli("approve", held["id"])
    assert held["text"] in cli.texts("facts")


def test_a_gap_that_stays_open_is_a_fact(cli, ollama, session, picks_all):
    session(is_mended=False)
    cli()
    assert cli.json("review") == []
    assert any(each.endswith(GAP) for each in cli.texts("facts"))


def test_the_doubt_outlasts_a_night_with_no_trusted_judge(cli, ollama, session, picks_all):
    session(is_mended=True)
    passing, ollama.judge_decoy = ollama.judge_decoy, lambda case, model: 0.99
    cli(status=1)
    ollama.judge_decoy = passing
    cli()
    assert [each["check"] for each in cli.json("review")] == ["outdating"]


@pytest.mark.parametrize(("days", "waiting"), [(-1, 1), (1, 0)])
def test_only_a_later_log_that_says_it_again_clears_the_doubt(cli, ollama, home, session, picks_all, days, waiting):
    session(is_mended=True, at=(at := datetime.now(UTC) - timedelta(days=2)))
    cli()
    converse("other", home / "kiln", ("user", "Why did it fail?"), ("assistant", GAP), at=at + timedelta(days=days))
    cli()
    assert len(cli.json("review")) == waiting
    assert sum(each.endswith(GAP) for each in cli.texts("facts")) == 1 - waiting


def test_the_items_of_one_list_do_not_change_each_other(cli, ollama, home, picks_all):
    items = [f"The {name} worker reads its own queue from Redis." for name in ("mail", "tide", "print", "audit") * 5]
    converse("talk", home / "kiln", ("assistant", "".join(f"- {item}\n" for item in items)))
    assert [each for each in cli.json()["candidates"] if each["check"] == "outdating"] == []


@pytest.mark.parametrize("seed", range(5))
def test_any_statement_is_changed_only_by_a_later_message_within_reach(seed):
    rng, words = random.Random(seed), f"{GAP} {MENDED} 8410 25MB 端口 `a_b` --".split()
    speakers = "user: ", "assistant: "
    lines = (f"{rng.choice(speakers)}So {' '.join(rng.choices(words, k=rng.randint(1, 9)))}" for _ in range(2 * REACH))
    said = statements("\n".join(lines))
    said = [replace(each, message=n // 3) for n, each in enumerate(said)]
    asked = set(rng.sample(range(len(said) - 3), 20))
    changes = dict(later_changes(said, asked))
    assert changes.keys() == asked
    for at, change in changes.items():
        assert 0 < change.chance < 1
        assert any(change.by is each for each in said[at // 3 * 3 + 3 : at + 1 + REACH])
