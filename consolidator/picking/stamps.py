"""Takes the date and the time off a heading. They say when the log was written, as a fact's own date does."""

import re

from consolidator.picking.glossary import gloss
from consolidator.text.language import is_function_word
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import STOP_WORDS
from episodes.dates import WEEKDAY, first_date
from episodes.markdown.stamps import heading_stamp
from episodes.months import FOREIGN_WEEKDAY

_A_DAYS_NOTE = re.compile(r"^(?:[\w.-]+/)*\d{4}-\d\d-\d\d\.md\b")
_TIME_ZONE = re.compile(r"^ ?(\(?)(?:UTC|[A-Z]{1,2}T|[ACEWN][EZ][SD]T|WIB)\b(?:[+-]\d\d?)?(?=\W{2}|\W?$)")
_WEEKDAY = rf"(?i:{WEEKDAY}|{FOREIGN_WEEKDAY})"
# Not one that ends a name, as in "Black Friday 2026-11-27".
_WEEKDAY_BEFORE = re.compile(rf"(?<![^\W\d] )(?:{_WEEKDAY}|\b(?:Mo|Di|Mi|Do|Fr|Sa|So)[.,])[ ,]*(?:the |den )?$")
# Not one that opens a phrase, as in "2026-03-02 Friday deploys".
_WEEKDAY_AFTER = re.compile(
    rf"^[ ,·|–—-]*([(（])?(?:{_WEEKDAY}|[月火水木金土日](?:曜日?)?)(?(1)[)）]|(?![ '’-]?[^\W\d]))"
)
_RUNS_INTO, _RUNS_ON = re.compile(r"\w[-–/]$"), re.compile(r"[-–/.]\w")  # as in a range or a path
_OPEN_PHRASE = re.compile(r"(?:\((?:[a-z]+ ){1,3}|（[^\W\d]{1,4} ?)$")
_LIMITS = re.compile(r"\b(?:until|by|before|after|since|through|to)\b")
_READS_ON = re.compile(r",? [^\W\d]")
_DIVIDERS = " ,，·|-–—"
_OPENING, _CLOSING = ("(", "（"), (")", "）", ":", "：")


def without_stamps(heading: str) -> str:
    """One that is part of a phrase stays: "(until 1 March)", "fails at 02:00 on Sundays"."""
    heading = _A_DAYS_NOTE.sub("", heading)
    if heading.istitle() and re.fullmatch(WEEKDAY, heading, re.IGNORECASE):
        return ""
    for start, end, kind in reversed(_dates_and_times(heading)):
        before, rest = heading[:start].removesuffix("~"), heading[end:]
        if kind == "time":
            rest = _TIME_ZONE.sub(r"\1", rest)
        else:
            before, rest = _WEEKDAY_BEFORE.sub("", before), _WEEKDAY_AFTER.sub("", rest)
        opening = _without_last_small_words(before)
        governing = before[len(opening) :]
        is_a_limit = _LIMITS.search(f"{governing} {gloss(governing)}" if governing else "")
        is_in_a_phrase = (governing and _READS_ON.match(rest)) or (kind == "date" and _OPEN_PHRASE.search(before))
        if not (is_a_limit or is_in_a_phrase):
            heading = _closed_up(opening, rest)
    return heading


def _dates_and_times(heading: str) -> list[tuple[int, int, str]]:
    """The date that the reader goes by may be in a form that is no token, or only in part."""
    spans = [(each.start, each.end, str(each.kind)) for each in hard_tokens(heading) if each.kind in ("date", "time")]
    if stamp := heading_stamp(heading):
        start, end = stamp.date.span()
        is_a_part = _RUNS_INTO.search(heading[:start]) or _RUNS_ON.match(heading, end) or first_date(heading[:start])
        if not is_a_part and not any(first <= start and end <= last for first, last, _ in spans):
            spans = sorted([(start, end, "date"), *(span for span in spans if span[1] <= start or end <= span[0])])
    return spans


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
