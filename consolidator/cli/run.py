"""Bare `consolidate`: the job."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from consolidator.base.config import Settings, load_settings
from consolidator.base.errors import UsageError
from consolidator.base.phrases import count, duration, short, up_to
from consolidator.cli import output
from consolidator.cli.against import compare_and_show
from consolidator.cli.output import STYLES, say
from consolidator.cli.progress import progress_bar
from consolidator.cli.selection import selection_from
from consolidator.intake.backlog import Plan, Selection
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.memory.reconcile import settling
from consolidator.nightly.outcome import RunOutcome, RunSummary, Watcher
from consolidator.nightly.rehearsal import Change
from consolidator.nightly.run import run_job
from consolidator.recall import views
from consolidator.recall.report import EpisodeView
from consolidator.verify.checks.ladder import Candidate
from healthchecks.probe import Result

# The estimate is said again when it has moved by both of these.
_SHARE_WORTH_SAYING, _SECONDS_WORTH_SAYING = 0.25, 30
# For each kind of change: its name in the totals, and what would happen. `intake/echoes.py` knows the latter.
_CHANGES = {
    "new": ("new", "be added"),
    "known": ("already known", "repeat that"),
    "replaces": ("replacing an older fact", "replace that"),
    "outdated": ("out of date", "be history"),
}


def run_command(
    *,
    dry_run: bool,
    against: str | None,
    scheduled: bool,
    as_json: bool,
    model: str | None,
    judges: Sequence[str],
    strict: bool | None,
    store: str | None,
    **selected: Any,
) -> int:
    settings = load_settings(model=model, judges=judges, strict=strict, store=store)
    selection = selection_from(settings, **selected)
    if against is not None:
        if scheduled or not against.strip():
            raise UsageError("--against takes a model's name, and does not go with --scheduled.")
        return compare_and_show(settings, against, selection, as_json=as_json)
    return run_and_show(settings, selection, dry_run=dry_run, scheduled=scheduled, as_json=as_json)


def run_and_show(
    settings: Settings, selection: Selection, *, dry_run: bool = False, scheduled: bool = False, as_json: bool = False
) -> int:
    watcher = _Collector() if as_json else _Narrator(settings.model, dry_run)
    with watcher.bar:
        outcome = run_job(settings, selection, watcher, dry_run=dry_run, scheduled=scheduled)
    watcher.conclude(outcome)
    return int(outcome.status != "ok")


class _Progress(Watcher):
    def __init__(self) -> None:
        self.bar = progress_bar()
        self.task = self.bar.add_task("Starting", total=None)
        self.causes: list[str] = []
        self.changes: Sequence[Change | None] = ()  # of the episode that is being finished
        self.change_counts: Counter[str] | None = None

    def compared(self, changes: Sequence[Change | None]) -> None:
        self.changes = changes
        self.change_counts = Counter(each.kind for each in changes if each) + (self.change_counts or Counter())

    def probed(self, result: Result) -> None:
        self.bar.update(self.task, description="Running the probes")
        if result.status == "fail" and result.detail not in self.causes:
            self.causes.append(result.detail)
            output.show_error(f"The probe {result.name} failed. {result.detail}")

    def planned(self, plan: Plan, seconds: float) -> None:
        self.bar.update(self.task, description="Asking the model", total=sum(due.size for due in plan.due))

    def planned_more(self, plan: Plan) -> None:
        self.bar.reset(self.task, total=sum(due.size for due in plan.due))

    def reading(self, path: Path) -> None:
        self.bar.update(self.task, description=ascii(path.name[:40])[1:-1])

    def advanced(self, size: int) -> None:
        self.bar.advance(self.task, size)

    def failed(self, message: str) -> None:
        if " ".join(message.split()) not in self.causes:  # one dead server is one line
            output.show_error(message)

    def warned(self, message: str) -> None:
        output.show_warning(message)


@dataclass(frozen=True, kw_only=True)
class FinishedRunView(RunSummary):
    id: int | None
    dry_run: bool
    status: str
    skipped: bool
    waits_for_mains: bool
    probes: list[Result]
    estimated_seconds: float | None
    changes: dict[str, int] | None  # by kind, in a dry run with a store


@dataclass(frozen=True)
class ReadEpisodeView(EpisodeView):
    format: str


@dataclass(frozen=True, kw_only=True)
class ReadCandidateView(views.CandidateView):
    change: Change | None


@dataclass(frozen=True)
class JobView:
    run: FinishedRunView
    episodes: list[ReadEpisodeView]
    candidates: list[ReadCandidateView]


class _Collector(_Progress):
    def __init__(self) -> None:
        super().__init__()
        self.episodes: list[ReadEpisodeView] = []
        self.candidates: list[ReadCandidateView] = []

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        self.episodes.append(ReadEpisodeView(str(episode.path), episode.status, episode.error, episode.format))
        for view, change in zip_longest(views.candidates(episode, ids), self.changes):
            self.candidates.append(ReadCandidateView(**vars(view), change=change))

    def conclude(self, outcome: RunOutcome) -> None:
        run = FinishedRunView(
            **vars(outcome.summary()),
            id=outcome.id,
            dry_run=outcome.dry_run,
            status=outcome.status,
            skipped=outcome.skipped,
            waits_for_mains=outcome.waits_for_mains,
            probes=outcome.probes,
            changes=None if self.change_counts is None else dict(self.change_counts),
            estimated_seconds=outcome.estimated_seconds and round(outcome.estimated_seconds, 2),
        )
        output.print_json(JobView(run, self.episodes, self.candidates))


class _Narrator(_Progress):
    def __init__(self, model: str, dry_run: bool) -> None:
        super().__init__()
        self.model, self.dry_run = model, dry_run
        self.promised = 0.0
        self.heading: Path | None = None

    def planned(self, plan: Plan, seconds: float) -> None:
        super().planned(plan, seconds)
        self.promised = seconds
        if plan.due:
            size = sum(due.size for due in plan.due)
            say(
                ("Dry run: nothing is stored. " if self.dry_run else "", "bold"),
                f"Reading {count(len(plan.due), 'episode')} ({count(size, 'character')}) with {self.model}: ",
                f"about {duration(seconds)}.",
            )
        elif plan.roots and not plan.later:
            say(f"Nothing is due in {count(plan.files, 'file')} under {', '.join(map(short, plan.roots))}.")

    def planned_more(self, plan: Plan) -> None:
        super().planned_more(plan)
        if plan.due:
            say()
            say(f"There is time for more: {count(len(plan.due), 'episode')}.")

    def estimated(self, total: float, left: float) -> None:
        if left and abs(total - self.promised) > max(self.promised * _SHARE_WORTH_SAYING, _SECONDS_WORTH_SAYING):
            self.promised = total
            say((f"At this pace: about {duration(total)} in all, {duration(left)} from now.", "dim"), indent=2)

    def reading(self, path: Path) -> None:
        super().reading(path)
        self._head(path)

    def _head(self, path: Path, remark: str = "") -> None:
        self.heading = path
        say()
        say((short(path), "bold"), (remark, "dim"))

    def checked(self, candidate: Candidate) -> None:
        say((f"{candidate.verdict:<7}", STYLES[candidate.verdict]), candidate.claim.text, indent=2)
        traits = views.traits(candidate.attribution, candidate.kind, candidate.claim.is_quote)
        lines = ", ".join(dict.fromkeys(str(each.line.n) for each in candidate.claim.cited))
        why = (
            f"{candidate.check}: {candidate.reason}"
            if candidate.check
            else f"{traits}, line {lines}; passed every check"
        )
        say((why, "dim"), indent=9)

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        for candidate in episode.candidates:
            if candidate.check == settling.NAME:  # it was shown before it met the store
                if self.heading != episode.path:
                    self._head(episode.path, ", beside the store")
                self.checked(candidate)
        for candidate, change in zip(episode.candidates, self.changes, strict=False):
            if change:
                _show_change(candidate, change)

    def checked_all(self, episode: EpisodeOutcome) -> None:
        if episode.status == "empty":
            say(("empty  nothing in it is worth keeping", "dim"), indent=2)
        elif episode.status == "failed":
            say(("failed ", "red"), "it stays due", indent=2)

    def conclude(self, outcome: RunOutcome) -> None:
        if outcome.skipped:
            say("Tonight's run is done already.")
        if outcome.waits_for_mains:
            say("On battery: tonight's run waits for mains power.")
        if outcome.episodes:
            verdicts = outcome.verdicts
            episodes = ", ".join(f"{n} {status}" for status, n in sorted(outcome.episodes.items()))
            say()
            say(
                (f"{verdicts['keep']} kept, {verdicts['review']} for review, {verdicts['drop']} dropped", "bold"),
                f" in {duration(outcome.seconds)}. Episodes: {episodes}. ",
                f"Passed over: {count(outcome.passed_over, 'statement')}.",
            )
        if self.change_counts:
            counts = (f"{n:,} {name}" for kind, (name, _) in _CHANGES.items() if (n := self.change_counts[kind]))
            say(("Beside the store: ", "bold"), f"{', '.join(counts)}.")
        if outcome.judged_late:
            say(f"Judged {count(outcome.judged_late, 'candidate')} that had waited for a trusted judge.")
        if outcome.left:
            say(f"Still due: {up_to(count(outcome.left, 'episode'), outcome.unopened)}.")
        for probe in outcome.probes:
            if probe.status == "warn":
                say((f"{probe.name}: {probe.detail}", "dim"))


def _show_change(candidate: Candidate, change: Change) -> None:
    say((f"{change.kind:<9}", "cyan"), candidate.claim.text, indent=2)
    for other in change.others:
        which = f"fact {other.id}" if other.id else "a fact of this run"
        say((f"{which}: {other.text}", "dim"), indent=11)
    say((f"{settling.NAME}: it would {_CHANGES[change.kind][1]}", "dim"), indent=11)
