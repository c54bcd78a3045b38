"""Turns "yesterday" and "last Friday" into the date that they meant."""

import re
from datetime import date

from consolidator.text.tokens.dates import RELATIVE, relative_dates
from consolidator.text.words import STOP_WORDS, lowered

_FULL_DATE = re.compile(r"date:(\d{4})-(\d+)-(\d+)")
_TAKES_A_BARE_DATE = re.compile(r"\b(?:on|since|by|until|till|through|from|for|of|to|before|after|than|is|was) $")
_NEEDS_AN_EVENT = re.compile(r"\b(?:from|for|of|to|before|after|than) $")
_EVENT = re.compile(r"\b(?:\w{3,}ed|was|were|will|due|set|went)\b")
_HABIT = re.compile(r"\b(?:each|every|always|whenever|by default)\b|\bthe (?:last|next) \w+day\b")
# At a sentence's start it governs all the rest, even what is told in the past: "Each day, list what failed yesterday".
_ROUTINE = re.compile(
    r"(?:^|[.:] )\W{0,9}(?:each|every) (?:\w+ )?(?:morning|evening|night|\w*day|week)(?: at [\w:]+)?\**[,:]"
    r"(?:(?!\b(?:but|so|until|since)\b|[.;] ).)*\Z"
)
# What a thing does, and then which ones it does that to: "it counts orders placed today".
_WHICH_ONES = re.compile(r"(\w+) ([a-z]+s) (?:the |all |only )?[a-z]+s \w{3,}ed $")
_NOT_A_SUBJECT = STOP_WORDS - {"it", "only"}
_A_NAME_BEFORE = re.compile(r"\w [A-Z]\w* $")  # "the USA Today feed"
_PART_OF_A_NAME = re.compile(r"[-_/(=]|\.\w|['’]s")


def with_absolute_dates(text: str, written_on: date) -> str:
    """Only where one day can be meant. A bare weekday may be every week's, and "in 3 days" a duration."""
    plain = lowered(text)
    for found in reversed(list(RELATIVE.finditer(plain))):
        before, after = text[: found.start()], text[found.end() :]
        is_prose = before[-1:] in " (" and before.count("`") % 2 == 0 and not _PART_OF_A_NAME.match(after)
        is_prose = is_prose and not (text[found.start()].isupper() and _A_NAME_BEFORE.search(before))
        days = [day for form in relative_dates(found[0], written_on) if (day := _FULL_DATE.fullmatch(form))]
        if is_prose and len(days) == 1 and _means_one_day(found):
            preposition = "" if _TAKES_A_BARE_DATE.search(before.lower()) else "on " if before else "On "
            text = f"{before}{preposition}{date(*map(int, days[0].groups()))}{after}"
    return text


def opens_a_routine(text: str) -> bool:
    """Whether what follows it is done again and again, so that its "yesterday" is another day each time."""
    return bool(_ROUTINE.search(lowered(text)))


def _means_one_day(found: re.Match[str]) -> bool:
    """In "the filter defaults to today", it is whichever day that is done on."""
    before = found.string[: found.start()]
    if opens_a_routine(before):
        return False
    if (which := _WHICH_ONES.search(before)) and _NOT_A_SUBJECT.isdisjoint(which.groups()):
        return False
    is_general = _HABIT.search(found.string) or (_NEEDS_AN_EVENT.search(before) and not _EVENT.search(before))
    is_past = (found["word"] == "yesterday" or found["count"]) and _EVENT.search(before)
    return bool((found["word"] or found["count"] or found["which"]) and (is_past or not is_general))
