"""The year of a day that is written without one, or with last year's."""

from calendar import monthrange
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby, pairwise

from episodes.dates import SLACK
from episodes.markdown.stamps import Stamp
from episodes.model import Line
from episodes.months import month_number, weekday_number

_NEAR = timedelta(days=45)
_LONGEST_PAUSE = timedelta(days=270)  # beyond it, an entry is more likely a plan, or out of its place
_YEAR = timedelta(days=365)
_NEWS = timedelta(days=7)


def day_without_year(
    stamp: Stamp, begun: date | None, previous: date | None, in_order: date | None, changed: date
) -> date | None:
    """Of the years that fit its weekday: next to the `previous` entry, else the day that it has `in_order`,
    else the first since the note was `begun`, else the last before the file `changed`. The day may be in the future.
    """
    days = _days(stamp, filter(None, (begun, previous, changed)), begun or date.min)
    past = [each for each in days if each <= changed + SLACK]
    if near := [each for each in past if previous and abs(each - previous) <= _NEAR]:
        return near[0]
    return in_order or (past[-1] if past and not begun else next(iter(days), None))


def days_in_order(entries: Mapping[int, Stamp], changed: date) -> dict[int, date]:
    """Counts back from the newest of a journal's entries. That is the first or the last, as their order shows."""

    def fit(days: dict[int, date]) -> tuple[bool, int, date]:
        steps = pairwise([changed + SLACK, *days.values()])
        oldest = min(days.values(), default=date.min)
        is_kept_up = changed in days.values() and oldest > changed - _YEAR
        return is_kept_up, sum(older <= newer for newer, older in steps), oldest

    ways = (reversed(list(entries.items())), entries.items())
    return max((dict(_counted_back(way, changed)) for way in ways), key=fit)


def runs_on_from(begun: date, days: Sequence[date], changed: date) -> bool:
    """Whether these can be the days of a journal that was `begun` then. Two show no order, so one must be today's."""
    return begun <= min(days) < begun + _YEAR and (len(days) > 2 or changed - max(days) <= SLACK)


def slips_of_the_year(lines: Sequence[Line], changed: date) -> list[Line]:
    """Lines that date an entry a year before the file's last change, though the entries beside it are recent."""
    dated = (line for line in lines if line.dated_by != "file")
    runs = groupby(dated, lambda line: abs(changed - _YEAR - line.time.date()) <= _NEWS)
    parts = [(is_a_year_ago, list(run)) for is_a_year_ago, run in runs]
    slips = []
    for at, (is_a_year_ago, run) in enumerate(parts):
        beside = [parts[other][1][end] for other, end in ((at - 1, -1), (at + 1, 0)) if 0 <= other < len(parts)]
        if is_a_year_ago and beside and all(changed - line.time.date() <= _NEAR for line in beside):
            slips += [line for line in run[:1] if str(line.time.year) in line.text]
    return slips


def _counted_back(entries: Iterable[tuple[int, Stamp]], changed: date) -> Iterator[tuple[int, date]]:
    newer = changed
    for n, stamp in entries:
        latest = min(newer + _NEAR, changed + SLACK)
        if days := [day for day in _days(stamp, [newer], date.min) if newer - _LONGEST_PAUSE <= day <= latest]:
            newer = days[-1]
            yield n, newer


def _days(stamp: Stamp, around: Iterable[date], earliest: date) -> list[date]:
    month, day = month_number(stamp.date["month"]), int(stamp.date["day"])
    years = sorted({each.year + step for each in around for step in (-1, 0, 1)})
    days = [date(year, month, day) for year in years if 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]]
    days = [each for each in days if each >= earliest]
    return [each for each in days if each.weekday() == weekday_number(stamp.weekday)] or days
