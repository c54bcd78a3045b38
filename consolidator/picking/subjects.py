"""Tells by code whether a statement is about one of the user's `focus` or `ignore` phrases."""

import re
from collections.abc import Callable, Sequence

from consolidator.picking.quoting import borrowed_sentences
from consolidator.picking.statements import Statement
from consolidator.text.words import STOP_WORDS, stem, stems_of, words_of

_ALTERNATIVES = re.compile(r",|\b(?:and|or)\b")
_WHEN = re.compile(r"\b(?:after|before|pre|post)[ -](?:breakfast|lunch|dinner)\b", re.IGNORECASE)  # a time of day
# All that "salary" and "salaries" differ in, or "release" and "releases".
_NUMBER_ENDING = re.compile(r"[iy]?e?s?e?s?$")


def focused_by(statement: Statement, phrases: Sequence[str]) -> str | None:
    return _phrase_about(statement, phrases, stems_of)


def ignored_by(statement: Statement, phrases: Sequence[str]) -> str | None:
    """No model can overrule this, so a stem is not enough: "accounting" is not about a service account."""
    return _phrase_about(statement, phrases, _in_either_number)


def _phrase_about(statement: Statement, phrases: Sequence[str], terms_of: Callable[[str], set[str]]) -> str | None:
    """The first phrase of which one part, such as "deadlines" in "prices and deadlines", has all its words there."""
    if not phrases:
        return None
    above = (_WHEN.sub("", line.text) for line in statement.above)
    text = " ".join([*above, statement.label, *borrowed_sentences(statement), statement.text])
    terms = terms_of(text)
    for phrase in phrases:
        parts = filter(_says_enough, _ALTERNATIVES.split(phrase))
        if any(terms_of(part) <= terms and _has_its_signs(part, text) for part in parts):
            return phrase
    return None


def _in_either_number(text: str) -> set[str]:
    """With its stem, which tells "plans" from "plane"."""
    return {f"{stem(word)} {_NUMBER_ENDING.sub('', word)}" for word in words_of(text) - STOP_WORDS}


def _says_enough(part: str) -> bool:
    """Of "who is reviewing what" only "review" is left. A model is asked about that."""
    return len(stems_of(part)) >= (2 if len(part.split()) > 2 else 1)


def _has_its_signs(part: str, text: str) -> bool:
    """Those that have no stem, as in "A/B tests" and "Q3 plans"."""
    signs = (word for word in part.lower().split() if word not in STOP_WORDS and not stems_of(word))
    return all(sign in text.lower() for sign in signs if sign.strip("&+-/"))
