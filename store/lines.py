"""The lines that were stored from a source, and what has become of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, selectinload

from store.claims import batches
from store.tables import CitationRow, ClaimRow, EpisodeRow, LineRow, ProjectRow, RunRow, now

_PARENT_CHARACTERS = 40


@dataclass(frozen=True)
class StoredLine:
    key: str
    text: str  # squeezed
    time: datetime
    project: str
    parent: str | None  # the start of the line above it, if that is stored. Empty if there was none.


def stored_keys(session: Session, source_id: int, machine: str | None) -> set[str]:
    return set(session.scalars(_live(select(LineRow.key), source_id, machine)))


def stored_lines(session: Session, source_id: int, machine: str | None) -> list[StoredLine]:
    starts: dict[tuple[int, int], str] = {}
    places = _of(select(LineRow.episode_id, LineRow.n, LineRow.text), source_id).order_by(LineRow.id)
    for episode_id, n, text in session.execute(places):
        starts.setdefault((episode_id, n), start_of(text))
    query = select(LineRow, ProjectRow.name).join_from(LineRow, ProjectRow)
    found: dict[str, StoredLine] = {}
    for row, project in session.execute(_live(query, source_id, machine).order_by(LineRow.id)):
        parent = starts.get((row.episode_id, row.parents[-1])) if row.parents else ""
        line, piece = found.get(row.key) or StoredLine(row.key, "", row.time, project, parent), squeezed(row.text)
        # A heading is stored again with each window under it.
        found[row.key] = line if line.text.startswith(piece) else replace(line, text=line.text + piece)
    return list(found.values())


def squeezed(text: str) -> str:
    """A long line is stored in pieces, which lose the spaces between them."""
    return "".join(text.split())


def start_of(parent: str) -> str:
    """A long line is stored only in part where it is there as context."""
    return squeezed(parent)[:_PARENT_CHARACTERS]


def redate(session: Session, source_id: int, dates: Mapping[str, tuple[datetime, str]]) -> None:
    """Format 0001 kept no `dated_by`, and believed dates in the future. Both are by key."""
    for line in with_keys(session, source_id, dates):
        time, dated_by = dates[line.key or ""]
        for row in claims_on(session, [line]):
            row.dated_by = dated_by
            if row.said_at > now() + timedelta(1):
                row.said_at = row.known_from = time


def rekey(session: Session, source_id: int, new_keys: Mapping[str, str]) -> None:
    earlier = edited_into(session, new_keys)
    for row in with_keys(session, source_id, new_keys):
        row.key = new_keys[row.key or ""]
    for row in earlier:
        row.became = new_keys[row.became or ""]


def mark_gone(session: Session, source_id: int, became: Mapping[str, str | None]) -> list[LineRow]:
    rows = with_keys(session, source_id, became)
    for row in rows:
        row.is_gone, row.became = True, became[row.key or ""]
    return rows


def edited_into(session: Session, keys: Collection[str]) -> list[LineRow]:
    """The earlier revisions of these lines, one step back."""
    return [row for batch in batches(keys) for row in session.scalars(select(LineRow).where(LineRow.became.in_(batch)))]


def claims_on(session: Session, lines: Iterable[LineRow]) -> list[ClaimRow]:
    """Those that were made from one of these lines."""
    # Format 0001 marks no citation as context, and has no quotes, which alone can be made from a heading.
    is_own = ~CitationRow.is_context & (ClaimRow.is_quoted | ~CitationRow.quote.startswith("#"))
    own = select(ClaimRow).join(ClaimRow.citations).where(is_own)
    places = {(line.episode_id, line.n) for line in lines}
    found = (own.where(ClaimRow.episode_id == episode_id, CitationRow.line == n) for episode_id, n in sorted(places))
    return list(dict.fromkeys(row for query in found for row in session.scalars(query)))


def standing_claims(session: Session, source_id: int) -> Sequence[ClaimRow]:
    """Those of a source whose own lines are still in it."""
    query = select(ClaimRow).join(ClaimRow.episode).where(EpisodeRow.source_id == source_id, ~ClaimRow.is_withdrawn)
    return session.scalars(query.options(selectinload(ClaimRow.citations))).all()


def is_read_again(session: Session, episode_id: int, numbers: Collection[int]) -> bool:
    """Whether one of these lines was read before, with the words that it has now."""
    lines = session.scalars(select(LineRow).where(LineRow.episode_id == episode_id, LineRow.n.in_(numbers))).all()
    earlier = edited_into(session, [line.key for line in lines if line.key])
    return any(was.text == line.text and was.became == line.key for was in earlier for line in lines)


def with_keys(session: Session, source_id: int, keys: Collection[str]) -> list[LineRow]:
    query = _of(select(LineRow), source_id).where(~LineRow.is_gone)
    return [row for batch in batches(keys) for row in session.scalars(query.where(LineRow.key.in_(batch)))]


def _of(query: Select[*tuple[Any, ...]], source_id: int) -> Select[*tuple[Any, ...]]:
    return query.join(EpisodeRow, EpisodeRow.id == LineRow.episode_id).where(EpisodeRow.source_id == source_id)


def _live(query: Select[*tuple[Any, ...]], source_id: int, machine: str | None) -> Select[*tuple[Any, ...]]:
    """Another machine of a team can have another file at the same path."""
    own = _of(query, source_id).join(RunRow, RunRow.id == EpisodeRow.run_id).where(RunRow.machine == machine)
    return own.where(LineRow.key.is_not(None), ~LineRow.is_gone)
