"""When each line of a note was written."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from pathlib import Path

from episodes.dates import date_in_name, find_clock, find_date, modified, moment
from episodes.markdown.outline import Node
from episodes.model import ReadOptions

_STAMP_CHARS = 200


def note_times(
    nodes: Sequence[Node], path: Path, fields: Mapping[str, str], options: ReadOptions
) -> Iterator[datetime]:
    """The day comes from the file name, front matter, a dated heading or the file's age, in that order."""
    written = fields.get("date", "")
    if day := date_in_name(path, options) or find_date(written, path, options):
        return _times(nodes, {}, day, options)
    days = {node.n: found for node in nodes if (found := _day_opened_by(node, path, options))}
    if first := next(iter(days.values()), None):
        return _times(nodes, days, first, options)
    return _times(nodes, {}, modified(path, options.timezone).date(), options)


def _day_opened_by(node: Node, path: Path, options: ReadOptions) -> date | None:
    """A journal starts each day with a heading, or in plain text with a line that begins with the date."""
    if node.kind == "heading":
        return find_date(node.text[:_STAMP_CHARS], path, options)
    if node.kind == "text" and node.block == node.n:
        return find_date(_stamp(node), path, options, at_start=True)
    return None


def _times(nodes: Sequence[Node], days: Mapping[int, date], day: date, options: ReadOptions) -> Iterator[datetime]:
    """A time of day holds until the next one, since logs are written in order."""
    clock: time | None = None
    for node in nodes:
        if days.get(node.n, day) != day:
            day, clock = days[node.n], None
        clock = _clock_set_by(node) or clock
        yield moment(day, clock, options.timezone)


def _clock_set_by(node: Node) -> time | None:
    if node.kind == "heading":
        return find_clock(node.text[:_STAMP_CHARS])
    if node.kind in ("text", "item") and node.block == node.n:
        stamp = _stamp(node)
        return find_clock(stamp[11:] if stamp[4:8:3] == "--" else stamp, at_start=True)  # after an ISO date, if any
    return None


def _stamp(node: Node) -> str:
    return node.text[:_STAMP_CHARS].lstrip("-*_~[( ")
