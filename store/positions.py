"""What has been read: the floor date, whole files, and single lines."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from store.tables import Line, Source, State

_KEYS_A_QUERY = 900


def floor(session: Session) -> date | None:
    stored = session.get(State, "floor")
    return date.fromisoformat(stored.value) if stored else None


def set_floor_once(session: Session, day: date) -> None:
    if floor(session) is None:
        session.add(State(name="floor", value=day.isoformat()))


def sources(session: Session) -> dict[str, Row[str, str | None, date | None, int, str | None]]:
    columns = select(Source.path, Source.signature, Source.read_from, Source.failed_nights, Source.failed_as)
    return {row.path: row for row in session.execute(columns)}


def source(session: Session, path: str) -> Source:
    found = session.scalar(select(Source).where(Source.path == path))
    if found is None:
        session.add(found := Source(path=path, failed_nights=0))
    return found


def mark_read(session: Session, path: str, signature: str, read_from: date) -> None:
    found = source(session, path)
    found.signature, found.read_from, found.failed_nights = signature, read_from, 0


def read_keys(session: Session, keys: Sequence[str]) -> set[str | None]:
    found: set[str | None] = set()
    for start in range(0, len(keys), _KEYS_A_QUERY):
        found.update(session.scalars(select(Line.key).where(Line.key.in_(keys[start : start + _KEYS_A_QUERY]))))
    return found


def mark_failed(session: Session, path: str, attempt: str, night: date) -> None:
    """Counts nights, not runs."""
    found = source(session, path)
    found.failed_nights += found.last_failed_on != night
    found.last_failed_on, found.failed_as = night, attempt
