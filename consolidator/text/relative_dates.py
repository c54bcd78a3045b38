"""Turns "yesterday" and "last Friday" into the date that they meant."""

import re
from datetime import date

from consolidator.text.tokens.dates import RELATIVE, relative_dates
from consolidator.text.words import STOP_WORDS, lowered

_FULL_DATE = re.compile(r"date:(\d{4})-(\d+)-(\d+)")
_TAKES_A_BARE_DATE = re.compile(r"\b(?:on|since|by|until|till|through|from|for|of|to|before|after|than|is|was) $")
_NEEDS_AN_EVENT = re.compile(r"\b(?:from|for|(?<!^as )of|to|before|after|than) $")
_EVENT = re.compile(r"\b(?:\w{3,}ed|was|were|will|due|set|went)\b")
_HABIT = re.compile(r"\b(?:each|every|always|whenever|by default)\b|\bthe (?:last|next) \w+day\b")
# At a sentence's start it governs all the rest, even what is told in the past: "Each day, list what failed yesterday".
_ROUTINE = re.compile(
    r"(?:^|[.:] )\W{0,9}(?:each|every) (?:\w+ )?(?:morning|evening|night|\w*day|week)(?: at [\w:]+)?\**[,:]"
    r"(?:(?!\b(?:but|so|until|since)\b|[.;] ).)*\Z"
)
# What a thing does, and then which ones it does that to: "it counts orders placed today".
_WHICH_ONES = re.compile(r"(\w+) ([a-z]+s) (?:the |all |only )?[a-z]+s (?:\w{3,}ed|(?:that|which|who) (?:were )?\w+) $")
_NOT_A_SUBJECT = STOP_WORDS - {"it", "only"}
# Within what always holds, it moves on with each day: "Refunds are refused for orders placed 14 days ago".
_MOVES_ON = re.compile(r"\b(?:if|unless|is|are|must|should|never|don['’]t|do not) [^.,;:]{1,60}e[dn] \Z")
_IS_INEXACT = re.compile(r"\b(?:than|over|under|about|around|roughly|almost|nearly|some|least|most) $")
_MID_SENTENCE = re.compile(r"[A-Za-z] $")
_QUOTE_MARK = re.compile(r'(?<!\d)"')  # and no inches
_OWN_ARTICLE = re.compile(r"\b[Tt]he $")
_A_LONGER_SPAN = re.compile(r"\bago\b|\b(?:last|next|this|in \w+) (?:week|month|quarter|year)s?\b")
_PART_OF_A_NAME = re.compile(r"[-_/(=]|\.\w|['’]s")


def with_absolute_dates(text: str, written_on: date) -> str:
    """Only where one day can be meant. A bare weekday may be every week's, and "in 3 days" a duration."""
    plain = lowered(text)
    for found in reversed(list(RELATIVE.finditer(plain))):
        before, after = text[: found.start()], text[found.end() :]
        if found[0].startswith("day "):
            before = _OWN_ARTICLE.sub("", before)
        is_prose = _is_prose(before, text[found.start() : found.end()], after)
        days = [day for form in relative_dates(found[0], written_on) if (day := _FULL_DATE.fullmatch(form))]
        if is_prose and len(days) == 1 and _means_one_day(found):
            preposition = "" if _TAKES_A_BARE_DATE.search(before.lower()) else "on " if before else "On "
            text = f"{before}{preposition}{date(*map(int, days[0].groups()))}{after}"
    return text


def mentions_a_relative_time(text: str) -> bool:
    """It needs the day that it was said."""
    return bool(RELATIVE.search(plain := lowered(text)) or _A_LONGER_SPAN.search(plain))


def _is_prose(before: str, words: str, after: str) -> bool:
    """And not code, someone's exact words, or a name: "the Today view"."""
    is_enclosed = before.count("`") % 2 or len(_QUOTE_MARK.findall(before)) % 2 or before.count("“") > before.count("”")
    is_a_name = _PART_OF_A_NAME.match(after) or (words.istitle() and _MID_SENTENCE.search(before))
    return before[-1:] in " (" and not (is_enclosed or is_a_name)


def opens_a_routine(text: str) -> bool:
    """Whether what follows it is done again and again, so that its "yesterday" is another day each time."""
    return bool(_ROUTINE.search(lowered(text)))


def _means_one_day(found: re.Match[str]) -> bool:
    """In "the filter defaults to today", it is whichever day that is done on."""
    before = found.string[: found.start()]
    if opens_a_routine(before) or (found["count"] and (_IS_INEXACT.search(before) or _MOVES_ON.search(before))):
        return False
    if (which := _WHICH_ONES.search(before)) and _NOT_A_SUBJECT.isdisjoint(which.groups()):
        return False
    is_general = _HABIT.search(found.string) or (_NEEDS_AN_EVENT.search(before) and not _EVENT.search(before))
    is_past = (found["word"] == "yesterday" or found["count"]) and _EVENT.search(before)
    return bool((found["word"] or found["count"] or found["which"]) and (is_past or not is_general))
