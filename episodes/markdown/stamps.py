"""Tells a date that says when something was written from one that a line merely mentions. Only its place can tell."""

import re
from dataclasses import dataclass

from episodes.dates import WEEKDAY, first_date, without_clocks
from episodes.months import FOREIGN_WEEKDAY

STAMP_CHARS = 200

_WEEKDAY_BEFORE = re.compile(rf"{WEEKDAY}[\s,*_\[-]*(?:the )?\Z", re.IGNORECASE)
_FOREIGN_WEEKDAY_BEFORE = re.compile(rf"{FOREIGN_WEEKDAY}[\s,]*(?:den )?\Z", re.IGNORECASE)
_WEEKDAY_AFTER = re.compile(rf"[\s,*_\](（-]*{WEEKDAY}[)）]?", re.IGNORECASE)
_WEEKDAY_ALONE = re.compile(rf"[\W_]*{WEEKDAY}", re.IGNORECASE)
_MARKUP = " \t#*_`~[]"
_SEPARATORS = tuple("-–—:：|,，;·•/()（）@")
_EARLY_DIGIT = re.compile(r"\D{0,32}\d")  # spares most lines the search for a date
_LETTER = re.compile(r"[^\W\d_]")
_CALLED_A_LOG = re.compile(
    r"(?:\b(?:(?:work|dev)?log|notes?|journal|diary|daily|stand-?up|session|entry|update|report|summary|meeting"
    r"|date|day|today)(?: for| of)?|日[志誌记記报報]|记录|笔记)[\W_]*\Z",
    re.IGNORECASE,
)
_LEADS_INTO_A_PHRASE = re.compile(r"(?:\A|[ _-])(?:the|about|since|until|before|after)[ _-]+\Z", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Stamp:
    date: re.Match[str]
    weekday: str  # as written beside it, or empty
    rest: str  # what follows
    # `## 2 March` can only be a day's heading. `## Outage (2 March)` and `- 2 March: outage` may look back or ahead.
    is_certain: bool = False


def heading_stamp(text: str) -> Stamp | None:
    """The date leads the heading, or is set off from its words, or stands with a time, or follows a word for a log."""
    if not (parts := _around_date(text)):
        return None
    before, stamp = parts
    label, after = (without_clocks(each).strip(_MARKUP) for each in (before, stamp.rest))
    leads, stands_alone = not _LETTER.search(label), _is_set_off(after)
    if stands_alone and (leads or _CALLED_A_LOG.search(label)):
        return Stamp(stamp.date, stamp.weekday, stamp.rest, is_certain=True)
    if leads:
        return stamp if _has_year(stamp) else None
    has_clock = without_clocks(text) != text
    return stamp if stands_alone and (has_clock or label.endswith(_SEPARATORS)) else None


def entry_stamp(text: str) -> Stamp | None:
    """The date leads a bullet, row or paragraph."""
    if not _EARLY_DIGIT.match(text) or not (parts := _around_date(text)):
        return None
    before, stamp = parts
    if before.strip(_MARKUP + "-+•(|="):
        return None
    return stamp if _has_year(stamp) or _is_set_off(without_clocks(stamp.rest).strip(_MARKUP)) else None


def heading_weekday(text: str) -> str:
    """The weekday of a heading such as `## Thursday` or `## Thu: deploy`, or else nothing."""
    named = _WEEKDAY_ALONE.match(text[:STAMP_CHARS])
    is_alone = named and _is_set_off(without_clocks(text[named.end() : STAMP_CHARS]).strip(_MARKUP))
    return named["weekday"] if named and is_alone and not first_date(text[:STAMP_CHARS]) else ""


def name_mentions_its_date(name: str) -> bool:
    """Unlike a heading, a file's name mostly gives its day, however it is put: `Call with Dana on DATE`."""
    return bool((parts := _around_date(name)) and _LEADS_INTO_A_PHRASE.search(parts[0]))


def says_nothing_else(stamp: Stamp) -> bool:
    return not any(map(str.isalnum, without_clocks(stamp.rest)))


def _around_date(text: str) -> tuple[str, Stamp] | None:
    text = text[:STAMP_CHARS]
    if not (found := first_date(text)):
        return None
    before, rest, weekday = _FOREIGN_WEEKDAY_BEFORE.sub("", text[: found.start()]), text[found.end() :], ""
    if named := _WEEKDAY_BEFORE.search(before):
        before, weekday = before[: named.start()], named["weekday"]
    elif named := _WEEKDAY_AFTER.match(rest):
        rest, weekday = rest[named.end() :], named["weekday"]
    return before, Stamp(found, weekday, re.sub(r"\A(?:T(?=\d)|,? at (?=\d))", " ", rest))


def _is_set_off(after: str) -> bool:
    return not after[:1].isalnum() and not after.startswith(("'", "’"))


def _has_year(stamp: Stamp) -> bool:
    """Without one, `May 5 ideas` is too like a date."""
    return "year" in stamp.date.groupdict()
