"""A day's note often begins as a copy of the last one. A value that comes along so has not been changed back."""

from sqlalchemy.orm import Session

from consolidator.memory.reconcile import timeline
from episodes.readers import notes
from store import lines as stored
from store.tables import ClaimRow


def is_copied(session: Session, row: ClaimRow, fact: ClaimRow) -> bool:
    """Its line, and one beside it, read the same in an earlier note. A line alone may just be said again."""
    if row.episode.format != notes.FORMAT:
        return False
    twins = (each for each in timeline.sayings(fact) if each.said_at < row.said_at and _own(each) == _own(row))
    return any(not _beside(session, each).isdisjoint(_beside(session, row)) for each in twins)


def _own(row: ClaimRow) -> list[str]:
    return [each.quote for each in row.citations if not each.is_context]


def _beside(session: Session, row: ClaimRow) -> set[str]:
    cited = {each.line for each in row.citations}
    own = {each.line for each in row.citations if not each.is_context}
    texts = stored.texts_at(session, row.episode_id, {n + step for n in own for step in (-1, 1)} - cited)
    return {text for text in texts if len(text.split()) > 1 and not text.startswith(("#", "|-", "| -"))}
