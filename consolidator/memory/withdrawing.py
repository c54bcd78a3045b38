"""A line that a person edits or deletes in a note takes its claims along."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz
from sqlalchemy.orm import Session

from consolidator.memory import journal, rejections, state
from consolidator.memory.reconcile import settling, timeline
from consolidator.memory.reconcile.relation import rewords
from consolidator.memory.standing import named, proposed_for, wordings
from store import claims
from store import lines as stored
from store.tables import Action, ClaimRow, ClaimVerdict, EpisodeRow, FactStatus

NAME = "source"
CORRECTED, DELETED = "corrected", "deleted"


def withdraw(session: Session, source_id: int, gone: Mapping[str, str | None]) -> None:
    """`gone` gives for each line's key that of the line which it became."""
    for row in stored.claims_on(session, stored.mark_gone(session, source_id, gone)):
        row.is_withdrawn = True


def correct(session: Session, episode: EpisodeRow, new: Sequence[ClaimRow], keys: Mapping[int, str]) -> None:
    """The claims of an edited line replace those of what it was. `keys` are those of their lines, by number."""
    heirs: defaultdict[str, list[ClaimRow]] = defaultdict(list)
    by_text: defaultdict[tuple[str, int], list[ClaimRow]] = defaultdict(list)
    for row in (row for row in new if row.verdict == ClaimVerdict.KEEP):
        by_text[row.text_key, row.project_id].append(row)
        for each in row.own_citations:
            if each.line in keys:
                heirs[keys[each.line]].append(row)
    _repeat_moved_facts(session, episode, heirs)
    for line in stored.edited_into(session, heirs):
        rows, olds = heirs[line.became or ""], stored.claims_on(session, [line])
        # An edit of its project outweighs a move.
        _follow_moves(session, [row for row in rows if row.project_id == line.project_id], olds)
        for row in rows:
            rejections.carry_over(session, row, line)
        changed = [row for row in rows if not any(_is_unchanged(row, old) for old in olds)]
        for old in olds:
            twins = [row for row in rows if (row.text_key, row.project_id) == (old.text_key, old.project_id)]
            # A line that is split or wrapped anew leaves some of its sentences on other lines.
            twins = twins or [
                row for row in by_text[old.text_key, old.project_id] if timeline.are_of_one_time(row, old)
            ]
            if twins:
                _repeat(session, twins[0], old)
            else:
                _propose_if_approved(session, [row for row in changed if _likest(olds, row) is old], old)
                _replace(session, rows, old)


def _is_unchanged(row: ClaimRow, old: ClaimRow) -> bool:
    """In its own words, whatever it stands under."""
    return row.text_key == old.text_key or row.own_quotes == old.own_quotes


def _replace(session: Session, rows: Sequence[ClaimRow], old: ClaimRow) -> None:
    if old.verdict != ClaimVerdict.DROP and not _is_backed(old):
        _doubt_if_overtaken(session, rows, old)
        _take_out(session, old, ClaimVerdict.DROP, CORRECTED, f"its line was edited, and now gives {named(rows[0])}")


def _propose_if_approved(session: Session, changed: Sequence[ClaimRow], old: ClaimRow) -> None:
    """That its line was edited is known, so no judge need see a conflict."""
    if not changed:
        return
    target = proposed_for(session, old) if old.verdict == ClaimVerdict.REVIEW else None
    for fact in wordings(session, target or state.original(session, old))[-1:]:
        rows = [row for row in changed if row.verdict == ClaimVerdict.KEEP and row.project_id == fact.project_id]
        if rows and fact.status == FactStatus.ACTIVE and timeline.is_approved(fact):
            why = "its line was edited since it gave {}, which a person approved"
            settling.propose(session, _likest(rows, old), fact, why)


def _likest(rows: Sequence[ClaimRow], to: ClaimRow) -> ClaimRow:
    """A line can give several facts."""
    return max(rows, key=lambda each: (fuzz.ratio(each.text, to.text), each.verdict == ClaimVerdict.KEEP))


def _doubt_if_overtaken(session: Session, rows: Sequence[ClaimRow], old: ClaimRow) -> None:
    """A line lower down had replaced its value. The edit may mend a slip in what is over, or be the latest word."""
    successor = session.get(ClaimRow, old.superseded_by_id) if old.superseded_by_id else None
    if not successor or successor.status != FactStatus.ACTIVE or successor.is_withdrawn:
        return
    for row in rows:
        is_level = successor.said_at == row.said_at and successor.project_id == row.project_id
        if is_level and row.text_key != successor.text_key and rewords(old.text, row.text):
            settling.propose(session, row, successor, "it corrects a value that {} had replaced")


def _follow_moves(session: Session, rows: Sequence[ClaimRow], olds: Sequence[ClaimRow]) -> None:
    """A person who has refiled a fact need not do so again after correcting it."""
    for row in rows if olds else ():
        fact = state.original(session, _likest(olds, row))
        if _was_moved(fact) and not fact.project.archived_at:
            with journal.decision(session, row, Action.MOVE):
                state.refile(session, row, fact.project_id, {row.id})


def _repeat_moved_facts(session: Session, episode: EpisodeRow, heirs: Mapping[str, Sequence[ClaimRow]]) -> None:
    """`--again` must not put a fact back where a person took it from. With no decision, the move can be undone."""
    lines = stored.with_keys(session, episode.source_id, heirs)
    for line in (line for line in lines if line.episode_id != episode.id):
        facts = {old.text_key: state.original(session, old) for old in stored.claims_on(session, [line])}
        for row in heirs[line.key or ""]:
            if (fact := facts.get(row.text_key)) and fact.is_a_fact and _was_moved(fact):
                state.make_repeat(session, row, fact)
                state.mark_settled(row)


def _was_moved(fact: ClaimRow) -> bool:
    return any(each.action == Action.MOVE and not each.undone_at for each in fact.decisions)


def _repeat(session: Session, row: ClaimRow, old: ClaimRow) -> None:
    """The edit left this claim as it was, so it is no later word than before."""
    fact = state.original(session, old)
    if fact.is_a_fact and fact.project_id == row.project_id:
        state.make_repeat(session, row, fact)
        state.mark_settled(row)


def review_the_unbacked(session: Session) -> int:
    """For the end of a run, when all that may back a fact has been read. What comes back may be unbacked too."""
    sent = 0
    while unbacked := [
        row for row in claims.where(session, is_withdrawn=True, status=FactStatus.ACTIVE) if not _is_backed(row)
    ]:
        for row in unbacked:
            _take_out(session, row, ClaimVerdict.REVIEW, DELETED, "its note no longer says it, and nothing else does")
        sent += len(unbacked)
    return sent


def _is_backed(row: ClaimRow) -> bool:
    """By another line, or by a person."""
    was_put_back = any(each.action == Action.WITHDRAW and each.undone_at for each in row.decisions)
    return was_put_back or timeline.is_approved(row) or any(not each.is_withdrawn for each in timeline.sayings(row))


def _take_out(session: Session, row: ClaimRow, verdict: ClaimVerdict, label: str, reason: str) -> None:
    with journal.decision(session, row, Action.WITHDRAW):
        if label == DELETED:
            settling.give_way(session, row, "is no longer in its note")
        state.rule_with_a_finding(row, verdict, NAME, label, reason)
        state.retract(session, row)
