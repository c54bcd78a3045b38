"""What a probe is, and what it answers."""

from collections.abc import Callable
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
