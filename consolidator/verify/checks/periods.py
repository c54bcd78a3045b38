"""Does the fact tell how often, and on which day, as its source does? A pattern can only raise a doubt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from consolidator.text.tokens import foreign_words, units
from consolidator.text.words import stems_of
from consolidator.verify.evidence import LocatedClaim
from consolidator.verify.passage import SourceLine

_HOURS = {"s": 1 / 3600, "min": 1 / 60, "h": 1, "d": 24, "wk": 168, "mo": 720, "yr": 8640}
_SPANS = {word: _HOURS[unit] for word, unit in units.PERIODS.items() if len(word) > 2}
_SPANS |= dict.fromkeys(["night", "nights", "morning", "evening", "afternoon", "weekday"], 24)
_SPANS |= {f"{day}day": 168 for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")}
_SPANS |= {word: _HOURS[unit] for word, unit in foreign_words.UNITS.items() if unit in _HOURS and len(word) > 2}
_SPANS |= {"nacht": 24, "nuit": 24, "nuits": 24, "weekend": 168, "fortnight": 336, "quarter": 2160}
_ADVERBS = {
    word: int(hours)
    for word, hours in units.by_spelling(
        "1 hourly stündlich 每小时, 24 daily nightly täglich nächtlich "
        "quotidien quotidienne quotidiennement 每天 每日 每晚,"
        "168 weekly wöchentlich hebdomadaire 每周, 336 fortnightly biweekly, 720 monthly monatlich mensuel 每月,"
        "2160 quarterly vierteljährlich, 8640 yearly annual annually jährlich annuel 每年"
    ).items()
    if word != hours
}
_HOW_OFTEN = re.compile(
    rf"""(?<![a-z-])(?P<adverb>{"|".join(_ADVERBS)})(?:(?<=ch)e[nrms]?)?(?![a-z])
    | \b(?:every|each|per|jede[nrs]?|alle|pro|chaque|par|toutes\ les|tous\ les
      |(?:once|twice|times)\ (?:an?|per|every)|(?P<loosely>an?|on))
      \ (?:(?P<count>\d{{1,4}}|other|{"|".join(units.NUMBER_WORDS)})\ ?)?
      (?P<span>{"|".join(_SPANS)})(?P<plural>s)?\b""",
    re.VERBOSE,
)
# English weekdays are names, which are checked as such.
_WEEKDAYS = units.by_spelling(
    "1 montag lundi 一, 2 dienstag mardi 二, 3 mittwoch mercredi 三, 4 donnerstag jeudi 四, 5 freitag vendredi 五,"
    "6 samstag sonnabend samedi 六, 7 sonntag dimanche 日 天"
)
_WEEKDAY = re.compile(
    rf"\b({'|'.join(each for each in _WEEKDAYS if len(each) > 1)})"
    r"|(?:周|週|星期|礼拜)([一二三四五六日天])(?![个個次天小分台条份期志报气])"  # not "three hours a week"
)
_NEXT_WORD = re.compile(r" [a-z]+")


class _Period(NamedTuple):
    words: str
    hours: float
    is_clear: bool  # "a day" and "on Friday" may tell how often, and "on Fridays" surely does
    describes: set[str]  # the stem of "report" in "the weekly report"


def other_periods(claim: LocatedClaim) -> Iterator[tuple[str, SourceLine, str]]:
    """The fact's words, and the line and words that say otherwise."""
    claimed = [period for period in _periods(claim.text) if period.is_clear]
    said = [(line, period) for line in claim.evidence for period in _periods(line.line.text)] if claimed else []
    for period in claimed:
        if any(_are_alike(period, other) for _, other in said):
            continue
        for line, other in said:
            is_about_it = not (period.describes and other.describes) or other.describes <= claim.stems
            if other.is_clear and is_about_it and not any(_are_alike(other, each) for each in claimed):
                yield period.words, line, other.words


def other_weekdays(claim: LocatedClaim) -> Iterator[tuple[str, SourceLine, str]]:
    claimed = _weekdays(claim.text)
    said = {day: (line, word) for line in claim.evidence for day, word in _weekdays(line.line.text).items()}
    for day in sorted(claimed.keys() - said.keys()):
        yield from ((claimed[day], *said[other]) for other in sorted(said.keys() - claimed.keys()))


def _weekdays(text: str) -> dict[str, str]:
    return {_WEEKDAYS[match[1] or match[2]]: match[0] for match in _WEEKDAY.finditer(text.lower())}


def _periods(text: str) -> Iterator[_Period]:
    for match in _HOW_OFTEN.finditer(text.lower()):
        if match["adverb"]:
            following = _NEXT_WORD.match(match.string, match.end())
            yield _Period(match[0], _ADVERBS[match["adverb"]], True, stems_of(following[0]) if following else set())
        else:
            count = match["count"] or "1"
            times = int(count) if count.isdigit() else units.NUMBER_WORDS.get(count, 2)
            yield _Period(match[0], times * _SPANS[match["span"]], not match["loosely"] or bool(match["plural"]), set())


def _are_alike(one: _Period, other: _Period) -> bool:
    return abs(one.hours - other.hours) <= one.hours / 10  # a month is four weeks, or 31 days
