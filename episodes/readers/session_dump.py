"""A chat that an agent saved among its daily notes: `# Session: <time>`, then `user:` and `assistant:` turns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from episodes.markdown.note import Note
from episodes.markdown.outline import fence_starts, outline
from episodes.model import Line, ReadOptions, Role
from episodes.openclaw.prompts import SILENT_REPLIES, typed_by_person
from episodes.sample import Sample

FORMAT = "session-dump"

Numbered = list[tuple[int, str]]

_TITLE = re.compile(r"\s*# Session: ")
_TURN = re.compile(r"^(user|assistant):(?: |\r?$)", re.MULTILINE)
_HEADER_NOISE = re.compile(r"- \*\*(?:Session Key|Session ID|Source)\*\*|## Conversation Summary")


def recognises(sample: Sample) -> bool:
    return bool(_TITLE.match(sample.text) and ("**Session " in sample.text or _TURN.search(sample.text)))


def read(path: Path, options: ReadOptions) -> tuple[list[Line], list[str]]:
    note = Note.load(path, options)
    nodes = []
    roles: dict[int, Role] = {}
    openings: set[int] = set()
    for role, turn in _turns(note.numbered):
        spoken = list(outline(_spoken(role, turn)))
        nodes += spoken
        roles |= {node.n: role for node in spoken}
        openings.update(node.n for node in spoken[:1])
    # Turns carry no time, and a time that a reply mentions is not when it was said. The title has the session's.
    lines = note.lines(nodes, roles, options, at_one_time=True)
    lines = [replace(line, opens_a_message=True) if line.n in openings else line for line in lines]
    return (lines if len(lines) > 1 else []), list(note.warnings)


def _turns(numbered: Sequence[tuple[int, str]]) -> Iterator[tuple[Role, Numbered]]:
    role: Role = "note"
    turn: Numbered = []
    for (n, text), is_inside in zip(numbered, _inside_fences(numbered), strict=True):
        if (start := _TURN.match(text)) and not is_inside:  # `user: root` in a code block is no turn
            yield role, turn
            role, turn = "user" if start[1] == "user" else "assistant", []
            text = text[start.end() :]
        turn.append((n, text))
    yield role, turn


def _inside_fences(numbered: Sequence[tuple[int, str]]) -> Iterator[bool]:
    """No fence reaches into the next reply. Like a bullet, a turn can open a fence, and ends one that was cut off."""
    replies = [at for at, (_, text) in enumerate(numbered) if (start := _TURN.match(text)) and start[1] == "assistant"]
    for first, end in pairwise([0, *replies, len(numbered)]):
        starts = fence_starts([(n, _TURN.sub("- ", text)) for n, text in numbered[first:end]])
        yield from (start is not None and start < at for at, start in enumerate(starts))


def _spoken(role: Role, turn: Numbered) -> Numbered:
    if role == "note":
        return [(n, text) for n, text in turn if not _HEADER_NOISE.match(text)]
    lines = typed_by_person(turn) if role == "user" else turn
    return [(n, text) for n, text in lines if text.strip() not in SILENT_REPLIES]
