"""What code can read in the difference between two facts."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from consolidator.memory.reconcile.statement import Statement, read, split_heading, without_shared_heading
from consolidator.text.language import is_english
from consolidator.text.tokens.token import Token, equal, missing, same_measure
from consolidator.text.words import stems_of

_WORDS_OF_A_DETAIL = 3  # that one fact has more than the other. Merging them would lose it
_COUNTED = re.compile(r" [a-z]{2,}s\b")

# One thing needs many others, and holds for many: "needs X", "is disabled in X".
_ONE_OF_MANY = re.compile(
    r"\b(?:needs?|requires?|(?:required|needed|used|allowed|supported|available|enabled|disabled|turned o(?:n|ff)"
    r"|ignored|skipped|blocked|broken|open|closed) (?:for|in|on|by|with)) (?:\w+ ){0,2}`?\Z"
)
# Most numbers are a thing's one setting, but not those of what it is tried on, or of what a gate lets through.
_ONE_OF_MANY_NUMBERS = re.compile(
    r"\b(?:is|are) (?:(?!now|still|based|built|\w+ing )\w+ (?:on|against) [A-Z]"
    r"|(?:open|closed|blocked|allowed) \w+ )\w+ \Z"
)
# What is done to a thing can be done in many places and on many days: "is masked in X". Where it is put is one place.
_DONE_IN_MANY = re.compile(
    r"\b(?:[Tt]here (?:is|are) (?:\w+ ){1,5}|(?:is|are) (?:\w+ )?(?:missing|(?!(?:stor|sav|cach|locat|host|serv|mount"
    r"|install|bas|compil|deploy|expos|load|pull|schedul|plann|configur|defin)ed )"
    r"\w+(?:ed|zen) (?:in|on|from|with)) (?!port )(?:\w+ ){0,2})`?\Z"
)


def _may_be_one_of_many(value: Token, fact: Statement) -> bool:
    if _is_amount(value, fact) and value.kind != "date":
        return False
    before = split_heading(fact.text[: value.start])[1]
    pattern = _ONE_OF_MANY_NUMBERS if value.kind in ("number", "version") else _ONE_OF_MANY
    is_denied = fact.is_negative and read(before.rpartition(", ")[2]).is_negative
    return bool(pattern.search(before) or _DONE_IN_MANY.search(before) or is_denied)


def _says_which(value: Token, fact: Statement) -> bool:
    """It stands in the heading, or is the time that opens a line of a schedule."""
    return value.start < len(split_heading(fact.text)[0]) or (value.start == 0 and value.kind in ("time", "date"))


def _is_amount(value: Token, fact: Statement) -> bool:
    """A whole number that counts nothing, such as a port, names a thing instead."""
    if value.kind == "number":
        return value.text.replace(",", "").isdigit() and bool(_COUNTED.match(fact.text, value.end))
    return value.kind in ("quantity", "money", "date", "time")


class Comparison:
    def __init__(self, older: str, newer: str, project: Iterable[str]) -> None:
        self.texts = without_shared_heading(older, newer)
        self.old, self.new = old, new = read(self.texts[0]), read(self.texts[1])
        self.gone, self.come = missing(old.values, new.values), missing(new.values, old.values)
        known = stems_of(" ".join(project))
        self.only_old = old.words - old.former_words - new.words - known
        self.only_new = new.words - new.former_words - old.words - known
        # Words that narrow what one of the two is about, as "staging" does.
        self.own_subjects = old.subject & self.only_old, new.subject & self.only_new
        self.own_headings = old.heading & self.only_old, new.heading & self.only_new

    def differs_only_in_a_value(self) -> bool:
        return self.old.frame == self.new.frame and self._one_value_gives_way()

    def takes_one_value(self) -> bool:
        """What reads one file can read another, but what costs one amount costs no other."""
        old, new = self.old, self.new
        if any(each.is_one_of_several or each.is_anecdote for each in (old, new)):
            return False
        if any(_says_which(value, old) for value in self.gone):
            return False
        if not new.tells_of_change and any(_may_be_one_of_many(each, old) for each in self.gone):
            return False
        return old.takes_one_value or new.takes_one_value or any(_is_amount(each, old) for each in self.gone)

    def numbers_two_things(self) -> bool:
        """A value before the verb says which thing is meant: worker 1, and worker 2."""
        sides = (self.old, self.gone), (self.new, self.come)
        return all(any(value.start in fact.subject_at for value in values) for fact, values in sides)

    def may_merge(self) -> bool:
        old, new = self.old, self.new
        if missing(old.tokens, new.tokens) or missing(new.tokens, old.tokens) or self.gone or self.come:
            return False
        if (old.is_negative, old.is_planned, old.former_words) != (new.is_negative, new.is_planned, new.former_words):
            return False
        if (old.modals and new.modals and old.modals != new.modals) or self._has_other_limits():
            return False
        if abs(len(self.only_old - old.heading) - len(self.only_new - new.heading)) >= _WORDS_OF_A_DETAIL:
            return False
        names = stems_of(" ".join(name.text for name in old.names + new.names))
        has_other_names = names & self.only_old and names & self.only_new
        return not (has_other_names or all(self.own_headings) or self._is_about_a_sibling() or self._swaps_roles())

    def may_supersede(self) -> bool:
        """Even a sure judge retires a fact only if the new one visibly covers all that it said."""
        old, new = self.old, self.new
        if any(self.own_headings) or self._goes_back():
            return False
        if self._names_the_old_value():
            return len(self.only_old) <= 1 and not all(self.own_subjects)
        if not is_english(new.text):
            return self._adds_a_word() and (self._one_value_gives_way() or not (self.gone or self.come))
        if any(self.own_subjects) or old.limits != new.limits:
            return False
        if old.is_negative != new.is_negative:
            return new.tells_of_change and not (self.only_old or self.only_new or self.gone or self.come)
        if self.gone or self.come:
            return self._one_value_gives_way() and not (self.only_old or self.only_new) and self.takes_one_value()
        return len(self.only_old) == len(self.only_new) == 1 and new.tells_of_change and self.takes_one_value()

    def loses_nothing(self) -> bool:
        """The new one has every word and value of the old."""
        return self._adds_a_word() and not self.gone

    def comes_true(self) -> bool:
        """What the old one said would be done, the new one says was done."""
        old, new = self.old, self.new
        if not old.is_planned or new.is_planned or new.modals or old.is_negative != new.is_negative:
            return False
        return old.stems <= new.stems and not self.gone and not any(self.own_subjects) and old.limits == new.limits

    def says_that_it_changed(self) -> bool:
        if all(self.own_subjects) or all(self.own_headings) or len(self.only_old) > 1:
            return False
        if self._names_the_old_value() or self._goes_back() or self.comes_true():
            return True
        if self.old.is_negative == self.new.is_negative or self.gone or self.come or self.new.is_anecdote:
            return False
        return len(self.only_old | self.only_new) <= 1

    def _one_value_gives_way(self) -> bool:
        if not len(self.gone) == len(self.come) == 1:
            return False
        [gone], [come] = self.gone, self.come
        names_the_subject = gone.start in self.old.subject_at or come.start in self.new.subject_at
        return same_measure(gone, come) and not names_the_subject

    def _names_the_old_value(self) -> bool:
        if self.gone:
            return bool(self.come) and not missing(self.gone, self.new.former)
        given_up = self.new.former_words & self.old.words - self.old.former_words
        return bool(given_up) and bool(self.only_new) and not self.come

    def _goes_back(self) -> bool:
        """To a value that was given up. It may be just a stale mention of it."""
        return bool(self.come) and not missing(self.come, self.old.former) and not self._names_the_old_value()

    def _adds_a_word(self) -> bool:
        """Inside the sentence, as "now" or "no longer" is added in any language."""
        edits = SequenceMatcher(None, self.old.frame, self.new.frame, autojunk=False).get_opcodes()
        return [edit[0] for edit in edits] == ["equal", "insert", "equal"] and edits[1][4] - edits[1][3] <= 2

    def _is_about_a_sibling(self) -> bool:
        return all(self.own_subjects) and bool(self.old.subject & self.new.subject)

    def _has_other_limits(self) -> bool:
        return bool(self.old.limits and self.new.limits) and self.old.limits != self.new.limits

    def _swaps_roles(self) -> bool:
        """The same sentence with two words or values exchanged."""
        one, other = (re.findall(r"\w+", fact.text.lower()) for fact in (self.old, self.new))
        if sorted(one) == sorted(other) and sum(map(str.__ne__, one, other)) == 2:
            return True
        return self.old.frame == self.new.frame and not all(map(equal, self.old.tokens, self.new.tokens))
