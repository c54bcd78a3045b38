"""The only code that changes a claim's verdict, status and links. Each function is one step between two states."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import inspect, update
from sqlalchemy.orm import Session

from consolidator.text.keys import index_terms
from store import claims, search
from store.tables import ClaimRow, ClaimVerdict, FactStatus, FindingRow, Rejection, UtcTime, now

PERSON = "person"  # stands where a check's name would
APPROVED, REJECTED, EDITED, UNDONE = "approved", "rejected", "edited", "undone"
LINKS = ClaimRow.repeats_id, ClaimRow.superseded_by_id, ClaimRow.replaces_id, ClaimRow.edit_of_id


def rule(row: ClaimRow, verdict: ClaimVerdict, check: str | None, label: str | None, reason: str) -> None:
    if verdict == ClaimVerdict.REVIEW and row.verdict != ClaimVerdict.REVIEW:
        restart_wait(row)
    row.verdict, row.check, row.label, row.reason = verdict, check, label, reason
    row.rejected_as, row.rejected_at = None, None


def rule_with_a_finding(row: ClaimRow, verdict: ClaimVerdict, check: str, label: str, reason: str) -> None:
    rule(row, verdict, check, label, reason)
    row.findings.append(FindingRow(check=check, verdict=verdict, label=label, reason=reason))


def reject(session: Session, row: ClaimRow, why: Rejection) -> None:
    """Only a false value gives way to the one before it. After any other, that one is out of date all the same."""
    reason = "rejected by a person" if why == Rejection.FALSE else f"rejected by a person as {why}"
    when = row.rejected_at if row.rejected_as == why else now()  # the same decision twice is one
    rule(row, ClaimVerdict.DROP, PERSON, REJECTED, reason)
    row.rejected_as, row.rejected_at = why, when
    retract(session, row, revives=why == Rejection.FALSE)


def take_rejection(heir: ClaimRow, dropped: ClaimRow) -> None:
    rule(heir, dropped.verdict, dropped.check, dropped.label, "rejected before")
    heir.rejected_as, heir.rejected_at = dropped.rejected_as, dropped.rejected_at


def restart_wait(row: ClaimRow) -> None:
    """An old claim must not lapse before anyone has seen it in review."""
    row.queued_at = now()


def await_reconciling(row: ClaimRow) -> None:
    """A drop is compared with nothing."""
    row.repeats_id, row.is_settled = None, row.verdict == ClaimVerdict.DROP


def mark_settled(row: ClaimRow) -> None:
    row.is_settled = True


def reopen_project(session: Session, project_id: int) -> None:
    facts = update(ClaimRow).where(ClaimRow.project_id == project_id, ClaimRow.status == FactStatus.ACTIVE)
    session.execute(facts.values(is_settled=False))


def refile(session: Session, row: ClaimRow, project_id: int, together: Collection[int]) -> None:
    """It keeps its links to the claims that move `together` with it. The others close the gap that it leaves."""
    successor = row.superseded_by_id
    while successor in together:
        successor = session.get_one(ClaimRow, successor).superseded_by_id
    for earlier in claims.where(session, superseded_by_id=row.id):
        if earlier.id not in together and successor:
            supersede(earlier, successor)
        elif earlier.id not in together:
            activate(earlier)
    left_behind = [*claims.where(session, repeats_id=row.id), *claims.where(session, replaces_id=row.id)]
    for each in (each for each in left_behind if each.id not in together):
        cut_loose(session, each)
    if (row.repeats_id or row.replaces_id or row.id) not in together:
        cut_loose(session, row)
    if row.status == FactStatus.SUPERSEDED and row.superseded_by_id and row.superseded_by_id not in together:
        activate(row)
    row.project_id = project_id
    session.expire(row, ["project"])
    index(session, row)


def cut_loose(session: Session, row: ClaimRow, why: str = "is in another project") -> None:
    """From what it repeated, or might have replaced."""
    if row.verdict == ClaimVerdict.REVIEW and row.label == "proposal":
        rule(row, ClaimVerdict.KEEP, None, None, f"what it might have replaced {why}")
    row.replaces_id = None
    if row.status is None:
        await_reconciling(row)
        if row.verdict == ClaimVerdict.KEEP:
            activate(row)
    index(session, row)


def take_over(session: Session, proposal: ClaimRow, fact: ClaimRow, reason: str) -> None:
    """The next run compares it with its other neighbours."""
    rule(proposal, ClaimVerdict.KEEP, None, None, reason)
    await_reconciling(proposal)
    activate(proposal)
    supersede(fact, proposal.id)
    index(session, proposal)


def original(session: Session, row: ClaimRow) -> ClaimRow:
    """The claim that it repeats, or else itself."""
    return session.get_one(ClaimRow, row.repeats_id or row.id)


def activate(row: ClaimRow) -> None:
    row.status, row.superseded_by_id, row.repeats_id = FactStatus.ACTIVE, None, None


def supersede(row: ClaimRow, successor_id: int | None) -> None:
    """With no successor, what replaced it has been forgotten."""
    row.status, row.superseded_by_id, row.repeats_id = FactStatus.SUPERSEDED, successor_id, None


def hold_for(session: Session, row: ClaimRow, other: ClaimRow) -> None:
    """It is no fact until a person has compared the two."""
    leave_timeline(session, row)
    row.status, row.replaces_id = None, other.id


def make_repeat(session: Session, row: ClaimRow, fact: ClaimRow) -> None:
    """All that pointed at it now points at the fact."""
    for each in claims.where(session, repeats_id=row.id):
        each.repeats_id = fact.id
    for each in claims.where(session, superseded_by_id=row.id):
        if each is fact:
            take_standing(fact, row)
        else:
            each.superseded_by_id = fact.id
    point_at(row, fact)
    if row.verdict == ClaimVerdict.KEEP:
        fact.known_from = min(fact.known_from, row.known_from)
    index(session, row)
    session.expire(fact, ["repeats"])


def point_at(row: ClaimRow, fact: ClaimRow) -> None:
    row.repeats_id, row.status, row.superseded_by_id = fact.id, None, None


def stand_alone(row: ClaimRow) -> None:
    row.repeats_id = None


def take_standing(heir: ClaimRow, fact: ClaimRow) -> None:
    heir.status, heir.superseded_by_id, heir.repeats_id = fact.status, fact.superseded_by_id, None


def retract(session: Session, row: ClaimRow, *, revives: bool = True) -> None:
    """A fact stops being one, and stays in the history of its subject. A mere candidate has nothing to lose."""
    if row.is_a_fact:
        earlier = claims.ids_where(session, superseded_by_id=row.id)
        if not row.proposed_for:
            row.replaces_id = earlier[-1] if earlier else row.superseded_by_id
        row.status = FactStatus.RETRACTED
    if row.status and (revives or row.superseded_by_id):
        leave_timeline(session, row)
    row.is_settled = True
    index(session, row)


def leave_timeline(session: Session, row: ClaimRow) -> None:
    """What it had replaced comes back, unless a still later value holds."""
    for earlier in claims.where(session, superseded_by_id=row.id):
        if row.superseded_by_id:
            supersede(earlier, row.superseded_by_id)
        else:
            activate(earlier)
    row.superseded_by_id = None


def begin_as_edit(new: ClaimRow, old: ClaimRow) -> None:
    """This is the state that an undo returns it to."""
    rule(new, ClaimVerdict.DROP, "edit", UNDONE, "an edit that was undone")
    new.edit_of_id, new.is_settled = old.id, True


def begin_as_addition(new: ClaimRow) -> None:
    """This is the state that an undo returns it to."""
    rule(new, ClaimVerdict.DROP, "add", UNDONE, "an addition that was undone")
    new.is_settled = True


def unlink(session: Session, ids: Collection[int]) -> None:
    """For claims that are about to be deleted."""
    session.flush()
    for batch in claims.batches(ids):
        for link in LINKS:
            session.execute(update(ClaimRow).where(link.in_(batch)).values({link: None}))


def index(session: Session, row: ClaimRow) -> None:
    """Repeats and plain drops are left out, so that they crowd no neighbour."""
    matters = row.repeats_id is None and (row.verdict != ClaimVerdict.DROP or row.check == PERSON)
    search.reindex(session, row, index_terms(row.text) if matters else ())


def unsaved_changes(row: ClaimRow) -> dict[str, Any]:
    """The stored value of every column that has changed since, as JSON."""
    attributes = inspect(row).attrs
    old = {name: gone[0] for name in ClaimRow.__table__.columns.keys() if (gone := attributes[name].history.deleted)}  # noqa: SIM118
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in old.items()}


def restore(session: Session, row: ClaimRow, values: Mapping[str, Any]) -> None:
    """Takes what `unsaved_changes` gave. A link to a claim that has been forgotten since stays empty."""
    for name, value in values.items():
        column = ClaimRow.__table__.columns[name]
        if value and isinstance(column.type, UtcTime):
            value = datetime.fromisoformat(value)
        elif value and (members := getattr(column.type, "members", None)):
            value = members(value)
        elif value and name in {link.key for link in LINKS} and session.get(ClaimRow, value) is None:
            value = None
        setattr(row, name, value)
    if row.status == FactStatus.ACTIVE and row.superseded_by_id:  # the decision had changed only its successor
        row.status = FactStatus.SUPERSEDED
    session.expire(row, ["project"])
    index(session, row)
