"""Marks what stands in a long prompt. Few people type that much: it is a program's output, a page or a template."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from consolidator.picking.blocks import is_heading, is_prose
from consolidator.picking.pastes import speaks_of_rules
from consolidator.picking.statements import Statement
from episodes.model import Line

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
    brief = _brief_in(prompt) if len(prompt) >= BRIEF_FROM else ()
    for each in prompt:
        n = each.lines[0].n
        shown_after = each.shown_after or (brief[0] if brief and brief[0].n <= n <= brief[-1].n else None)
        yield replace(each, is_in_a_long_prompt=n > each.message, shown_after=shown_after)


def _brief_in(prompt: Sequence[Statement]) -> Sequence[Line]:
    """A document that sets one job, such as what a slash command expands to. The prose around it is the person's."""
    by_number = {line.n: line for each in prompt for line in (*each.lines_above, *each.lines)}
    lines = [by_number[n] for n in sorted(by_number) if n >= prompt[0].message]
    headings = [at for at, line in enumerate(lines) if is_heading(line)]
    if len(headings) < _HEADINGS_OF_A_BRIEF:
        return ()
    start, end = headings[0], max(at for at, line in enumerate(lines, 1) if not is_prose(line))
    is_a_page_of_rules = any(map(speaks_of_rules, [*lines[: start + 1], *lines[end:][-1:]]))
    return () if is_a_page_of_rules else lines[start:end]
