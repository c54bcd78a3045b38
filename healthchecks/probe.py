"""What a probe is, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "warn", "fail"]


@dataclass(frozen=True)
class Answer:
    status: Status
    detail: str  # for a warning or a failure: the cause, then the remedy


@dataclass(frozen=True)
class Probe:
    name: str
    run: Callable[[], Answer]
    seconds: float  # its time limit


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    detail: str
    seconds: float


def worst(answers: Sequence[Answer]) -> Answer:
    """The worst status, with the details of all that have it."""
    status = max((answer.status for answer in answers), key=("ok", "warn", "fail").index)
    return Answer(status, " ".join(answer.detail for answer in answers if answer.status == status))
