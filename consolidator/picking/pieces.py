"""What the encoder sees: neighbouring statements with their speakers and headings, as numbered word pieces."""

import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from consolidator.picking.blocks import plain
from consolidator.picking.features import MOST_CHARACTERS, words_and_kinds
from consolidator.picking.statements import Statement

START, END, UNREAD = "[CLS]", "[SEP]", "[UNK]"
MOST_PIECES = 160
_MOST_HEADINGS, _MOST_OF_A_HEADING = 3, 10
_MOST_OWN = 60
_MOST_OF_A_NEIGHBOUR = 12
_LONGEST_PIECE = 20


class Stretch(NamedTuple):
    """As much of a log as the encoder reads at once."""

    pieces: list[int]
    spans: dict[int, range]  # where each statement that is asked about lies, by its position in the log


def stretches_of(
    statements: Sequence[Statement], asked: Container[int], numbers: Mapping[str, int]
) -> Iterator[Stretch]:
    """Of a statement that is not asked about it holds only the start, and only beside one that is."""
    stretch, last = Stretch([numbers[START]], {}), None
    for at, statement in enumerate(statements):
        if not any(near in asked for near in (at - 1, at, at + 1)):
            continue
        own = [*_pieces(statement.text, _MOST_OWN if at in asked else _MOST_OF_A_NEIGHBOUR, numbers), END]
        setting = _setting(statement, last, numbers)
        if len(stretch.pieces) + len(setting) + len(own) > MOST_PIECES:
            if stretch.spans:
                yield stretch
            stretch, setting = Stretch([numbers[START]], {}), _setting(statement, None, numbers)
        stretch.pieces.extend(numbers[piece] for piece in (*setting, *own))
        if at in asked:
            stretch.spans[at] = range(len(stretch.pieces) - len(own), len(stretch.pieces))
        last = statement
    if stretch.spans:
        yield stretch


def parts_of(pieces: Sequence[int], spans: Sequence[range]) -> list[int]:
    """1 for a piece of a statement that is asked about, and 0 for any other."""
    return [int(any(at in span for span in spans)) for at in range(len(pieces))]


def _setting(statement: Statement, last: Statement | None, numbers: Mapping[str, int]) -> list[str]:
    """Who speaks and under which headings, as far as that has changed since the last statement."""
    setting = [] if last and _speaker(last) == _speaker(statement) else _speaker(statement)
    for line in statement.above[-_MOST_HEADINGS:]:
        if not last or not (line in last.above or last.lines[-1].text in line.text):
            setting += ["#", *_pieces(plain(line.text), _MOST_OF_A_HEADING, numbers), ":"]
    setting.append("?" if statement.question else "-" if statement.before else "*")
    marks = {"again": statement.is_routine, "foreign": statement.is_foreign}
    return setting + [piece for piece, applies in marks.items() if applies]


def _speaker(statement: Statement) -> list[str]:
    if statement.role == "note":
        return ["note"]
    return ["aside" if statement.is_narration else statement.role, statement.stage]


def _pieces(text: str, most: int, numbers: Mapping[str, int]) -> Iterator[str]:
    return islice((piece for word in words_of(text) for piece in split(word, numbers)), most)


def words_of(text: str) -> list[str]:
    """In lower case and without accents, as the vocabulary has them."""
    letters = unicodedata.normalize("NFKD", text[:MOST_CHARACTERS].replace("’", "'"))
    words = words_and_kinds("".join(each for each in letters if unicodedata.category(each) != "Mn"))
    return [part for word in words for part in word.partition("'") if part]


def split(word: str, numbers: Mapping[str, int]) -> Iterator[str]:
    """The longest known piece first. `##` marks one that continues a word."""
    mark = ""
    while word:
        size = next((n for n in range(min(len(word), _LONGEST_PIECE), 0, -1) if mark + word[:n] in numbers), 0)
        yield mark + word[:size] if size else UNREAD
        word, mark = word[size or len(word) :], "##"
