"""A line that is read again, because what it stands under was edited, was not written later for that."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from consolidator.memory.reconcile import timeline
from episodes.readers import notes
from store import lines as stored
from store.tables import ClaimRow


def may_be_later(session: Session, row: ClaimRow, displaced: Sequence[ClaimRow]) -> list[ClaimRow]:
    """Those of the facts that it would displace which may be the later word all the same."""
    current = [fact for fact in displaced if not all(each.is_withdrawn for each in timeline.sayings(fact))]
    if not current or row.episode.format != notes.FORMAT:
        return []
    if not stored.is_read_again(session, row.episode_id, {each.line for each in row.own_citations}):
        return []
    return [fact for fact in current if any(_is_of_its_entry(each, row) for each in timeline.sayings(fact))]


def _is_of_its_entry(other: ClaimRow, row: ClaimRow) -> bool:
    return timeline.are_of_one_time(other, row) and other.episode.source_id == row.episode.source_id
