"""When each line of a note was written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path

from episodes.dates import (
    MONTH,
    SLACK,
    date_in_folders,
    date_in_name,
    day_of,
    find_clock,
    find_date,
    first_date,
    is_future,
    modified,
    moment,
    order_shown,
    readings,
)
from episodes.markdown.outline import Node, is_beside
from episodes.markdown.stamps import (
    STAMP_CHARS,
    Stamp,
    entry_stamp,
    heading_stamp,
    heading_weekday,
    name_mentions_its_date,
    says_nothing_else,
)
from episodes.markdown.years import day_without_year, days_in_order, runs_on_from
from episodes.model import DatedBy, ReadOptions
from episodes.months import weekday_number

_LOOKING_BACK = timedelta(days=31)  # a note for a week or a month can be named after its last day
_LATE_HOUR, _SMALL_HOURS, _MORNING_HOUR = 21, 3, 8
_MAY_BE_AFTERNOON = re.compile(r"\D*[1-5]:[\d:]++(?! ?[AaPp]\.?[Mm]\b)")
# `2024`, `March 2024` or `2024-03`, as a heading or a name.
_PERIOD = re.compile(r"(?:#+ +)?(?:[^\W\d]+[ _-])?((?:19|20)\d\d)(?:[ _-]\w{1,9}|年.{0,4})?")
_MONTH_ALONE = re.compile(rf"#+ +{MONTH}", re.IGNORECASE)
_WEEK = re.compile(r"week[ _-](?:of|starting|beginning|commencing|(?P<ending>ending))[ _-]", re.IGNORECASE)
_ISO_WEEK = re.compile(r"(?<![0-9A-Za-z])((?:19|20)\d\d)-?W([0-5]\d)(?![0-9A-Za-z]|-\d)")

_Stamped = Sequence[tuple[Node, Stamp | None]]


def note_times(
    nodes: Sequence[Node], path: Path, fields: Mapping[str, str], options: ReadOptions
) -> Iterator[tuple[datetime, DatedBy]]:
    """The day is that of the nearest dated entry or heading above, the file's name, its front matter, or its age.

    A time of day holds until the next one or the next day, since logs are written in order.
    """
    stamps = [_stamp(node) for node in nodes]
    days = _Days(path, fields, options, list(zip(nodes, stamps, strict=True)))
    clock: time | None = None
    last_day = None
    for node, stamp in zip(nodes, stamps, strict=True):
        if (day := days.of(node, stamp)) != last_day:
            last_day, clock = day, None
        if stated := _clock_set_by(node, stamp, opens_day=node.n in days.opened_at):
            clock = _going_on(clock, stated, node.text) if clock else stated
        yield moment(day or days.changed, clock, options.timezone), "file" if not day else "clock" if clock else "day"


def day_in_path(path: Path, options: ReadOptions) -> date | None:
    """The day that a note is named for."""
    return date_in_folders(path, options) if name_mentions_its_date(path.stem) else date_in_name(path, options)


class _Days:
    """Takes a note's nodes in order. A day of None is one that nothing states."""

    def __init__(self, path: Path, fields: Mapping[str, str], options: ReadOptions, stamped: _Stamped) -> None:
        self._path, self._options = path, options
        self._orders = order_shown(stamp.date for _, stamp in stamped if stamp)
        self.changed = modified(path, options.timezone).date()
        named = day_in_path(path, options)
        self._of_file = named or find_date(fields.get("date", ""), path, options)
        self.opened_at: dict[int, date] = {}
        self._previous: date | None = None
        self._divider: Node | None = None
        headings = {node.n: node.text for node, _ in stamped if node.kind == "heading"}
        self._headings = set(headings)
        self._periods = {n: _period(text) for n, text in headings.items()}
        self._periods[0] = _period(path.stem) or _period(path.parent.name)  # 0 is the file
        self._last_period = max(filter(None, self._periods.values()), default=None)  # only it can run over
        self._week = _week(path.stem, self._of_file)
        self._in_order: dict[int, date] = {}
        for sections, entries in () if named else _journals(stamped, headings):  # a day's note is no journal
            if (days := days_in_order(entries, self.changed)) and self._allows(list(days.values()), sections):
                self._in_order |= days
        self._paragraphs: set[int] = set()  # the dated ones that are in no list
        self._current: dict[int, date] = {}  # what a line under each parent gets

    def of(self, node: Node, stamp: Stamp | None) -> date | None:
        sections = [0, *(n for n in node.parents if n in self._headings)]
        around = next((self.opened_at[n] for n in reversed(sections) if n in self.opened_at), self._of_file)
        if day := self._day(node, stamp, around, sections) if stamp else self._day_of_week(node):
            self._open(node, day, sections[-1])
            self._divider = node if node.kind == "item" and stamp and says_nothing_else(stamp) else None
            return day
        if self._divider and _heads(self._divider, node):
            return self.opened_at[self._divider.n]
        self._divider = None
        return next((self._current[n] for n in reversed((0, *node.parents)) if n in self._current), self._of_file)

    def _open(self, node: Node, day: date, section: int) -> None:
        self.opened_at[node.n] = self._previous = day
        if node.kind != "row":  # a table's first row is the parent of the others, but dates only itself
            self._current[node.block] = day
        if node.kind == "text" and (node.block in self._paragraphs or self._headings.issuperset(node.parents)):
            self._paragraphs.add(node.block)
            self._current[section] = day  # a dated paragraph holds for the rest of its section

    def _period_of(self, sections: Sequence[int]) -> date | None:
        return next(filter(None, (self._periods.get(n) for n in reversed(sections))), None)

    def _allows(self, days: Sequence[date], sections: Sequence[int]) -> bool:
        """Whether a journal's days, as counted back from its last change, agree with what else the note states."""
        if self._of_file:
            return runs_on_from(self._of_file, days, self.changed)
        period = self._period_of(sections)
        return not period or (period == self._last_period and runs_on_from(period, days, self.changed))

    def _day_of_week(self, node: Node) -> date | None:
        first = self._week
        if not first or node.kind != "heading" or (weekday := weekday_number(heading_weekday(node.text))) is None:
            return None
        day = first + timedelta(days=(weekday - first.weekday()) % 7)
        return day if day <= self.changed else None  # a later one is a plan

    def _day(self, node: Node, stamp: Stamp, around: date | None, sections: Sequence[int]) -> date | None:
        if "year" not in stamp.date.groupdict():
            is_outermost = self.opened_at.keys().isdisjoint(sections)
            in_order = self._in_order.get(node.n) if is_outermost else None
            begun = around or self._period_of(sections)
            if around and not in_order:
                begun = around - _LOOKING_BACK
            day = day_without_year(stamp, begun, self._previous, in_order, self.changed)
        elif len(set(ways := readings(stamp.date))) > 1 and around in ways and not self._options.date_order:
            day = around
        elif len(set(ways)) > 1 and around and not stamp.is_certain and not self._options.date_order:
            day = None  # what may be a mere mention is no reason to refuse a note that has a day
        else:
            shown = self._orders.get(stamp.date.groupdict().get("gap", ""))
            day = day_of(stamp.date, self._path, self._options.date_order or shown)
        if not day or is_future(day, self._options.timezone):
            return None
        if around and not stamp.is_certain:
            # Nothing was written before its note or section was begun, or after the file last changed.
            may_be_later = node.kind == "heading" or day <= self.changed + SLACK
            return day if day == around or (around < day and may_be_later) else None
        return day


