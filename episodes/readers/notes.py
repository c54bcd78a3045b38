"""Daily notes, in Markdown or plain text."""

import re
from pathlib import Path

from episodes.dates import date_in_name
from episodes.markdown.note import Note
from episodes.markdown.outline import outline
from episodes.model import Line, ReadOptions
from episodes.sample import Sample

FORMAT = "notes"

_BINARY = re.compile(r"\A(?:%PDF-|\(\udcff/\udcff)|\x00.{0,64}\x00.{0,64}\x00", re.DOTALL)
# Markdown, but its turns have roles: read as a note, a model's guesses would pass for a person's word.
_AIDER = re.compile(r"^# aider chat started at ", re.MULTILINE)
_PLACEHOLDER = re.compile(r"(?<!`)(?:\{\{ ?(?:date|time|title)\b[^{}\n]{0,40}\}\}|<% ?tp\.)")


def recognises(sample: Sample) -> bool:
    return not (sample.is_json or _BINARY.search(sample.text[:1024]) or _AIDER.search(sample.text))


def read(path: Path, options: ReadOptions) -> tuple[list[Line], list[str]]:
    note = Note.load(path, options)
    nodes = list(outline(note.numbered))
    top = [*note.fields.values(), *(node.text for node in nodes if node.kind == "heading")]
    is_unfilled = any(map(_PLACEHOLDER.search, top)) or any(_PLACEHOLDER.match(node.text) for node in nodes[:1])
    if is_unfilled and not date_in_name(path, options):
        return [], [f"{path}: an unfilled template, so it was not read."]
    return note.lines(nodes, {}, options), list(note.warnings)
