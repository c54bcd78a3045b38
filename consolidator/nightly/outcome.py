"""What a run did, as the job tells it to the store and to whoever is watching."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from consolidator.intake.backlog import Plan
from consolidator.llm.model import Usage
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.nightly.rehearsal import Change
from consolidator.verify.checks.ladder import Candidate
from healthchecks.probe import Result


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    """What the store keeps of a run, and its JSON shows."""

    episodes: dict[str, int]
    verdicts: dict[str, int]
    left: int
    unopened: int
    passed_over: int
    skipped_lines: dict[str, int]
    judged_late: int
    errors: list[str]
    warnings: list[str]
    characters: int
    usage: dict[str, Usage]
    seconds: float


@dataclass
class RunOutcome:
    dry_run: bool
    id: int | None = None
    started: float = field(default_factory=time.monotonic)
    skipped: bool = False  # tonight's run was done already
    waits_for_mains: bool = False  # it was scheduled, and the machine is on battery
    interrupted: bool = False
    probes: list[Result] = field(default_factory=list)
    writer_works: bool = False  # its probe passed
    characters: int = 0
    episodes: Counter[str] = field(default_factory=Counter)  # by status
    verdicts: Counter[str] = field(default_factory=Counter)
    left: int = 0  # episodes that stay due because the run stopped first
    unopened: int = 0  # those of them that were not opened, and may have nothing due
    passed_over: int = 0  # statements that were not picked
    skipped_lines: Counter[str] = field(default_factory=Counter)  # by reason
    judged_late: int = 0  # candidates that had waited for a trusted judge
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    usage: dict[str, Usage] = field(default_factory=dict)
    seconds: float = 0
    estimated_seconds: float | None = None  # of the whole run, as said before any episode was read

    @property
    def status(self) -> Literal["ok", "probe-failed", "failed", "interrupted"]:
        if self.errors:
            return "interrupted" if self.interrupted else "failed"
        return "probe-failed" if any(probe.status == "fail" for probe in self.probes) else "ok"

    def close(self, usage: dict[str, Usage]) -> None:
        self.usage, self.seconds = usage, time.monotonic() - self.started

    def summary(self) -> RunSummary:
        return RunSummary(
            episodes=dict(self.episodes),
            verdicts=dict(self.verdicts),
            left=self.left,
            unopened=self.unopened,
            passed_over=self.passed_over,
            skipped_lines=dict(self.skipped_lines),
            judged_late=self.judged_late,
            errors=self.errors,
            warnings=self.warnings,
            characters=self.characters,
            usage=self.usage,
            seconds=round(self.seconds, 2),
        )


class Watcher:
    """Hears of a run as it goes. This one does nothing."""

    def probed(self, result: Result) -> None: ...

    def planned(self, plan: Plan, seconds: float) -> None:
        """`seconds` are those of the whole run."""

    def planned_more(self, plan: Plan) -> None:
        """The night has read what it planned, and has time left."""

    def reading(self, path: Path) -> None: ...

    def checked(self, candidate: Candidate) -> None: ...

    def advanced(self, size: int) -> None: ...

    def estimated(self, total: float, left: float) -> None:
        """In seconds, after each window."""

    def checked_all(self, episode: EpisodeOutcome) -> None:
        """Its candidates have yet to be reconciled."""

    def compared(self, changes: Sequence[Change | None]) -> None:
        """In a dry run with a store, just before `finished`: one for each of the episode's candidates."""

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        """Later episodes may have been read by now. `ids` are its candidates' in the store; a dry run has none."""

    def failed(self, message: str) -> None: ...

    def warned(self, message: str) -> None: ...
