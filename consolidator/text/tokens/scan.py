"""Walks a text once and yields its hard tokens."""

import re
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache

from consolidator.text.language import is_english
from consolidator.text.tokens import (
    chinese,
    dates,
    foreign_dates,
    foreign_numbers,
    foreign_words,
    quantities,
    symbols,
    units,
)
from consolidator.text.tokens.number_words import number_at
from consolidator.text.tokens.token import Token, token, widened

UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7af"
_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
# One character for one, so that positions hold. The last four match ASCII letters in a case-blind pattern.
_LOOKALIKES = str.maketrans("‐‑‒–−\u00a0\u202f\u2009μ’ſıİ\u212a", "-----   µ'siIK") | {
    code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()
}
_PIECE = re.compile(r"[\w$€£¥₹~./\\@-][\w$€£¥₹~./\\@+-]*")
_PART = re.compile(r"[^/\\@+]+")
_HYPHENATED_PART = re.compile(r"[^-]+")
_CODE_SPAN = re.compile(r"`[^`]+`")
_SET_TO = re.compile(r"(?<=\w)=[\"']?(?=[^\W\d])")  # the word in DEBUG=false is code
_EMPHASIS = re.compile(r"(?<!\w)(?:_([^\W_][^_]{0,200})_|__([^\W_][^_]{0,100} [^_]{0,100})__)(?!\w)")
_DOUBLE_DOT = re.compile(r"(?<=\d)\.\.(?=\d)")
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_OPENING_WORDS = {*units.NUMBER_WORDS, *dates.MONTHS, *(m[:3] for m in dates.MONTHS), "sept", "minus"}
_OPENING_WORDS |= {"usd", "eur", "gbp", "chf", "a", *foreign_words.MONTHS}
_CHINESE_RANGE = re.compile(r"(?<=\d)[到至～](?=\d)")
_NO_BREAK_GROUP = re.compile(r"\D{0,5}\d{1,3}[\u00a0\u202f\u2009]\d")
LONGEST_TOKEN = 2_000
_LONGEST_WORD = 80


def normalise(text: str) -> str:
    """Evens out dashes, spaces and wide digits, keeping every position."""
    if not text.isascii():
        text = _UNSPACED.sub(" ", _CHINESE_RANGE.sub("→", _evened(text)))
    if "_" in text:
        text = _EMPHASIS.sub(lambda found: found[0].replace("_", " "), text)
    return _DOUBLE_DOT.sub(" →", text) if ".." in text else text


def _evened(text: str) -> str:
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_LOOKALIKES))


def hard_tokens(text: str, written_on: date | None = None) -> list[Token]:
    if text.isascii() or not _UNSPACED.search(text):
        return _Scanner(normalise(text), written_on, text).scan()
    rest = list(normalise(text))
    # One inside a path or an address is a part of that.
    spelled = {n for url in symbols.URL.finditer("".join(rest)) for n in range(*url.span())}
    found = [each for each in chinese.tokens_in(_evened(text), written_on) if each.start not in spelled]
    for each in found:
        rest[each.start : each.end] = " " * len(each.text)
    return sorted(found + _Scanner("".join(rest), written_on, text).scan(), key=lambda each: each.start)


def _is_plain_word(piece: str) -> bool:
    """The quick way past most of a sentence."""
    word = piece.rstrip(".")
    return word.isalpha() and (word.islower() or word[0].isupper()) and not _may_open_a_token(word[:_LONGEST_WORD])


@lru_cache(maxsize=20_000)
def _may_open_a_token(word: str) -> bool:
    return word.lower() in _OPENING_WORDS or number_at(word, 0) is not None


