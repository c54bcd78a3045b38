"""Decides which statements go on to the writer. There is no quota."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from consolidator.picking import scorer
from consolidator.picking.forms import is_a_request, is_pasted_code
from consolidator.picking.lessons import Lesson, pull
from consolidator.picking.statements import Statement, is_a_question
from consolidator.picking.subjects import focused_by, ignored_by
from consolidator.picking.wrapping import COLONS
from episodes.text import ELLIPSIS

PICKED_FROM = {
    "note": 0.1,
    "assistant": 0.2,  # below this, its statements are as likely to go stale within the session as to last
    "long prompt": 0.3,  # below this, it is mostly pasted output
    "other": 0.15,  # prompts, and notes that are read through the gloss, are less often worth what they score
}
NEAR_MISS = 0.08  # from here, a statement can be picked for another reason. "All tests pass" scores less
RULE_FROM = 0.4
LONGEST_STATEMENT = 1_000  # bytes. A part of a sentence may say the opposite of the whole.
LIKE_JUNK = "like what you rejected as junk"

Kind = Literal["fact", "rule"]


@dataclass(frozen=True)
class LaterChange:
    by: Statement
    chance: float  # that this or another later statement makes it untrue


@dataclass(frozen=True)
class Rating:
    statement: Statement
    score: float  # 0 for what is no statement of how things are
    is_picked: bool
    reason: str
    is_final: bool = False  # no model is asked whether the user's phrases overrule it
    kind: Kind = "fact"
    later_change: LaterChange | None = None  # if one is likely


@dataclass(frozen=True)
class Picker:
    focus: Sequence[str] = ()
    ignore: Sequence[str] = ()
    lessons: Sequence[Lesson] = ()

    def rate(self, statement: Statement, scored: scorer.Score | None = None) -> Rating:
        """Without the score that it has among its neighbours, it is scored alone."""
        if form := _form_that_states_nothing(statement):
            return Rating(statement, 0, False, form, is_final=True)
        odds, rule, reason = scored or scorer.scores([statement])[0]
        kind: Kind = "rule" if rule >= RULE_FROM and statement.role != "assistant" else "fact"  # only a person's
        if is_a_question(statement.text) and not (kind == "rule" and is_a_request(statement)):
            return Rating(statement, 0, False, "a question", is_final=True)
        if kind == "rule":
            statement = replace(statement, is_before_a_fix=False)  # it holds after the fix too
        if self.lessons and (shift := pull(self.lessons, statement.text, is_a_rule=kind == "rule")):
            odds, reason = odds + shift, "like what you approved" if shift > 0 else LIKE_JUNK
        score = scorer.probability(odds)
        if phrase := ignored_by(statement, self.ignore):
            return Rating(statement, score, False, f'ignore: "{phrase}"', is_final=True)
        if phrase := focused_by(statement, self.focus):
            return Rating(statement, score, True, f'focus: "{phrase}"', kind=kind)
        return Rating(statement, score, score >= _picked_from(statement), reason, kind=kind)


def _picked_from(statement: Statement) -> float:
    if statement.role == "assistant":
        return PICKED_FROM["assistant"]
    if statement.is_in_a_long_prompt:
        return PICKED_FROM["long prompt"]
    is_an_english_note = statement.role == "note" and not statement.is_foreign
    return PICKED_FROM["note" if is_an_english_note else "other"]


def _form_that_states_nothing(statement: Statement) -> str | None:
    if statement.text.startswith(ELLIPSIS) or statement.text.endswith(ELLIPSIS):
        return "cut off"
    if statement.is_in_an_open_task:
        return "an open task"
    if len(statement.text.encode()) > LONGEST_STATEMENT:
        return "too long to be one fact"
    if is_pasted_code(statement):
        return "pasted code"
    return "a lead-in" if statement.text.endswith(COLONS) and len(statement.text.split()) < 8 else None
