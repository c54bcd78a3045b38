"""Scores a statement with the models that ship with the product: the quick one first, then the encoder."""

import math
from typing import NamedTuple

from consolidator.picking import linear
from consolidator.picking.statements import Statement
from consolidator.text.language import is_english

# All in log odds.
HOPELESS = -3.5  # by the linear model. The encoder is far slower, and is spared these.
BENEFIT_OF_THE_DOUBT = 0.95  # for a statement whose words the scorer cannot read
_SUREST = 2.5  # so that one rejection as junk can outweigh it

_ENCODERS_SHARE = 0.5  # the two err on different statements


class Score(NamedTuple):
    worth: float  # in log odds
    rule: float  # the probability that it says what is to be done, or never done, from now on
    reason: str


def score(statement: Statement) -> Score:
    if not is_english(statement.text):
        by_form = linear.log_odds(linear.FORM, statement) + BENEFIT_OF_THE_DOUBT
        return Score(by_form, 0, "by its form, since it is not English")
    quick = linear.log_odds(linear.WORTH, statement)
    if quick < HOPELESS:
        return Score(quick, 0, "by its words")
    from consolidator.picking import encoder  # NumPy is slow to load, and most commands score nothing

    read = encoder.shipped().odds(statement)
    worth = quick + _ENCODERS_SHARE * (read.worth - quick)
    return Score(min(worth, _SUREST), probability(read.rule), "by its words")


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