class _Scanner:
    def __init__(self, text: str, written_on: date | None, as_written: str) -> None:
        self.text = text
        self.as_written = as_written
        self.written_on = written_on
        self.in_code = {n for span in _CODE_SPAN.finditer(text) for n in range(*span.span())}
        self.in_code |= {sign.end() for sign in _SET_TO.finditer(text)}
        self.found: list[Token] = []

    @cached_property
    def is_foreign(self) -> bool:
        """Has it a decimal comma? Chinese and Japanese have none."""
        return not is_english(self.as_written) and not _UNSPACED.search(self.as_written)

    def scan(self) -> list[Token]:
        position, text = 0, self.text
        while piece := _PIECE.search(text, position):
            start, end = piece.span()
            if _is_plain_word(piece[0]) and start not in self.in_code and not text.startswith((":", "()"), end):
                position = end
            elif end - start > LONGEST_TOKEN:
                self.found.append(token(piece[0], "identifier", start, {piece[0]}))
                position = end
            else:
                position = self._read_piece(start, end)
        return self.found

    def _read_piece(self, position: int, end: int) -> int:
        while position < end:
            position = self._read_shaped(position) or self._read_symbol(position) or position + 1
        return position

    def _read_shaped(self, at: int) -> int | None:
        """Reads a token that has a pattern of its own, and returns where it ends."""
        text = self.text
        if match := symbols.URL.match(text, at):
            found = symbols.url_token(match)
        elif match := symbols.ENDPOINT.match(text, at):
            found = symbols.endpoint_token(match)
        elif match := symbols.COLON_ADDRESS.match(text, at):
            found = token(match[0], "address", at, {match[0].lower()})
        elif match := symbols.FLAG.match(text, at):
            found = token(match[0], "flag", at, {match[0]})
        elif foreign := self._foreign_date(at):
            self.found.append(foreign)
            return foreign.end
        elif match := dates.DATE.match(text, at):
            found = dates.date_token(match, self.written_on)
        elif match := dates.TIME.match(text, at):
            found = dates.time_token(match)
        else:
            return self._read_quantity(at)
        self.found.append(found)
        return self._past(match.end())

    def _past(self, end: int) -> int:
        """What follows a slash here is a rate or a fraction, not a path from the root."""
        return end + self.text.startswith("/", end)

    def _foreign_date(self, at: int) -> Token | None:
        if not foreign_dates.may_start_at(self.text, at):
            return None
        found = foreign_dates.date_at(self.text, at, self.written_on, is_foreign=self.is_foreign)
        return found or foreign_dates.time_at(self.text, at, is_foreign=self.is_foreign)

    def _read_quantity(self, at: int) -> int | None:
        match = quantities.QUANTITY.match(self.text, at)
        if match and self._opens_a_symbol(match):
            return None
        if foreign := self._foreign_quantities(at):
            self.found += foreign
            return self._past(foreign[-1].end)
        if match and (found := quantities.quantity(match)):
            if foreign_numbers.is_two_faced(written := match["digits"] or ""):
                found = widened(found, foreign_numbers.spelled(written, found))
            self.found.append(found)
        return match and self._past(match.end())

    def _foreign_quantities(self, at: int) -> list[Token]:
        if not foreign_numbers.may_start_at(self.text, at):
            return []
        if found := foreign_numbers.in_words(self.text, at, is_foreign=self.is_foreign):
            return [found]
        gaps_bind = bool(_NO_BREAK_GROUP.match(self.as_written, at))
        return foreign_numbers.in_digits(self.text, at, is_foreign=self.is_foreign, gaps_bind=gaps_bind)

    def _opens_a_symbol(self, number: re.Match[str]) -> bool:
        """True for the 2026 of `2026-notes.md`."""
        if not number["digits"] or not self.text.startswith(("-", "/"), number.end()):
            return False
        whole = symbols.SYMBOL.match(self.text, number.start(), number.end() + 100)
        if not whole or whole.end() <= number.end():  # as in "100 MB/s"
            return False
        return symbols.symbol_token(whole[0], 0, is_code=False) is not None

    def _read_symbol(self, at: int) -> int | None:
        match = symbols.SYMBOL.match(self.text, at)
        if not match:
            return None
        is_code = at in self.in_code or self.text.startswith("()", match.end())
        if found := symbols.symbol_token(match[0], at, is_code=is_code):
            self.found.append(found)
            return match.end()
        parts = _PART if _PART.fullmatch(match[0]) is None else _HYPHENATED_PART
        for part in parts.finditer(match[0]):
            if part[0] != match[0]:
                inner = _Scanner(part[0], self.written_on, part[0]).scan()
                self.found += [replace(each, start=each.start + at + part.start()) for each in inner]
        return match.end()
