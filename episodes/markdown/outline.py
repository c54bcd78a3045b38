"""Which line belongs under which.

Logs are loose Markdown, with cut-off fences and irregular levels, and citations need the file's own lines.
So this goes line by line and builds no tree.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from episodes.markdown.stamps import heading_stamp
from episodes.model import Line

Kind = Literal["heading", "item", "row", "text", "code", "rule"]

_FENCE = re.compile(r"(?:- )?(`{3,}+(?![^`]*+`)|~{3,}+)")
_HEADING = re.compile(r"(#{1,6})\s")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,9}[.)])\s")
_RULE = re.compile(r"(?:[-*_=] *+){3,}+")
_ENTRY = re.compile(r"\*\*|\[\[|[\w#/-]{1,40}:\s|[\[~]?\d\d?:\d\d|\[?\d{4}-\d\d-")
_MAX_DEPTH = 12


@dataclass(frozen=True, slots=True)
class Node:
    n: int
    text: str  # without its indent
    kind: Kind
    parents: tuple[int, ...]  # outermost first
    block: int  # the first line of its bullet, row, paragraph or fence


def is_beside(bullet: Node | Line, line: Node | Line) -> bool:
    """Under all that the bullet stands under, but not under the bullet itself."""
    return line.parents[: len(bullet.parents)] == bullet.parents and bullet.n not in line.parents


def fence_starts(numbered: Sequence[tuple[int, str]]) -> list[int | None]:
    """For each line of code, the index of the line that opens its fence. A fence's own lines are code.

    A fence that is never closed ends before the next blank line, gap in the numbers, heading, entry or fence.
    """
    texts = [raw.strip() for _, raw in numbered]
    closings = _closings(texts, set())
    starts = _starts(numbered, texts, closings)
    if any(start is not None and not closings[start] for start in starts):
        # The one left over may be a later day's, whose opening line was taken to close an old fence.
        days = {at for at, text in enumerate(texts) if _HEADING.match(text) and _heads_a_day(text)}
        return _starts(numbered, texts, _closings(texts, days)) if days else starts
    return starts


def _heads_a_day(text: str) -> bool:
    stamp = heading_stamp(text)
    return bool(stamp and stamp.is_certain)


def _starts(
    numbered: Sequence[tuple[int, str]], texts: Sequence[str], closings: Mapping[int, int | None]
) -> list[int | None]:
    starts: list[int | None] = []
    start = None
    for at, text in enumerate(texts):
        if start is not None and (closing := closings[start]):
            start = start if at <= closing else None
        elif at in closings or numbered[at][0] > numbered[at - 1][0] + 1 or _is_a_break(text):
            start = None
        if start is None and at in closings:
            start = at
        starts.append(start)
    return starts


def _closings(texts: Sequence[str], barriers: Container[int]) -> dict[int, int | None]:
    """For each line that could open a fence, the one that would close it. None does if a like fence opens first."""
    closings: dict[int, int | None] = {}
    unmatched: dict[str, list[tuple[int, int]]] = {"`": [], "~": []}  # length and index, the longest first
    for at, text in enumerate(texts):
        if at in barriers:
            unmatched = {"`": [], "~": []}
        elif fence := _FENCE.match(text):
            marker, earlier = fence[1], unmatched[fence[1][0]]
            while earlier and earlier[-1][0] <= len(marker):
                closings[earlier.pop()[1]] = at if text == marker else None
            earlier.append((len(marker), at))
            closings[at] = None
    return closings


def _is_a_break(text: str) -> bool:
    return not text or any(start.match(text) for start in (_HEADING, _ITEM, _ENTRY))


def outline(lines: Iterable[tuple[int, str]]) -> Iterator[Node]:
    """A node for each non-blank line of the numbered `lines`."""
    numbered = list(lines)
    state = _Outline()
    for at, ((n, raw), fence) in enumerate(zip(numbered, fence_starts(numbered), strict=True)):
        following = numbered[at + 1][1] if at + 1 < len(numbered) else ""
        if not raw.strip():
            if fence is None:
                state.end_block()
        elif fence is None:
            yield state.add(n, raw, underlined=following.startswith("===") and not following.rstrip().strip("="))
        else:
            yield state.add_code(n, raw, opens=fence == at)


class _Outline:
    def __init__(self) -> None:
        self._headings: list[tuple[int, int]] = []  # level, line
        self._items: list[tuple[int, int]] = []  # indent, line
        self._lead_in: tuple[int, ...] = ()  # a line such as "Rejected:" that a list, table or fence completes
        self._first: Node | None = None  # of the open paragraph, bullet, table or fence

    def end_block(self) -> None:
        self._first = None

    def add_code(self, n: int, raw: str, *, opens: bool) -> Node:
        return self._open(n, raw.strip(), "code", _indent(raw)) if opens else self._continue(n, raw.strip(), "code")

    def add(self, n: int, raw: str, *, underlined: bool) -> Node:
        text, indent = raw.strip(), _indent(raw)
        if _RULE.fullmatch(text):
            self._first, self._lead_in, self._items = None, (), []
            return Node(n, text, "rule", self._context(), n)
        if (heading := _HEADING.match(text)) and indent < 4:
            return self._heading(n, text, len(heading[1]))
        if underlined and not self._first:
            return self._heading(n, text, 1)
        return self._prose(n, text, indent)

    def _prose(self, n: int, text: str, indent: int) -> Node:
        open_kind = self._first.kind if self._first else None
        if _ITEM.match(text):
            node = self._open(n, text, "item", indent)
            self._items = [*self._items[:_MAX_DEPTH], (indent, n)]
            return node
        if text.startswith("|"):
            return self._continue(n, text, "row") if open_kind == "row" else self._open(n, text, "row", indent)
        if self._first and _is_wrapped(self._first, text, indent):
            return self._continue(n, text, "text")
        if not indent:
            self._lead_in = ()
        node = self._open(n, text, "text", indent)
        if not self._items and _is_lead_in(text):
            self._lead_in = (n,)
        return node

    def _heading(self, n: int, text: str, level: int) -> Node:
        self._headings = [heading for heading in self._headings if heading[0] < level]
        self._first, self._lead_in, self._items = None, (), []
        node = Node(n, text, "heading", self._context(), n)
        self._headings.append((level, n))
        return node

    def _open(self, n: int, text: str, kind: Kind, indent: int) -> Node:
        self._items = [item for item in self._items if item[0] < indent]
        self._first = Node(n, text, kind, self._context(), n)
        return self._first

    def _continue(self, n: int, text: str, kind: Kind) -> Node:
        first = self._first or Node(n, text, kind, (), n)
        parents = first.parents if kind == "code" else (*first.parents, first.n)
        return Node(n, text, kind, parents, n if kind == "row" else first.n)

    def _context(self) -> tuple[int, ...]:
        return (*(n for _, n in self._headings), *self._lead_in, *(n for _, n in self._items))


def _indent(raw: str) -> int:
    return len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))


def _is_lead_in(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "：")) or (text.startswith("**") and text.find("**", 2) == len(text) - 2)


def _is_wrapped(first: Node, text: str, indent: int) -> bool:
    """Whether a line goes on from the one above. Plain logs put one entry on each line, with no blank between."""
    if first.kind not in ("text", "item"):
        return False
    starts_entry = _is_lead_in(text) or _ENTRY.match(text)
    return bool(indent) or not starts_entry
