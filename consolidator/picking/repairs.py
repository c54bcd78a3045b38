"""Keeps a fault with its fix. Alone, the one reads as if it were still so, and the other does not say what it mends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from consolidator.picking.blocks import COLONS, plain
from consolidator.picking.picker import Rating
from consolidator.picking.statements import Statement
from consolidator.text.words import word_set
from episodes.model import Line

_LONGEST = 600  # characters
_MOST_LABEL_WORDS = 3
_FAULT_WORDS = word_set("problem issue bug error symptom symptoms cause diagnosis")
_FIX_WORDS = word_set("fix solution resolution workaround")
_OWN_LABEL = re.compile(r"([^:(`]{2,30})(?:\([^)]*\))?: ")


class _Label(NamedTuple):
    """Such as "Root cause", at a statement's start or on the line above it."""

    side: Literal["fault", "fix"]
    text: str
    scope: tuple[object, ...]  # what a fault and its fix have in common
    line: Line | None = None  # where it has one of its own


class _Part(NamedTuple):
    at: int
    rating: Rating
    label: _Label | None


def with_faults_and_fixes_joined(ratings: Sequence[Rating]) -> list[Rating]:
    found = dict(enumerate(ratings))
    runs = [(key, list(run)) for key, run in groupby(_labelled(ratings), _side_and_scope)]
    for (first, faults), (second, fixes) in pairwise(runs):
        if first and second == ("fix", first[1]) and first[0] == "fault" and (parts := _worth_joining(faults, fixes)):
            for part in parts:
                del found[part.at]
            found[parts[-1].at] = _as_one(parts)
    return [found[at] for at in sorted(found)]


def _side_and_scope(part: _Part) -> tuple[str, tuple[object, ...]] | None:
    return (part.label.side, part.label.scope) if part.label else None


def _labelled(ratings: Sequence[Rating]) -> Iterator[_Part]:
    label = None
    for at, rating in enumerate(ratings):
        statement = rating.statement
        if statement.text.endswith(COLONS) and len(statement.text.split()) <= _MOST_LABEL_WORDS:
            continue  # a label on a line of its own
        label = _own_label(statement) or (label if statement.before else None) or _label_above(statement)
        yield _Part(at, rating, label)


def _own_label(statement: Statement) -> _Label | None:
    found = _OWN_LABEL.match(statement.text)
    return _label(found[1], statement, statement.above) if found else None


def _label_above(statement: Statement) -> _Label | None:
    if not statement.above:
        return None
    *outer, line = statement.above
    label = _label(plain(line.text).rstrip("".join(COLONS)), statement, outer)
    return label and label._replace(line=line)


def _label(text: str, statement: Statement, above: Sequence[Line]) -> _Label | None:
    words = re.findall(r"\w+", text.lower())
    is_fault, is_fix = (not each.isdisjoint(words) for each in (_FAULT_WORDS, _FIX_WORDS))
    if is_fault == is_fix or len(words) > _MOST_LABEL_WORDS:  # "Bug fix" tells both
        return None
    first = statement.lines[0]
    scope = first.role, first.project, first.time.date(), statement.stage, *above
    return _Label("fault" if is_fault else "fix", text, scope)


def _worth_joining(faults: Sequence[_Part], fixes: Sequence[_Part]) -> list[_Part]:
    """The fault's picked statements that there is room for, or else its best one, and the start of the fix."""
    fix = next((each for each in fixes if not each.rating.is_final), None)
    best_first = sorted(
        (each for each in _last_fault(faults) if not each.rating.is_final), key=lambda each: -each.rating.score
    )
    picked = [each for each in best_first if each.rating.is_picked]
    if fix is None or not (picked or fix.rating.is_picked):
        return []
    parts = [fix]
    for part in picked or best_first[:1]:
        if sum(len(each.rating.statement.text) for each in (*parts, part)) <= _LONGEST:
            parts.append(part)
    return sorted(parts, key=lambda each: each.at) if len(parts) > 1 else []


def _last_fault(faults: Sequence[_Part]) -> Sequence[_Part]:
    """In "Bug: …, Bug: …, Fix: …" only the second is mended."""
    start, seen = 0, set()
    for at, part in enumerate(faults):
        if own := _own_label(part.rating.statement):
            name = re.sub(r"[\W\d]", "", own.text.lower())
            start, seen = (at, {name}) if name in seen else (start, seen | {name})
    return faults[start:]


def _as_one(parts: Sequence[_Part]) -> Rating:
    text, lines, said = "", [], None
    for _, rating, label in parts:
        words = rating.statement.text
        if label and label != said and not _own_label(rating.statement):
            words = f"{label.text}: {words}"
            lines += [label.line] if label.line else []
        text += (" " if text.endswith(".") else " – ") + words if text else words
        lines += rating.statement.lines
        said = label
    first, last = parts[0].rating.statement, parts[-1].rating.statement
    above = [line for line in first.above if line not in lines]
    whole = replace(first, text=text, lines=list(dict.fromkeys(lines)), above=above, after=last.after)
    best = max((each.rating for each in parts), key=lambda each: (each.is_picked, each.score))
    return replace(best, statement=replace(whole, before="", lines_before=()), kind="fact")
