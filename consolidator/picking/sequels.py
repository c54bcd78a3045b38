"""What a transcript goes on to say after a statement, as the models of `outdating` see it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest
from itertools import pairwise

from consolidator.picking import features
from consolidator.picking.blocks import plain
from consolidator.picking.features import Vector
from consolidator.picking.statements import Statement
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.tokens.token import Token, missing, same_measure
from consolidator.text.words import stems_of

REACH = 200  # statements
_MOST_RIVALS = 12
_NEXT_FEW, _HEAD_START = 3, 0.15  # "Fixed." shares no word with the fault that it follows
_MOST_CHARACTERS = 500


class Told:
    """A statement, with what is read off it once."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.stems = stems_of(statement.text[:_MOST_CHARACTERS])

    @cached_property
    def heading(self) -> set[str]:
        return set().union(*(stems_of(plain(line.text)[:_MOST_CHARACTERS]) for line in self.statement.above[-1:]))

    @cached_property
    def values(self) -> list[Token]:
        return list(hard_tokens(self.statement.text[:_MOST_CHARACTERS]))

    @cached_property
    def outline(self) -> Vector:
        return features.outline_vector(self.statement)


class Story:
    """A transcript's statements, in order."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.told = [Told(each) for each in statements]
        uses = Counter(stem for each in self.told for stem in each.stems)
        self._weights = {stem: math.log((len(statements) + 10) / times) ** 2 for stem, times in uses.items()}
        self._sizes = [self._weight(each.stems) or 1 for each in self.told]

    def likeness(self, one: int, other: int) -> float:
        """From 0 to 1. A word that the log seldom uses counts for more."""
        shared = self._weight(self.told[one].stems & self.told[other].stems)
        return shared / math.sqrt(self._sizes[one] * self._sizes[other])

    def share_found(self, at: int, among: set[str]) -> float:
        return self._weight(self.told[at].stems & among) / self._sizes[at]

    def _weight(self, stems: set[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, stems))


class Sequel:
    def __init__(self, story: Story, at: int) -> None:
        self._story, self._at, self._own = story, at, story.told[at]
        later = range(at + 1, min(at + 1 + REACH, len(story.told)))
        # One message tells of one moment: the rows of its table are alike, and none changes another.
        message = self._own.statement.message
        self._likeness = {n: story.likeness(at, n) for n in later if story.told[n].statement.message != message}
        steps = list(pairwise(story.told[each].statement for each in (at, *later)))
        self._edits = [n for n, (a, b) in zip(later, steps, strict=True) if a.stage != b.stage == "after"]
        self._prompts = [n for n, (a, b) in zip(later, steps, strict=True) if a.role != b.role == "user"]

    def rivals(self) -> dict[int, Vector]:
        """The later statements that may have changed it, by their positions."""
        next_few = list(self._likeness)[:_NEXT_FEW]

        def promise(later: int) -> float:
            return self._likeness[later] + _HEAD_START * (later in next_few)

        return {
            later: self._story.told[later].outline | features.measured(self._measures | self._beside(later))
            for later in nlargest(_MOST_RIVALS, self._likeness, key=promise)
        }

    def vector(self) -> Vector:
        """Its own words tell whether it is of a kind that passes, such as a fault or a need."""
        return features.vector(self._own.statement) | features.measured(self._measures)

    @cached_property
    def _measures(self) -> dict[str, float]:
        own, likest = self._own.statement, nlargest(5, self._likeness.values())
        said_later = set().union(*(self._story.told[each].stems for each in self._likeness))
        return {
            "likest": 2 * max(likest, default=0),
            "likest five": sum(likest) / 2,
            "said later": self._story.share_found(self._at, said_later),
            "statements to come": math.log(1 + len(self._likeness)) / 4,
            "edits to come": math.log(1 + len(self._edits)),
            "prompts to come": math.log(1 + len(self._prompts)),
            f"said at {own.stage}": 1,
        }

    def _beside(self, later: int) -> dict[str, float]:
        own, other = self._own, self._story.told[later]
        likeness = self._likeness[later]
        return {
            "likeness": 2 * likeness,
            "some likeness": math.sqrt(likeness),
            "likeness with another value": 2 * likeness * _gives_another_value(own.values, other.values),
            "shared words": math.log(1 + len(own.stems & other.stems)) / 2,
            "said again": self._story.share_found(self._at, other.stems),
            "distance": math.log(later - self._at) / 4,
            "names its heading": _share(own.heading, other.heading | other.stems),
            "headed by its words": _share(other.heading, own.stems),
            "after an edit": any(each <= later for each in self._edits[:1]),
            "after a prompt": any(each <= later for each in self._prompts[:1]),
            f"then said by {other.statement.role}": 1,
        }


def _share(stems: set[str], among: set[str]) -> float:
    return len(stems & among) / (len(stems) + 1)


def _gives_another_value(old: Sequence[Token], new: Sequence[Token]) -> bool:
    gone, come = missing(old, new), missing(new, old)
    return any(same_measure(one, other) for one in gone for other in come)
