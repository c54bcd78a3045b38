"""Dates and times as people and programs write them."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from episodes.model import DateOrder, EpisodeError, ReadOptions
from episodes.months import FOREIGN_MONTH, SHORT_FOREIGN_MONTH, month_number
from episodes.text import file_errors

SLACK = timedelta(days=1)  # a log may be written in a time zone that is ahead
MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_GAP = r"[ ,_/-]{1,3}"
_FOREIGN_DAY = (
    rf"(?P<day>\d\d?)(?:\.|er|º)?(?: de)?[ _-](?P<month>(?u:{FOREIGN_MONTH}"
    rf"|(?:{SHORT_FOREIGN_MONTH})(?:\.|(?= \d{{4}}))))"  # "4 out" and "2 set" are English
)
_DATES = tuple(
    re.compile(rf"(?<![0-9a-z])(?<!\d\.){pattern}(?!\d)", re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"{_YEAR}(?P<gap>[-/_])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"{_YEAR}(?P<gap>[. ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?![a-f])",  # 2026.2.21 is a version
        rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        rf"{_DAY}(?: of |{_GAP})?{MONTH}(?:{_GAP})?{_YEAR}",
        rf"{MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{MONTH}{_GAP}{_DAY}",
        rf"(?P<first>\d\d?)(?P<gap>[-/._])(?P<second>\d\d?)(?P=gap){_YEAR}",
        rf"{_FOREIGN_DAY}(?: de|,)?[ _-]{_YEAR}",
        rf"{_YEAR}\. (?P<month>\d\d?)\. (?P<day>\d\d?)\.",
        rf"{MONTH} {_DAY},? ['’](?P<year>[23]\d)",
        rf"{_DAY} {MONTH},? ['’](?P<year>[23]\d)",
        r"(?<!/)(?P<first>\d\d?)(?P<gap>/)(?P<second>\d\d?)/(?P<year>[23]\d)(?!/)",
    )
)
_YEARLESS = tuple(
    re.compile(rf"(?<![0-9a-z])(?<!\d[.:]){pattern}(?![0-9a-z]|[.:]\d)", re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"{_DAY}(?: of |[ -]){MONTH}",
        rf"{MONTH} {_DAY}",
        _FOREIGN_DAY,
        r"(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
    )
)
WEEKDAY = (
    r"(?P<weekday>(?<![a-z])(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
    r"(?![a-z])\.?|(?:星期|周|週)[一二三四五六日天])"
)
# A year's folder and a month's, or one for both, and a name that starts with the day.
_IN_FOLDERS = re.compile(
    rf"(?:\A|/){_YEAR}(?:/(?:(?P=year)[-_. ])?|[-_. ])(?=\w)(?P<number>\d\d?)?(?:[-_. ]{{0,3}}{MONTH})?"
    rf"/(?:(?P=number)-)?(?P<day>\d\d?)(?:st|nd|rd|th)?(?:[-_., ]+\D[^/]*)?\Z",
    re.IGNORECASE | re.ASCII,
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


def is_future(day: date, zone: tzinfo) -> bool:
    """Nothing was written then, so such a date is a slip, a wrong clock or a plan."""
    return day > datetime.now(zone).date() + SLACK


def first_date(text: str) -> re.Match[str] | None:
    """The first real date in `text`, or failing that the first day and month."""
    dates = [match for pattern in _DATES if (match := pattern.search(text)) and readings(match)]
    dates = dates or [match for pattern in _YEARLESS if (match := pattern.search(text))]
    return min(dates, key=re.Match.start, default=None)


def find_date(text: str, path: Path, options: ReadOptions) -> date | None:
    """The first date in `text`, if it has its year and is not in the future."""
    match = first_date(text)
    day = day_of(match, path, options.date_order) if match and "year" in match.groupdict() else None
    return None if not day or is_future(day, options.timezone) else day


def day_of(match: re.Match[str], path: Path, order: DateOrder | None) -> date | None:
    """A date that can be read two ways raises, unless the order is known. With a short year, it may be no date."""
    ways = readings(match)
    if len(set(ways)) == 1:
        return ways[0]
    if order:
        return ways[order == "mdy"]
    if len(match["year"]) == 2:
        return None
    raise EpisodeError(
        f"{path}: the date {match[0]} can be read two ways. Set `date_order` to dmy (day first) or mdy (month first)."
    )


def order_shown(dates: Iterable[re.Match[str]]) -> dict[str, DateOrder]:
    """For each separator, the order of those dates that can be read only one way, if they all agree."""
    shown: dict[str, set[DateOrder]] = defaultdict(set)
    for match in dates:
        if "first" in match.groupdict() and len(ways := readings(match)) == 1:
            shown[match["gap"]].add("dmy" if ways[0].day == int(match["first"]) else "mdy")
    return {gap: orders.pop() for gap, orders in shown.items() if len(orders) == 1}


def readings(match: re.Match[str]) -> list[date]:
    parts = match.groupdict()
    if "first" in parts:
        orders = [(int(parts["second"]), int(parts["first"])), (int(parts["first"]), int(parts["second"]))]
    else:
        orders = [(month_number(parts["month"]), int(parts["day"]))]
    year = int(parts["year"]) + 2000 * (len(parts["year"]) == 2)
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


def without_clocks(text: str) -> str:
    return _CLOCK.sub("", text)


def moment(day: date, clock: time | None, zone: tzinfo) -> datetime:
    clock = clock or time()
    return datetime.combine(day, clock, clock.tzinfo or zone).astimezone(zone)


def date_in_name(path: Path, options: ReadOptions) -> date | None:
    """From `2026-03-02.md`, or from folders as in `2026/03/02.md`, `2026/03-March/02-Monday.md` or `2026-03/02.md`."""
    match = first_date(path.stem)
    if match and not options.date_order and "first" in match.groupdict() and len(set(readings(match))) > 1:
        options = replace(options, date_order=_order_beside(path).get(match["gap"]))
    return find_date(path.stem, path, options) or date_in_folders(path, options)


def date_in_folders(path: Path, options: ReadOptions) -> date | None:
    nested = _IN_FOLDERS.search("/".join([*path.parts[-3:-1], path.stem]))
    if not nested or not (month := nested["number"] or nested["month"]):
        return None
    return find_date(f"{nested['year']}-{month_number(month)}-{nested['day']}", path, options)


def _order_beside(path: Path) -> dict[str, DateOrder]:
    try:
        return _order_in(path.absolute().parent, path.suffix, path.parent.stat().st_mtime_ns)
    except OSError:
        return {}  # a file can be readable in a folder that is not


@lru_cache(maxsize=64)
def _order_in(folder: Path, suffix: str, _changed: int) -> dict[str, DateOrder]:
    """Only files of one kind count: a downloaded statement has its bank's order."""
    return order_shown(filter(None, (first_date(each.stem) for each in folder.iterdir() if each.suffix == suffix)))


def modified(path: Path, zone: tzinfo) -> datetime:
    """Never later than now. A wrong time that was copied with a file gives way to the time of the copying."""
    with file_errors(path):
        status = path.stat()
    now = datetime.now(UTC).timestamp()
    return datetime.fromtimestamp(status.st_mtime if status.st_mtime <= now else min(status.st_ctime, now), zone)


def parse_timestamp(value: object, zone: tzinfo) -> datetime | None:
    """A record's time, unless that is in the future."""
    parsed = any_timestamp(value, zone)
    return None if not parsed or is_future(parsed.date(), zone) else parsed


def any_timestamp(value: object, zone: tzinfo) -> datetime | None:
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
