"""Finds the text that a prompt only shows, such as a page or a message. An order in it is not the person's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from consolidator.picking.blocks import is_heading, is_prose, plain
from consolidator.picking.glossary import gloss
from consolidator.picking.statements import Statement
from consolidator.picking.wrapping import COLONS
from consolidator.text.language import is_english
from consolidator.text.words import sentences_of
from episodes.model import Line

_MOST_LINES_APART = 2  # any more, and a listing lay between: that was what it led to
_FENCES = ("```", "~~~")
_ANNOUNCES_RULES = re.compile(
    r"\b(?:rules?|conventions?|guidelines?|standards?|polic(?:y|ies)|prefer\w*|remember|mind|note|important"
    r"|always|never|from now|forward|future|things?|feedback|also)\b",
    re.IGNORECASE,
)
_REPORTS = re.compile(r"\b(?:says?|said|writes|wrote|sent|told|replied|suggest(?:s|ed)|their|his|her)\b", re.IGNORECASE)


def with_pastes_marked(statements: Sequence[Statement]) -> list[Statement]:
    """They are all of a log's, in order."""
    messages = (list(each) for _, each in groupby(statements, lambda each: each.message))
    return [each for message in messages for each in (_marked(message) if message[0].role == "user" else message)]


def _marked(prompt: Sequence[Statement]) -> Iterator[Statement]:
    by_number = {line.n: line for each in prompt for line in (*each.lines_above, *each.lines)}
    lines = [by_number[n] for n in sorted(by_number) if n >= prompt[0].message]
    lead_in, first = next((pair for pair in pairwise(lines) if _shows(*pair)), (None, None))
    if lead_in is None or first is None:
        yield from prompt
        return
    # Nothing marks a paste's end, but a last paragraph of its own is mostly the person's again.
    last = next(line for line in reversed(lines) if not line.parents or line is first or not is_prose(line))
    end = last.n if last.n > first.n and is_prose(last) else lines[-1].n + 1
    for statement in prompt:
        yield replace(statement, shown_after=lead_in) if lead_in.n < statement.lines[-1].n < end else statement


def _shows(line: Line, following: Line) -> bool:
    text = plain(line.text)
    if not text.endswith(COLONS) or not is_prose(line):
        return False
    if following.n - line.n > _MOST_LINES_APART or following.text.startswith(_FENCES):
        return False
    lead_in = sentences_of(text)[-1]
    words = lead_in if is_english(lead_in) else gloss(lead_in)
    if _REPORTS.search(words):
        return True
    is_a_list = not is_prose(following) and not is_heading(following)
    return not (is_a_list or _ANNOUNCES_RULES.search(words))
