"""What a paragraph or a bullet stands under.

A line's own `parents` are part of its key. What is found beyond them is kept here, so that no line is read again.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from consolidator.picking.blocks import Block, is_a_block_quote, is_a_tables_rule, is_heading, is_prose, is_row, plain
from consolidator.picking.framing import WORDS_OF_A_SCOPE, only_turns, points_ahead, proposes, turning_words
from consolidator.picking.wrapping import COLONS, breaks_off
from episodes.markdown.outline import is_beside
from episodes.model import Line

_LONGEST = 1_200  # characters. Everything under it reads it again, so of a longer one a line stands alone
_LABEL_WORDS, _TURNING_LABEL_WORDS = 4, 12
_LONGEST_PROPOSAL = 120  # characters
_MOST_LINES_APART = 2
_BULLET_HEADING = re.compile(r"- #{1,6} ")
_OPTION = re.compile(r"(?:option|alternative|idea|proposal) \w+: ", re.IGNORECASE)
_STATUS = re.compile(r"status:?", re.IGNORECASE)
_NOT_IN_FORCE = re.compile(
    r"\W*(?:superseded\b|(?:proposed|rejected|deprecated|draft|obsolete|abandoned)[\W\d]*(?:\(|\Z))", re.IGNORECASE
)


class Parent(NamedTuple):
    whole: Line  # unwrapped, and with `#` marks if it is an underlined heading
    lines: Sequence[Line]  # as they are written


class Parents:
    """For one episode, whose blocks it must be asked about in order."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._by_number = {line.n: Parent(line, [line]) for line in reversed(lines) if line.role != "tool"}
        self.begin_a_message()

    def begin_a_message(self) -> None:
        self._section: int | None = None  # a heading that is underlined with dashes
        self._opener: int | None = None  # in "We do not want to", with no colon, the list under it ends the sentence
        self._label: int | None = None  # "Staging", on a line of its own, holds for the list or paragraph after it
        self._outer_label: int | None = None  # "Rejected ideas", with that label right under it
        self._citing: int | None = None  # "The vendor claims:" holds for the block quote after it
        self._bullet: Line | None = None  # Logseq's `- ## Staging` holds for its siblings, if it has no children
        self._frame: Line | None = None  # a record's status, or the lead-in of a proposal
        self._framed: set[int] = set()  # it holds for what has these parents
        self._last: Block | None = None

    def of(self, block: Block) -> list[Parent]:
        """Outermost first."""
        first = block.lines[0]
        self._close(block)
        known = (self._by_number[n] for n in first.parents if n in self._by_number)
        found = [each for each in known if self._governs(each.whole, first)]
        numbers = self._section, self._opener, self._outer_label, self._label, self._citing
        found += (self._by_number[n] for n in numbers if n is not None)
        found += (self._by_number[line.n] for line in (self._bullet, self._frame) if line)
        self._remember(block)
        return sorted({each.whole.n: each for each in found}.values(), key=lambda each: each.whole.n)

    def heads_a_table(self, line: Line) -> bool:
        """With no rule under it, a first row is one like the others."""
        below = self._by_number.get(line.n + 1) if is_row(line) else None
        return below is not None and below.whole.parents[-1:] == (line.n,) and is_a_tables_rule(below.whole)

    def _governs(self, parent: Line, line: Line) -> bool:
        """A plain log's first entry is the parent of the next ones, and no heading for them."""
        if is_row(parent):
            return self.heads_a_table(parent)
        words = plain(parent.text)
        is_marked = words[:1] != parent.text[0] or words.endswith(COLONS)
        return is_marked or (parent.text[0].isupper() and line.text[0].islower())

    def _close(self, block: Block) -> None:
        """Ends what does not reach this block."""
        first, last = block.lines[0], self._last
        if last and (is_prose(first) or is_heading(first) or first.n > last.lines[-1].n + 1):
            self._opener = None
        if last and _leads_to_a_quotation(last, first):
            self._citing = last.lines[-1].n
        elif not (last and is_a_block_quote(first) and first.n == last.lines[-1].n + 1):
            self._citing = None
        if block.is_underlined or first.text.startswith(("# ", "## ")):
            self._section = None
        if last and self._label == last.lines[0].n:
            self._after_a_label(last, block)
        elif is_heading(first) or is_prose(first):
            self._label = self._outer_label = None
        if self._bullet and (
            _BULLET_HEADING.match(first.text) or is_heading(first) or not is_beside(self._bullet, first)
        ):
            self._bullet = None
        if not self._framed.issubset(first.parents):
            self._frame, self._framed = None, set()

    def _after_a_label(self, label: Block, block: Block) -> None:
        own, first = label.lines[0], block.lines[0]
        led_to_code = any(n in self._by_number for n in range(own.n + 1, first.n))
        if is_heading(first) and not led_to_code and _frames_a_reply(label):
            self._frame, self._framed = own, set()
        is_elsewhere = led_to_code or is_heading(first) or not set(own.parents) <= set(first.parents)
        if is_elsewhere or (is_prose(first) and (_is_a_label(block) or not _heads_prose(label))):
            self._label, self._outer_label = None, own.n if not is_elsewhere and _outranks(label, block) else None

    def _remember(self, block: Block) -> None:
        first, last, lines = block.lines[0], block.lines[-1], block.paragraph
        text = f"{'#' * block.level} {' '.join(line.text for line in lines)}".lstrip()
        if first.text != text and len(text) <= _LONGEST:
            self._by_number |= dict.fromkeys((line.n for line in lines), Parent(replace(first, text=text), lines))
        if block.level > 1:
            self._section = first.n
        if is_prose(first) and breaks_off(last.text):
            self._opener = last.n
        if _is_a_label(block):
            self._label = first.n
        if _BULLET_HEADING.match(first.text):
            self._bullet = first
        self._remember_a_status(block)
        self._last = block

    def _remember_a_status(self, block: Block) -> None:
        """A decision record's words hold only if it was accepted."""
        first, above = block.lines[0], self._last
        if _is_a_status_not_in_force(block.text) and first.parents:
            self._frame, self._framed = first, set(first.parents)
        elif above and _STATUS.fullmatch(above.text) and _NOT_IN_FORCE.match(block.text) and above.lines[0].parents:
            self._frame, self._framed = first, set(above.lines[0].parents)


