"""Joins a message's lines into paragraphs, bullets and rows, as plain text."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from consolidator.picking.wrapping import COLONS, margin_of, wraps_onto
from consolidator.text.markup import without_bold, without_markup
from consolidator.text.words import sentences_of
from episodes.markdown.outline import fence_starts
from episodes.model import Line

LONGEST_JOINED = 360  # characters
_SHORT_ITEM_WORDS = 4
_SENTENCE_WORDS = 7
_MOST_ITEMS = 30
_MOST_CODE_LINES = 4  # with its fences
_MARK = re.compile(r"(?:(?:[-*+•]|>(?! +\d+[^\d.)])|#{1,6}|\d{1,3}[.)])\s+)+")  # before a number, > means "more than"
_HEADING = re.compile(r"#+\s")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,9}[.)])\s|\|")
_RULE_OF_A_TABLE = re.compile(r"\|[|: ]*[-=–—─][-=–—─+|: ]*")
_RESTRICTION = re.compile(
    r"\(?(?:(?:except|excluding|unless|but (?:not|only)|only (?:on|in|for|at|if|when))\b|\w+ only\W*\Z)", re.IGNORECASE
)
_CELL_BREAK = re.compile(r"(?<!\\)\|")


def plain(text: str) -> str:
    """Without its bullet, its bold marks and its links' targets."""
    if _HEADING.match(text) and (unclosed := text.rstrip("#")).endswith(" "):
        text = unclosed
    text = text[mark.end() :] if (mark := _MARK.match(text)) else text
    if text.startswith("|"):
        text = " | ".join(filter(None, cells_of(text)))
    return " ".join(without_markup(text).split())


def cells_of(row: str) -> list[str]:
    cells = _CELL_BREAK.split(row)[1:]
    return [cell.strip().replace("\\|", "|") for cell in (cells if cells[-1:] != [""] else cells[:-1])]


def is_row(line: Line) -> bool:
    return line.text.startswith("|")


def is_a_tables_rule(line: Line) -> bool:
    return bool(_RULE_OF_A_TABLE.fullmatch(line.text))


def is_heading(line: Line) -> bool:
    return bool(_HEADING.match(line.text))


def is_a_block_quote(line: Line) -> bool:
    return line.text.startswith(">") and bool(_MARK.match(line.text) or line.text == ">")


def is_prose(line: Line) -> bool:
    return not (is_heading(line) or _ITEM.match(line.text))


@dataclass
class Block:
    lines: list[Line]
    text: str
    is_code: bool = False
    is_underlined: bool = False
    level: int = 0  # of a heading that is one by its underline
    completion: Sequence[Line] = ()  # those of its lines that are the items, the command or the restriction under it

    @property
    def paragraph(self) -> Sequence[Line]:
        return self.lines[: len(self.lines) - len(self.completion)]


def blocks_of(message: Iterable[Line]) -> list[Block]:
    return _with_restrictions(list(_completed(_joined(list(message)))))


def _with_restrictions(blocks: Sequence[Block]) -> list[Block]:
    """A bullet is false without the "except …" that stands under it."""
    found: list[Block] = []
    bullets: dict[int, Block] = {}  # by the numbers of their lines
    with_children = {n for block in blocks for line in block.lines if not is_prose(line) for n in line.parents}
    for block in blocks:
        first = block.lines[0]
        is_a_bullet = not (is_prose(first) or is_heading(first) or is_row(first))
        parent = bullets.get(first.parents[-1]) if is_a_bullet and first.parents else None
        if parent and first.n not in with_children and _restricts(block, parent):
            parent.text = f"{parent.text.removesuffix('.')} – {block.text}"
            parent.lines, parent.completion = [*parent.lines, *block.lines], [*parent.completion, *block.lines]
        else:
            found.append(block)
            bullets |= {line.n: block for line in block.lines if is_a_bullet}
    return found


def _restricts(block: Block, parent: Block) -> bool:
    """A label or a lead-in states nothing without its items, and a second sentence is about something else."""
    if not _RESTRICTION.match(block.text) or block.text.endswith("?") or len(sentences_of(block.text)) > 1:
        return False
    is_a_statement = len(parent.text.split()) > _SHORT_ITEM_WORDS and not parent.text.endswith((*COLONS, "?"))
    return is_a_statement and len(parent.text) + len(block.text) <= LONGEST_JOINED


