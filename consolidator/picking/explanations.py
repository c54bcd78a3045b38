"""Keeps an explanation whole. "Root cause: git scans that folder" says little without what follows."""

from collections.abc import Iterable
from dataclasses import replace

from consolidator.picking.picker import NEAR_MISS, Rating
from consolidator.picking.quoting import lacks_its_subject, needs_the_sentence_before, takes_the_sentence_before
from consolidator.text.words import stems_of

_LONGEST = 450  # characters


def with_explanations_joined(ratings: Iterable[Rating]) -> list[Rating]:
    joined: list[Rating] = []
    for rating in ratings:
        if joined and _are_one_explanation(joined[-1], rating):
            joined[-1] = _as_one(joined[-1], rating)
        else:
            joined.append(rating)
    return joined


def _are_one_explanation(first: Rating, second: Rating) -> bool:
    earlier, later = first.statement, second.statement
    are_neighbours = later.before and later.lines_before[-1] == earlier.lines[-1]
    if not (are_neighbours and earlier.text.endswith(later.before)):
        return False
    are_picked_alike = first.is_picked and second.is_picked and first.kind == second.kind
    if len(earlier.text + later.text) > _LONGEST:  # then only if the first would otherwise be stored twice
        return are_picked_alike and earlier.text == later.before and takes_the_sentence_before(later)
    if later.role != "assistant":  # the second's quote would hold the first anyway, and may take it back
        return are_picked_alike and lacks_its_subject(later)
    if first.is_picked and second.is_picked:  # two facts stay two, so that one can change without the other
        return needs_the_sentence_before(later) or not stems_of(earlier.text).isdisjoint(stems_of(later.text))
    picked, other = (first, second) if first.is_picked else (second, first)
    return picked.is_picked and not other.is_final and other.score >= NEAR_MISS


def _as_one(first: Rating, second: Rating) -> Rating:
    earlier, later = first.statement, second.statement
    lines = list(dict.fromkeys([*earlier.lines, *later.lines]))
    whole = replace(earlier, text=f"{earlier.text} {later.text}", lines=lines, after=later.after)
    whole = replace(whole, is_before_a_fix=earlier.is_before_a_fix and later.is_before_a_fix)
    return replace(max(first, second, key=lambda each: (each.is_picked, each.score)), statement=whole)
