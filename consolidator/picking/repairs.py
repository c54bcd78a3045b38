"""Finds the faults that a log goes on to fix. They are mostly told in the present tense, as if they were still so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from consolidator.picking.blocks import plain
from consolidator.picking.glossary import gloss
from consolidator.picking.statements import Statement, is_a_question
from consolidator.picking.titles import heading_of
from consolidator.text.words import stems_of
from episodes.model import Line

# A whole label, so that "Error tracking" and "Screen resolution" are none.
_LABEL = re.compile(
    r"(?:(?:the|root|real|actual|underlying) )*"
    r"(?:(?P<fault>problem|issue|bug|error)|(?P<symptom>symptoms?)|(?P<cause>cause|diagnosis)|fix(?:ed)?|solution|resolution)"
    r"(?: (?:statement|found|identified|applied|built|implemented|deployed))?(?: #?\d+)?(?: ?\([^)]*\))?(?::|$)",
    re.IGNORECASE,
)
_NOT_MADE = re.compile(
    r"\b(?:none|tbd|to-?do|pending|propos\w+|yet|won.?t|should|could|would|will|can|might|maybe)\b", re.IGNORECASE
)
_COLON = re.compile("[:：]")
_LONGEST_GLOSSED = 30  # characters
_OPENING_WORDS, _LEAST_SHARED_WORDS = 5, 2
_MOST_BETWEEN = 2  # statements


class _Label(NamedTuple):
    part: str | None  # which part of a fault it tells of. A fix has none
    day: date
    message: int
    above: tuple[int, ...]  # numbers of lines
    line: int
    text: str


def with_fixed_faults_marked(statements: Sequence[Statement]) -> list[Statement]:
    """They are all of a log's, in order."""
    fixed = set(_before_a_fix(statements))
    return [replace(each, is_before_a_fix=True) if at in fixed else each for at, each in enumerate(statements)]


def _before_a_fix(statements: Sequence[Statement]) -> Iterator[int]:
    waiting: list[int] = []
    opened: dict[str, _Label] = {}  # the labels of those that wait
    last, since_last = None, 0
    for at, statement in enumerate(statements):
        label = _own_label(statement) or (last if statement.before else None) or _label_above(statement)
        since_last += 1
        if not label and last and since_last <= _MOST_BETWEEN and _is_beside(statement, last):
            continue  # a remark between the fault and its fix
        follows = label and last and _follows(label, last)
        if follows and label and not label.part and _is_made(statement, label):
            # "Fixed:" also opens an entry of its own, and after a remark so may any label.
            is_its_fix = since_last == 1 and not label.text.lower().startswith("fixed")
            if is_its_fix or _are_on_one_subject(statement, [statements[each] for each in waiting]):
                yield from waiting
        # In "Bug: …, Problem: …, Fix: …" only the second is fixed.
        if not (follows and label and label.part and opened.get(label.part, label) == label):
            waiting, opened = [], {}
        if label and label.part:
            waiting.append(at)
            opened[label.part] = label
        last, since_last = label, 0


def _follows(label: _Label, last: _Label) -> bool:
    """Beside it or right under it."""
    is_in_its_section = label.above in (last.above, (*last.above, last.line))
    return is_in_its_section and (label.day, label.message) == (last.day, last.message)


def _is_beside(statement: Statement, label: _Label) -> bool:
    """Under a heading that they share. In a bare list of the day's work, the next entry is about something else."""
    above = tuple(line.n for line in statement.above)
    return above == label.above and heading_of(statement) is not None


def _are_on_one_subject(fix: Statement, fault: Sequence[Statement]) -> bool:
    said = stems_of(" ".join(each.text for each in fault))
    return len(said & stems_of(f"{fix.text} {fix.after}")) >= _LEAST_SHARED_WORDS


def _is_made(fix: Statement, label: _Label) -> bool:
    words = fix.text.removeprefix(label.text).lstrip(" :：")
    opening = " ".join([label.text, *(gloss(words) if fix.is_foreign else words).split()[:_OPENING_WORDS]])
    return not (fix.is_in_an_open_task or is_a_question(fix.text) or _NOT_MADE.search(opening))


def _own_label(statement: Statement) -> _Label | None:
    return _label(statement.text, [*statement.above, statement.lines[0]], statement)


def _label_above(statement: Statement) -> _Label | None:
    above = statement.above
    return _label(plain(above[-1].text), above, statement) if above else None


def _label(text: str, path: Sequence[Line], statement: Statement) -> _Label | None:
    """`path` is the line that it is on, after those above it."""
    words = _COLON.split(text, maxsplit=1)[0]
    found = _LABEL.match(text)
    if not found and statement.is_foreign and len(words) <= _LONGEST_GLOSSED:
        found = _LABEL.fullmatch(gloss(words).strip())
    if not found:
        return None
    *above, line = path
    return _Label(found.lastgroup, line.time.date(), statement.message, tuple(each.n for each in above), line.n, words)
