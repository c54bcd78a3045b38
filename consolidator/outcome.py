"""What a run did, as the job tells it to the store and to whoever is watching."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from consolidator.backlog import Plan
from consolidator.checks.ladder import Candidate
from consolidator.models.model import Usage
from consolidator.passage import Window


@dataclass
class EpisodeOutcome:
    path: Path
    format: str = ""
    windows: list[tuple[Window, Sequence[Candidate]]] = field(default_factory=list)  # those that were finished
    due_keys: set[str] = field(default_factory=set)
    error: str | None = None
    is_whole: bool = True  # False when some of its windows stay due

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for _, candidates in self.windows for candidate in candidates]

    @property
    def status(self) -> Literal["done", "empty", "failed"]:
        return "failed" if self.error else "done" if self.candidates else "empty"


@dataclass
class RunOutcome:
    dry_run: bool
    id: int | None = None
    episodes: Counter[str] = field(default_factory=Counter)  # by status
    verdicts: Counter[str] = field(default_factory=Counter)
    left: int = 0  # episodes that stay due because the run stopped first
    judged_late: int = 0  # candidates that had waited for a trusted judge
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    usage: dict[str, Usage] = field(default_factory=dict)
    seconds: float = 0

    @property
    def status(self) -> Literal["ok", "failed"]:
        return "failed" if self.errors else "ok"

    def summary(self) -> dict[str, Any]:
        counts = {
            "episodes": dict(self.episodes),
            "verdicts": dict(self.verdicts),
            "left": self.left,
            "judged_late": self.judged_late,
        }
        usage = {stage: asdict(used) for stage, used in self.usage.items()}
        notices = {"errors": self.errors, "warnings": self.warnings}
        return counts | notices | {"usage": usage, "seconds": round(self.seconds, 2)}


class Watcher:
    """Hears of a run as it goes. This one does nothing."""

    def planned(self, plan: Plan, seconds: float) -> None: ...

    def reading(self, path: Path) -> None: ...

    def checked(self, candidate: Candidate) -> None: ...

    def advanced(self, size: int) -> None: ...

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        """`ids` are those of its candidates in the store; a dry run has none."""

    def failed(self, message: str) -> None: ...

    def warned(self, message: str) -> None: ...
