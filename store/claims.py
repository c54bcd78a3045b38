"""Questions about candidates and facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Row, Select, case, func, select
from sqlalchemy.orm import Session, joinedload, selectinload

from store.tables import Claim, Episode, Line, Project, Run

_WAITS = Claim.verdict == "review", Claim.repeats_id.is_(None)


@dataclass(frozen=True)
class Filter:
    project_id: int | None = None
    check: str | None = None
    run: int | None = None
    since: datetime | None = None
    until: datetime | None = None
    limit: int | None = None


def facts(session: Session, words: Sequence[str], only: Filter) -> list[Claim]:
    query = _filtered(only).where(Claim.status == "active").order_by(Project.name, Claim.id)
    query = query.where(*(Claim.text.icontains(word, autoescape=True) for word in words))
    return list(session.scalars(query.options(selectinload(Claim.repeats).selectinload(Claim.citations))))


def drops(session: Session, only: Filter) -> list[Claim]:
    """Newest night first, and inventions before junk."""
    gravity = case({"invented": 0, "wrong-value": 1, "junk": 3}, value=Claim.label, else_=2)
    query = _filtered(only).where(Claim.verdict == "drop").order_by(Run.id.desc(), gravity, Claim.id)
    return list(session.scalars(query))


def waiting(session: Session, only: Filter) -> list[Claim]:
    query = _filtered(only).where(*_WAITS)
    return list(session.scalars(query.order_by(Run.id.desc(), Claim.id)))


def with_text(session: Session, project_id: int, text_key: str) -> list[Claim]:
    same = select(Claim).where(Claim.project_id == project_id, Claim.text_key == text_key)
    return list(session.scalars(same.order_by(Claim.id)))


def _filtered(only: Filter) -> Select[Claim]:
    conditions = [
        only.project_id is None or Claim.project_id == only.project_id,
        only.check is None or Claim.check == only.check,
        only.run is None or Run.id == only.run,
        only.since is None or Run.started_at >= only.since,
        only.until is None or Run.started_at < only.until,
    ]
    query = select(Claim).join(Claim.project).join(Claim.episode).join(Episode.run).limit(only.limit)
    loading = (
        joinedload(Claim.project),
        joinedload(Claim.episode).joinedload(Episode.run),
        selectinload(Claim.citations),
    )
    return query.where(*(each for each in conditions if not isinstance(each, bool))).options(*loading)


def ids_where(session: Session, **values: str) -> list[int]:
    """In the order they were written, so that claims of one window come together."""
    return list(session.scalars(select(Claim.id).filter_by(**values).order_by(Claim.id)))


def lines_from_window(session: Session, claim: Claim, most: int) -> list[Line]:
    """Those of its window, then later ones of its episode and project."""
    later = select(Line).where(Line.episode_id == claim.episode_id, Line.project_id == claim.project_id)
    return list(session.scalars(later.where(Line.window >= claim.window).order_by(Line.id).limit(most)))


def outcomes(session: Session, run_id: int) -> Sequence[Row[str, str | None, str | None, int]]:
    """How many of a run's candidates have each verdict, check and label."""
    groups = Claim.verdict, Claim.check, Claim.label
    query = select(*groups, func.count()).join(Claim.episode).where(Episode.run_id == run_id)
    return session.execute(query.group_by(*groups)).all()


def count_waiting(session: Session) -> int:
    return session.scalar(select(func.count()).where(*_WAITS)) or 0
