"""Lines that are read later without having been written later. Their value has not been changed back."""

from collections.abc import Iterator, Sequence

from sqlalchemy.orm import Session

from consolidator.memory.reconcile import timeline
from episodes.readers import notes
from store import lines as stored
from store.tables import ClaimRow


def may_be_later(
    session: Session, row: ClaimRow, twins: Sequence[ClaimRow], displaced: Sequence[ClaimRow]
) -> list[ClaimRow]:
    """Those of the facts that it would displace which may be the later word all the same."""
    current = [fact for fact in displaced if not all(each.is_withdrawn for each in timeline.sayings(fact))]
    if not current or row.episode.format != notes.FORMAT:
        return []
    if stored.is_read_again(session, row.episode_id, _numbers(row)):  # only what it stands under was edited
        return [fact for fact in current if any(_is_of_its_entry(each, row) for each in timeline.sayings(fact))]
    copied = set(_copied_beside(session, row, twins))
    return [fact for fact in current if copied and not _was_in_the_copy(session, fact, row, copied)]


def _is_of_its_entry(other: ClaimRow, row: ClaimRow) -> bool:
    is_of_one_time = other.said_at == row.said_at or other.dated_by == row.dated_by == "file"
    return is_of_one_time and other.episode.source_id == row.episode.source_id


def _copied_beside(session: Session, row: ClaimRow, twins: Sequence[ClaimRow]) -> Iterator[str]:
    """A day's note often begins as a copy of the last one. But a line that comes alone is just said again."""
    for each in (each for twin in twins for each in timeline.sayings(twin)):
        if each.said_at < row.said_at and _own(each) == _own(row):
            yield from _beside(session, each) & _beside(session, row)


def _was_in_the_copy(session: Session, rival: ClaimRow, row: ClaimRow, copied: set[str]) -> bool:
    """Then it has come along too, or the person has edited it into this."""
    last = timeline.sayings(rival)[-1]
    has_come_along = _own(last) <= stored.texts_of(session, row.episode_id)
    return has_come_along or not copied.isdisjoint(_beside(session, last))


def _own(row: ClaimRow) -> set[str]:
    return {each.quote for each in row.citations if not each.is_context}


def _numbers(row: ClaimRow) -> set[int]:
    return {each.line for each in row.citations if not each.is_context}


def _beside(session: Session, row: ClaimRow) -> set[str]:
    near = {n + step for n in _numbers(row) for step in (-1, 1)} - {each.line for each in row.citations}
    texts = stored.texts_of(session, row.episode_id, near)
    return {text for text in texts if len(text.split()) > 1 and not text.startswith(("#", "|-", "| -"))}
