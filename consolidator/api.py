"""The public Python interface. Every other module may change between releases."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal, NoReturn

from consolidator.base.config import load_settings
from consolidator.base.errors import ConsolidateError, ModelError, UsageError
from consolidator.intake.backlog import Selection
from consolidator.llm.pool import Models
from consolidator.memory import opening
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.nightly.outcome import Watcher
from consolidator.nightly.run import run_job
from consolidator.recall import views
from consolidator.recall.filters import filter_from
from consolidator.recall.search import find_facts
from consolidator.recall.views import Citation
from consolidator.verify.checks.ladder import TRUTH_CHECKS, climb
from consolidator.verify.judges.calibration import trusted_panel
from consolidator.verify.source_text import passages_of
from store.errors import StoreError

__all__ = ["Citation", "Claim", "ConsolidateError", "Run", "StoreError", "check", "facts", "run"]


@dataclass(frozen=True)
class Claim:
    """A candidate or a fact. `id` is None if it was not stored, and `check` if every check kept it."""

    id: int | None
    project: str
    text: str
    verdict: Literal["keep", "review", "drop"]
    check: str | None
    reason: str
    attribution: str | None
    citations: tuple[Citation, ...]
    kind: str = "fact"  # or "rule"
    quoted: bool = False


@dataclass(frozen=True)
class Run:
    """`ok` is False if an episode, a judge or a probe failed, and then `errors` says why."""

    id: int | None
    ok: bool
    candidates: tuple[Claim, ...]
    errors: tuple[str, ...]
    warnings: tuple[str, ...]


def run(
    episodes: Iterable[Path | str] = (),
    *,
    since: date | None = None,
    until: date | None = None,
    project: str | None = None,
    again: bool = False,
    dry_run: bool = False,
    **settings: Any,
) -> Run:
    """Runs the job, as `consolidate` does. Other keywords override settings, such as `store` and `model`."""
    paths = [episodes] if isinstance(episodes, str | Path) else episodes
    selection, collector = (
        Selection([Path(each) for each in paths], since, until, project, again=again),
        _ClaimCollector(),
    )
    chosen = load_settings(**settings)
    warnings: list[str] = []
    with opening.allowing_an_empty_file(chosen.store_location, warnings.append):
        outcome = run_job(chosen, selection, collector, dry_run=dry_run)
    probes = [f"The probe {each.name} failed. {each.detail}" for each in outcome.probes if each.status == "fail"]
    errors = (*probes, *outcome.errors)
    return Run(outcome.id, not errors, tuple(collector.claims), errors, (*warnings, *outcome.warnings))


def check(
    claim: str, source: str, *, day: date | None = None, project: str | None = None, judge: bool = True, **settings: Any
) -> Claim:
    """Checks a sentence against a source text that was written on `day`. With `judge=False`, by code alone."""
    if not claim.strip() or not source.strip():
        raise UsageError("Give a claim and a source that both hold some text.")
    chosen = load_settings(**settings)
    passages = passages_of(source, day=day, project=project, strict=chosen.strict)
    with ExitStack() as stack:
        judges = [trusted_panel(stack.enter_context(Models(chosen)), _refuse)] if judge else []
        candidate = climb(claim, passages, [*TRUTH_CHECKS, *judges])
    return _claim(views.candidate(candidate, "source"))


def facts(query: str = "", *, project: str | None = None, limit: int | None = None, **settings: Any) -> list[Claim]:
    """The active facts, or the best matches for `query`."""
    chosen = load_settings(**settings)
    with opening.reading(chosen) as session:
        only = filter_from(session, chosen, project=project, limit=limit)
        return [_claim(views.claim(row)) for row in find_facts(session, query, only, chosen)]


class _ClaimCollector(Watcher):
    def __init__(self) -> None:
        self.claims: list[Claim] = []

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        self.claims += map(_claim, views.candidates(episode, ids))


def _claim(view: views.CheckedView) -> Claim:
    standing = view.verdict, view.check, view.reason, view.attribution
    return Claim(view.id, view.project, view.text, *standing, tuple(view.citations), view.kind, view.quoted)


def _refuse(message: str) -> NoReturn:
    raise ModelError(message)
