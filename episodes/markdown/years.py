"""The year of a day that is written without one."""

from calendar import monthrange
from datetime import date, timedelta

from episodes.dates import SLACK
from episodes.markdown.stamps import Stamp
from episodes.months import month_number

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_NEAR = timedelta(days=45)


def day_without_year(stamp: Stamp, begun: date | None, previous: date | None, changed: date) -> date | None:
    """Of the years that fit its weekday: next to the `previous` entry, else the first since the note was `begun`,
    else the last before the file `changed`. The day may be in the future.
    """
    month, day = month_number(stamp.date["month"]), int(stamp.date["day"])
    years = sorted({each.year + step for each in (begun, previous, changed) if each for step in (-1, 0, 1)})
    days = [date(year, month, day) for year in years if 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]]
    days = [each for each in days if not begun or each >= begun]
    days = [each for each in days if _WEEKDAYS[each.weekday()] == stamp.weekday[:3].lower()] or days
    past = [each for each in days if each <= changed + SLACK]
    if near := [each for each in past if previous and abs(each - previous) <= _NEAR]:
        return near[0]
    return past[-1] if past and not begun else next(iter(days), None)
