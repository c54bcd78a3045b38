"""Stores what planning found out about the files, before any of them is read."""

from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.base import when
from consolidator.intake.backlog import Backlog, Plan
from consolidator.intake.looking import Changes
from consolidator.memory import refiling, withdrawing
from store import lines as stored
from store import positions
from store.claims import batches
from store.database import Store


def remember(store: Store, backlog: Backlog, plan: Plan) -> None:
    """In short transactions, since other machines wait for each."""
    for batch in batches(plan.changes.items()):
        with store.writing() as session:
            for path, changes in batch:
                _apply(session, path, changes)
    for finished in batches(plan.finished.items() if backlog.covers_whole_files else ()):
        with store.writing() as session:
            for path, signature in finished:
                positions.mark_read(session, str(path), signature, backlog.since)
    for path, attempt in plan.unreadable.items():
        with store.writing() as session:
            positions.mark_failed(session, str(path), attempt, when.today(backlog.settings.zone))
    backlog.known_projects.remember(store)


def _apply(session: Session, path: Path, changes: Changes) -> None:
    if changes.moved_away:
        positions.move(session, changes.moved_away[0], str(changes.moved_away[1]))
    if changes.moved_from:
        positions.move(session, changes.moved_from, str(path))
    source = positions.source(session, str(path))
    if look := changes.first_look:
        source.first_look_from, source.too_old = look.floor, sorted(look.too_old)
    withdrawing.withdraw(session, source.id, changes.revision.gone)
    stored.mark_gone(session, source.id, dict.fromkeys(changes.revision.cleared))
    stored.rekey(session, source.id, changes.revision.rekeyed)
    stored.redate(session, source.id, changes.revision.redated)
    if changes.stated_project:
        refiling.file_lines(session, source.id, changes.revision.rekeyed.values(), changes.stated_project)
