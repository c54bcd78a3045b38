"""Cuts an episode's unread lines into windows of one project that fit one model call."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from consolidator import prompts
from consolidator.passage import Window
from consolidator.tokens.scan import hard_tokens
from consolidator.words import sentences_of
from episodes.model import Line, Project

# A token is at least one byte, so counting bytes is safe for any script and any model.
# Small models also miss more in a longer window.
LARGEST_WINDOW_BYTES = 2_800
RESERVED_TOKENS = 1_250  # the task and the reply
LONGEST_PIECE_BYTES = 600
SHORT_OUTPUT_BYTES = 200
TOOL_BYTES_SHOWN = 400  # in one window
MOST_LINES = 400  # in one window, the tool lines that are not shown included
LATER_LINES = 300


def window_bytes(context_tokens: int) -> int:
    return min(LARGEST_WINDOW_BYTES, context_tokens - RESERVED_TOKENS)


def size(line: Line) -> int:
    return len(prompts.spoken(line).encode()) + 5


def windows_of(due: Sequence[Line], episode: Sequence[Line], limit: int) -> Iterator[Window]:
    """`episode` supplies headings and later lines, read before or not."""
    by_number = {line.n: line for line in episode}
    due_by_project: defaultdict[Project, list[Line]] = defaultdict(list)
    for line in due:
        due_by_project[line.project].append(line)
    for project, lines in due_by_project.items():
        prose = [line for line in episode if line.project == project and line.role != "tool"]
        after = 0
        for draft in _drafts(lines, by_number, limit):
            while after < len(prose) and prose[after].n <= draft.lines[-1].n:
                after += 1
            yield Window(project, draft.lines, draft.shown, prose[after : after + LATER_LINES])


def _drafts(lines: Sequence[Line], by_number: dict[int, Line], limit: int) -> Iterator["_Draft"]:
    # Windows of one size leave no last scrap that lacks its context.
    total = sum(size(line) for line in lines if line.role != "tool")
    even_size = total / (total // (limit * 0.9) + 1)
    draft = _Draft()
    for line in lines:
        parents = [pieces(by_number[n], limit // 8)[0] for n in line.parents[-3:] if n in by_number]
        for piece in pieces(line, min(LONGEST_PIECE_BYTES, limit // 2)):
            at_a_break = draft.size >= even_size * 0.8 and _opens_a_topic(piece, draft.lines)
            if draft.lines and (at_a_break or not draft.has_room([*parents, piece], limit)):
                yield draft
                draft = _Draft()
            draft.add(parents, piece)
    yield draft


def _opens_a_topic(line: Line, before: Sequence[Line]) -> bool:
    if not before or before[-1].text.startswith("#"):
        return False
    return line.text.startswith("#") if line.role == "note" else line.role == "user" != before[-1].role


class _Draft:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.shown: list[Line] = []
        self.size = 0
        self._tool_size = 0
        self._numbers: set[int] = set()

    def has_room(self, lines: Sequence[Line], limit: int) -> bool:
        *parents, line = lines
        new = [parent for parent in parents if parent.n not in self._numbers] + [line] * self._is_shown(line)
        return len(self.lines) < MOST_LINES and self.size + sum(map(size, new)) <= limit

    def add(self, parents: Sequence[Line], line: Line) -> None:
        for each in [*(parent for parent in parents if parent.n not in self._numbers), line]:
            self.lines.append(each)
            self._numbers.add(each.n)
            if self._is_shown(each):
                self.shown.append(each)
                self.size += size(each)
                self._tool_size += size(each) * (each.role == "tool")

    def _is_shown(self, line: Line) -> bool:
        """All tool output is evidence, but only a short answer with a value in it earns the writer's tokens."""
        if line.role != "tool":
            return any(character.isalnum() for character in line.text)
        is_short = size(line) <= min(SHORT_OUTPUT_BYTES, TOOL_BYTES_SHOWN - self._tool_size)
        follows_output = bool(self.lines) and self.lines[-1].role == "tool" and not _is_call(self.lines[-1])
        return is_short and not follows_output and not _is_call(line) and bool(hard_tokens(line.text))


def _is_call(line: Line) -> bool:
    return line.text.startswith("$ ")


def pieces(line: Line, limit: int) -> list[Line]:
    """A long line as several with its number, cut between sentences, or else between words."""
    if len(line.text.encode()) <= limit:
        return [line]
    texts = [""]
    for sentence in sentences_of(line.text):
        width = limit if sentence.isascii() else limit // 4
        parts = [sentence] if len(sentence.encode()) <= limit else _wrap(sentence, width)
        for part in parts:
            if texts[-1] and len(f"{texts[-1]} {part}".encode()) > limit:
                texts.append("")
            texts[-1] = f"{texts[-1]} {part}".lstrip()
    return [replace(line, text=text) for text in texts]


def _wrap(text: str, width: int) -> list[str]:
    # textwrap takes quadratic time over one endless word, so such a word is cut first.
    words = (word[at : at + width] for word in text.split() for at in range(0, len(word), width))
    return textwrap.wrap(" ".join(words), width, break_on_hyphens=False)
