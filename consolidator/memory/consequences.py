"""Tells a person what else a decision changed, and which facts it may conflict with."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy.orm import Session

from consolidator.memory import journal, standing, state
from consolidator.memory.reconcile import settling, timeline
from consolidator.memory.reconcile.relation import may_conflict
from store.tables import ClaimRow, ClaimVerdict, DecisionRow, FactStatus

_VISIBLE = {"verdict", "status", "repeats_id"}


@dataclass(frozen=True)
class Remark:
    """About another claim."""

    id: int
    message: str


def also_changed(session: Session, row: ClaimRow, made: DecisionRow | None) -> list[Remark]:
    """By a decision on `row`, or by its undoing."""
    changed = journal.touched(session, made) if made else {}
    return [
        Remark(other.id, f"{standing.named(other)} is {_now(other, before)}.")
        for other, before in changed.items()
        if other is not row and not _VISIBLE.isdisjoint(before)
    ]


def conflicts(session: Session, row: ClaimRow) -> list[Remark]:
    """Between an approved claim and the active facts."""
    if row.label != state.APPROVED:
        return []
    fact, *later = standing.successors(session, row.repeats_id or row.id)
    if later and later[-1].is_a_fact:
        message = f"It is not the current value: {standing.named(later[-1])} was said later, and stays active."
        return [Remark(later[-1].id, message)]
    return [
        Remark(other.id, f"It may conflict with {standing.named(other)}, which is active too.")
        for other in settling.neighbours(session, fact)
        if other.status == FactStatus.ACTIVE
        and (other is standing.proposed_for(session, fact) or _compete(fact, other))
    ]


def _compete(fact: ClaimRow, other: ClaimRow) -> bool:
    older, newer = sorted((fact, other), key=timeline.moment)
    return may_conflict(older.text, newer.text, [fact.project.name])


def _now(row: ClaimRow, before: Mapping[str, object]) -> str:
    is_back = row.status == FactStatus.ACTIVE and before.get("verdict") != ClaimVerdict.REVIEW
    return "active again" if is_back else f"now {standing.in_words(row)}"
