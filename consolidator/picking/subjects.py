"""Tells by code whether a statement is about one of the user's `focus` or `ignore` phrases."""

import re
from collections.abc import Iterable

from consolidator.picking.statements import Statement
from consolidator.text.words import STOP_WORDS, stems_of

_ALTERNATIVES = re.compile(r",|\b(?:and|or)\b")
_WHEN = re.compile(r"\b(?:after|before|pre|post)[ -](?:breakfast|lunch|dinner)\b", re.IGNORECASE)  # a time of day


def phrase_about(statement: Statement, phrases: Iterable[str]) -> str | None:
    """The first phrase of which one part, such as "deadlines" in "prices and deadlines", has all its words there."""
    text = " ".join([*(_WHEN.sub("", line.text) for line in statement.above), statement.label, statement.text])
    stems = stems_of(text)
    for phrase in phrases:
        if any(_is_named(part, stems) and _has_its_signs(part, text) for part in _ALTERNATIVES.split(phrase)):
            return phrase
    return None


def _is_named(part: str, stems: set[str]) -> bool:
    """Of "who is reviewing what" only "review" is left, which says too little. A model is asked about that."""
    wanted = stems_of(part)
    return len(wanted) >= (2 if len(part.split()) > 2 else 1) and wanted <= stems


def _has_its_signs(part: str, text: str) -> bool:
    """Those that have no stem, as in "A/B tests" and "Q3 plans"."""
    signs = (word for word in part.lower().split() if word not in STOP_WORDS and not stems_of(word))
    return all(sign in text.lower() for sign in signs if sign.strip("&+-/"))
