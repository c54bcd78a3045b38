"""One run in figures, and how it differs from those before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from sqlalchemy.orm import Session

from consolidator.base import mains_wait
from consolidator.recall.suggestions import Suggestion, suggested_projects
from healthchecks.schedule import RECENT
from store import claims, runs
from store.tables import RunRow, now

COMPARED_NIGHTS = 7
_ENOUGH_TO_JUDGE = 3
_UNFINISHED = {
    "running": "This run has not finished. It is still going, or it was killed.",
    "killed": "This run was killed, or lost its store, before it finished.",
}


@dataclass(frozen=True)
class RunView:
    id: int
    status: str
    machine: str | None
    started_at: str
    seconds: float | None


@dataclass(frozen=True)
class RunEntry(RunView):
    """A line in a list of runs. The counts are as they were at its end."""

    is_scheduled: bool
    episodes: int
    kept: int
    review: int
    dropped: int
    problems: list[str]  # why its status is not ok


@dataclass(frozen=True)
class EpisodeView:
    source: str
    status: str
    error: str | None


@dataclass(frozen=True)
class OutcomeCount:
    verdict: str
    check: str | None
    label: str | None
    count: int


@dataclass(frozen=True)
class ProbeView:
    name: str
    status: str
    detail: str


@dataclass(frozen=True)
class RunReport:
    run: RunView
    episodes: list[EpisodeView]
    characters: int
    left: int
    unopened: int  # those left that may have nothing due
    passed_over: int  # statements that were not picked
    skipped_lines: dict[str, int]  # by reason
    outcomes: list[OutcomeCount]
    waiting: int
    probes: list[ProbeView]
    errors: list[str]
    warnings: list[str]
    suggested_projects: list[Suggestion]


def run_report(session: Session, run: RunRow) -> RunReport:
    return RunReport(
        run=_run_view(run),
        episodes=[EpisodeView(each.source.path, each.status, each.error) for each in runs.episodes(session, run.id)],
        characters=run.summary.get("characters", 0),
        left=run.summary.get("left", 0),
        unopened=run.summary.get("unopened", 0),
        passed_over=run.summary.get("passed_over", 0),
        skipped_lines=run.summary.get("skipped_lines", {}),
        outcomes=[OutcomeCount(*each) for each in claims.outcomes(session, run.id)],
        waiting=claims.count_waiting(session),
        probes=[ProbeView(each.name, each.status, each.detail) for each in runs.probes(session, run.id)],
        errors=run.summary.get("errors", []),
        warnings=warnings_of(session, run),
        suggested_projects=suggested_projects(session),
    )


def run_entry(session: Session, run: RunRow) -> RunEntry:
    verdicts = run.summary.get("verdicts", {})
    probes = runs.probes(session, run.id) if run.status != "ok" else []
    problems = [*run.summary.get("errors", []), *(f"{p.name}: {p.detail}" for p in probes if p.status == "fail")]
    return RunEntry(
        **vars(_run_view(run)),
        is_scheduled=run.night is not None,
        episodes=sum(run.summary.get("episodes", {}).values()),
        kept=verdicts.get("keep", 0),
        review=verdicts.get("review", 0),
        dropped=verdicts.get("drop", 0),
        problems=[_UNFINISHED[run.status]] if run.status in _UNFINISHED else problems,
    )


def warnings_of(session: Session, run: RunRow) -> list[str]:
    earlier = [each for each in runs.before(session, run, COMPARED_NIGHTS) if each.finished_at]
    return [*_unusual(run, earlier), *run.summary.get("warnings", [])]


def silence(last: RunRow) -> list[str]:
    """The warning, if the job has stopped running, or has long waited for mains power."""
    wait = mains_wait.current()
    if wait and (wait.is_long or now() - last.started_at > RECENT):
        return [str(wait)]
    age = now() - last.started_at
    return [f"Nothing has run for {age.days} days. Run `consolidate health`."] if age > RECENT else []


def _run_view(run: RunRow) -> RunView:
    return RunView(run.id, run.status, run.machine, run.started_at.isoformat(), run.summary.get("seconds"))


def _unusual(run: RunRow, earlier: Sequence[RunRow]) -> Iterator[str]:
    if run.status in _UNFINISHED:
        yield _UNFINISHED[run.status]
        return
    candidates, dropped, episodes = _total(run, "verdicts"), _share_dropped(run), _total(run, "episodes")
    busy = [each for each in earlier if _total(each, "verdicts")]
    if candidates >= _ENOUGH_TO_JUDGE and dropped == 1:
        yield f"Everything was dropped: all {candidates} candidates. Check the model with `consolidate eval`."
    elif busy and candidates >= 10 and dropped > (usual := median(map(_share_dropped, busy))) + 0.35:
        yield f"{dropped:.0%} of the candidates were dropped; {usual:.0%} is usual."
    if episodes and not candidates and not run.summary["errors"] and (busy or episodes >= _ENOUGH_TO_JUDGE):
        yield "Nothing was found worth keeping in any episode. See `consolidate episodes --again --lines`."
    if not episodes and not run.summary["left"] and len(busy) >= max(_ENOUGH_TO_JUDGE, len(earlier) - 2):
        yield "Nothing was read, unlike on most recent nights. If you did work, check `sources`."
    backlog = [each.summary["left"] for each in (run, *earlier[:2])]
    if len(backlog) == _ENOUGH_TO_JUDGE and all(newer > older for newer, older in pairwise(backlog)):
        yield f"The backlog is growing: {', '.join(map(str, reversed(backlog)))} episodes left. Raise `night_minutes`."


def _total(run: RunRow, counts: str) -> int:
    return sum(run.summary[counts].values())


def _share_dropped(run: RunRow) -> float:
    return float(run.summary["verdicts"].get("drop", 0) / (_total(run, "verdicts") or 1))
