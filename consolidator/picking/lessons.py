"""What a person's approvals and junk rejections teach the scorer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from consolidator.text.language import is_english, is_function_word
from consolidator.text.words import WORD, stems_of

_UNLIKE = 0.3  # two statements that share less teach nothing about each other
_PULL = 9  # log odds for each unit of likeness above that
_MOST_PULL = 8
_LEAST_SHARED_TO_RAISE = 3  # stems. "Running the tests now" has two of "The tests need Docker to run"


@dataclass(frozen=True)
class Lesson:
    stems: frozenset[str]
    is_wanted: bool
    is_a_rule: bool

    @classmethod
    def about(cls, text: str, *, is_wanted: bool, is_a_rule: bool) -> "Lesson":
        return cls(frozenset(_telling_stems(text)), is_wanted, is_a_rule)


def pull(lessons: Iterable[Lesson], text: str, *, is_a_rule: bool) -> float:
    """In log odds. Only like statements move, so that a hundred rejections do not lower every score."""
    stems, total = _telling_stems(text), 0.0
    for lesson in lessons:
        shared = len(stems & lesson.stems)
        strength = max(0, shared / math.sqrt(len(stems) * len(lesson.stems) or 1) - _UNLIKE) * _PULL
        if lesson.is_wanted and shared >= min(_LEAST_SHARED_TO_RAISE, len(lesson.stems)):
            total += strength
        elif not lesson.is_wanted and (lesson.is_a_rule or not is_a_rule):  # a dull fact says nothing about a rule
            total -= strength
    return max(-_MOST_PULL, min(total, _MOST_PULL))


def _telling_stems(text: str) -> set[str]:
    if not is_english(text):
        text = WORD.sub(lambda word: "" if is_function_word(word[0]) else word[0], text)
    return stems_of(text)
