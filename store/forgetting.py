"""Really deletes: claims, the lines that they rest on, and all that quotes those lines."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from store import positions
from store.claims import batches
from store.tables import (
    Citation,
    Claim,
    Decision,
    Episode,
    Finding,
    Forgotten,
    Line,
    ProbeResult,
    Project,
    ProjectKey,
    Run,
    Source,
    Term,
)

_TELLING_LENGTH = 20  # shorter lines, such as "yes", occur everywhere and are forgotten by their key alone


def text_digest(text: str) -> str:
    return hashlib.sha256(text.lstrip("-*+> ").encode()).hexdigest()[:32]


@dataclass
class Doomed:
    claims: set[int] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)
    source: Source | None = None
    project: Project | None = None


def of_claim(session: Session, row: Claim) -> Doomed:
    """With its repeats and versions, their cited lines, and every other claim that cites one of those."""
    related = {row.id, row.repeats_id or row.id, row.edit_of_id or row.id}
    related |= _select(session, Claim.id, Claim.text_key, _select(session, Claim.text_key, Claim.id, related))
    related |= _select(session, Claim.id, Claim.repeats_id, related) | _select(
        session, Claim.id, Claim.edit_of_id, related
    )
    quotes = {
        quote for quote in _select(session, Citation.quote, Citation.claim_id, related) if not quote.startswith("#")
    }
    episodes = _select(session, Claim.episode_id, Claim.id, related)
    # A short line is the same line only within the same episode.
    telling = {quote for quote in quotes if len(quote) >= _TELLING_LENGTH}
    near_lines, near_claims = (_select(session, table.id, table.episode_id, episodes) for table in (Line, Claim))
    lines = _select(session, Line.id, Line.text, telling) | _select(session, Line.id, Line.text, quotes) & near_lines
    citing = _select(session, Citation.claim_id, Citation.quote, telling)
    citing |= _select(session, Citation.claim_id, Citation.quote, quotes) & near_claims
    return Doomed(related | citing, lines)


def of_source(session: Session, source: Source) -> Doomed:
    episodes = _select(session, Episode.id, Episode.source_id, [source.id])
    claims, lines = (_select(session, table.id, table.episode_id, episodes) for table in (Claim, Line))
    return Doomed(claims, lines, source=source)


def of_project(session: Session, project: Project) -> Doomed:
    claims, lines = (_select(session, table.id, table.project_id, [project.id]) for table in (Claim, Line))
    return Doomed(claims, lines, project=project)


def erase(session: Session, doomed: Doomed) -> None:
    """Claims that stay must no longer point at doomed ones as their fact or their successor."""
    texts = _select(session, Line.text, Line.id, doomed.lines)
    digests = {
        text_digest(text) for text in texts if len(text) >= _TELLING_LENGTH and not (doomed.source or doomed.project)
    }
    digests |= _select(session, Line.key, Line.id, doomed.lines) - {None}
    if new := digests - positions.forgotten(session):
        session.execute(insert(Forgotten), [{"digest": digest} for digest in new])
    session.flush()
    for batch in batches(doomed.claims):
        for link in (Claim.repeats_id, Claim.superseded_by_id, Claim.replaces_id, Claim.edit_of_id):
            session.execute(update(Claim).where(link.in_(batch)).values({link: None}))
        for part in (Term, Finding, Citation, Decision):
            session.execute(delete(part).where(part.claim_id.in_(batch)))
        session.execute(delete(Claim).where(Claim.id.in_(batch)))
    for batch in batches(doomed.lines):
        session.execute(delete(Line).where(Line.id.in_(batch)))
    if doomed.source:
        _erase_source(session, doomed.source)
    if doomed.project:
        session.execute(delete(ProjectKey).where(ProjectKey.project_id == doomed.project.id))
        session.delete(doomed.project)


def _erase_source(session: Session, source: Source) -> None:
    """Its name can be as private as its text, and run records mention it."""
    name = source.path.rpartition("/")[2]
    session.execute(
        update(ProbeResult).where(ProbeResult.detail.contains(name, autoescape=True)).values(detail="(forgotten)")
    )
    for run in session.scalars(select(Run)):
        notices = {
            kind: [each for each in run.summary[kind] if source.path not in each]
            for kind in ("errors", "warnings")
            if run.summary
        }
        run.summary = run.summary | notices
    session.execute(delete(Episode).where(Episode.source_id == source.id))
    session.delete(source)


def _select(
    session: Session, wanted: InstrumentedAttribute[Any], by: InstrumentedAttribute[Any], values: Iterable[Any]
) -> set[Any]:
    return {found for batch in batches(set(values)) for found in session.scalars(select(wanted).where(by.in_(batch)))}


def pointing_at(session: Session, link: InstrumentedAttribute[Any], ids: Collection[int]) -> list[Claim]:
    """Claims that stay, and whose link leads to one of these."""
    return [session.get_one(Claim, each) for each in sorted(_select(session, Claim.id, link, ids) - set(ids))]
