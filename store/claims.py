"""Questions about candidates and facts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Row, Select, bindparam, case, func, select
from sqlalchemy.orm import Session, aliased, joinedload, selectinload

from store.tables import Claim, Episode, Line, Project, Run

T = TypeVar("T")
_VALUES_A_QUERY = 900
_WAITS = Claim.verdict == "review", Claim.repeats_id.is_(None), Project.archived_at.is_(None)
_LOADED = (
    joinedload(Claim.project),
    joinedload(Claim.episode).joinedload(Episode.run),
    selectinload(Claim.citations),
    selectinload(Claim.repeats).selectinload(Claim.citations),
)


@dataclass(frozen=True)
class Filter:
    """`since` and `until` go by when a fact was said, and by when a drop was made."""

    project_id: int | None = None
    check: str | None = None
    run: int | None = None
    since: datetime | None = None
    until: datetime | None = None
    limit: int | None = None
    as_of: datetime | None = None
    offset: int = 0


def batches(values: Collection[T]) -> Iterator[list[T]]:
    """Databases limit how many values one query can hold."""
    listed = list(values)
    return (listed[start : start + _VALUES_A_QUERY] for start in range(0, len(listed), _VALUES_A_QUERY))


def facts(session: Session, only: Filter) -> list[Claim]:
    return _page(session, _facts(select(Claim), only).order_by(Project.name, Claim.id), only)


def each_fact(session: Session, only: Filter) -> Iterator[Claim]:
    """In no order, and with only a batch of them in memory."""
    for ids in batches(session.scalars(_facts(select(Claim.id), only)).all()):
        yield from with_ids(session, ids)


def count_facts(session: Session, only: Filter) -> dict[str, int]:
    """By project name."""
    counts = _facts(select(Project.name, func.count()).select_from(Claim), only).group_by(Project.name)
    return {name: count for name, count in session.execute(counts.order_by(Project.name))}  # noqa: C416


def fact_lengths(session: Session, ids: Collection[int], only: Filter) -> dict[int, int]:
    """Of those ids that are facts and pass the filter."""
    query = _facts(select(Claim.id, func.length(Claim.text)), only).where(Claim.id.in_(bindparam("ids")))
    found = (session.connection().execute(query, {"ids": batch}).all() for batch in batches(sorted(ids)))
    return {claim_id: length for rows in found for claim_id, length in rows}


def facts_holding(session: Session, text: str, only: Filter, limit: int) -> list[Claim]:
    query = _facts(select(Claim.id), only).where(Claim.text.icontains(text, autoescape=True))
    return with_ids(session, session.scalars(query.order_by(Claim.id.desc()).limit(limit)).all())


def drops(session: Session, only: Filter) -> list[Claim]:
    """Newest night first, and inventions before junk."""
    gravity = case({"invented": 0, "wrong-value": 1, "junk": 3}, value=Claim.label, else_=2)
    query = _filtered(select(Claim), only, Run.started_at).where(Claim.verdict == "drop")
    return _page(session, query.order_by(Run.id.desc(), gravity, Claim.id), only)


def waiting(session: Session, only: Filter) -> list[Claim]:
    query = _filtered(select(Claim), only, Run.started_at).where(*_WAITS)
    return _page(session, query.order_by(Run.id.desc(), Claim.id), only)


def kept(session: Session, only: Filter) -> list[Claim]:
    query = _filtered(select(Claim), only, Run.started_at).where(Claim.verdict == "keep", Claim.repeats_id.is_(None))
    return _page(session, query.order_by(Claim.id), only)


def count_waiting(session: Session) -> int:
    return session.scalar(select(func.count()).select_from(Claim).join(Claim.project).where(*_WAITS)) or 0


def waiting_since_before(session: Session, moment: datetime) -> Sequence[Claim]:
    return session.scalars(select(Claim).join(Claim.project).where(*_WAITS, Claim.queued_at < moment)).all()


def outcomes(session: Session, run_id: int) -> Sequence[Row[str, str | None, str | None, int]]:
    """How many of a run's candidates have each verdict, check and label."""
    groups = Claim.verdict, Claim.check, Claim.label
    query = select(*groups, func.count()).join(Claim.episode).where(Episode.run_id == run_id)
    return session.execute(query.group_by(*groups)).all()


def with_ids(session: Session, ids: Sequence[int]) -> list[Claim]:
    query = select(Claim).options(*_LOADED)
    found = {row.id: row for batch in batches(ids) for row in session.scalars(query.where(Claim.id.in_(batch)))}
    return [found[claim_id] for claim_id in ids]


def with_any_text(session: Session, text_keys: Collection[str]) -> list[Claim]:
    query = select(Claim).where(Claim.repeats_id.is_(None)).order_by(Claim.id)
    return [row for batch in batches(text_keys) for row in session.scalars(query.where(Claim.text_key.in_(batch)))]


def where(session: Session, **values: object) -> Sequence[Claim]:
    return session.scalars(select(Claim).filter_by(**values).order_by(Claim.id)).all()


def ids_where(session: Session, **values: object) -> list[int]:
    """In the order they were written, so that claims of one window come together."""
    return list(session.scalars(select(Claim.id).filter_by(**values).order_by(Claim.id)))


def last_id(session: Session) -> int:
    return session.scalar(select(func.max(Claim.id))) or 0


def lines_from_window(session: Session, claim: Claim, most: int) -> list[Line]:
    """Those of its window, then later ones of its episode and project."""
    later = select(Line).where(Line.episode_id == claim.episode_id, Line.project_id == claim.project_id)
    return list(session.scalars(later.where(Line.window >= claim.window).order_by(Line.id).limit(most)))


def line_of_window_holding(session: Session, claim: Claim, text: str) -> Line | None:
    window = select(Line).where(Line.episode_id == claim.episode_id, Line.window == claim.window)
    return session.scalar(window.where(Line.text.contains(text, autoescape=True)).order_by(Line.id).limit(1))


def _facts(query: Select[*tuple[Any, ...]], only: Filter) -> Select[*tuple[Any, ...]]:
    query = _filtered(query, only, Claim.said_at)
    if only.as_of is None:
        return query.where(Claim.status == "active", Project.archived_at.is_(None))
    successor = aliased(Claim)
    return query.outerjoin(successor, successor.id == Claim.superseded_by_id).where(
        Claim.known_from < only.as_of,
        (Claim.status == "active") | (Claim.status == "superseded") & (successor.known_from >= only.as_of),
        Project.archived_at.is_(None) | (Project.archived_at >= only.as_of),
    )


def _filtered(query: Select[*tuple[Any, ...]], only: Filter, time: Any) -> Select[*tuple[Any, ...]]:
    conditions: list[ColumnElement[bool] | bool] = [
        only.project_id is None or Claim.project_id == only.project_id,
        only.check is None or Claim.check == only.check,
        only.run is None or Run.id == only.run,
        only.since is None or time >= only.since,
        only.until is None or time < only.until,
    ]
    joined = query.join(Claim.project).join(Claim.episode).join(Episode.run)
    return joined.where(*(each for each in conditions if not isinstance(each, bool)))


def _page(session: Session, query: Select[*tuple[Any, ...]], only: Filter) -> list[Claim]:
    return with_ids(
        session, session.scalars(query.with_only_columns(Claim.id).limit(only.limit).offset(only.offset)).all()
    )
