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


def stages_of(turns: Sequence[Sequence[Line]]) -> Iterator[Stage]:
    starts = [at for at, turn in enumerate(turns) if at == 0 or turn[0].role == "user"]
    exchanges = [range(start, end) for start, end in pairwise([*starts, len(turns)])]
    last_edits = [max((at for at in each if _edits(turns[at])), default=None) for each in exchanges]
    for exchange, last, next_last in zip(exchanges, last_edits, [*last_edits[1:], None], strict=False):
        for at in exchange:
            if last is None:
                yield "talk" if next_last is None else "planning"
            else:
                yield "before" if at < last else "after"


def _edits(turn: Sequence[Line]) -> bool:
    return turn[0].role == "tool" and any(not line.parents and edited_by(line.text) for line in turn)
