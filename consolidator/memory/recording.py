"""Turns an episode's outcome into rows."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from functools import cache

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from consolidator.llm import prompts
from consolidator.llm.server import Identity
from consolidator.memory import state, withdrawing
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.memory.reconcile import settling
from consolidator.text.keys import text_key
from consolidator.verify.checks.finding import Finding
from consolidator.verify.checks.ladder import Candidate
from store import claims, positions, projects, tables


def record_episode(session: Session, run_id: int, outcome: EpisodeOutcome, writer: Identity) -> list[tables.ClaimRow]:
    source = positions.source(session, str(outcome.path))
    revisions = session.scalar(select(func.count()).where(tables.EpisodeRow.source_id == source.id)) or 0
    episode = tables.EpisodeRow(
        source=source,
        run_id=run_id,
        revision=revisions + 1,
        format=outcome.format,
        status=outcome.status,
        error=outcome.error,
        model=writer.name,
        model_digest=writer.digest,
        prompt_version=prompts.version(prompts.WRITE),
    )
    session.add(episode)
    session.flush()
    rows, read_keys = [], outcome.read_keys
    id_of = cache(lambda project: projects.ensure(session, project.key, project.name).id)
    for number, (window, candidates) in enumerate(outcome.windows):
        project_id = id_of(window.project)
        place = {"episode_id": episode.id, "window": number}
        shown = set(window.shown)
        session.add_all(
            tables.LineRow(
                **place,
                project_id=project_id,
                shown=line in shown,
                n=line.n,
                role=line.role,
                text=line.text,
                time=line.time_as_written or line.time,
                parents=list(line.parents),
                key=line.key if line.key in read_keys else None,
            )
            for line in window.lines
        )
        for candidate in candidates:
            placed_in = id_of(candidate.claim.passage.window.project)  # may not be that of its lines
            rows.append(new_claim(candidate, source.path, **place, project_id=placed_in))
    session.add_all(rows)
    session.flush()
    keys = {line.n: line.key for window, _ in outcome.windows for line in window.lines}
    withdrawing.correct(session, episode, rows, keys)
    return rows


def add_rulings(session: Session, outcome: EpisodeOutcome, ids: Sequence[int]) -> None:
    """Reconciling can overrule a stored candidate, and the run must tell of it as the store does."""
    rows = iter(claims.with_ids(session, ids))
    outcome.windows = [(window, [_ruled(each, next(rows)) for each in some]) for window, some in outcome.windows]


def _ruled(candidate: Candidate, row: tables.ClaimRow) -> Candidate:
    if row.check != settling.NAME:
        return candidate
    return candidate.noting(Finding(settling.NAME, row.verdict.value, row.reason, row.label))


def new_claim(candidate: Candidate, source: str, **place: int) -> tables.ClaimRow:
    cited = [each.line for each in candidate.claim.cited]
    said_at = max(line.time for line in cited)
    first_own = candidate.claim.evidence[0].line
    dated_by, now = first_own.dated_by, datetime.now(said_at.tzinfo)
    if said_at.date() > now.date():  # tomorrow's note, begun today, must not outrank what today brings
        said_at, dated_by = now, "clock"
    row = tables.ClaimRow(
        **place,
        text=candidate.claim.text,
        text_key=text_key(candidate.claim.text),
        first_written_as=candidate.first_written_as,
        said_at=said_at,
        known_from=said_at,
        attribution=candidate.attribution,
        kind=candidate.kind,
        heading=candidate.heading,
        dated_by=dated_by,
        is_quoted=candidate.claim.is_quote,
        citations=[
            tables.CitationRow(
                source=source,
                line=line.n,
                role=line.role,
                quote=line.text,
                time=line.time,
                is_context=line.n < first_own.n,
            )
            for line in cited
        ],
    )
    add_findings(row, candidate.findings, candidate)
    state.await_reconciling(row)
    return row


def add_findings(row: tables.ClaimRow, new: Sequence[Finding], outcome: Candidate) -> None:
    row.findings += [tables.FindingRow(**asdict(finding)) for finding in new]
    state.rule(row, tables.ClaimVerdict(outcome.verdict), outcome.check, outcome.label, outcome.reason)
