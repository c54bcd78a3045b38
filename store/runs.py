"""The record of each run."""

from typing import Any

from sqlalchemy.orm import Session

from store.tables import Run, now


def start(session: Session) -> int:
    session.add(run := Run())
    session.flush()
    return run.id


def finish(session: Session, run_id: int, status: str, summary: dict[str, Any]) -> None:
    run = session.get_one(Run, run_id)
    run.finished_at, run.status, run.summary = now(), status, summary
