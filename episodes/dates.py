"""Dates and times as people and programs write them."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from episodes.model import EpisodeError, ReadOptions
from episodes.text import file_errors

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_GAP = r"[ ,_/-]{1,3}"
_DATES = tuple(
    re.compile(rf"(?<![0-9a-z])(?<!\d\.){pattern}(?!\d)", re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"{_YEAR}(?P<gap>[-/_])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"{_YEAR}(?P<gap>[. ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?![a-f])",  # 2026.2.21 is a version
        rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        rf"{_DAY}(?: of |{_GAP})?{_MONTH}(?:{_GAP})?{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"(?P<first>\d\d?)(?P<gap>[-/._])(?P<second>\d\d?)(?P=gap){_YEAR}",
    )
)

_HOURS_FROM_UTC = {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_HOURS_FROM_UTC |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_CLOCK = re.compile(
    r"(?:(?<![\w:.])|(?<=\dT))(?P<hour>[01]?\d|2[0-3])"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d{1,9})?)?|(?= ?[AaPp][Mm]\b))(?!\d)"
    r"(?: ?(?P<half>[AaPp])\.?[Mm]\b\.?)?"
    rf"(?: ?\(?(?P<zone>{'|'.join([*_HOURS_FROM_UTC, *_REGIONS])})\b)?"
    # A bare "-10:30" after a time of day ends a range.
    r"(?P<offset>(?:\+|(?<=UTC)-|(?<=GMT)-|(?<=:\d\d:\d\d)-)(?:1[0-4]|0?\d)(?::?[0-5]\d)?\b)?",
    re.ASCII,
)


def find_date(text: str, path: Path, options: ReadOptions, *, at_start: bool = False) -> date | None:
    """The first real date in `text`. One that can be read two ways raises, unless `date_order` decides."""
    matches = [match for pattern in _DATES if (match := (pattern.match if at_start else pattern.search)(text))]
    for match in sorted(matches, key=re.Match.start):
        readings = _readings(match)
        if len(set(readings)) == 1:
            return readings[0]
        if readings and options.date_order:
            return readings[options.date_order == "mdy"]
        if readings:
            raise EpisodeError(
                f"{path}: the date {match[0]} can be read two ways. "
                "Set `date_order` to dmy (day first) or mdy (month first)."
            )
    return None


def _readings(match: re.Match[str]) -> list[date]:
    parts = match.groupdict()
    if "first" in parts:
        orders = [(int(parts["second"]), int(parts["first"])), (int(parts["first"]), int(parts["second"]))]
    else:
        month = parts["month"]
        orders = [(int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1, int(parts["day"]))]
    year = int(parts["year"])
    return [
        date(year, month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
    ]


def find_clock(text: str, *, at_start: bool = False) -> time | None:
    """A time of day such as `09:35 UTC`, `5:02 PM ET` or `~11:16`. It is naive unless the text gives a zone."""
    match = (_CLOCK.match if at_start else _CLOCK.search)(text)
    if not match:
        return None
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0), tzinfo=_zone(match))


def _zone(match: re.Match[str]) -> tzinfo | None:
    if offset := match["offset"]:
        digits = offset[1:].replace(":", "")
        hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
        distance = timedelta(hours=int(hours), minutes=int(minutes))
        return timezone(-distance if offset[0] == "-" else distance)
    if match["zone"] in _REGIONS:
        return ZoneInfo(_REGIONS[match["zone"]])
    return timezone(timedelta(hours=_HOURS_FROM_UTC[match["zone"]])) if match["zone"] else None


def without_dates(text: str) -> str:
    for pattern in (*_DATES, _CLOCK):
        text = pattern.sub("", text)
    return text


def moment(day: date, clock: time | None, zone: tzinfo) -> datetime:
    clock = clock or time()
    return datetime.combine(day, clock, clock.tzinfo or zone).astimezone(zone)


def date_in_name(path: Path, options: ReadOptions) -> date | None:
    """From `2026-03-02.md`, or from folders as in `2026/03/02.md`."""
    nested = "/".join([*path.parts[-3:-1], path.stem])
    in_folders = re.fullmatch(r"\d{4}/\d\d/\d\d", nested)
    return find_date(nested if in_folders else path.stem, path, options)


def modified(path: Path, zone: tzinfo) -> datetime:
    with file_errors(path):
        return datetime.fromtimestamp(path.stat().st_mtime, zone)


def parse_timestamp(value: object, zone: tzinfo) -> datetime | None:
    """ISO 8601, or seconds or milliseconds since 1970. None for anything else."""
    try:
        if isinstance(value, str):
            parsed = datetime.fromisoformat(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            parsed = datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
        else:
            return None
        return (
            (parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)).astimezone(zone) if parsed.year > 1900 else None
        )
    except (ValueError, OverflowError, OSError):
        return None
