"""Settles each new candidate: a repeat, a new fact, a changed value, or a proposal for a person.

It is a step of its own after an episode's commit, since it may ask a model. A candidate is no fact until then.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal

from sqlalchemy.orm import Session

from consolidator.memory import state
from consolidator.memory.reconcile import rereading, timeline
from consolidator.memory.reconcile.relation import Ask, Relation, closeness, relate, resembles
from consolidator.memory.standing import named
from consolidator.text.keys import index_terms
from consolidator.verify.checks import outdating
from consolidator.verify.judges.comparing import Opinion, Pair
from episodes.model import UNKNOWN
from store import claims, search
from store.database import Store
from store.tables import ClaimRow, ClaimVerdict, FactStatus, Rejection

NAME = "reconcile"
NEIGHBOURS = 12
MOST_ASKED = 3  # of the neighbours, current and closest first; of the rest, only those that code doubts
MAY_CONFLICT = "it may conflict with {}"
_WEAKLY_DATED = "it may replace {}, but only its file's time says that it is later"
Relations = dict[int, Relation | Literal["resembles"]]


def settle_claim(store: Store, claim_id: int, ask: Ask) -> None:
    found: Relations = {}
    while unknown := _try_to_settle(store, claim_id, found):
        found = relations(*unknown, ask)


def _try_to_settle(store: Store, claim_id: int, found: Relations) -> tuple[ClaimRow, list[ClaimRow]] | None:
    """Settles it if `found` covers its neighbours. Another machine can add one while the model is asked."""
    with store.writing() as session:
        row = session.get(ClaimRow, claim_id)
        if row is None or row.is_settled:
            return None
        others = neighbours(session, row)
        if any(other.id not in found for other in others):
            return row, others
        settle(session, row, found)
        return None


def neighbours(session: Session, row: ClaimRow) -> list[ClaimRow]:
    """Loads all that `relations` reads, so that it can work outside the transaction."""
    twins = [each for each in claims.with_any_text(session, [row.text_key]) if each.project_id == row.project_id]
    found = dict.fromkeys([*twins, *search.neighbours(session, row, index_terms(row.text), NEIGHBOURS)])
    near = [each for each in found if each is not row and each.is_settled and each.repeats_id is None]
    return claims.with_ids(session, [each.id for each in (row, *near)])[1:]


def relations(row: ClaimRow, others: Sequence[ClaimRow], ask: Ask) -> Relations:
    project = [row.project.name]
    # A fact that was said in several ways is compared in the wording that comes closest.
    wordings = {
        other: max((closeness(each.text, row.text, project), each.text) for each in timeline.sayings(other))
        for other in others
    }
    asked: set[ClaimRow] = set()

    def ask_about(other: ClaimRow, pair: Pair) -> Opinion | None:
        matters = _is_rejected(other) or (other.status and row.verdict == ClaimVerdict.KEEP)
        if matters and (len(asked) < MOST_ASKED or _would_hold_back(other, pair, project)):
            asked.add(other)
        return ask(pair) if other in asked else None

    found: Relations = {}
    for other in sorted(others, key=lambda each: (each.status == FactStatus.SUPERSEDED, -wordings[each][0])):
        is_twin = any(each.text_key == row.text_key for each in timeline.sayings(other))
        texts = {other: wordings[other][1], row: row.text}
        older, newer = (texts[each] for each in sorted(texts, key=timeline.moment))
        if _is_under_another_heading(row, other):
            relation: Relation = "unrelated"
        else:
            relation = "same" if is_twin else relate(older, newer, partial(ask_about, other), project)
        if relation == "changed" and _has_no_project(row) and row.heading != other.heading:
            relation = "unclear"  # one has no heading, and may be anyone's
        is_alike = _is_rejected(other) and relation != "same" and resembles(other.text, row.text)
        found[other.id] = "resembles" if is_alike else relation
    return found


def _would_hold_back(fact: ClaimRow, pair: Pair, project: Sequence[str]) -> bool:
    return fact.status == FactStatus.ACTIVE and relate(*pair, lambda _: None, project) == "unclear"


def settle(session: Session, row: ClaimRow, found: Relations) -> None:
    state.mark_settled(row)
    others = {other: relation for other_id, relation in found.items() if (other := session.get(ClaimRow, other_id))}
    rejected = {other: relation for other, relation in others.items() if _bars(other, row)}
    facts = {other: relation for other, relation in others.items() if other.is_a_fact}
    by_person = row.check == state.PERSON
    rivals = [fact for fact in _with("changed", facts) if not _shares_evidence(row, fact)]
    successors = [
        session.get_one(ClaimRow, each.superseded_by_id) for each in _with("same", facts) if each.superseded_by_id
    ]
    same = [fact for fact in _with("same", facts) if timeline.still_held(fact, row, rivals + successors)]
    unclear = _with("unclear", facts) + [each for each in successors if each not in rivals]
    waiting = [other for other in _with("same", others) if other.verdict == ClaimVerdict.REVIEW]
    if not (by_person or same):
        _share_a_later_doubt(row, waiting)
    if not by_person and not any(map(timeline.is_approved, same)) and (refused := _with("same", rejected)):
        drop_as_rejected(session, row, refused[0])
    elif same or (waiting and row.verdict == ClaimVerdict.REVIEW):
        state.make_repeat(session, row, (same or waiting)[0])
    elif row.verdict == ClaimVerdict.KEEP and not by_person and (alike := _with("resembles", rejected)):
        state.rule_with_a_finding(
            row, ClaimVerdict.REVIEW, NAME, "like-rejected", f"it resembles {named(alike[0])}, which a person rejected"
        )
        state.hold_for(session, row, alike[0])
    elif row.verdict == ClaimVerdict.KEEP:
        displaced = [] if by_person else timeline.displaced(row, rivals)
        doubted = rereading.may_be_later(session, row, displaced)
        rivals, unclear = [each for each in rivals if each not in doubted], doubted + unclear
        _admit(session, row, rivals, [] if by_person else unclear, waiting)
    state.index(session, row)


def _share_a_later_doubt(row: ClaimRow, waiting: list[ClaimRow]) -> None:
    """That it was said before does not show that it outlasted the change."""
    doubted = [each for each in waiting if each.check == outdating.NAME and row.said_at <= each.said_at]
    if doubted and row.verdict == ClaimVerdict.KEEP:
        reason = f"a later log may go on to change it: see {named(doubted[0])}"
        state.rule_with_a_finding(row, ClaimVerdict.REVIEW, NAME, outdating.LABEL, reason)


def _admit(
    session: Session, row: ClaimRow, rivals: list[ClaimRow], unclear: list[ClaimRow], waiting: list[ClaimRow]
) -> None:
    by_person = row.check == state.PERSON
    weaker = [] if by_person else [fact for fact in rivals + unclear if _only_seems_later(fact, row)]
    rivals, unclear = ([fact for fact in facts if fact not in weaker] for facts in (rivals, unclear))
    if not by_person and (obstacle := _obstacle(row, rivals, unclear, weaker)):
        propose(session, row, *obstacle)
    else:
        for fact in weaker:
            propose(session, fact, row, _WEAKLY_DATED)
        timeline.insert(session, row, rivals)
        for each in waiting:
            state.make_repeat(session, each, row)
    if row.verdict == ClaimVerdict.REVIEW and waiting:
        state.make_repeat(session, row, waiting[0])


def _only_seems_later(fact: ClaimRow, row: ClaimRow) -> bool:
    is_weaker = timeline.is_weakly_dated(fact) and not timeline.is_weakly_dated(row)
    return is_weaker and timeline.last_said(fact)[0] >= row.said_at and not _shares_evidence(row, fact)


def _obstacle(
    row: ClaimRow, rivals: list[ClaimRow], unclear: list[ClaimRow], weaker: list[ClaimRow]
) -> tuple[ClaimRow, str] | None:
    """The fact that a person must compare it with, and why."""
    displaced = timeline.displaced(row, rivals)
    if approved := [fact for fact in displaced + weaker if timeline.is_approved(fact)]:
        return approved[0], "it would replace {}, which a person approved"
    if timeline.is_weakly_dated(row) and (dated := [fact for fact in displaced if not timeline.is_weakly_dated(fact)]):
        return dated[0], _WEAKLY_DATED
    unordered = [fact for fact in rivals if timeline.order_is_unknown(fact, row)]
    is_history = any(timeline.last_said(fact) > timeline.moment(row) for fact in rivals if fact not in unordered)
    doubts = [
        fact for fact in unclear + unordered if fact.status == FactStatus.ACTIVE and not _shares_evidence(row, fact)
    ]
    return (doubts[0], MAY_CONFLICT) if doubts and not is_history else None


def drop_as_rejected(session: Session, row: ClaimRow, rejected: ClaimRow) -> None:
    reason = f"a person rejected this before, as {rejected.id}"
    state.rule_with_a_finding(row, ClaimVerdict.DROP, NAME, "rejected", reason)
    state.retract(session, row)


def propose(session: Session, row: ClaimRow, target: ClaimRow, why: str) -> None:
    state.rule_with_a_finding(row, ClaimVerdict.REVIEW, NAME, "proposal", why.format(named(target)))
    state.hold_for(session, row, target)


def give_way(session: Session, fact: ClaimRow, why: str) -> None:
    """To the latest proposal against it, or else an older value would come back, or none be active."""
    if heir := heir_among(claims.where(session, replaces_id=fact.id)):
        state.take_over(session, heir, fact, f"what it might have replaced {why}")


def heir_among(rows: Iterable[ClaimRow]) -> ClaimRow | None:
    """The latest proposal that its note still says."""
    return max((each for each in proposals_among(rows) if not each.is_withdrawn), key=timeline.moment, default=None)


def proposals_among(rows: Iterable[ClaimRow]) -> list[ClaimRow]:
    waiting = (row for row in rows if row.verdict == ClaimVerdict.REVIEW and row.repeats_id is None)
    return [row for row in waiting if row.label == "proposal"]


def _has_no_project(row: ClaimRow) -> bool:
    return row.project.name == UNKNOWN.name


def _is_under_another_heading(row: ClaimRow, other: ClaimRow) -> bool:
    """With no project, only its heading says whose fact it is."""
    return _has_no_project(row) and bool(row.heading and other.heading) and row.heading != other.heading


def _with(relation: str, others: dict[ClaimRow, Relation | Literal["resembles"]]) -> list[ClaimRow]:
    return [other for other, found in others.items() if found == relation]


def _is_rejected(row: ClaimRow) -> bool:
    return row.verdict == ClaimVerdict.DROP and row.check == state.PERSON


def _bars(rejected: ClaimRow, row: ClaimRow) -> bool:
    """What had gone stale can become true again, but only a log from after the rejection shows that it has."""
    if rejected.rejected_as == Rejection.STALE and rejected.rejected_at:
        return row.said_at <= max(rejected.said_at, rejected.rejected_at)
    return _is_rejected(rejected)


def _shares_evidence(one: ClaimRow, other: ClaimRow) -> bool:
    """Two facts from the same lines are both true of that moment."""
    lines = [{(each.source, each.quote) for each in row.citations} for row in (one, other)]
    return lines[0] == lines[1]
