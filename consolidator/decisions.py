"""A person's word on a claim. It outranks every check."""

from sqlalchemy.orm import Session

from consolidator.errors import UsageError
from consolidator.settling import settle
from store.tables import Claim, Decision

PERSON = "person"
_STANDING = ("verdict", "check", "reason", "label", "status", "repeats_id")


def claim_with_id(session: Session, claim_id: int) -> Claim:
    row = session.get(Claim, claim_id)
    if row is None:
        raise UsageError(f"Nothing has the id {claim_id}. `facts`, `drops` and `review` list ids.")
    return row


def approve(session: Session, row: Claim) -> None:
    record(row, "approve")
    row.verdict, row.check, row.reason, row.label = "keep", PERSON, "approved by a person", "approved"
    if row.status != "active":
        row.status = row.repeats_id = None
        settle(session, row)


def reject(session: Session, row: Claim) -> None:
    record(row, "reject")
    row.verdict, row.check, row.reason, row.label = "drop", PERSON, "rejected by a person", "rejected"
    row.status = row.status and "retracted"


def record(row: Claim, action: str) -> None:
    row.decisions.append(Decision(action=action, before={name: getattr(row, name) for name in _STANDING}))
