"""A sentence that ends in a colon says little without the list that it leads to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from consolidator.picking.picker import Rating
from consolidator.picking.quoting import own_words, subjects
from consolidator.picking.statements import Statement
from consolidator.picking.wrapping import COLONS

_LONGEST = 450  # characters
_MOST_ITEMS = 30


def with_lead_ins_completed(ratings: Sequence[Rating]) -> list[Rating]:
    return [
        _completed(rating, ratings[at + 1 : at + 1 + _MOST_ITEMS])
        if rating.is_picked and rating.statement.text.endswith(COLONS)
        else rating
        for at, rating in enumerate(ratings)
    ]


def _completed(rating: Rating, following: Sequence[Rating]) -> Rating:
    lead_in = rating.statement
    items = list(takewhile(lambda each: lead_in.lines[-1] in each.statement.lines_above, following))
    if bearer := next((each for each in items if each.is_picked and _is_quoted_with(lead_in, each.statement)), None):
        return replace(rating, is_picked=False, reason=f"quoted with line {bearer.statement.lines[0].n}", is_final=True)
    if lead_in.role == "note":
        return rating  # an edit of one item would take the whole fact back, and nothing would read the lead-in again
    text = f"{lead_in.text} {'; '.join(own_words(each.statement).rstrip('.,;') for each in items)}"
    if not items or len(text) > _LONGEST or len(items) == _MOST_ITEMS or any(map(_stands_apart, items)):
        return rating
    lines = list(dict.fromkeys([*lead_in.lines, *(line for each in items for line in each.statement.lines)]))
    return replace(rating, statement=replace(lead_in, text=text, lines=lines))


def _is_quoted_with(lead_in: Statement, item: Statement) -> bool:
    return any(lead_in.text[:-1] in title for title in subjects(item))


def _stands_apart(item: Rating) -> bool:
    """It is a fact by itself, or must never be part of one."""
    return item.is_picked or item.is_final
