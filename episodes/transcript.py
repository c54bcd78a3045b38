"""Turns messages into numbered lines, the same way for every tool's transcript."""

from collections.abc import Iterable
from datetime import datetime

from episodes.keys import digest
from episodes.limits import TOOL_CALL_CHARS, TOOL_HEAD_CHARS, TOOL_TAIL_CHARS
from episodes.markdown.outline import Node, outline
from episodes.model import Line, Project, Role
from episodes.secrets import redact
from episodes.text import shorten


def message_nodes(message: str, first: int, *, capped: bool = False) -> Iterable[Node]:
    """A message's non-blank lines, masked, and numbered from `first`. Tool output is `capped`, and is no Markdown."""
    text = redact(message)
    if capped:
        lines = filter(None, map(str.strip, shorten(text, TOOL_HEAD_CHARS, TOOL_TAIL_CHARS).split("\n")))
        return [Node(n, line, "code", (), first) for n, line in enumerate(lines, first)]
    n = first - 1
    numbered = []
    for line in text.split("\n"):
        n += bool(line.strip())
        numbered.append((n, line))
    return outline(numbered)


class Transcript:
    """Numbers lines as they come, so that a line keeps its number when the file grows."""

    def __init__(self, project: Project, time: datetime) -> None:
        self.time = time  # of the record being read
        self._project = project
        self._lines: list[Line] = []
        self._withdrawn: set[int] = set()

    def add(self, role: Role, text: str, origin: str, *, capped: bool = False, under: tuple[int, ...] = ()) -> range:
        """Add a message, and return its lines' numbers. `origin` is its id in any file that holds a copy."""
        first = len(self._lines) + 1
        for node in message_nodes(text, first, capped=capped):
            key = digest(origin, node.n - first)
            self._lines.append(Line(node.n, role, node.text, self.time, self._project, key, under or node.parents))
        return range(first, len(self._lines) + 1)

    def add_call(self, call: str, origin: str) -> int:
        """Add a tool call as one short line, and return its number."""
        one_line = " ".join(redact(call).replace("\n", " ⏎ ").split())
        n = len(self._lines) + 1
        text = f"$ {shorten(one_line, TOOL_CALL_CHARS)}".strip()
        self._lines.append(Line(n, "tool", text, self.time, self._project, digest(origin, 0)))
        return n

    def withdraw(self, numbers: Iterable[int]) -> None:
        """Take lines back. Their numbers are not used again."""
        self._withdrawn.update(numbers)

    def lines(self) -> list[Line]:
        return [line for line in self._lines if line.n not in self._withdrawn]
