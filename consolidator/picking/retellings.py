"""What is said of code before it is edited gives way to what is said of the same thing afterwards.

"The check ignores trailing slashes" was true until the fix, and the closing message tells how it is now.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from consolidator.picking.picker import NEAR_MISS, Rating
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import stems_of

_LEAST_SHARE = 0.3  # of the earlier statement's words
_LEAST_WORDS, _ENOUGH_WORDS = 3, 6
_MOST_TELLINGS = 100  # after one exchange's edits


def with_later_tellings_preferred(ratings: Sequence[Rating]) -> list[Rating]:
    """The later one is picked in its place, so nothing is passed over for words that are then left out too."""
    found = list(ratings)
    for earlier, later in _around_edits(ratings):
        tellings = {at: stems_of(ratings[at].statement.text) for at in later if _can_stand_in(ratings[at])}
        for at in (at for at in earlier if tellings and _may_be_outdated(ratings[at])):
            said = stems_of(ratings[at].statement.text)
            shared, best = max((len(said & stems), each) for each, stems in tellings.items())
            if shared >= max(_LEAST_WORDS, min(_LEAST_SHARE * len(said), _ENOUGH_WORDS)):
                reason = f"told again after the edit, in line {ratings[best].statement.lines[0].n}"
                found[at] = replace(ratings[at], is_picked=False, reason=reason, is_final=True)
                if not found[best].is_picked:
                    reason = f"in place of line {ratings[at].statement.lines[0].n}, from before the edit"
                    found[best] = replace(ratings[best], is_picked=True, reason=reason)
    return found


def _around_edits(ratings: Sequence[Rating]) -> Iterator[tuple[list[int], list[int]]]:
    earlier: list[int] = []
    for stage, run in groupby(range(len(ratings)), lambda at: ratings[at].statement.stage):
        positions = list(run)
        if stage == "after":
            yield earlier, positions[:_MOST_TELLINGS]
        earlier = earlier + positions if stage in ("planning", "before") else []


def _can_stand_in(rating: Rating) -> bool:
    return rating.is_picked or (not rating.is_final and rating.score >= NEAR_MISS)


def _may_be_outdated(rating: Rating) -> bool:
    """A person's word counts for more than an assistant's, so it gives way only where it describes code."""
    statement = rating.statement
    if not rating.is_picked or rating.kind == "rule":
        return False
    return statement.role == "assistant" or any(each.kind == "identifier" for each in hard_tokens(statement.text))
