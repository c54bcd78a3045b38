"""Which lines are too old to read. The floor limits only the first look at a file: what is added later is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from episodes.keys import ContentKeys, digest
from episodes.model import Line


@dataclass(frozen=True)
class FirstLook:
    floor: date
    too_old: frozenset[str]  # the marks of the lines from before it

    @classmethod
    def at(cls, lines: Sequence[Line], floor: date) -> "FirstLook":
        return cls(floor, frozenset(_marks([line for line in lines if line.time.date() < floor])))

    def leaves_out(self, lines: Sequence[Line], since: date) -> set[int]:
        """Their numbers. A line that only its file's age dates stays old when the file changes."""
        if not self.too_old:
            return set()
        # Its date may have been added since, or be of a form that an earlier release could not read.
        undated = _marks(lines, as_undated=True)
        marked = (
            line
            for line, mark, earlier_mark in zip(lines, _marks(lines), undated, strict=True)
            if mark in self.too_old or (earlier_mark in self.too_old and line.time.date() < self.floor)
        )
        return {line.n for line in marked if since >= self.floor or line.time.date() < since}


def _marks(lines: Sequence[Line], *, as_undated: bool = False) -> list[str]:
    """Unlike a key, a mark depends on no path and no project. A transcript's lines of one moment share theirs."""
    keys = ContentKeys(None)
    return [
        keys.next(as_undated or line.dated_by == "file" or line.time.date(), line.text)
        if line.offset is None
        else digest(line.time.timestamp())
        for line in lines
    ]