def _journals(stamped: _Stamped, headings: Mapping[int, str]) -> list[tuple[Sequence[int], dict[int, Stamp]]]:
    """Each run of like entries with no year, and what it stands under. A month's heading begins no new run."""
    months = {n for n, text in headings.items() if _MONTH_ALONE.fullmatch(text)}
    runs: defaultdict[tuple[str, tuple[int, ...]], dict[int, Stamp]] = defaultdict(dict)
    for node, stamp in stamped:
        if stamp and "year" not in stamp.date.groupdict():
            runs[node.kind, tuple(n for n in node.parents if n not in months and n != node.block)][node.n] = stamp
    return [((0, *parents), entries) for (_, parents), entries in runs.items()]


def _week(name: str, day: date | None) -> date | None:
    """The first day of the week that a note is named for."""
    if numbered := _ISO_WEEK.search(name):
        year, week = map(int, numbered.groups())
        return date.fromisocalendar(year, week, 1) if 1 <= week <= date(year, 12, 28).isocalendar().week else None
    if not day or not (said := _WEEK.search(name)):
        return None
    return day - timedelta(days=6) if said["ending"] else day


def _heads(divider: Node, node: Node) -> bool:
    """A bullet that is only a date, with nothing under it, heads the bullets after it."""
    return is_beside(divider, node) and (node.kind == "item" or len(node.parents) > len(divider.parents))


def _period(name: str) -> date | None:
    found = _PERIOD.fullmatch(name[:STAMP_CHARS])
    return date(int(found[1]), 1, 1) if found else None


def _stamp(node: Node) -> Stamp | None:
    if node.kind == "heading":
        return heading_stamp(node.text)
    if node.kind in ("text", "item", "row") and (node.block == node.n or node.kind == "text"):
        stamp = entry_stamp(node.text.split(maxsplit=1)[-1] if node.kind == "item" else node.text)
        # A wrapped sentence can break just before a date that it mentions.
        return stamp if stamp and (node.block == node.n or stamp.rest.lstrip("*_] ").startswith(":")) else None
    return None


def _going_on(last: time, clock: time, text: str) -> time:
    """After 11:30, "2:15" is the afternoon. After 23:10, "00:40" is the next day, but the note is still of this one."""
    if last.hour >= _LATE_HOUR and clock.hour < _SMALL_HOURS:
        return last
    if clock.hour < _MORNING_HOUR <= last.hour <= clock.hour + 12 and _MAY_BE_AFTERNOON.match(text):
        return clock.replace(hour=clock.hour + 12)
    return clock


def _clock_set_by(node: Node, stamp: Stamp | None, *, opens_day: bool) -> time | None:
    text = node.text[:STAMP_CHARS]
    if node.kind == "heading":
        mentioned = None if opens_day else first_date(text)  # the time after such a date is that day's
        return find_clock(text[: mentioned.start()] if mentioned else text)
    if stamp:
        return find_clock(stamp.rest.lstrip("-–—*_~[](|, "), at_start=True) if opens_day else None
    if node.kind in ("text", "item") and node.block == node.n:
        return find_clock(text.lstrip("-*_~[( "), at_start=True)
    return None