def _is_a_status_not_in_force(text: str) -> bool:
    label, _, value = text.partition(": ")
    return bool(_STATUS.fullmatch(label) and _NOT_IN_FORCE.match(value))


def may_end_a_record(line: Line) -> bool:
    """As `Status: Superseded` does, or a bare `Rejected` under that word."""
    text = plain(line.text)
    return _is_a_status_not_in_force(text) or bool(_NOT_IN_FORCE.match(text))


def _is_a_label(block: Block) -> bool:
    written, words = block.lines[0].text, block.text.split()
    if _is_a_proposal(block):
        return True
    if len(block.lines) > 1 or block.is_underlined or not is_prose(block.lines[0]) or not words:
        return False
    if block.text.endswith(COLONS) or (written.startswith("**") and written.endswith("**")):
        most = _TURNING_LABEL_WORDS if turning_words(block.text) else _LABEL_WORDS
        is_a_statement = block.text.endswith((".", "!", "?")) or (": " in block.text and not _OPTION.match(block.text))
        return len(words) <= most and not is_a_statement
    if len(words) > _LABEL_WORDS or not words[0][0].isupper() or not all(map(str.isalpha, words)):
        return False
    is_a_name = len(words) <= WORDS_OF_A_SCOPE and not words[0].endswith("ed")  # and no entry: "Fixed login"
    return is_a_name or bool(turning_words(block.text))


def _is_a_proposal(block: Block) -> bool:
    """With no colon, "Here is what I would do." still heads the list after it."""
    first = block.lines[0]
    return (
        first.role == "assistant" and is_prose(first) and len(block.text) <= _LONGEST_PROPOSAL and proposes(block.text)
    )


def _heads_prose(label: Block) -> bool:
    """In a plain log, words with no mark are just the entry before. And "Why this matters:" is no subject."""
    is_marked = label.text.endswith(COLONS) or label.text.isupper() or label.lines[0].text.startswith("**")
    return is_marked and (len(label.text.split()) <= WORDS_OF_A_SCOPE or bool(turning_words(label.text)))


def _outranks(label: Block, following: Block) -> bool:
    """Of two labels of one form, the first may be an empty section."""
    is_bolder = label.lines[0].text.startswith("**") and not following.lines[0].text.startswith("**")
    turns = only_turns(label.text) or (label.text.endswith(COLONS) and bool(turning_words(label.text)))
    return is_bolder and turns and _is_a_label(following)


def _leads_to_a_quotation(block: Block, quoted: Line) -> bool:
    own = block.lines[-1]
    is_a_lead_in = block.text.endswith(COLONS) and is_prose(block.lines[0]) and not is_a_block_quote(own)
    return is_a_lead_in and is_a_block_quote(quoted) and quoted.n - own.n <= _MOST_LINES_APART


def _frames_a_reply(label: Block) -> bool:
    """As "Here is what I propose:" does, above headings of its own."""
    leads_on = label.lines[0].role == "assistant" and label.text.endswith(COLONS)
    return (leads_on and bool(turning_words(label.text))) or (_is_a_proposal(label) and points_ahead(label.text))
