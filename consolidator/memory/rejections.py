"""A rejection follows its line through edits of what stands above it, which change the claim's text or project."""

from sqlalchemy.orm import Session

from consolidator.memory import state
from consolidator.memory.reconcile import settling
from consolidator.memory.reconcile.relation import ASKED_FROM, closeness
from consolidator.memory.standing import named
from store import lines as stored
from store.tables import ClaimRow, ClaimVerdict, LineRow, Rejection


def carry_over(session: Session, row: ClaimRow, earlier: LineRow) -> None:
    """`row` is a new claim of the line that `earlier` became."""
    old = _last_decided(session, row, earlier)
    if row.verdict != ClaimVerdict.KEEP or old is None or old.label != state.REJECTED:
        return
    is_unchanged = (row.text_key, row.project_id) == (old.text_key, old.project_id)
    if is_unchanged or old.rejected_as in {Rejection.JUNK, Rejection.STALE}:
        settling.drop_as_rejected(session, row, old)
    else:  # it may have been false only under the wrong heading
        reason = f"its line gave {named(old)}, which a person rejected"
        state.rule_with_a_finding(row, ClaimVerdict.REVIEW, settling.NAME, "like-rejected", reason)
        state.hold_for(session, row, old)


def _last_decided(session: Session, row: ClaimRow, earlier: LineRow) -> ClaimRow | None:
    """The latest claim from the same words that a person has ruled on, however many edits ago."""
    revisions = [earlier]
    for line in revisions:
        revisions += [each for each in stored.edited_into(session, [line.key or ""]) if each not in revisions]
    for line in sorted(revisions, key=lambda each: -each.episode_id):
        olds = [old for old in stored.claims_on(session, [line]) if old is not row and old.own_quotes == row.own_quotes]
        likeness = {old: closeness(old.text, row.text) for old in olds}  # a line can give several facts
        if max(likeness.values(), default=0) >= ASKED_FROM:
            old = state.original(session, max(olds, key=likeness.__getitem__))
            if old.check == state.PERSON:
                return old
    return None
