"""Finds the picked statements that a transcript probably goes on to change, such as a fault that is then mended.

A small judge cannot tell these from statements that are merely spoken of again, so two linear models do.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from consolidator.picking import linear
from consolidator.picking.picker import LaterChange, Rating
from consolidator.picking.quoting import when_it_held
from consolidator.picking.scorer import probability
from consolidator.picking.sequels import Sequel, Story
from consolidator.picking.statements import Statement

DOUBTED_FROM = 0.15  # about one in three of those is stale, and a person has to read them all


def with_later_changes_noted(ratings: Sequence[Rating]) -> list[Rating]:
    found = list(ratings)
    asked = [at for at, each in enumerate(ratings) if can_be_doubted(each)]
    for at, change in later_changes([each.statement for each in ratings], asked):
        if change.chance >= DOUBTED_FROM:
            found[at] = replace(ratings[at], later_change=change)
    return found


def can_be_doubted(rating: Rating) -> bool:
    """A quote that says when it held is true whatever follows. Of a person's words, most doubts would be needless."""
    statement = rating.statement
    is_a_fact = rating.is_picked and rating.kind == "fact" and not when_it_held(statement)
    return is_a_fact and statement.role == "assistant" and not statement.is_foreign


def later_changes(statements: Sequence[Statement], asked: Collection[int]) -> Iterator[tuple[int, LaterChange]]:
    """The likeliest for each position that is asked about, if another message follows it."""
    if not asked:
        return
    story = Story(statements)
    for at in asked:
        sequel = Sequel(story, at)
        if rivals := {later: linear.weighed(linear.CHANGES, vector) for later, vector in sequel.rivals().items()}:
            by_rivals = math.log(math.fsum(map(math.exp, rivals.values())))
            by_itself = linear.weighed(linear.PASSES, sequel.vector())
            likeliest = statements[max(rivals, key=rivals.__getitem__)]
            yield at, LaterChange(likeliest, probability((by_rivals + by_itself) / 2))