def _completed(blocks: Sequence[Block]) -> Iterator[Block]:
    """Code is left out, unless it is a line or two that complete a sentence."""
    at = 0
    while at < len(blocks):
        block = blocks[at]
        items = _completion(block, blocks[at + 1 : at + 1 + _MOST_ITEMS])
        at += 1 + len(items)
        if items:
            lines = [line for each in items for line in each.lines]
            text = ", ".join(each.text.rstrip(",;。") for each in items)
            yield Block([*block.lines, *lines], f"{block.text} {text}", completion=lines)
        elif not block.is_code:
            yield block


def _joined(message: Sequence[Line]) -> list[Block]:
    blocks: list[Block] = []
    fences = fence_starts([(line.n, line.text) for line in message])
    margin = margin_of([line for line, fence in zip(message, fences, strict=True) if fence is None])
    underlined = {line.n - 1 for line in message if _UNDERLINE.fullmatch(line.text)}
    opening = 0  # the first line of the outline's block, of which the last of ours may be a later part
    for at, (line, fence) in enumerate(zip(message, fences, strict=True)):
        is_a_further_piece = at > 0 and message[at - 1].n == line.n
        is_next = at > 0 and _may_be_one_paragraph(message[at - 1], line)
        opens_a_block = not (is_next and line.parents[-1:] == (opening,))
        opening = line.n if opens_a_block and not is_a_further_piece else opening
        if fence is not None:
            goes_on = fence != at
        else:
            goes_on = is_next and not blocks[-1].is_code and not (line.n in underlined and line.text[0].isupper())
            goes_on = goes_on and wraps_onto(blocks[-1].lines, line, margin, opens_a_block=opens_a_block)
        if is_a_further_piece or goes_on:
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block([line], "", is_code=fence is not None))
    for block in blocks:
        code = (f"`{line.text}`" for line in block.lines[1:] if line.text.strip("`~"))
        block.text = " ".join(code) if block.is_code else _unwrapped(block.lines)
    _mark_underlined(blocks, underlined)
    return blocks


def _mark_underlined(blocks: Sequence[Block], underlined: Container[int]) -> None:
    for at, block in enumerate(blocks[:-1]):
        block.is_underlined = block.lines[-1].n in underlined
        if block.is_underlined and len(block.lines) == 1:
            block.level = _level(block.lines[0], blocks[at + 1].lines[0], blocks[max(at - 1, 0) : at + 3])


def _level(title: Line, underline: Line, around: Sequence[Block]) -> int:
    """Dashes also divide entries. Under a heading they are as long as it is, or it stands apart from other prose."""
    if not is_prose(title) or title.text.endswith("."):
        return 0
    if underline.text[0] == "=":
        return 1
    neighbours = (line for block in around for line in block.lines if line.n in (title.n - 1, underline.n + 1))
    stands_apart = len(underline.text) > len("---") and not any(map(is_prose, neighbours))
    return 2 if stands_apart or len(underline.text) == len(title.text) else 0


def _may_be_one_paragraph(last: Line, line: Line) -> bool:
    return line.n == last.n + 1 and is_prose(line) and not is_heading(last) and not is_row(last)


def _unwrapped(lines: Sequence[Line]) -> str:
    text = " ".join(plain(line.text) for line in lines)
    return without_bold(text) if len(lines) > 1 else text  # bold may span a break


def _completion(lead_in: Block, following: Sequence[Block]) -> Sequence[Block]:
    """The short items or the command that a line with a colon leads to."""
    if lead_in.is_code or not lead_in.text.endswith(COLONS) or is_heading(lead_in.lines[0]):
        return ()
    own = {line.n for line in lead_in.lines}
    items = list(takewhile(lambda each: not (own.isdisjoint(each.lines[0].parents) or each.is_code), following))
    if not items and following and following[0].is_code and len(following[0].lines) <= _MOST_CODE_LINES:
        items = [following[0]]
    if any(is_a_tables_rule(each.lines[0]) for each in items):
        return ()  # a table's rows each get the names of its columns
    # A whole sentence that leads to a list says little without it.
    most_words = _SHORT_ITEM_WORDS * (2 if len(lead_in.text.split()) >= _SENTENCE_WORDS else 1)
    are_short = all(each.is_code or len(each.text.split()) <= most_words for each in items)
    fits = sum(len(each.text) + 2 for each in (lead_in, *items)) <= LONGEST_JOINED
    return items if are_short and fits else ()
