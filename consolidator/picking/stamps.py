"""Takes the date and the time off a heading. They say when the log was written, as a fact's own date does."""

import re

from consolidator.picking.glossary import gloss
from consolidator.text.language import is_function_word
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import STOP_WORDS

_A_DAYS_NOTE = re.compile(r"^(?:[\w.-]+/)*\d{4}-\d\d-\d\d\.md\b")
_TIME_ZONE = re.compile(r"^ ?(\(?)(?:UTC|[A-Z]{1,2}T|[ACEWN][EZ][SD]T|WIB)\b(?:[+-]\d\d?)?(?=\W{2}|\W?$)")
_OPEN_PHRASE = re.compile(r"(?:\((?:[a-z]+ ){1,3}|（[^\W\d]{1,4} ?)$")
_LIMITS = re.compile(r"\b(?:until|by|before|after|since|through|to)\b")
_READS_ON = re.compile(r",? [^\W\d]")
_DIVIDERS = " ,，·|-–—"
_OPENING, _CLOSING = ("(", "（"), (")", "）", ":", "：")


def without_stamps(heading: str) -> str:
    """One that is part of a phrase stays: "(until 1 March)", "fails at 02:00 on Sundays"."""
    heading = _A_DAYS_NOTE.sub("", heading)
    for token in reversed(hard_tokens(heading)):
        if token.kind not in ("date", "time"):
            continue
        before, rest = heading[: token.start].removesuffix("~"), heading[token.end :]
        rest = _TIME_ZONE.sub(r"\1", rest) if token.kind == "time" else rest
        opening = _without_last_small_words(before)
        governing = before[len(opening) :]
        is_a_limit = _LIMITS.search(f"{governing} {gloss(governing)}" if governing else "")
        is_in_a_phrase = (governing and _READS_ON.match(rest)) or (token.kind == "date" and _OPEN_PHRASE.search(before))
        if not (is_a_limit or is_in_a_phrase):
            heading = _closed_up(opening, rest)
    return heading


def _without_last_small_words(text: str) -> str:
    *words, end = text.split(" ")
    while not end and words and words[-1].islower() and (words[-1] in STOP_WORDS or is_function_word(words[-1])):
        words.pop()
    return " ".join([*words, end])


def _closed_up(before: str, rest: str) -> str:
    if before.endswith(_OPENING):
        return before + rest.lstrip(_DIVIDERS)
    if rest.startswith(_CLOSING):
        return before.rstrip(_DIVIDERS) + rest
    is_divided = before.rstrip() != before.rstrip(_DIVIDERS)
    return before + (rest.lstrip(_DIVIDERS) if is_divided else rest)
