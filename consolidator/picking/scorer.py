"""Scores statements with the models that ship with the product: the quick one first, then the encoder."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from consolidator.picking import linear
from consolidator.picking.glossary import in_english, is_unread
from consolidator.picking.statements import Statement

# All in log odds.
HOPELESS = -3.5  # by the linear model. The encoder is far slower, and is spared these.
BENEFIT_OF_THE_DOUBT = 0.7  # for a statement whose words the scorer cannot read
_SUREST = 2.5  # so that one rejection as junk can outweigh it

_ENCODERS_SHARE = 0.5  # the two err on different statements
_BY_WORDS = "by its words"


class Score(NamedTuple):
    worth: float  # in log odds
    rule: float  # the probability that it says what is to be done, or never done, from now on
    reason: str


def scores(statements: Sequence[Statement]) -> list[Score]:
    """They are a log's, in order: a plan's steps and a report's findings differ most by what stands around them."""
    english = in_english(statements)
    quick = {at: linear.log_odds(linear.WORTH, each) for at, each in enumerate(english) if not is_unread(each)}
    found = {at: Score(worth, 0, _BY_WORDS) for at, worth in quick.items()}
    if hopeful := {at for at, worth in quick.items() if worth >= HOPELESS}:
        from consolidator.picking import encoder  # NumPy is slow to load, and most commands score nothing

        for at, read in encoder.shipped().odds(english, hopeful).items():
            worth = quick[at] + _ENCODERS_SHARE * (read.worth - quick[at])
            found[at] = Score(min(worth, _SUREST), probability(read.rule), _BY_WORDS)
    return [found.get(at) or _by_form(each) for at, each in enumerate(statements)]


def _by_form(statement: Statement) -> Score:
    worth = linear.log_odds(linear.FORM, statement) + BENEFIT_OF_THE_DOUBT
    return Score(worth, 0, "by its form, since the scorer cannot read its script")


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
