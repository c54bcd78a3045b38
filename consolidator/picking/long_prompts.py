"""Marks what stands in a long prompt. Few people type that much: it is a program's output, a page or a template."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from consolidator.picking.blocks import is_heading, is_prose
from consolidator.picking.pastes import announces_rules
from consolidator.picking.statements import Statement

LONG_FROM, BRIEF_FROM = 10, 30  # statements
_HEADINGS_OF_A_BRIEF = 2


def with_long_prompts_marked(statements: Sequence[Statement]) -> list[Statement]:
    """They are all of a log's, in order."""
    messages = (list(each) for _, each in groupby(statements, lambda each: each.message))
    return [each for message in messages for each in (_marked(message) if _is_long(message) else message)]


def _is_long(message: Sequence[Statement]) -> bool:
    return message[0].role == "user" and len(message) >= LONG_FROM


def _marked(prompt: Sequence[Statement]) -> Iterator[Statement]:
    """The first line is mostly the person's own."""
    brief = _lines_of_a_brief(prompt)
    for each in prompt:
        n = each.lines[0].n
        yield replace(each, is_in_a_long_prompt=n > each.message, is_in_a_brief=n in brief)


def _lines_of_a_brief(prompt: Sequence[Statement]) -> range:
    """A document that sets one job, such as what a slash command expands to. A last paragraph may be the person's."""
    lines = {line.n: line for each in prompt for line in (*each.lines_above, *each.lines) if line.n >= each.message}
    headings = sorted(n for n, line in lines.items() if is_heading(line))
    if len(prompt) < BRIEF_FROM or len(headings) < _HEADINGS_OF_A_BRIEF:
        return range(0)
    if any(announces_rules(line) for n, line in lines.items() if n < headings[0]):
        return range(0)
    last = lines[max(lines)]
    return range(headings[0], last.n if is_prose(last) else last.n + 1)
