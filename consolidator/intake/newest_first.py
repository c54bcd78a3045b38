"""Finds the newest files that are due, and opens as few of the others as it can."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from episodes.discovery import is_text
from episodes.status import Status

AT_ONCE = math.inf  # the `latest` of a file that is opened whatever the night has room for


@dataclass(frozen=True)
class Unopened:
    path: Path
    status: Status
    latest: float  # no line of it is later, in seconds since 1970


@dataclass(frozen=True)
class Due:
    """A file with lines to read. It holds none of them, so that a long backlog takes no more memory."""

    path: Path
    signature: str
    newest: datetime
    size: int  # in bytes that a model will read
    picked: int = 0  # statements, if the plan was given a `Room`


class NewestFirst:
    """Hands out the order that opening every file would give. Of two with one time, the one listed first is first."""

    def __init__(self, files: list[Unopened]) -> None:
        self._ranks = {file.path: rank for rank, file in enumerate(files)}
        by_age = sorted(files, key=lambda file: -file.latest)[::-1]  # each is taken from the end
        # Transcripts come first, since they introduce the projects that notes mention.
        self._piles = [[file for file in by_age if is_text(file.path) == are_notes] for are_notes in (False, True)]
        self._opened: list[Due] = []

    @property
    def unopened(self) -> int:
        return sum(map(len, self._piles))

    @property
    def left(self) -> int:
        return len(self._opened) + self.unopened

    def take(self, opened: Callable[[Unopened], Due | None], most: int | None, statements: float) -> list[Due]:
        """At most `most`. There are fewer only if no more are due, or they hold more than `statements`."""
        for pile in self._piles:
            self._open_enough(pile, opened, math.inf if most is None else most, statements)
        horizon = max((pile[-1].latest for pile in self._piles if pile), default=-math.inf)
        self._opened.sort(key=lambda due: (-due.newest.timestamp(), self._ranks[due.path]))
        taken = [due for due in self._opened if due.newest.timestamp() > horizon][:most]
        del self._opened[: len(taken)]
        return taken

    def _open_enough(
        self, pile: list[Unopened], opened: Callable[[Unopened], Due | None], files: float, statements: float
    ) -> None:
        """Until enough is due that is newer than anything that the rest of the pile can hold."""
        doubtful = sorted((-due.newest.timestamp(), due.picked) for due in self._opened)  # a heap
        while pile:
            while doubtful and -doubtful[0][0] > pile[-1].latest:
                files -= 1
                statements -= heapq.heappop(doubtful)[1]
            if (files <= 0 or statements < 0) and pile[-1].latest != AT_ONCE:
                return
            if due := opened(pile.pop()):
                self._opened.append(due)
                heapq.heappush(doubtful, (-due.newest.timestamp(), due.picked))
