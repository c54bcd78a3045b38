"""Finds the picked statements that their log probably goes on to change: a fault that is mended, a value that moves.

A small judge cannot tell these from statements that are merely spoken of again, so two linear models do.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from consolidator.picking import linear
from consolidator.picking.picker import LaterChange, Rating
from consolidator.picking.quoting import when_it_held
from consolidator.picking.scorer import probability
from consolidator.picking.sequels import Sequel, Story
from consolidator.picking.statements import Statement
from consolidator.text.language import is_english

DOUBTED_FROM = 0.15  # about one in three of those is stale, and a person has to read them all


def with_later_changes_noted(ratings: Sequence[Rating]) -> list[Rating]:
    found = list(ratings)
    asked = {at for at, each in enumerate(ratings) if can_be_doubted(each)}
    for at, change in later_changes([each.statement for each in ratings], asked).items():
        if change.chance >= DOUBTED_FROM:
            found[at] = replace(ratings[at], later_change=change)
    return found


def can_be_doubted(rating: Rating) -> bool:
    """A quote that says when it held is true whatever follows."""
    statement = rating.statement
    return rating.is_picked and rating.kind != "rule" and not when_it_held(statement) and is_english(statement.text)


def later_changes(statements: Sequence[Statement], asked: set[int]) -> dict[int, LaterChange]:
    """The likeliest for each statement that is asked about, if anything follows it."""
    if not asked:
        return {}
    order = by_day(statements)
    story = Story([statements[at] for at in order])
    return {at: _likeliest(story, place) for place, at in enumerate(order[:-1]) if at in asked}


def by_day(statements: Sequence[Statement]) -> list[int]:
    """A journal may have its newest day on top."""
    return sorted(range(len(statements)), key=lambda at: statements[at].lines[0].time.date())


def _likeliest(story: Story, at: int) -> LaterChange:
    sequel = Sequel(story, at)
    rivals = {later: linear.weighed(linear.CHANGES, vector) for later, vector in sequel.rivals().items()}
    by_rivals = math.log(math.fsum(map(math.exp, rivals.values())))
    by_itself = linear.weighed(linear.PASSES, sequel.vector())
    return LaterChange(
        story.told[max(rivals, key=rivals.__getitem__)].statement, probability((by_rivals + by_itself) / 2)
    )
