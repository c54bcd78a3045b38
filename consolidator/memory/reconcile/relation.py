"""How two facts relate.

Code alone merges equal sentences, and supersedes where only the value differs. For the rest a judge must agree, and
what code or a trained model reads in them can only make its answer count for less, or put the pair before a person.
"""

import math
import re
from collections.abc import Callable, Iterable
from typing import Literal

from consolidator.memory.reconcile.comparison import Comparison
from consolidator.memory.reconcile.statement import (
    have_other_stamps,
    read,
    split_heading,
    split_standing,
    without_shared_heading,
)
from consolidator.picking.glossary import as_english
from consolidator.text.keys import text_key
from consolidator.text.tokens.token import equal, missing
from consolidator.text.words import stems_of
from consolidator.verify.judges.comparing import Opinion, Pair

Relation = Literal["same", "changed", "unclear", "unrelated"]
Ask = Callable[[Pair], Opinion | None]  # None with no model to ask

ASKED_FROM = 0.33  # of `closeness`
AGREES_FROM = 0.6
CHANGED_FROM = 0.9
RIVALS_ASKED_FROM, RIVALS_FROM = 0.1, 0.7  # of the trained model's belief; the second where no judge is asked
SUREST_RIVALRY = 0.93  # so that a sure judge outweighs it
JOINT_ODDS_FROM, QUESTIONED_FROM = 0.35, 0.03  # the judge's odds, times the model's
ANSWERS_FROM = 0.98  # a small judge says yes to most notes on the question's subject
LONGEST_QUESTIONED = 100  # characters. A longer fact answers several questions
LEAST_OVERLAP = 0.25  # of the shorter fact's words. The model is spared the rest


def relate(older: str, newer: str, ask: Ask, project: Iterable[str] = ()) -> Relation:
    if text_key(older) == text_key(newer):
        return "same"
    (was, older), (now, newer) = split_standing(older), split_standing(newer)
    are_equal = text_key(older) == text_key(newer)
    relation = "same" if are_equal else _of_two_texts(older, newer, ask, project)
    if relation == "same" and was != now:  # the work is done, or "Fixed" is no repeat of the fault
        return "changed" if are_equal and not now else "unclear"
    if relation == "changed" and now - was - {"fixed"}:  # what is only "In progress" retires nothing
        return "unclear"
    return "unclear" if relation == "changed" and have_other_stamps(older, newer) else relation


def _of_two_texts(older: str, newer: str, ask: Ask, project: Iterable[str]) -> Relation:
    pair = Comparison(older, newer, project)
    if pair.differs_only_in_a_value() and pair.takes_one_value():
        return "changed"
    if pair.numbers_two_things():
        return "unrelated"
    if closeness(older, newer, project) < ASKED_FROM and _rivalry(pair) < RIVALS_ASKED_FROM:
        return "unrelated"
    if opinion := ask(pair.texts):
        return _by_judge(pair, opinion, ask)
    reads_so = pair.says_that_it_changed() or pair.differs_only_in_a_value()
    return "unclear" if reads_so or _rivalry(pair) >= RIVALS_FROM else "unrelated"


def _by_judge(pair: Comparison, opinion: Opinion, ask: Ask) -> Relation:
    if pair.comes_true() and opinion.same + opinion.changed >= AGREES_FROM:
        return "changed" if opinion.is_trusted else "unclear"
    is_sure = opinion.changed >= (AGREES_FROM if pair.loses_nothing() else CHANGED_FROM)
    if is_sure and opinion.is_trusted and pair.may_supersede():
        return "changed"
    if opinion.same >= AGREES_FROM and pair.may_merge():
        # With the fuller fact second, a model agrees too readily.
        backwards = ask((pair.texts[1], pair.texts[0]))
        if backwards and backwards.same >= AGREES_FROM:
            return "same" if opinion.is_trusted else "unclear"
    if opinion.changed >= CHANGED_FROM or pair.says_that_it_changed():
        return "unclear"
    return "unclear" if _may_be_rivals(pair, opinion) else "unrelated"


def _may_be_rivals(pair: Comparison, opinion: Opinion) -> bool:
    odds = _odds(opinion.changed) * _odds(_rivalry(pair))
    is_doubtful = QUESTIONED_FROM <= odds < JOINT_ODDS_FROM and len(pair.texts[0]) <= LONGEST_QUESTIONED
    if is_doubtful and opinion.is_trusted and opinion.answer_one_question:
        return opinion.answer_one_question() >= ANSWERS_FROM
    return odds >= JOINT_ODDS_FROM


def _rivalry(pair: Comparison) -> float:
    # Only English words lose their endings. But a terse fact may pass for English, while its rival is glossed.
    if not (_overlap(*pair.texts) or _overlap(*map(as_english, pair.texts))):
        return 0
    from consolidator.memory.reconcile.rivalry import rivalry  # NumPy is slow to load

    return min(rivalry(*pair.texts), SUREST_RIVALRY)


def _overlap(one: str, other: str) -> bool:
    old, new = read(one).stems, read(other).stems
    return len(old & new) >= max(1, LEAST_OVERLAP * min(len(old), len(new)))


def _odds(chance: float) -> float:
    return chance / (1 - chance)


def closeness(one: str, other: str, project: Iterable[str] = ()) -> float:
    """From 0 to 1, by the words below their headings. A value counts only if both have it, since it may change."""
    old, new = (read(split_heading(text)[1]) for text in without_shared_heading(one, other))
    values = len(old.tokens) - len(missing(old.tokens, new.tokens))
    before, after = (each.stems - stems_of(" ".join(project)) for each in (old, new))
    size = math.sqrt((len(before) + values) * (len(after) + values))
    return (len(before & after) + values) / size if size else 0


def resembles(one: str, other: str) -> bool:
    """Loose on purpose: it only holds a candidate back for a person."""
    if _one_only_adds_to_the_subject(one, other):
        return True
    old, new = map(read, without_shared_heading(one, other))
    if old.is_negative != new.is_negative or missing(old.tokens, new.tokens) or missing(old.names, new.names):
        return False
    overlap = len(old.words & new.words) / max(1, min(len(old.words), len(new.words)))
    return overlap >= (0.25 if old.tokens else 0.6)


def rewords(old: str, new: str) -> bool:
    """Whether a person's edit is still about the same thing."""
    before, after = stems_of(old), stems_of(new)
    if read(old).subject.isdisjoint(after) or read(new).subject.isdisjoint(before):
        return False
    shared = len(before & after)
    keeps_a_value = any(equal(one, other) for one in read(old).tokens for other in read(new).tokens)
    return keeps_a_value or shared * 2 > min(len(before), len(after))


def may_conflict(older: str, newer: str, project: Iterable[str] = ()) -> bool:
    """Loose on purpose: it only tells a person."""
    one, other = older.lower().split(), newer.lower().split()
    differs_in_a_word = len(one) == len(other) and one[:2] == other[:2] and sum(map(str.__ne__, one, other)) == 1
    return differs_in_a_word or relate(older, newer, lambda _: None, project) in {"changed", "unclear"}


def _one_only_adds_to_the_subject(one: str, other: str) -> bool:
    """A quote is "Subject: own words", and the same words come under a longer heading, a shorter one or none."""
    subjects, _, words = zip(one.rpartition(": "), other.rpartition(": "), strict=True)
    shorter, longer = sorted((set(re.findall(r"\w+", each.lower())) for each in subjects), key=len)
    return text_key(words[0]) == text_key(words[1]) and shorter <= longer
