"""Finds where an assistant says a fact that it had been given, word for word.

That is no news. It must not bring back what was replaced, moved or forgotten meanwhile, or copy from `everywhere`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy.orm import Session

from consolidator.memory import state
from consolidator.memory.known_projects import KnownProjects
from consolidator.picking.statements import Statement
from consolidator.text.keys import text_key
from episodes.model import EVERYWHERE, Line
from store import claims, forgetting, projects
from store.tables import ClaimRow, Rejection

_MOST_SENTENCES = 4  # of one fact


def read_back(
    session: Session, statements: Sequence[Statement], episode: Sequence[Line], known: KnownProjects
) -> set[int]:
    """The positions of those statements."""
    said = {run: text_key(" ".join(statements[at].text for at in run)) for run in _runs(statements)}
    keys = set(said.values())
    facts = defaultdict(list)
    for row in claims.with_any_text(session, keys):
        if _was_given(row) and not _was_known_to_be_replaced(session, row, episode):
            facts[row.text_key].append(row)
    earlier_projects = claims.moved_from(session) if facts else {}

    def could_know(fact: ClaimRow, line: Line) -> bool:
        seen = (projects.find(session, known.name(each)) for each in (line.project, EVERYWHERE))
        homes = {fact.project_id, *earlier_projects.get(fact.id, ())}
        return fact.queued_at <= line.time and any(each and each.id in homes for each in seen)

    forgotten = forgetting.forgotten_facts(session, keys)
    return {
        at
        for run, key in said.items()
        if key in forgotten or any(could_know(fact, statements[run[0]].lines[0]) for fact in facts.get(key, ()))
        for at in run
    }


def _runs(statements: Sequence[Statement]) -> Iterator[range]:
    """Each of an assistant's sentences, alone and with those that follow it in its paragraph."""
    for start, first in enumerate(statements):
        if first.role == "assistant":
            for last in range(start, min(start + _MOST_SENTENCES, len(statements))):
                if last > start and not statements[last].before:
                    break
                yield range(start, last + 1)


def _was_given(row: ClaimRow) -> bool:
    """What was rejected as stale may become true again, and reconciling decides that."""
    return (row.status is not None or row.label == state.UNDONE) and row.rejected_as != Rejection.STALE


def _was_known_to_be_replaced(session: Session, fact: ClaimRow, episode: Sequence[Line]) -> bool:
    """Before the conversation began, or in it. To say the old value then is to change it back."""
    if fact.superseded_by_id is None:
        return False
    successor = session.get_one(ClaimRow, fact.superseded_by_id)
    quotes = {each.quote for each in successor.own_citations}
    return successor.queued_at <= episode[0].time or any(line.text in quotes for line in episode)
