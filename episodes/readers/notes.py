"""Daily notes, in Markdown or plain text."""

import re
from pathlib import Path

from episodes.dates import date_in_name
from episodes.markdown.note import Note
from episodes.markdown.outline import outline
from episodes.markdown.topics import is_one_name
from episodes.model import Line, ReadOptions
from episodes.sample import Sample

FORMAT = "notes"

_BINARY = re.compile(r"\A(?:%PDF-|\(\udcff/\udcff)|\x00.{0,64}\x00.{0,64}\x00", re.DOTALL)
_PLACEHOLDER = re.compile(r"(?<!`)(?:\{\{ ?(?:date|time|title)\b[^{}\n]{0,40}\}\}|<% ?tp\.)")


def recognises(sample: Sample) -> bool:
    is_data = sample.is_json or sample.path.suffix.lower() == ".json"  # settings can start with a comment
    return not (is_data or _BINARY.search(sample.text[:1024]))


def states_its_project(path: Path, options: ReadOptions) -> bool:
    """In its front matter, for all its lines."""
    return is_one_name(Note.load(path, options).fields.get("project", ""))


def read(path: Path, options: ReadOptions) -> tuple[list[Line], list[str]]:
    note = Note.load(path, options)
    nodes = list(outline(note.numbered))
    top = [*note.fields.values(), *(node.text for node in nodes if node.kind == "heading")]
    is_unfilled = any(map(_PLACEHOLDER.search, top)) or any(_PLACEHOLDER.match(node.text) for node in nodes[:1])
    if is_unfilled and not date_in_name(path, options):
        return [], [f"{path}: an unfilled template, so it was not read."]
    return note.lines(nodes, {}, options), list(note.warnings)
