"""Joins a message's lines into paragraphs, bullets and rows, as plain text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from consolidator.text.markup import without_markup
from consolidator.text.tasks import open_task_mark
from consolidator.text.words import STOP_WORDS
from episodes.markdown.outline import fence_starts
from episodes.model import Line

LONGEST_JOINED = 360  # characters
_SHORT_ITEM_WORDS = 4
_SENTENCE_WORDS = 7
_MOST_ITEMS = 30
_MOST_CODE_LINES = 4  # with its fences
_MOST_WRAPPED_LINES = 40
_WRAP_WIDTHS = range(50, 130)
_MARK = re.compile(r"(?:(?:[-*+•]|>(?! +\d+[^\d.)])|#{1,6}|\d{1,3}[.)]) +)+")  # before a number, > means "more than"
_ITEM = re.compile(r"(?:[-*+•]|\d{1,9}[.)])\s|\|")
_RULE_OF_A_TABLE = re.compile(r"\|[-|: ]+")
COLONS = (":", "：")


def plain(text: str) -> str:
    """Without its bullet, its bold marks and its links' targets."""
    text = text[mark.end() :] if (mark := _MARK.match(text)) else text
    if text.startswith("|"):
        text = " | ".join(filter(None, map(str.strip, text.split("|"))))
    return " ".join(without_markup(text).split())


def is_heading(line: Line) -> bool:
    return line.text.startswith("#") and line.text.lstrip("#").startswith(" ")


def is_prose(line: Line) -> bool:
    return not (is_heading(line) or _ITEM.match(line.text))


def breaks_off(text: str) -> bool:
    """In the middle of a phrase."""
    return text.endswith(",") or text.rpartition(" ")[2] in STOP_WORDS


@dataclass
class Block:
    lines: list[Line]
    text: str
    is_code: bool = False


def blocks_of(message: Iterable[Line]) -> Iterator[Block]:
    """Code is left out, unless it is a line or two that complete a sentence."""
    blocks, at = _joined(list(message)), 0
    while at < len(blocks):
        block = blocks[at]
        items = _completion(block, blocks[at + 1 : at + 1 + _MOST_ITEMS])
        at += 1 + len(items)
        if items:
            lines = [line for each in (block, *items) for line in each.lines]
            yield Block(lines, f"{block.text} {', '.join(each.text.rstrip(',;') for each in items)}")
        elif not block.is_code:
            yield block


def _joined(message: Sequence[Line]) -> list[Block]:
    blocks: list[Block] = []
    fences = fence_starts([(line.n, line.text) for line in message])
    opening = 0  # the first line of the paragraph, of which the last block may be a later part
    for at, (line, fence) in enumerate(zip(message, fences, strict=True)):
        is_a_further_piece = at > 0 and message[at - 1].n == line.n
        is_within = at > 0 and line.parents[-1:] == (opening,) and _is_next_in_a_paragraph(message[at - 1], line)
        opening = opening if is_within or is_a_further_piece else line.n
        goes_on = fence != at if fence is not None else is_within and _wraps_onto(blocks[-1], line, opening)
        if is_a_further_piece or goes_on:
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block([line], "", is_code=fence is not None))
    for block in blocks:
        code = (f"`{line.text}`" for line in block.lines[1:] if line.text.strip("`~"))
        block.text = " ".join(code if block.is_code else (plain(line.text) for line in block.lines))
    return blocks


def _is_next_in_a_paragraph(last: Line, line: Line) -> bool:
    return line.n == last.n + 1 and is_prose(line) and not is_heading(last)


def _wraps_onto(block: Block, line: Line, opening: int) -> bool:
    """Plain logs put one entry on each line, so a capital starts a new one unless the line before was cut short."""
    last = block.lines[-1].text
    if block.is_code or len(block.lines) >= _MOST_WRAPPED_LINES:
        return False
    if len(last) < _WRAP_WIDTHS.start or last.rstrip("*_ ").endswith(COLONS):
        return False
    if open_task_mark(line.text) or unicodedata.category(line.text[0]) == "So":  # a sign such as ✅ is a bullet
        return False
    is_cut_short = not last.endswith((".", "!", "?")) and len(last) in _WRAP_WIDTHS
    may_have_an_entry_a_line = block.lines[0].n != opening
    return not line.text[0].isupper() or (is_cut_short and (breaks_off(last) or not may_have_an_entry_a_line))


def _completion(lead_in: Block, following: Sequence[Block]) -> Sequence[Block]:
    """The short items or the command that a line with a colon leads to."""
    if lead_in.is_code or not lead_in.text.endswith(COLONS) or is_heading(lead_in.lines[0]):
        return ()
    items = list(takewhile(lambda each: lead_in.lines[0].n in each.lines[0].parents and not each.is_code, following))
    if not items and following and following[0].is_code and len(following[0].lines) <= _MOST_CODE_LINES:
        items = [following[0]]
    if any(_RULE_OF_A_TABLE.fullmatch(each.lines[0].text) for each in items):
        return ()  # a table's rows each get the names of its columns
    # A whole sentence that leads to a list says little without it.
    most_words = _SHORT_ITEM_WORDS * (2 if len(lead_in.text.split()) >= _SENTENCE_WORDS else 1)
    are_short = all(each.is_code or len(each.text.split()) <= most_words for each in items)
    fits = sum(len(each.text) + 2 for each in (lead_in, *items)) <= LONGEST_JOINED
    return items if are_short and fits else ()
