"""Puts a fact on the timeline of its subject, by when it was said and not by when it was read."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from consolidator.memory import state
from store import claims
from store.tables import ClaimRow, ClaimVerdict, FactStatus

Moment = tuple[datetime, int, int]


def moment(row: ClaimRow) -> Moment:
    """Lines of a note can share one time. Then the one seen later is the later word, and only then the lower one."""
    return row.said_at, row.episode_id, max((citation.line for citation in row.citations), default=0)


def sayings(fact: ClaimRow) -> list[ClaimRow]:
    return sorted([fact, *(each for each in fact.repeats if each.verdict == ClaimVerdict.KEEP)], key=moment)


def is_approved(fact: ClaimRow) -> bool:
    return any(each.check == state.PERSON for each in sayings(fact))


def last_said(fact: ClaimRow) -> Moment:
    return moment(_dating(fact)[-1])


def is_weakly_dated(fact: ClaimRow) -> bool:
    """By nothing but a file's modification time, which a copy or a restore changes."""
    return all(each.dated_by == "file" for each in sayings(fact))


def are_of_one_time(one: ClaimRow, other: ClaimRow) -> bool:
    """For claims of one note. With no date, its time moves at each edit and tells none of its lines apart."""
    return one.said_at == other.said_at or one.dated_by == other.dated_by == "file"


def order_is_unknown(fact: ClaimRow, row: ClaimRow) -> bool:
    """Two logs do not say which came first if they have one time, one has only the other's day, or neither a date."""
    last = _dating(fact)[-1]
    if last.episode.source_id == row.episode.source_id or is_weakly_dated(fact) != is_weakly_dated(row):
        return False
    if is_weakly_dated(row):
        return True
    return last.said_at == row.said_at or _is_within_the_day(last, row) or _is_within_the_day(row, last)


def still_held(fact: ClaimRow, row: ClaimRow, rivals: Sequence[ClaimRow]) -> bool:
    """If another value was given between a fact and its repeat, the repeat is a change back, and news."""
    own = [moment(each) for each in _dating(fact)]
    if own[0] <= moment(row) <= own[-1]:
        return True
    if fact.status == FactStatus.SUPERSEDED:
        if fact.superseded_by_id is None:  # by a value that was forgotten
            return moment(row) < own[0]
        if any(rival.status == FactStatus.ACTIVE and order_is_unknown(rival, row) for rival in rivals):
            return False
    low, high = min(moment(row), own[-1]), max(moment(row), own[0])
    # A line that is read again still stands before the lines that were read with it.
    read_with = {each.episode_id for each in sayings(fact) if _place(each) == _place(row)}
    between = [each for rival in rivals for each in _dating(rival) if low < moment(each) < high]
    return all(each.episode_id in read_with for each in between)


def displaced(row: ClaimRow, rivals: Sequence[ClaimRow]) -> list[ClaimRow]:
    """The rivals that are current now, and would not be with this fact."""
    return [rival for rival in rivals if rival.status == FactStatus.ACTIVE and last_said(rival) < moment(row)]


def insert(session: Session, row: ClaimRow, rivals: Sequence[ClaimRow]) -> None:
    """`rivals` give other values for the same thing."""
    rivals = [part for rival in rivals for part in _split_at(session, rival, moment(row))]
    later = [rival for rival in rivals if _first_said(rival) > moment(row)]
    successor = min(later, key=_first_said, default=None)
    if successor:
        state.supersede(row, successor.id)
    else:
        state.activate(row)
    for rival in rivals:
        next_value = session.get(ClaimRow, rival.superseded_by_id) if rival.superseded_by_id else None
        if rival not in later and (next_value is None or _first_said(next_value) > moment(row)):
            state.supersede(rival, row.id)


def _dating(fact: ClaimRow) -> list[ClaimRow]:
    """The sayings that tell when it held. A line read again does not, nor a file's time beside a real date."""
    said = sayings(fact)
    firsts: dict[object, ClaimRow] = {}
    for each in [each for each in said if each.dated_by != "file"] or said:
        firsts.setdefault(_place(each), each)
    return list(firsts.values())


def _place(row: ClaimRow) -> object:
    return row.said_at, *((each.source, each.line, each.quote) for each in row.citations)


def _first_said(fact: ClaimRow) -> Moment:
    return moment(_dating(fact)[0])


def _is_within_the_day(row: ClaimRow, other: ClaimRow) -> bool:
    # Two whole days never overlap, though one is 23 hours long when the clocks go forward.
    is_all_day = other.dated_by == "day" and row.dated_by != "day"
    return is_all_day and other.said_at <= row.said_at < other.said_at + timedelta(days=1)


def _split_at(session: Session, fact: ClaimRow, cut: Moment) -> list[ClaimRow]:
    """A fact said both before and after another value was true twice, and becomes two."""
    if not _first_said(fact) <= cut < last_said(fact):
        return [fact]
    said = sayings(fact)
    before, after = [each for each in said if moment(each) <= cut], [each for each in said if moment(each) > cut]
    first, last = (fact if fact in part else part[0] for part in (before, after))
    state.take_standing(last, fact)
    state.activate(first)
    for head, part in ((first, before), (last, after)):
        for each in part:
            if each is not head:
                state.point_at(each, head)
        head.known_from = part[0].said_at
        state.index(session, head)
        session.expire(head, ["repeats"])
    for each in claims.where(session, superseded_by_id=fact.id):
        state.supersede(each, first.id)
    return [first, last]
