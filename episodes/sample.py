"""The start of a file: what readers look at to tell whether it is theirs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from episodes.jsonl import Record, Records, decoded_chunks, is_document

_RECORDS = 20
_JSON_START = re.compile(r'[\s\ufeff]*+(?:\[\s*+)?\{\s*+(?:["}]|\Z)|\s*+\[\s*+\]\s*+\Z')


@dataclass(frozen=True, slots=True)
class Sample:
    path: Path
    text: str
    is_json: bool = False
    is_document: bool = False  # one JSON value, as opposed to JSON Lines
    records: Sequence[Record] = ()  # the first objects, if the file is JSON
    problems: Sequence[str] = ()  # met on the way to them

    @classmethod
    def of(cls, path: Path, encoding: str) -> "Sample":
        text = next(decoded_chunks(path, encoding), "")
        if not _is_json(text):
            return cls(path, text)
        records = Records(path, encoding)
        first = [record for _, record in islice(records, _RECORDS)]
        return cls(path, text, True, is_document(text), first, records.warnings())


def _is_json(text: str) -> bool:
    """A note may quote some JSON, and a log may have lost the start of its first line."""
    if _JSON_START.match(text):
        return True
    first, *rest = [line for line in text.split("\n") if line.strip()] or [""]
    return bool(rest) and not first.startswith("#") and all(line.startswith('{"') for line in rest[:_RECORDS])
