"""Approves, rejects and undoes. A person's word outranks every check.

`seen` is what `view_of` gave when the claim was shown. With it, a decision on a view that no longer holds is refused.
Each returns the decision that it made or undid, or None if that had been done already.
"""

from datetime import timedelta

from sqlalchemy.orm import Session

from consolidator.base.errors import StaleError, UsageError
from consolidator.memory import journal, standing, state
from consolidator.memory.reconcile import settling
from consolidator.verify.judges.panel import UNJUDGED
from store import claims
from store.tables import Action, ClaimRow, ClaimVerdict, DecisionRow, FactStatus, Rejection, now


def approve(session: Session, row: ClaimRow, seen: str | None = None, *, keep_both: bool = False) -> DecisionRow | None:
    """Approving a proposal replaces the fact that it names, and a superseded fact stays so, unless both are kept."""
    action = Action.KEEP_BOTH if keep_both else Action.APPROVE
    if _is_done_already(session, row, seen, action):
        return None
    if keep_both and _result_holds(session, row, action):
        return None
    if not row.is_a_fact:
        require_current_wording(session, row)
    with journal.decision(session, row, action) as entry:
        if row.label != state.APPROVED:
            vouch_for(row, "approved by a person")
        if not row.is_a_fact:
            admit(session, row, keep_both=keep_both)
        elif keep_both:
            is_active = row.status == FactStatus.ACTIVE
            for retired in claims.where(session, superseded_by_id=row.id) if is_active else [row]:
                state.activate(retired)
    return entry.made


def vouch_for(row: ClaimRow, reason: str) -> None:
    state.rule(row, ClaimVerdict.KEEP, state.PERSON, state.APPROVED, reason)
    row.attribution = row.attribution or "stated"  # it fell before that check


def admit(session: Session, row: ClaimRow, *, keep_both: bool = False) -> None:
    if row.repeats_id and session.get_one(ClaimRow, row.repeats_id).is_a_fact:
        return
    state.await_reconciling(row)
    found = settling.relations(row, settling.neighbours(session, row), lambda _: None)
    settling.settle(session, row, {other: how for other, how in found.items() if not (keep_both and how == "changed")})
    target = None if keep_both else standing.proposed_for(session, row)
    if target and target is not row and target.status == FactStatus.ACTIVE and row.status == FactStatus.ACTIVE:
        state.supersede(target, row.id)


def reject(
    session: Session, row: ClaimRow, seen: str | None = None, *, why: Rejection = Rejection.FALSE
) -> DecisionRow | None:
    """Rejecting a repeat rejects what it repeats."""
    if _is_done_already(session, row, seen, Action.REJECT):
        if row.rejected_as != why:
            raise stale(session, row)
        return None
    if not row.is_a_fact:
        require_current_wording(session, row)
    with journal.decision(session, row, Action.REJECT) as entry:
        for each in [row, *claims.where(session, id=row.repeats_id)]:
            if each.status == FactStatus.ACTIVE and why != Rejection.JUNK:  # what may replace junk is likely junk too
                settling.give_way(session, each, "was rejected")
            if each.label != state.EDITED:
                state.reject(session, each, why)
    return entry.made


def undo(session: Session, row: ClaimRow, seen: str | None = None) -> DecisionRow | None:
    """Takes back the last decision on a claim, with what it did to others."""
    if seen is not None and seen != standing.view_of(row):
        if standing.last_undone(session, row) and not standing.decisions_since(row, seen):
            return None  # a double click, or another tab
        raise stale(session, row)
    last = _to_undo(session, row)
    if last is None:
        raise UsageError(f"There is no decision on {row.id} to undo. `why {row.id}` shows its story.")
    journal.take_back(session, last)
    return last


def _to_undo(session: Session, row: ClaimRow) -> DecisionRow | None:
    """An edit through an old wording or a repeat can be undone through the same id."""
    written = standing.as_written(session, row)
    if written.label == state.EDITED and (live := standing.wordings(session, written)):
        last = standing.last_decision(session, live[-1])
        if last and last.action == Action.EDIT:
            return last
    return standing.last_decision(session, row)


def lapse_reviews(session: Session, days: int) -> int:
    """Those that wait for a judge, not for a person, stay. What lapsed while the clock was ahead comes back."""
    for made in claims.decisions_after(session, Action.LAPSE, now() + timedelta(1)):
        if session.get_one(ClaimRow, made.claim_id).label == "lapsed":
            journal.take_back(session, made)
    old = [row for row in claims.waiting_since_before(session, now() - timedelta(days)) if row.label != UNJUDGED]
    for row in old:
        with journal.decision(session, row, Action.LAPSE):
            reason = f"lapsed: nobody decided in {days} days. It waited because of this: {row.reason}"
            state.rule(row, ClaimVerdict.DROP, row.check, "lapsed", reason)
            state.index(session, row)
    return len(old)


def require_current_wording(session: Session, row: ClaimRow) -> None:
    for each in (row, standing.as_written(session, row)):
        if (live := standing.wordings(session, each)) and live[-1] is not each:
            current = standing.named(live[-1])
            raise StaleError(f"{row.id} is an old wording of {current}. Decide on that, or undo the edit.")


def stale(session: Session, row: ClaimRow) -> StaleError:
    last = standing.last_decision(session, row)
    decided = f" The last decision on it was: {last.action}." if last else ""
    return StaleError(
        f"Nothing was done: {row.id} has changed since it was shown, and is now {standing.in_words(row)}.{decided}"
    )


def _is_done_already(session: Session, row: ClaimRow, seen: str | None, action: Action) -> bool:
    """A double click sends the same decision on the same view twice."""
    if seen is None or seen == standing.view_of(row):
        return False
    since = [each for each in standing.decisions_since(row, seen) if each.undone_at is None]
    if len(since) == 1 and _result_holds(session, row, action):
        return True
    raise stale(session, row)


def _result_holds(session: Session, row: ClaimRow, action: Action) -> bool:
    last = standing.last_decision(session, row)
    label = state.REJECTED if action == Action.REJECT else state.APPROVED
    is_overtaken = action == Action.KEEP_BOTH and row.status == FactStatus.SUPERSEDED
    return last is not None and last.action == action and row.label == label and not is_overtaken
