"""Reads a number that German or French spells out: "zweihundertfünfzig", "deux cent cinquante"."""

import re

from consolidator.text.tokens.foreign_words import BELOW_A_HUNDRED
from consolidator.text.tokens.quantities import any_of

_SIZES = {"hundert": 100, "cent": 100, "cents": 100, "tausend": 1000, "mille": 1000}
_PART = re.compile(any_of([*BELOW_A_HUNDRED, *_SIZES]), re.IGNORECASE)
_JOINT = re.compile(r"[- ]|und")
_WORD_END = re.compile(r"(?=mal\b)|\b", re.IGNORECASE)
_NO_NUMBER_ALONE = {"ein", "eins", "un", "cents"}


def number_at(text: str, at: int) -> tuple[str, int] | None:
    """The longest one, in small letters, and its value."""
    found, thousands, rest, has_its_units, position = None, 0, 0, False, at
    while part := _PART.match(text, position):
        size = _SIZES.get(word := part[0].lower())
        if size == 1000 and not thousands:
            thousands, rest, has_its_units = (rest or 1) * size, 0, False
        elif size == 100 and rest < 20 and not (rest and part[0] == "Cent"):  # "zehn Cent" is money
            rest, has_its_units = (rest or 1) * size, False
        elif not size and not has_its_units:
            rest, has_its_units = rest + BELOW_A_HUNDRED.get(word, 0), True
        else:
            break
        if _WORD_END.match(text, part.end()) and (spelled := text[at : part.end()].lower()) not in _NO_NUMBER_ALONE:
            found = spelled, thousands + rest
        position = joint.end() if (joint := _JOINT.match(text, part.end())) else part.end()
    return found
