"""Streams the objects of a JSON Lines file, however it was saved or damaged."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
import webencodings

from episodes.limits import MAX_RECORD_CHARS
from episodes.text import file_errors, require_encoding

Record = dict[str, Any]

_CHUNK_BYTES = 1 << 16
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()

# Bad bytes spoil one line, not the file. They decode to a lone surrogate, which good bytes never do.
_BAD_BYTES = "\udcff"
_MARK_BAD_BYTES = "episodes.mark"
codecs.register_error(_MARK_BAD_BYTES, lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


class Records:
    """Yields each object with its line number, and keeps count of the lines that were skipped."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path = path
        self._encoding = encoding
        self._skipped: dict[str, tuple[int, int]] = {}

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        for number, line in enumerate(self._lines(), start=1):
            records, problem = _parse(line)
            for record in records:
                yield number, record
            if problem and line.endswith("\n"):  # a last line without its break is still being written
                self.skip(number, problem)

    def skip(self, number: int, problem: str) -> None:
        first, count = self._skipped.get(problem, (number, 0))
        self._skipped[problem] = first, count + 1

    def warnings(self) -> list[str]:
        return [
            f"{self._path}: skipped {f'{count} lines, first ' if count > 1 else ''}line {first}: {problem}."
            for problem, (first, count) in self._skipped.items()
        ]

    def _lines(self) -> Iterator[str]:
        """Split at `\\n` alone, since other breaks are legal in JSON strings. Stop gathering a line past the limit."""
        pieces: list[str] = []
        size = 0
        for chunk in decoded_chunks(self._path, self._encoding):
            *ends, rest = chunk.split("\n")
            for end in ends:
                line = "".join([*pieces, end, "\n"])
                pieces, size = [], 0
                yield line
            if size <= MAX_RECORD_CHARS:
                pieces.append(rest)
                size += len(rest)
        yield "".join(pieces)


def decoded_chunks(path: Path, encoding: str) -> Iterator[str]:
    with file_errors(path), path.open("rb") as file:
        chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
        yield from webencodings.iter_decode(chunks, require_encoding(path, encoding), errors=_MARK_BAD_BYTES)[0]


def _parse(line: str) -> tuple[list[Record], str | None]:
    if len(line) > MAX_RECORD_CHARS:
        return [], f"longer than the limit of {MAX_RECORD_CHARS:,} characters"
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError:
        return _parse_slowly(line)
    return ([value], None) if isinstance(value, dict) else ([], "not a JSON object")


def _parse_slowly(line: str) -> tuple[list[Record], str | None]:
    """For what orjson refuses and real logs hold: escaped lone surrogates, and objects joined on one line."""
    if _BAD_BYTES in line:
        return [], "not valid text (write UTF-8, or set `encoding`)"
    records: list[Record] = []
    position = 0
    while (space := _SPACE.match(line, position)) and space.end() < len(line):
        try:
            value, position = _DECODER.raw_decode(line, space.end())
        except (ValueError, RecursionError):
            return records, "not valid JSON"
        if not isinstance(value, dict):
            return records, "not a JSON object"
        records.append(value)
    return records, None


def string(value: object) -> str:
    """No log format is a contract, so a field of the wrong type counts as absent."""
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}
