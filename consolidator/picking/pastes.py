"""Finds the text that a prompt only shows, such as a page or a message. An order in it is not the person's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from consolidator.picking.blocks import is_a_block_quote, is_heading, is_prose, plain
from consolidator.picking.framing import points_ahead
from consolidator.picking.glossary import as_english, gloss
from consolidator.picking.statements import Statement
from consolidator.picking.wrapping import COLONS
from consolidator.text.language import is_english
from consolidator.text.words import sentences_of
from episodes.model import Line

_MOST_LINES_APART = 2  # any more, and a listing lay between: that was what it led to
_FENCES = ("```", "~~~")
_ANNOUNCES_RULES = re.compile(
    r"\b(?:rules?|conventions?|instructions?|constraints?|guidelines?|prefer\w*|remember|mind|always|never|from now"
    r"|polic(?:y|ies)|important|note|future|forward|feedback"
    r"|(?:claude|agents|gemini)\.md|want you to \w+\W*\Z)",
    re.IGNORECASE,
)
_REPORTS = re.compile(r"\b(?:says?|said|writes|wrote|sent|told|replied|their|his|her)\b", re.I)
_SAID_BEFORE = re.compile(r"\b(?:i|we)\b\S* (?:\w+ ){0,2}(?:told|said|wrote)\b", re.IGNORECASE)


def with_pastes_marked(statements: Sequence[Statement]) -> list[Statement]:
    """They are all of a log's, in order."""
    messages = (list(each) for _, each in groupby(statements, lambda each: each.message))
    marked = (each for message in messages for each in (_marked(message) if message[0].role == "user" else message))
    return [replace(each, shown_after=each.lines[0]) if _is_cited(each) else each for each in marked]


def speaks_of_rules(line: Line) -> bool:
    return bool(_ANNOUNCES_RULES.search(as_english(plain(line.text))))


def _is_cited(statement: Statement) -> bool:
    """A person puts `>` before the words that they are answering."""
    return statement.role == "user" and not statement.shown_after and is_a_block_quote(statement.lines[0])


def _marked(prompt: Sequence[Statement]) -> Sequence[Statement]:
    by_number = {line.n: line for each in prompt for line in (*each.lines_above, *each.lines)}
    lines = [by_number[n] for n in sorted(by_number) if n >= prompt[0].message]
    start = next((at for at, pair in enumerate(pairwise(lines), 1) if _shows(*pair)), None)
    if start is None:
        return prompt
    lead_in, end = lines[start - 1], _end_of_a_paste(lines[start:])
    return [replace(each, shown_after=lead_in) if lead_in.n < each.lines[-1].n < end else each for each in prompt]


def _end_of_a_paste(lines: Sequence[Line]) -> int:
    """The number of the line after it. Nothing marks that, but a last paragraph is mostly the person's again."""
    last = next((line for line in reversed(lines[1:]) if not line.parents or not is_prose(line)), None)
    end = last.n if last and is_prose(last) else lines[-1].n + 1
    if any(map(is_heading, lines)):  # a page has "Rules:" of its own
        return end
    return next((line.n for line in lines[1:] if line.n < end and _ANNOUNCES_RULES.search(_as_a_lead_in(line))), end)


def _shows(line: Line, following: Line) -> bool:
    words = _as_a_lead_in(line)
    if not words or following.n - line.n > _MOST_LINES_APART or following.text.startswith(_FENCES):
        return False
    if _REPORTS.search(words):
        return not _SAID_BEFORE.search(words)
    looks_pasted = is_heading(following) or (is_prose(following) and points_ahead(words))
    return looks_pasted and not _ANNOUNCES_RULES.search(words)


def _as_a_lead_in(line: Line) -> str:
    """Its last sentence in English, if that leads to something."""
    text = plain(line.text)
    if not (text.endswith(COLONS) and is_prose(line)):
        return ""
    words = sentences_of(text)[-1]
    return words if is_english(words) else gloss(words)
