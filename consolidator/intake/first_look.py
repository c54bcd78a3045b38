"""Which lines are too old to read. The floor limits only the first look at a file: what is added later is due."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import date

from episodes.keys import ContentKeys, digest
from episodes.model import Line

_END_CHARACTERS = 24
_ON_ANY_DAY = "*"  # before the mark of a line whose note has one date, which may be moved on


@dataclass(frozen=True)
class FirstLook:
    floor: date
    too_old: frozenset[str]  # the marks of the lines from before it, and any traces

    @classmethod
    def at(cls, lines: Sequence[Line], floor: date, *, has_one_day: bool) -> "FirstLook":
        """An old line's text is not stored. A trace is its mark and digests of its ends, to know it once edited."""
        old = [line for line in lines if line.time.date() < floor]
        marks = _marks(old)
        if has_one_day:
            marks += [*map(_trace, marks, old), *(_ON_ANY_DAY + each for each in _marks(old, as_undated=True))]
        return cls(floor, frozenset(marks))

    def edits(self, lines: Sequence[Line], unread: Set[int]) -> dict[str, int | None]:
        """By the trace of each old line that is gone, the number of the line that it became, if any."""
        if not (traces := sorted(each for each in self.too_old if " " in each)):
            return {}
        by_mark = dict(zip(_marks(lines), lines, strict=True))
        # One that has been read comes first: the edit was on an earlier night, and a like line since is news.
        others = [line for mark, line in by_mark.items() if mark not in self.too_old]
        others.sort(key=lambda line: line.n in unread)
        became: dict[str, int | None] = {}
        for trace in traces:
            mark, size, *ends = trace.split()
            if mark not in by_mark:
                alike = (line.n for line in others if not set(ends).isdisjoint(_ends(line, int(size))))
                became[trace] = next((n for n in alike if n not in became.values()), None)
        return became

    def leaves_out(self, lines: Sequence[Line], since: date) -> set[int]:
        """Their numbers. A line that only its file's age dates stays old when the file changes."""
        if not self.too_old:
            return set()
        # Its date may have been added since, or be of a form that an earlier release could not read.
        undated = _marks(lines, as_undated=True)
        has_one_day = len({line.time.date() for line in lines}) == 1
        marked = (
            line
            for line, mark, earlier_mark in zip(lines, _marks(lines), undated, strict=True)
            if mark in self.too_old
            or (earlier_mark in self.too_old and line.time.date() < self.floor)
            or (has_one_day and _ON_ANY_DAY + earlier_mark in self.too_old)
        )
        return {line.n for line in marked if since >= self.floor or line.time.date() < since}


def _trace(mark: str, line: Line) -> str:
    size = min(len(line.text) // 2 or 1, _END_CHARACTERS)
    return " ".join([mark, str(size), *_ends(line, size)])


def _ends(line: Line, size: int) -> list[str]:
    return [digest(end)[:6] for end in (line.text[:size], line.text[-size:])]


def _marks(lines: Sequence[Line], *, as_undated: bool = False) -> list[str]:
    """Unlike a key, a mark depends on no path and no project. A transcript's lines of one moment share theirs."""
    keys = ContentKeys(None)
    return [
        keys.next(as_undated or line.dated_by == "file" or line.time.date(), line.text)
        if line.offset is None
        else digest(line.time.timestamp())
        for line in lines
    ]
