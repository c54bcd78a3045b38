"""The label that opens a paragraph or a bullet holds for its later sentences too."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from consolidator.picking.blocks import Block, cells_of, is_heading, is_prose, is_row, plain

_LONGEST, _LONGEST_BOLD = 80, 200  # characters
_BOLD = re.compile(rf"\*\*([^\s*][^*]{{0,{_LONGEST_BOLD}}}?)\*\*")
_ENDS_A_LABEL = re.compile(r" ?[:：.。—–→(]| - ")  # without it, bold words are only stressed: "**Never** do that."
_PLAIN = re.compile(r"([^\W\d][\w./-]{0,40}(?: [\w./-]{1,40}){0,2}): ")
_SIGNS = re.compile(r"[^\w`\"'(\[/~.]*")  # ✅ and the like


class Label(NamedTuple):
    text: str
    at: int  # the position of the sentence that it opens


def labels_over(sentences: Sequence[str], block: Block) -> list[Label | None]:
    """For each sentence, the label that an earlier one gave it."""
    first = block.lines[0]
    if len(sentences) <= 1 or is_heading(first):
        return [None] * len(sentences)
    if is_row(first):
        return [None, *[_row_label(first.text)] * (len(sentences) - 1)]
    return list(_in_a_paragraph(sentences, block))


def _in_a_paragraph(sentences: Sequence[str], block: Block) -> Iterator[Label | None]:
    first, label = block.lines[0], None
    bold = {plain(each).rstrip(" :：.。") for each in _BOLD.findall(" ".join(line.text for line in block.paragraph))}
    for at, sentence in enumerate(sentences):
        own = _own_label(sentence, bold)
        yield None if own else label
        if own:
            # Only a bullet's first words name it. Further in, "Note:" ends the label before it and begins none.
            holds = own in bold or (not at and not is_prose(first))
            label = Label(own, at) if holds and len(own) <= _LONGEST else None


def _own_label(sentence: str, bold: Container[str]) -> str | None:
    signs = _SIGNS.match(sentence)
    words = sentence[signs.end() :] if signs else sentence
    openings = (
        text[: end.start()] for text in (sentence, words) for end in _ENDS_A_LABEL.finditer(text, 1, _LONGEST_BOLD)
    )
    if in_bold := next((each for each in openings if each in bold), None):
        return in_bold
    return found[1] if (found := _PLAIN.match(words)) else None


def _row_label(row: str) -> Label | None:
    """Its first cell that is more than a number."""
    name = next((plain(cell) for cell in cells_of(row) if any(map(str.isalpha, cell))), "")
    return Label(name, 0) if 0 < len(name) <= _LONGEST else None
