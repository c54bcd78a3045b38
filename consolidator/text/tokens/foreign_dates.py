"""Dates as German and French write them, and hours told by a word: "9 o'clock", "9 Uhr"."""

import re
from datetime import date

from consolidator.text.tokens import dates, foreign_words
from consolidator.text.tokens.dates import DAY, YEAR
from consolidator.text.tokens.quantities import any_of
from consolidator.text.tokens.token import Token, token, widened
from consolidator.text.tokens.units import NUMBER_WORDS

_MONTH = any_of(foreign_words.MONTHS)
DATE = re.compile(
    rf"""(?: (?:(?P<since>{DAY})\.?(?:\ ?-\ ?|\ (?:bis|bis\ zum|au)\ ))?(?P<day>{DAY})(?:\.\ ?|(?:er)?\ (?:de\ )?) )?
    (?P<month>{_MONTH})\b(?:\.?\ (?:de\ )?(?P<year>{YEAR})\b)?""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY_FIRST = re.compile(rf"({DAY})([./])(1[0-2]|0?[1-9])\2({YEAR})(?!\w|\.\d)")
_HOUR_WORDS = {word: n for word, n in (NUMBER_WORDS | foreign_words.BELOW_A_HUNDRED).items() if 0 < n <= 12}
_CLOCK = re.compile(
    rf"""(?P<hour>2[0-4]|[01]?\d|{any_of(_HOUR_WORDS)})
    (?: (?:\.(?P<minute>[0-5]\d))?\ (?:o'?\ ?clock|uhr)\b
        (?:\ (?:in\ the\ )?(?:(?P<early>morning|morgens)|(?P<late>afternoon|evening|nachmittags|abends))\b)?
      | \ ?h\ ?(?P<french>[0-5]\d)(?!\w)
      | (?:(?<=à\ \d)|(?<=à\ \d\d))\ ?(?P<sharp>h|heures)\b )""",
    re.VERBOSE | re.IGNORECASE,
)


def is_also_english(month: str) -> bool:
    return month in foreign_words.ALSO_ENGLISH or any(name.startswith(month) for name in dates.MONTHS)


def may_start_at(text: str, at: int) -> bool:
    return bool(_DAY_FIRST.match(text, at) or DATE.match(text, at) or _CLOCK.match(text, at))


def date_at(text: str, at: int, written_on: date | None, *, is_foreign: bool) -> Token | None:
    if is_foreign and (match := _DAY_FIRST.match(text, at)):
        found = dates.day_token(match, int(match[4]), int(match[3]), [int(match[1])], written_on)
        return widened(found, {match[0]})
    if not (match := DATE.match(text, at)) or not (match["day"] or match["year"]):
        return None
    name, year = match["month"].lower(), int(match["year"]) if match["year"] else None
    # In English, "1. April" opens a numbered list.
    if is_also_english(name) and not is_foreign and not (at and year and "." in match[0][:3]):
        return None
    if not match["day"]:
        return dates.month_token(match, year, foreign_words.MONTHS[name])
    days = [int(day) for day in match.group("day", "since") if day]
    return dates.day_token(match, year, foreign_words.MONTHS[name], days, written_on)


def time_at(text: str, at: int, *, is_foreign: bool) -> Token | None:
    if not (match := _CLOCK.match(text, at)) or (match["french"] and not is_foreign):
        return None
    hour = _HOUR_WORDS.get(match["hour"].lower()) or int(match["hour"])
    minute = match["minute"] or match["french"] or "00"
    hours = {hour % 12 + 12} if match["late"] else {hour}
    if "clock" in match[0].lower() and hour < 12 and not (match["early"] or match["late"]):
        hours.add(hour + 12)
    means = {f"time:{each}:{minute}" for each in hours}
    if match["french"]:
        means.add(match[0].lower())
    elif match["sharp"]:
        means.add(f"{hour} h")  # also "raised to 14 hours"
    elif minute == "00":
        means.add(str(hour))  # "at 9"
    return token(match[0], "time", at, means)
