"""Really deletes: claims, the lines that they rest on, and all that quotes those lines."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, null, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from store import positions, vectors, words
from store.claims import batches
from store.lines import claims_on, edited_into
from store.tables import (
    CitationRow,
    ClaimRow,
    DecisionRow,
    EpisodeRow,
    FindingRow,
    ForgottenRow,
    LineRow,
    ProbeResultRow,
    ProjectKeyRow,
    ProjectRow,
    RunRow,
    SourceRow,
    TermRow,
)

_TELLING_LENGTH = 20  # shorter lines, such as "yes", occur everywhere and are forgotten by their key alone
_HEADING = re.compile("#+ ")
_MARKUP = re.compile(r"\A\d{1,9}[.)] |\*\*|\[\[|\]\]")
_QUESTION = re.compile(r"[?？]\W{0,5}$")


def text_digest(text: str, time: datetime | None = None) -> str:
    """With a time, it stands for that one line, wherever its file is moved. Without, for the words in any log."""
    stamp = f" {time.timestamp()}" if time else ""
    return hashlib.sha256((text.lstrip("-*+> ") + stamp).encode()).hexdigest()[:32]


def bare(text: str) -> str:
    """What stays of a line when it is numbered, linked or put in bold, or its table is aligned anew."""
    return " ".join(_MARKUP.sub("", text).replace("|", " | ").split())


def digest_in_a_note(text: str, path: str) -> str:
    """A note's line gets another key under another heading, and another time when its file changes."""
    return text_digest(f"{text} {path}")


@dataclass
class Doomed:
    claims: set[int] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)
    sources: Sequence[SourceRow] = ()
    project: ProjectRow | None = None


def of_claim(session: Session, row: ClaimRow) -> Doomed:
    """With its repeats and versions, their own lines, and every other claim that cites one of those."""
    related = {row.id, row.repeats_id or row.id, row.edit_of_id or row.id}
    related |= _select(
        session, ClaimRow.id, ClaimRow.text_key, _select(session, ClaimRow.text_key, ClaimRow.id, related)
    )
    related |= _select(session, ClaimRow.id, ClaimRow.repeats_id, related) | _select(
        session, ClaimRow.id, ClaimRow.edit_of_id, related
    )
    cited = [each for claim_id in related for each in session.get_one(ClaimRow, claim_id).citations]
    own = {each.quote for each in cited if not each.is_context}
    own = {quote for quote in own if not _HEADING.match(quote)} or own  # format 0001 marked no line as context
    episodes = _select(session, ClaimRow.episode_id, ClaimRow.id, related)
    doomed = _holding(session, own, episodes)
    doomed.claims |= related
    # After a mere "yes", the fact's words are in the question. So that goes too, unless another claim needs it.
    for question in {each.quote for each in cited if _QUESTION.search(each.quote)}:
        if (asked := _holding(session, {question}, episodes)).claims <= doomed.claims:
            doomed.lines |= asked.lines
    return _with_earlier_revisions(session, doomed)


def _with_earlier_revisions(session: Session, doomed: Doomed) -> Doomed:
    """What an edited line said before is mostly the same words."""
    latest = doomed.lines
    while latest:
        keys = _select(session, LineRow.key, LineRow.id, latest)
        earlier = [row for row in edited_into(session, keys) if row.id not in doomed.lines]
        latest = {row.id for row in earlier}
        doomed.lines |= latest
        doomed.claims |= {row.id for row in claims_on(session, earlier)}
    return doomed


def _holding(session: Session, quotes: set[str], episodes: set[int]) -> Doomed:
    """These lines, and the claims that cite them. A short line is the same line only within these episodes."""
    telling = {quote for quote in quotes if len(quote) >= _TELLING_LENGTH}
    near_lines, near_claims = (_select(session, table.id, table.episode_id, episodes) for table in (LineRow, ClaimRow))
    lines = (
        _select(session, LineRow.id, LineRow.text, telling)
        | _select(session, LineRow.id, LineRow.text, quotes) & near_lines
    )
    citing = _select(session, CitationRow.claim_id, CitationRow.quote, telling)
    citing |= _select(session, CitationRow.claim_id, CitationRow.quote, quotes) & near_claims
    return Doomed(citing, lines)


def of_sources(session: Session, sources: Sequence[SourceRow]) -> Doomed:
    episodes = _select(session, EpisodeRow.id, EpisodeRow.source_id, [source.id for source in sources])
    claims, lines = (_select(session, table.id, table.episode_id, episodes) for table in (ClaimRow, LineRow))
    return Doomed(claims, lines, sources=sources)


def of_project(session: Session, project: ProjectRow) -> Doomed:
    claims, lines = (_select(session, table.id, table.project_id, [project.id]) for table in (ClaimRow, LineRow))
    # A claim that was moved here, or filed here by a model, rests on another project's line.
    elsewhere = select(LineRow.id).join(ClaimRow, ClaimRow.episode_id == LineRow.episode_id).join(ClaimRow.citations)
    is_own = ClaimRow.project_id == project.id, CitationRow.line == LineRow.n, ~CitationRow.is_context
    return Doomed(claims, lines | set(session.scalars(elsewhere.where(*is_own))), project=project)


