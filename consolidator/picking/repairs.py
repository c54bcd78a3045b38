"""Finds the faults that a log goes on to fix. They are mostly told in the present tense, as if they were still so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from consolidator.picking.blocks import plain
from consolidator.picking.picker import Rating
from consolidator.picking.statements import Statement
from episodes.model import Line

# A whole label, so that "Error tracking" and "Screen resolution" are none.
_LABEL = re.compile(
    r"(?:(?:the|root|real|actual|underlying) )*"
    r"(?:(?P<fault>problem|issue|bug|error|symptoms?|cause|diagnosis)|fix|solution|resolution)"
    r"(?: (?:statement|found|identified|applied|built|implemented|deployed))?(?: #?\d+)?(?: ?\([^)]*\))?(?::|$)",
    re.IGNORECASE,
)


class _Section(NamedTuple):
    day: date
    message: str  # empty in a note
    above: tuple[Line, ...]


class _Label(NamedTuple):
    fault: str | None  # its word for the fault. A fix has none
    section: _Section
    line: int


def with_fixed_faults_marked(ratings: Sequence[Rating]) -> list[Rating]:
    """A rule holds after the fix too."""
    fixed = set(_before_a_fix([each.statement for each in ratings]))
    return [
        replace(each, statement=replace(each.statement, is_before_a_fix=True))
        if at in fixed and each.kind != "rule"
        else each
        for at, each in enumerate(ratings)
    ]


def _before_a_fix(statements: Sequence[Statement]) -> Iterator[int]:
    waiting: list[int] = []
    opened: dict[str, _Label] = {}  # the labels of those that wait
    last = None
    for at, statement in enumerate(statements):
        label = _own_label(statement) or (last if statement.before else None) or _label_above(statement)
        follows = label and last and label.section == last.section
        if follows and label and not label.fault:
            yield from waiting
        # In "Bug: …, Bug: …, Fix: …" only the second is fixed.
        if not (follows and label and label.fault and opened.get(label.fault, label) == label):
            waiting, opened = [], {}
        if label and label.fault:
            waiting.append(at)
            opened[label.fault] = label
        last = label


def _own_label(statement: Statement) -> _Label | None:
    return _label(statement.text, statement.lines[0], statement.above)


def _label_above(statement: Statement) -> _Label | None:
    above = statement.above
    return _label(plain(above[-1].text), above[-1], above[:-1]) if above else None


def _label(text: str, line: Line, above: Sequence[Line]) -> _Label | None:
    if not (found := _LABEL.match(text)):
        return None
    section = _Section(line.time.date(), "" if line.role == "note" else line.key_stem, tuple(above))
    return _Label(found["fault"] and found["fault"].lower(), section, line.n)
