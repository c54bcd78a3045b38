"""The record of each run."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from store.tables import Episode, ProbeResult, Run, now

# A night whose work was done is good, even if a probe of something else failed.
GOOD = ("ok", "probe-failed")


def start(session: Session, night: date | None) -> int:
    session.add(run := Run(night=night))
    session.flush()
    return run.id


def close_abandoned(session: Session) -> None:
    """For the holder of the lock: a run that is still open was killed."""
    session.execute(update(Run).where(Run.status == "running").values(status="killed"))


def finish(session: Session, run_id: int, status: str, summary: dict[str, Any]) -> None:
    run = session.get_one(Run, run_id)
    run.finished_at, run.status, run.summary = now(), status, summary


def is_done(session: Session, night: date) -> bool:
    return session.scalar(select(Run.id).where(Run.night == night, Run.status.in_(GOOD)).limit(1)) is not None


def last_good(session: Session) -> datetime | None:
    return session.scalar(select(Run.finished_at).where(Run.status.in_(GOOD)).order_by(Run.id.desc()).limit(1))


def latest(session: Session, count: int, up_to: int | None = None) -> Sequence[Run]:
    """Newest first."""
    query = select(Run).order_by(Run.id.desc()).limit(count)
    return session.scalars(query if up_to is None else query.where(Run.id <= up_to)).all()


def probes(session: Session, run_id: int) -> Sequence[ProbeResult]:
    return session.scalars(select(ProbeResult).where(ProbeResult.run_id == run_id).order_by(ProbeResult.id)).all()


def episodes(session: Session, run_id: int) -> Sequence[Episode]:
    return session.scalars(select(Episode).where(Episode.run_id == run_id).order_by(Episode.id)).all()