def erase(session: Session, doomed: Doomed) -> None:
    """No claim may point at a doomed one any more."""
    if new := _digests(session, doomed) - positions.forgotten(session):
        session.execute(insert(ForgottenRow), [{"digest": digest} for digest in new])
    session.flush()
    words.erase(session, doomed.claims)
    vectors.erase(session, doomed.claims)
    for batch in batches(doomed.claims):
        for part in (TermRow, FindingRow, CitationRow, DecisionRow):
            session.execute(delete(part).where(part.claim_id.in_(batch)))
        session.execute(delete(ClaimRow).where(ClaimRow.id.in_(batch)))
    for batch in batches(doomed.lines):
        session.execute(delete(LineRow).where(LineRow.id.in_(batch)))
    session.execute(update(SourceRow).values(names=null()))  # they are learned again, without the forgotten lines
    if doomed.sources:
        _erase_sources(session, doomed.sources)
    if doomed.project and not doomed.project.archived_at:  # an archived one keeps its name, so that it stays shut
        session.execute(delete(ProjectKeyRow).where(ProjectKeyRow.project_id == doomed.project.id))
        session.delete(doomed.project)


def _digests(session: Session, doomed: Doomed) -> set[str]:
    digests = set(map(_fact_digest, _select(session, ClaimRow.text_key, ClaimRow.id, doomed.claims)))
    for batch in batches(doomed.lines):
        columns = select(LineRow.text, LineRow.time, LineRow.key, LineRow.role, SourceRow.path)
        rows = columns.join_from(LineRow, EpisodeRow).join(EpisodeRow.source)
        for text, time, key, role, path in session.execute(rows.where(LineRow.id.in_(batch))):
            digests |= {key} if key else set()
            for form in filter(None, {text, bare(text)}):
                if role == "note" and not _HEADING.match(text):
                    digests.add(digest_in_a_note(form, path))
                if len(form) >= _TELLING_LENGTH:
                    digests.add(text_digest(form, time if doomed.sources or doomed.project else None))
    return digests


def forgotten_facts(session: Session, text_keys: Collection[str]) -> set[str]:
    """Those of the keys that a forgotten claim had."""
    by_digest = {_fact_digest(key): key for key in text_keys}
    return {by_digest[each] for each in _select(session, ForgottenRow.digest, ForgottenRow.digest, by_digest)}


def _fact_digest(text_key: str) -> str:
    return text_digest(f"fact {text_key}")


def beside(session: Session, doomed: Doomed) -> list[ClaimRow]:
    """Claims that stay, and whose records may quote a doomed one: those of its window's episode, and its rivals."""
    episodes = (
        set() if doomed.sources or doomed.project else _select(session, ClaimRow.episode_id, ClaimRow.id, doomed.claims)
    )
    ids = _select(session, ClaimRow.id, ClaimRow.episode_id, episodes) | _select(
        session, ClaimRow.id, ClaimRow.replaces_id, doomed.claims
    )
    return [session.get_one(ClaimRow, each) for each in sorted(ids - doomed.claims)]


def texts(session: Session, doomed: Doomed) -> set[str]:
    wordings = [
        _select(session, column, ClaimRow.id, doomed.claims) for column in (ClaimRow.text, ClaimRow.first_written_as)
    ]
    return _select(session, LineRow.text, LineRow.id, doomed.lines).union(*wordings) - {None}


def _erase_sources(session: Session, sources: Sequence[SourceRow]) -> None:
    """A name can be as private as the text, and run records mention it."""
    paths = [source.path for source in sources]
    for run in session.scalars(select(RunRow)):
        notices = {
            kind: [each for each in run.summary[kind] if not any(path in each for path in paths)]
            for kind in ("errors", "warnings")
            if run.summary
        }
        run.summary = run.summary | notices
    for source in sources:
        mentions = ProbeResultRow.detail.contains(source.path.rpartition("/")[2], autoescape=True)
        session.execute(update(ProbeResultRow).where(mentions).values(detail="(forgotten)"))
        session.execute(delete(EpisodeRow).where(EpisodeRow.source_id == source.id))
        session.delete(source)


def _select(
    session: Session, wanted: InstrumentedAttribute[Any], by: InstrumentedAttribute[Any], values: Iterable[Any]
) -> set[Any]:
    return {found for batch in batches(set(values)) for found in session.scalars(select(wanted).where(by.in_(batch)))}


def pointing_at(session: Session, link: InstrumentedAttribute[Any], ids: Collection[int]) -> list[ClaimRow]:
    """Claims that stay, and whose link leads to one of these."""
    return [session.get_one(ClaimRow, each) for each in sorted(_select(session, ClaimRow.id, link, ids) - set(ids))]
