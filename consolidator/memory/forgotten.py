"""Finds the lines that a person had forgotten, so that they are not read again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from consolidator.base.config import Settings
from consolidator.verify import windows
from episodes.discovery import is_text
from episodes.keys import first_format_keys
from episodes.model import Line
from episodes.secrets import MASK, mask
from episodes.secrets.earlier import earlier_text
from episodes.text import clean, read_text
from store import positions
from store.database import Store
from store.forgetting import bare, digest_in_a_note, text_digest

_TASK_MARKS = ("[ ] ", "[x] ", "[X] ", "[-] ", "[/] ", "[>] ", "TODO ", "LATER ", "NOW ", "DOING ", "DONE ")
_TASK = re.compile(rf"[-*+> ]*(?:{'|'.join(map(re.escape, _TASK_MARKS))})")

# What an editor adds when a task is ticked or cancelled: `✅ 2026-03-02`, `[completion:: 2026-03-02]`.
_STAMP = re.compile(r" +(?:[✅❌] ?\d{4}-\d\d-\d\d|\[\w+:: ?\d{4}-\d\d-\d\d\])\Z")


class ForgottenLines:
    def __init__(self, settings: Settings, store: Store | None) -> None:
        self._piece_bytes = windows.piece_bytes(windows.window_bytes(settings.context_tokens))
        self._encoding_of = settings.encoding_of
        self._digests: set[str] = set()
        if store:
            with store.reading() as session:
                self._digests = positions.forgotten(session)

    def among(self, path: Path, lines: Sequence[Line]) -> set[int]:
        """Their numbers."""
        if not self._digests:
            return set()
        earlier_keys = first_format_keys(lines, path)
        found = {line.n for line in lines if earlier_keys[line.key] in self._digests or self._holds(line, path)}
        return found | {line.n for line in self._as_masked_earlier(path, lines) if self._holds(line, path)}

    def _as_masked_earlier(self, path: Path, lines: Sequence[Line]) -> list[Line]:
        """A note's line is known by its text, and may have been forgotten when other parts of it were masked."""
        notes = [line for line in lines if line.role == "note" and line.offset is None]
        written = {}
        if is_text(path) and any(MASK in line.text for line in notes) and path.is_file():
            written = dict(enumerate(clean(read_text(path, self._encoding_of(path))).split("\n"), 1))
        earlier = [(line, earlier_text(line.text, written.get(line.n, ""))) for line in notes]
        earlier += [(line, mask(line.text, knows_verbs=False)) for line in notes if " pass" in line.text]
        return [replace(line, text=text) for line, text in earlier if text != line.text]

    def _holds(self, line: Line, path: Path) -> bool:
        """A task is the same line whether it is ticked or not."""
        texts = [piece.text for piece in windows.pieces(line, self._piece_bytes)]
        if task := _TASK.match(texts[0]):
            words = texts[0][task.end() :]
            texts += [mark + each for each in {words, _STAMP.sub("", words)} for mark in ("", *_TASK_MARKS)]
        forms = {*texts, *map(bare, texts)}
        by_text = {text_digest(text, time) for text in forms for time in (None, line.time)}
        return not self._digests.isdisjoint(
            {line.key, *by_text, *(digest_in_a_note(text, str(path)) for text in forms)}
        )
