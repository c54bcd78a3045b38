"""What the scorer sees of a statement: its words, their shapes, its headings and its place."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from zlib import crc32

from consolidator.picking.blocks import is_heading, is_row, plain
from consolidator.picking.cues import senses
from consolidator.picking.statements import Statement
from consolidator.text.words import STOP_WORDS

BUCKETS = 1 << 17
MOST_CHARACTERS = 500
_HASH = r"(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[\da-f]{7,40}"
_PIECE = re.compile(
    rf"(?P<hash>`{_HASH}`|\b{_HASH}\b)|(?P<date>\d{{4}}-\d\d-\d\d)"
    r"|(?P<code>`[^`]+`)|(?P<url>https?://\S+)|(?P<path>[\w~.-]*/[\w./-]{3,}|\w[\w-]*\.[a-z]{1,4}\b)"
    r"|(?P<name>\w+_\w+|[a-z]+[A-Z]\w*)|(?P<clock>\d\d?:\d\d)|(?P<number>\d[\d,.]*)|[^\W\d]+(?:['’][a-z]+)?|\S"
)
_LABEL = re.compile(r"([^:]{2,30}): ")
WIDE_MARKS = str.maketrans("。，：；！？（）、", ".,:;!?(),")

Vector = dict[int, float]


def vector(statement: Statement) -> Vector:
    """Each group has a length of its own, so that a long statement's many words do not drown its place."""
    text = statement.text[:MOST_CHARACTERS]
    words = words_and_kinds(text)
    return _hashed(
        (1.0, _grams(words)),
        (1.0, _letter_grams(words)),
        (0.8, _grammar(words)),
        (0.6, _headings(statement)),
        (0.6, _cues(statement, words)),
        (0.6, ["is cut off"] if text.rpartition(" ")[2] in STOP_WORDS else []),
        (0.8, _place(statement, words, len(words))),
        (0.6, _glossed(statement, words)),
        (0.3, (f"before {word}" for word in words_and_kinds(statement.before[:MOST_CHARACTERS]))),
    )


def blind_vector(statement: Statement) -> Vector:
    """Only what looks the same in every language: marks, kinds of value, size and place."""
    text = statement.text[:MOST_CHARACTERS].translate(WIDE_MARKS)
    marks = ["<word>" if word[0].isalpha() else word for word in words_and_kinds(text)]
    # A letter of another script takes more bytes, and says more.
    size = (len(text.encode(errors="replace")) + len(text)) // 11
    return _hashed((1.0, marks), (1.0, _place(statement, marks, size)))


def outline_vector(statement: Statement) -> Vector:
    """Enough to tell what kind of thing it says, for a model with few examples."""
    words = words_and_kinds(statement.text[:MOST_CHARACTERS])
    opening = (f"opens {word}" for word in words[:2])
    return _hashed((1.0, words), (0.7, opening), (0.7, _headings(statement)), (1.0, _cues(statement, words)))


def measured(amounts: Mapping[str, float]) -> Vector:
    return {_bucket(f"measure {name}"): float(amount) for name, amount in amounts.items()}


def _bucket(name: str) -> int:
    return crc32(name.encode(errors="replace")) % (BUCKETS - 1) + 1


def _hashed(*groups: tuple[float, Iterable[str]]) -> Vector:
    found: Vector = {0: 1.0}  # the intercept
    for length, names in groups:
        buckets = set(map(_bucket, names))
        found.update(dict.fromkeys(buckets, length / math.sqrt(len(buckets) or 1)))
    return found


def words_and_kinds(text: str) -> list[str]:
    """Values and names in code become their kind, so that no project's own are learned."""
    return [f"<{piece.lastgroup}>" if piece.lastgroup else piece[0].lower() for piece in _PIECE.finditer(text)]


def _grams(words: list[str]) -> Iterable[str]:
    return [*words, *map(" ".join, pairwise(["^", *words, "$"]))]


def _letter_grams(words: list[str]) -> Iterator[str]:
    for word in (f" {each} " for each in words if each.isalpha()):
        yield from (f"#{word[at : at + size]}" for size in (3, 4, 5) for at in range(len(word) - size + 1))


def _grammar(words: list[str]) -> Iterator[str]:
    """The sentence with its subject matter taken out: "the W Ws on W <number>" is a fact about anything."""
    frame = ["^"]
    for word in words:
        ending = next((each for each in ("ing", "ed", "ly", "s") if word.endswith(each)), "")
        part = f"W{ending}" if word.isalpha() and word not in STOP_WORDS else word
        if part != frame[-1]:
            frame.append(part)
    frame.append("$")
    yield from (f"frame {frame[at : at + size]}" for size in (2, 3) for at in range(len(frame) - size + 1))
    yield from (f"frame {frame[:size]}" for size in (4, 5))


def _glossed(statement: Statement, words: list[str]) -> list[str]:
    """A gloss is wordier than English, and its particles mean other things."""
    return [f"glossed {each}" for each in (f"by {statement.role}", *words)] if statement.is_foreign else []


def _headings(statement: Statement) -> Iterator[str]:
    for depth, line in enumerate(reversed(statement.above[-3:])):
        words = [word for word in words_and_kinds(plain(line.text)[:100]) if word.isalpha()]
        yield from (f"under {word[:6]}" for word in words)
        if depth == 0:
            yield from (f"right under {word[:6]}" for word in words)
    if label := _LABEL.match(statement.text):
        yield from (f"right under {word[:6]}" for word in words_and_kinds(label[1]))


def _cues(statement: Statement, words: list[str]) -> Iterator[str]:
    above = [word for line in statement.above[-2:] for word in words_and_kinds(plain(line.text)[:100])]
    for place, some in (("anywhere", words), ("first", words[:2]), ("above", above)):
        yield from (f"cue {place} {sense}" for sense in senses(some) or ["none"])


def _place(statement: Statement, words: list[str], length: int) -> Iterator[str]:
    first = statement.lines[0]
    speaker = "narration" if statement.is_narration else statement.role
    form = "heading" if is_heading(first) else "row" if is_row(first) else "prose"
    size = int(math.log(length + 1, 1.4))
    yield from (f"by {speaker}", f"as {form}", f"size {size}", f"by {speaker} size {size // 2}")
    yield f"by {speaker} at {statement.stage}"
    yield f"by {speaker} routine {statement.is_routine}"
    words = words or [""]
    yield from (f"opens {words[0]}", f"by {speaker} opens {words[0]}", f"ends {words[-1]}")
    yield f"under {min(len(statement.above), 3)} ends {words[-1] == '.'} size {size // 2}"
    yield f"by {speaker} follows {bool(statement.before)} answers {bool(statement.question)}"
