"""Does a later line overturn one of the fact's values?"""

import re
from itertools import filterfalse, pairwise

from consolidator.base.phrases import excerpt
from consolidator.picking.blocks import plain
from consolidator.picking.glossary import gloss
from consolidator.picking.statements import is_a_question
from consolidator.text.language import is_english, is_function_word
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.tokens.token import Token, same_measure
from consolidator.text.words import sentences_of, stems_of
from consolidator.verify.checks.finding import Finding
from consolidator.verify.checks.wording import find, stems_in_list, terms_of
from consolidator.verify.evidence import LocatedClaim
from episodes.model import Line

NAME = "qualifiers"
_TERSE_REACH = 2  # lines after a statement in which a bare "sorry" may be about it
_MOST_LINES = 2
_ALIKE_FROM = 0.5
_OF_CHANGE = stems_in_list("correction")
_REACH = 40  # characters between a new value and the word that makes it a correction
_NO = re.compile(r"no(?:pe)?[,.!]", re.IGNORECASE)
_BEFORE_AN_OLD_VALUE = re.compile(r"\b(?:from|not|instead of) $")
_BEFORE_A_NEW_VALUE = re.compile(r"(?:\b(?:to|now|is|at|on)|→|->) ?$")


def sounds_like_a_correction(text: str) -> bool:
    return bool(find("{correction}", text))


def words_of_change(text: str) -> set[str]:
    return stems_of(" ".join(found[0] for found in find("{correction}", text)))


def lines_that_may_overturn(claim: LocatedClaim) -> list[Line]:
    """For a judge to read. Shown any later line on the subject, a small one takes it for a correction."""
    later, own = claim.passage.later, claim.stems & claim.evidence[0].stems  # without its headings' words
    if not is_english(claim.evidence[0].line.text):
        own = frozenset(filterfalse(is_function_word, own))
    enough = max(min(2, len(own)), len(own) * 0.3, 1)
    terse = [line for line, _ in later[:_TERSE_REACH] if find("{taking_back}", plain(line.text))]
    terse += _denials(claim) + _amendments(claim)
    on_the_subject = [line for line, stems in later if len(stems & own) >= enough]
    terms = own | {min(token.means) for token in claim.tokens if claim.passage.holds(claim.evidence[0], token)}
    doubting = [line for line in on_the_subject if _may_change(terms, line.text)]
    return list(dict.fromkeys([*terse, *doubting[-_MOST_LINES:]]))


def _denials(claim: LocatedClaim) -> list[Line]:
    """A person's reply to an assistant need name no subject. After a question, a bare "no" only answers that."""
    own = claim.evidence[-1].line
    near = pairwise([own, *(line for line, _ in claim.passage.later[:_TERSE_REACH])])
    replies = ((last, line) for last, line in near if own.role == last.role == "assistant" and line.role == "user")
    return [
        line
        for last, line in replies
        if find("{denying}", plain(line.text)) or (_NO.match(line.text) and not is_a_question(last.text))
    ]


def _amendments(claim: LocatedClaim) -> list[Line]:
    """Nor need a bullet that was put right under it."""
    own = {each.line.n for each in claim.evidence}
    children = (line for line, _ in claim.passage.later[:_TERSE_REACH] if not own.isdisjoint(line.parents[-1:]))
    return [line for line in children if find("{denying}, {amending}", plain(line.text))]


def _may_change(terms: frozenset[str], later: str) -> bool:
    if is_english(later):
        return sounds_like_a_correction(later)
    # A gloss loses a verb's form and many a word of change, so a sentence that is much alike counts too.
    in_english, its_terms = gloss(later), terms_of(later)
    is_alike = len(terms & its_terms) >= _ALIKE_FROM * max(len(terms), len(its_terms) / 2)
    return is_alike or sounds_like_a_correction(in_english) or not _OF_CHANGE.isdisjoint(stems_of(in_english))


def check(claim: LocatedClaim) -> Finding:
    # A file, a flag or an identifier is mostly what a fact is about, not a value that it has.
    values = [token for token in claim.tokens if token.kind not in {"identifier", "flag", "path"}]
    for old in (token for token in values if not _BEFORE_AN_OLD_VALUE.search(claim.text[: token.start])):
        for said in [line for line in claim.cited if claim.passage.holds(line, old)][:1]:
            after = claim.passage.lines[said.position + 1 :]
            later = [each.line for each in after if any(same_measure(token, old) for token in each.tokens)]
            spoken = next((line for line in later if line.role != "tool"), None)
            for line in later + claim.later_on_the_subject():
                # A terse "sorry, 9090" names no subject. It is about the last value of its kind that was said.
                is_terse = line is spoken and bool(find("{taking_back}", plain(line.text)))
                if any(_overturns(each, claim, old, is_terse) for each in sentences_of(line.text)):
                    reason = f'"{old.text}" may be out of date: line {line.n} has "{excerpt(line.text)}"'
                    return Finding(NAME, "review", reason, "qualified")
    return Finding(NAME, "keep", "no later line overturns a value")


def _overturns(sentence: str, claim: LocatedClaim, old: Token, is_terse: bool) -> bool:
    tokens = hard_tokens(sentence) if is_terse or sounds_like_a_correction(sentence) else []
    used = set().union(*(token.means for token in claim.tokens))
    rivals = [token for token in tokens if same_measure(token, old) and used.isdisjoint(token.offers)]
    repeated = [token for token in tokens if not old.means.isdisjoint(token.offers)]
    if not rivals or not all(_is_left_behind(each, rivals[-1], sentence) for each in repeated):
        return False
    # What comes before a value is its subject. If each has a word that the other lacks, they are two subjects.
    ours = stems_of(claim.text[: old.start])
    theirs = stems_of(sentence[: rivals[0].start].rpartition(", ")[2]) - words_of_change(sentence)
    shared = stems_of(sentence) & claim.stems - stems_of(old.text)
    if repeated or (is_terse and theirs <= claim.stems):
        return len(shared) >= min(2, len(claim.stems) / 2) or is_terse
    is_one_subject = bool(ours and theirs) and (theirs <= claim.stems or ours <= theirs)
    is_beside_it = sounds_like_a_correction(sentence[max(0, rivals[0].start - _REACH) : rivals[0].end + _REACH])
    return is_one_subject and is_beside_it and len(shared) >= max(2, len(claim.stems) / 3)


def _is_left_behind(value: Token, rival: Token, sentence: str) -> bool:
    """Both "from 8000 to 8410" and "8410, not 8000" overturn 8000, and confirm 8410."""
    before, between = sentence[: value.start], sentence[value.end : rival.start]
    if _BEFORE_AN_OLD_VALUE.search(before) or between.strip() in {"→", "->"}:
        return True
    # A bare number comes up again by chance.
    return value.kind != "number" and sounds_like_a_correction(between) and not _BEFORE_A_NEW_VALUE.search(before)
