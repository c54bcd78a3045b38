"""What a run did, as the job tells it to the store and to whoever is watching."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from consolidator.backlog import Plan
from consolidator.checks.ladder import Candidate
from consolidator.models.model import Usage
from consolidator.passage import Window
from healthchecks.probe import Result


@dataclass
class EpisodeOutcome:
    path: Path
    format: str = ""
    planned: list[Window] = field(default_factory=list)
    windows: list[tuple[Window, Sequence[Candidate]]] = field(default_factory=list)  # those that were finished
    due_keys: set[str] = field(default_factory=set)
    error: str | None = None
    is_whole: bool = True  # False when some of its windows stay due

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for _, candidates in self.windows for candidate in candidates]

    @property
    def read_keys(self) -> set[str]:
        """A long line can lie in two windows, and has been read only when both are finished."""
        finished = {id(window) for window, _ in self.windows}
        return self.due_keys - {line.key for each in self.planned if id(each) not in finished for line in each.lines}

    @property
    def status(self) -> Literal["done", "empty", "failed"]:
        return "failed" if self.error else "done" if self.candidates else "empty"


@dataclass
class RunOutcome:
    dry_run: bool
    id: int | None = None
    started: float = field(default_factory=time.monotonic)
    skipped: bool = False  # tonight's run was done already
    interrupted: bool = False
    probes: list[Result] = field(default_factory=list)
    writer_works: bool = False  # its probe passed
    characters: int = 0
    episodes: Counter[str] = field(default_factory=Counter)  # by status
    verdicts: Counter[str] = field(default_factory=Counter)
    left: int = 0  # episodes that stay due because the run stopped first
    judged_late: int = 0  # candidates that had waited for a trusted judge
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    usage: dict[str, Usage] = field(default_factory=dict)
    seconds: float = 0

    @property
    def status(self) -> Literal["ok", "probe-failed", "failed", "interrupted"]:
        if self.errors:
            return "interrupted" if self.interrupted else "failed"
        return "probe-failed" if any(probe.status == "fail" for probe in self.probes) else "ok"

    def close(self, usage: dict[str, Usage]) -> None:
        self.usage, self.seconds = usage, time.monotonic() - self.started

    def summary(self) -> dict[str, Any]:
        counts = {
            "episodes": dict(self.episodes),
            "verdicts": dict(self.verdicts),
            "left": self.left,
            "judged_late": self.judged_late,
        }
        usage = {stage: asdict(used) for stage, used in self.usage.items()}
        notices = {"errors": self.errors, "warnings": self.warnings}
        return counts | notices | {"characters": self.characters, "usage": usage, "seconds": round(self.seconds, 2)}


class Watcher:
    """Hears of a run as it goes. This one does nothing."""

    def probed(self, result: Result) -> None: ...

    def planned(self, plan: Plan, seconds: float) -> None: ...

    def reading(self, path: Path) -> None: ...

    def checked(self, candidate: Candidate) -> None: ...

    def advanced(self, size: int) -> None: ...

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        """`ids` are those of its candidates in the store; a dry run has none."""

    def failed(self, message: str) -> None: ...

    def warned(self, message: str) -> None: ...
