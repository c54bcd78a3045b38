"""What a paragraph or a bullet stands under.

A line's own `parents` are part of its key. What is found beyond them is kept here, so that no line is read again.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from consolidator.picking.blocks import Block, is_heading, is_prose, plain
from consolidator.picking.wrapping import COLONS, breaks_off
from episodes.model import Line

_LONGEST = 1_200  # characters. Everything under it reads it again, so of a longer one a line stands alone


class Parent(NamedTuple):
    whole: Line  # unwrapped, and with `#` marks if it is an underlined heading
    lines: Sequence[Line]  # as they are written


class Parents:
    """For one episode, whose blocks it must be asked about in order."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._by_number = {line.n: Parent(line, [line]) for line in reversed(lines) if line.role != "tool"}
        self.begin_a_message()

    def begin_a_message(self) -> None:
        self._section: int | None = None  # a heading that is underlined with dashes
        self._opener: int | None = None  # in "We do not want to", with no colon, the list under it ends the sentence
        self._end = 0

    def of(self, block: Block) -> list[Parent]:
        """Outermost first."""
        first = block.lines[0]
        if is_prose(first) or is_heading(first) or first.n > self._end + 1:
            self._opener = None
        if block.is_underlined or first.text.startswith(("# ", "## ")):
            self._section = None
        known = (self._by_number[n] for n in first.parents if n in self._by_number)
        found = [each for each in known if _governs(each.whole, first)]
        found += (self._by_number[n] for n in (self._section, self._opener) if n is not None)
        self._remember(block)
        return sorted({each.whole.n: each for each in found}.values(), key=lambda each: each.whole.n)

    def _remember(self, block: Block) -> None:
        first, last, lines = block.lines[0], block.lines[-1], block.paragraph
        text = f"{'#' * block.level} {' '.join(line.text for line in lines)}".lstrip()
        if first.text != text and len(text) <= _LONGEST:
            self._by_number |= dict.fromkeys((line.n for line in lines), Parent(replace(first, text=text), lines))
        if block.level > 1:
            self._section = first.n
        if is_prose(first) and breaks_off(last.text):
            self._opener = last.n
        self._end = last.n


def _governs(parent: Line, line: Line) -> bool:
    """A plain log's first entry is the parent of the next ones, and no heading for them."""
    words = plain(parent.text)
    is_marked = words[:1] != parent.text[0] or words.endswith(COLONS)
    return is_marked or (parent.text[0].isupper() and line.text[0].islower())
