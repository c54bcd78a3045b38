"""Puts other languages into English word for word, for the scorer and for English patterns. Nobody is shown it.

`training/train_glossary.py` makes the glossary.
"""

import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from consolidator.picking.features import MOST_CHARACTERS, WIDE_MARKS
from consolidator.picking.statements import Statement
from consolidator.text.language import LAST_LATIN, is_english
from consolidator.text.tokens.scan import UNSPACED_SCRIPTS

FILE = Path(__file__).with_name("glossary.weights")
_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]+")
_WORD = re.compile(
    rf"{_UNSPACED.pattern}|(?P<english>\b[A-Za-z]+n['’]t\b)|(?<![a-zA-Z\d_])[^\W\d_{UNSPACED_SCRIPTS}]++(?![\d_])"
)
_SPACED_MARKS = {wide: f"{chr(mark)} " for wide, mark in WIDE_MARKS.items()}
_LONGEST_ENTRY = 20
_SHORTEST_PART = 4  # of a word with spaces around it


def in_english(statements: Sequence[Statement]) -> list[Statement]:
    return [_glossed(each) if each.is_foreign else each for each in statements]


def as_english(text: str) -> str:
    """For a text that stands in no log."""
    return text if is_english(text) else gloss(text)


def is_unread(statement: Statement) -> bool:
    """Of one that was glossed: it is mostly in a script that the glossary lacks."""
    letters = [each for each in statement.text if each.isalpha()] if statement.is_foreign else []
    return 2 * sum(each > LAST_LATIN for each in letters) > len(letters)


def _glossed(statement: Statement) -> Statement:
    lines, above = (
        [replace(line, text=gloss(line.text)) for line in some] for some in (statement.lines, statement.above)
    )
    text, before = gloss(statement.text), gloss(statement.before)
    return replace(statement, text=text, before=before, lines=lines, above=above)


@lru_cache(maxsize=256)  # headings recur
def gloss(text: str) -> str:
    return " ".join(_WORD.sub(_english_for, text[:MOST_CHARACTERS].translate(_SPACED_MARKS)).split())


def _english_for(word: re.Match[str]) -> str:
    if _UNSPACED.match(word[0]):
        return f" {' '.join(_parts(word[0], 1))} "
    is_a_name_in_code = not (word[0].islower() or word[0].istitle() or word[0].isupper())
    if is_a_name_in_code or word["english"]:
        return word[0]
    return _entries().get(word[0].lower()) or " ".join(_parts(word[0].lower(), _SHORTEST_PART)) or word[0]


def _parts(word: str, shortest: int) -> Iterator[str]:
    """Of a compound or an inflected word, longest first."""
    entries = _entries()
    while len(word) >= shortest:
        size = next((n for n in range(min(len(word), _LONGEST_ENTRY), shortest - 1, -1) if word[:n] in entries), 0)
        if not size and shortest > 1:
            return
        yield entries[word[:size]] if size else word[0]
        word = word[size or 1 :]


def save(entries: Mapping[str, str]) -> None:
    FILE.write_bytes(zlib.compress(json.dumps(entries, ensure_ascii=False, sort_keys=True).encode(), 9))


@cache
def _entries() -> dict[str, str]:
    entries: dict[str, str] = json.loads(zlib.decompress(FILE.read_bytes()))
    return entries
