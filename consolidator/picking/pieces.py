"""What the encoder sees of a statement: who said it and when, its headings, and its words, as numbered word pieces."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from consolidator.picking.blocks import plain
from consolidator.picking.features import words_and_kinds
from consolidator.picking.statements import Statement

START, END, UNREAD = "[CLS]", "[SEP]", "[UNK]"
MOST_PIECES = 104
_MOST_OF_A_HEADING = 8
_MOST_BEFORE = 8
_MOST_OWN = 64
_MOST_CHARACTERS = 500
_LONGEST_PIECE = 20


class Pieces(NamedTuple):
    context: list[int]
    own: list[int]


def pieces_of(statement: Statement, numbers: Mapping[str, int]) -> Pieces:
    def of(text: str, most: int) -> Iterable[str]:
        return islice((piece for word in words_of(text) for piece in _split(word, numbers)), most)

    context = [START, "aside" if statement.is_narration else statement.role]
    if statement.role != "note":
        context.append(statement.stage)
    if statement.is_routine:
        context.append("again")
    for line in statement.above[-2:]:
        context += [*of(plain(line.text), _MOST_OF_A_HEADING), ":"]
    context += ["?"] if statement.question else of(statement.before, _MOST_BEFORE)
    own = of(statement.text, _MOST_OWN)
    return Pieces(*([numbers[piece] for piece in (*part, END)] for part in (context, own)))


def words_of(text: str) -> list[str]:
    """In lower case and without accents, as the vocabulary has them."""
    letters = unicodedata.normalize("NFKD", text[:_MOST_CHARACTERS].replace("’", "'"))
    words = words_and_kinds("".join(each for each in letters if unicodedata.category(each) != "Mn"))
    return [part for word in words for part in word.partition("'") if part]


def _split(word: str, numbers: Mapping[str, int]) -> Iterator[str]:
    """The longest known piece first. `##` marks one that continues a word."""
    mark = ""
    while word:
        size = next((n for n in range(min(len(word), _LONGEST_PIECE), 0, -1) if mark + word[:n] in numbers), 0)
        yield mark + word[:size] if size else UNREAD
        word, mark = word[size or len(word) :], "##"
