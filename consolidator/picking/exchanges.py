"""Tells where each turn of a transcript stands to the edits of its exchange: a prompt, and the work that it led to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, get_args

from episodes.calls import edited_by
from episodes.model import Line

# What is said of code before it is changed is mostly out of date afterwards. `planning` is an exchange with no edit,
# before one that has some.
Stage = Literal["before", "after", "planning", "talk"]
STAGES: tuple[Stage, ...] = get_args(Stage)


def stages_of(turns: Sequence[Sequence[Line]]) -> Iterator[tuple[Stage, frozenset[str]]]:
    """With the names of the files that are about to be edited: none once its exchange has begun to edit."""
    starts = [at for at, turn in enumerate(turns) if at == 0 or turn[0].role == "user"]
    exchanges = [range(start, end) for start, end in pairwise([*starts, len(turns)])]
    edits = [{at: names for at in each if (names := _edited_in(turns[at]))} for each in exchanges]
    for exchange, own, following in zip(exchanges, edits, [*edits[1:], {}], strict=False):
        files = frozenset().union(*(own or following).values())
        first, last = min(own, default=len(turns)), max(own, default=None)
        for at in exchange:
            coming = files if at < first else frozenset()
            if last is None:
                yield "planning" if following else "talk", coming
            else:
                yield "before" if at < last else "after", coming


def _edited_in(turn: Sequence[Line]) -> set[str]:
    calls = (line.text for line in turn if line.role == "tool" and not line.parents)
    paths = [path for path in map(edited_by, calls) if path]
    # A patch lists its files with spaces between, and a path may hold spaces too.
    listed = (word.rpartition("/")[2] for path in paths for word in str(path).split())
    return {path.name for path in paths} | {name for name in listed if "." in name}
