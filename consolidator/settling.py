"""Gives a checked candidate its place among those that are there: a new fact, or a repeat of one."""

from sqlalchemy.orm import Session

from store import claims
from store.tables import Claim


def settle(session: Session, row: Claim) -> None:
    if row.verdict == "drop":
        return
    twins = [each for each in claims.with_text(session, row.project_id, row.text_key) if each is not row]
    fact = next((twin for twin in twins if twin.status == "active"), None)
    waiting = next((twin for twin in twins if twin.verdict == "review" and not twin.repeats_id), None)
    if fact:
        row.repeats_id = fact.id
    elif row.verdict == "keep":
        row.status, row.repeats_id = "active", None
        if waiting:
            waiting.repeats_id = row.id
    elif waiting:
        row.repeats_id = waiting.id
