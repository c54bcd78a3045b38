"""When each line of a note was written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path

from episodes.dates import (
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
    name_mentions_its_date,
    says_nothing_else,
)
from episodes.markdown.years import day_without_year
from episodes.model import DatedBy, DateOrder, ReadOptions

_LOOKING_BACK = timedelta(days=31)  # a note for a week or a month can be named after its last day
_LATE_HOUR, _SMALL_HOURS, _MORNING_HOUR = 21, 3, 8
_MAY_BE_AFTERNOON = re.compile(r"\D*[1-5]:[\d:]++(?! ?[AaPp]\.?[Mm]\b)")
# `2024`, `March 2024` or `2024-03`, as a heading or a name.
_PERIOD = re.compile(r"(?:#+ +)?(?:[^\W\d]+[ _-])?((?:19|20)\d\d)(?:[ _-]\w{1,9}|年.{0,4})?")


def note_times(
    nodes: Sequence[Node], path: Path, fields: Mapping[str, str], options: ReadOptions
) -> Iterator[tuple[datetime, DatedBy]]:
    """The day is that of the nearest dated entry or heading above, the file's name, its front matter, or its age.

    A time of day holds until the next one or the next day, since logs are written in order.
    """
    stamps = [_stamp(node) for node in nodes]
    days = _Days(path, fields, options, order_shown(stamp.date for stamp in stamps if stamp))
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

    def __init__(
        self, path: Path, fields: Mapping[str, str], options: ReadOptions, orders: Mapping[str, DateOrder]
    ) -> None:
        self._path, self._options, self._orders = path, options, orders
        self.changed = modified(path, options.timezone).date()
        self._of_file = day_in_path(path, options) or find_date(fields.get("date", ""), path, options)
        self.opened_at: dict[int, date] = {}
        self._previous: date | None = None
        self._divider: Node | None = None
        self._headings: set[int] = set()
        self._periods = {0: _period(path.stem) or _period(path.parent.name)}  # by heading; 0 is the file
        self._paragraphs: set[int] = set()  # the dated ones that are in no list
        self._current: dict[int, date] = {}  # what a line under each parent gets

    def of(self, node: Node, stamp: Stamp | None) -> date | None:
        if node.kind == "heading":
            self._headings.add(node.n)
            self._periods[node.n] = _period(node.text)
        sections = [0, *(n for n in node.parents if n in self._headings)]
        around = next((self.opened_at[n] for n in reversed(sections) if n in self.opened_at), self._of_file)
        if stamp and (day := self._day(stamp, around, sections, is_heading=node.kind == "heading")):
            self._open(node, day, sections[-1])
            self._divider = node if node.kind == "item" and says_nothing_else(stamp) else None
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

    def _day(self, stamp: Stamp, around: date | None, sections: Sequence[int], *, is_heading: bool) -> date | None:
        if "year" not in stamp.date.groupdict():
            period = next(filter(None, (self._periods[n] for n in reversed(sections))), None)
            begun = around - _LOOKING_BACK if around else period
            day = day_without_year(stamp, begun, self._previous, self.changed)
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
            return day if day == around or (around < day and (is_heading or day <= self.changed + SLACK)) else None
        return day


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
