"""Paths, counts, durations and excerpts as a person reads them."""

from difflib import SequenceMatcher
from pathlib import Path

_EXCERPT = 120
_WORDS_AROUND = 8


def short(path: Path | str) -> str:
    path = Path(path)
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def up_to(left: str, unopened: int) -> str:
    """How much is still due. It is only a bound while files are unopened, since those may have nothing due."""
    return f"up to {left}" if unopened else left


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def part_about(claim: str, paragraph: str) -> str:
    """The words of a long line that a claim was made from, with a few on each side."""
    own, words = claim.split(), paragraph.split()
    if len(words) <= len(own) + 3 * _WORDS_AROUND:
        return paragraph
    shared = SequenceMatcher(None, own, words, autojunk=False).find_longest_match()
    start = max(shared.b - shared.a - _WORDS_AROUND, 0)
    end = start + len(own) + 2 * _WORDS_AROUND
    return " ".join([*["…"] * (start > 0), *words[start:end], *["…"] * (end < len(words))])


def excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"
