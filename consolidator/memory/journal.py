"""Records all that a decision changes, and takes it back."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import event, select
from sqlalchemy.orm import Session

from consolidator.base.errors import StaleError
from consolidator.memory import standing, state
from consolidator.memory.reconcile import settling, timeline
from store import claims
from store.tables import Action, ClaimRow, ClaimVerdict, DecisionRow, FactStatus, ProjectRow, now


@dataclass
class Entry:
    made: DecisionRow | None = None  # set when the block ends


@contextmanager
def decision(session: Session, row: ClaimRow, action: Action) -> Iterator[Entry]:
    """Records what every claim that the block changes was before. A block that changes nothing is no decision."""
    entry = Entry()
    before: dict[str, dict[str, Any]] = {}

    def remember(*_: object) -> None:
        for changed in session.dirty:
            if isinstance(changed, ClaimRow) and (old := state.unsaved_changes(changed)):
                before[str(changed.id)] = old | before.get(str(changed.id), {})

    session.flush()
    event.listen(session, "before_flush", remember)
    try:
        yield entry
        session.flush()
    finally:
        event.remove(session, "before_flush", remember)
    if before:
        entry.made = DecisionRow(action=action, before=before)
        row.decisions.append(entry.made)
        session.flush()


def touched(session: Session, made: DecisionRow) -> dict[ClaimRow, dict[str, Any]]:
    """Each claim that it changed and that has not been forgotten, with its earlier values."""
    return {row: before for key, before in made.before.items() if (row := session.get(ClaimRow, int(key)))}


def take_back(session: Session, made: DecisionRow) -> None:
    """With nothing in between, every row is as it was. What was learned since is not undone with it."""
    later = session.scalars(select(DecisionRow).where(DecisionRow.id > made.id, DecisionRow.undone_at.is_(None))).all()
    if blocking := next((each for each in reversed(later) if _overlap(made, each)), None):
        raise StaleError(
            f"A later decision ({blocking.action} {blocking.claim_id}) builds on this one. Undo that first."
        )
    made.undone_at = now()
    moved = _move_back(session, made)
    # A value that has been said again since is left as it is, and the one that comes back takes its place by date.
    earlier = {
        row: before
        for row, before in touched(session, made).items()
        if before.get("status") != FactStatus.SUPERSEDED or row.id == made.claim_id or not _is_said_since(row, made)
    }
    were_active = {row for row in earlier if row.status == FactStatus.ACTIVE}
    for row, before in earlier.items():
        if row.is_a_fact and before.get("status", row.status) in {None, FactStatus.RETRACTED}:
            state.leave_timeline(session, row)
    for row, before in earlier.items():
        state.restore(session, row, before)
        if made.action == Action.LAPSE:
            state.restart_wait(row)
    decided_since = {int(key) for each in later for key in each.before}
    for row, before in earlier.items():
        lost_its_successor = row.status == FactStatus.SUPERSEDED and _mend_successor(session, row)
        if row.status is None and "status" in before:
            _reopen_repeats(session, row)
        if row.status == FactStatus.ACTIVE and (lost_its_successor or row not in were_active):
            facts = [each for each in settling.neighbours(session, row) if each.status == FactStatus.ACTIVE]
            news = [each for each in facts if each.id in decided_since or _is_said_since(each, made)]
            _catch_up(session, row, facts if lost_its_successor else news)
    for row in moved:
        meet_neighbours(session, row)


def _move_back(session: Session, made: DecisionRow) -> list[ClaimRow]:
    """A run may have tied them to the facts of their new project since, and those ties go."""
    homes = {row: before["project_id"] for row, before in touched(session, made).items() if "project_id" in before}
    if not all(session.get(ProjectRow, home) for home in homes.values()):
        raise StaleError(f"The project that {made.claim_id} came from is forgotten. Use `consolidate move` instead.")
    for row, home in homes.items():
        state.refile(session, row, home, {each.id for each in homes})
    return list(homes)


def meet_neighbours(session: Session, row: ClaimRow, apart_from: Collection[int] = ()) -> None:
    """For a fact that has changed its project. Only a person's decision retires a fact that a person approved."""
    if row.status == FactStatus.ACTIVE:
        facts = [each for each in settling.neighbours(session, row) if each.status == FactStatus.ACTIVE]
        state.await_reconciling(row)
        _catch_up(session, row, [each for each in facts if not (each.id in apart_from or timeline.is_approved(each))])


def _overlap(one: DecisionRow, other: DecisionRow) -> bool:
    return any(not before.keys().isdisjoint(other.before.get(key, ())) for key, before in one.before.items())


def _is_said_since(fact: ClaimRow, made: DecisionRow) -> bool:
    return any(each.queued_at > made.made_at for each in timeline.sayings(fact))


def _mend_successor(session: Session, row: ClaimRow) -> bool:
    """Tells whether what had replaced it is no fact any more."""
    if row.superseded_by_id is None:
        return False
    successor = session.get_one(ClaimRow, row.superseded_by_id)
    successor = state.original(session, successor)
    if successor.is_a_fact and row not in standing.successors(session, successor.id):
        state.supersede(row, successor.id)
        return False
    state.activate(row)
    return True


def _reopen_repeats(session: Session, row: ClaimRow) -> None:
    """Kept candidates must not stay hidden behind something that is no longer a fact."""
    for hidden in claims.where(session, repeats_id=row.id, verdict=ClaimVerdict.KEEP):
        state.await_reconciling(hidden)


def _catch_up(session: Session, row: ClaimRow, others: list[ClaimRow]) -> None:
    """A fact that comes back may have been overtaken meanwhile. What code cannot tell, the next run asks."""
    if others:
        found = settling.relations(row, others, lambda _: None)
        timeline.insert(session, row, [fact for fact in others if found[fact.id] == "changed"])
        if row.status == FactStatus.ACTIVE:
            state.await_reconciling(row)
