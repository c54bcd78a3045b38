"""Does a restatement keep to its statement's words?

A small model adds purposes, leaves out conditions, and makes a false sentence of true words, which a judge may pass.
"""

import re
from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import STOP_WORDS, WORD, fold, stems_of, word_set, words_of
from consolidator.verify.checks.finding import Finding
from consolidator.verify.evidence import LocatedClaim
from episodes.model import Line

NAME = "fidelity"
# What a terse note leaves out. Any other small word, such as "when", "so", "they" or "should", says something.
_GRAMMAR = word_set("a an the is are was were be been has have had that which and of to in on at for as s")
_AUXILIARIES = word_set(
    "is are was were being has have had do does did used will would can could may might must should"
)
_ASIDE = re.compile(r"(?<!\S)[(\[]")
# A colon stands for "is". These marks may also set one thing against another, or lead from one to the next.
_NEXT_WORD = r"\W{0,4}(?=(?:(?:an?|the) \W{0,4})?(\w+))"
_DIVIDED = re.compile(rf"\b(\w+)\W{{0,3}}(?:[,;—–←-⇿]| --? |[-=]>|<-){_NEXT_WORD}")
_EQUATED = re.compile(rf"\b(\w+)\W{{0,3}} (?:is|are|was|were) {_NEXT_WORD}")
_KEPT = Finding(NAME, "keep", "it keeps to the statement's words")


def check(claim: LocatedClaim) -> Finding:
    shown = claim.passage.window.shown
    source = " ".join(line.text for line in shown)
    values = " ".join(token.text for token in claim.tokens)
    known, own_small_words = stems_of(source), _small_words(claim.text)
    new = claim.stems - known - stems_of(values)
    small = own_small_words - _small_words(source) - _GRAMMAR
    if added := [*_spelled(new, claim.text), *sorted(small)]:
        return Finding(NAME, "review", f"the statement does not have: {', '.join(added)}", "added")
    # An ending tells an order from a fact, and a fault from its history: "support", "supports", "supported".
    respelled = words_of(claim.text) - words_of(source) - words_of(values)
    if changed := sorted(word for word in respelled if stems_of(word) & known):
        return Finding(NAME, "review", f"the statement has another form of: {', '.join(changed)}", "inflected")
    if lost := sorted(_AUXILIARIES & _small_words(shown[-1].text) - own_small_words):
        return Finding(NAME, "review", f"it changes the statement's tense: {', '.join(lost)}", "inflected")
    if len(_ASIDE.findall(claim.text)) < len(_ASIDE.findall(shown[-1].text)):
        return Finding(NAME, "review", "it makes the statement's aside a part of the claim", "aside")
    if not set(_DIVIDED.findall(fold(shown[-1].text))).isdisjoint(_EQUATED.findall(fold(claim.text))):
        return Finding(NAME, "review", "it equates what the statement only puts side by side", "aside")
    said, written = _in_order(shown[-1].text, claim.text), _in_order(claim.text, shown[-1].text)
    fixed = said if _may_be_an_order(shown[-1]) else said[1:]  # "Raised the limit" may become "The limit was raised"
    if LCSseq.similarity(fixed, written) < len(fixed):
        return Finding(NAME, "review", "it puts the statement's words in another order", "reordered")
    return _KEPT


def omission(statement: str, sentences: Sequence[str]) -> Finding | None:
    """What the sentences, taken together, leave out of their statement. One word can turn it: "tried to", "Goal:"."""
    tokens, written = hard_tokens(statement), " ".join(sentences)
    offered = {form for token in hard_tokens(written) for form in token.offers}
    lost = [token.text for token in tokens if offered.isdisjoint(token.offers) and token.text not in written]
    missing = stems_of(statement) - stems_of(written) - stems_of(" ".join(token.text for token in tokens))
    if not lost and not missing:
        return None
    return Finding(NAME, "drop", f"it leaves out: {', '.join(lost or _spelled(missing, statement))}", "partial")


def _may_be_an_order(statement: Line) -> bool:
    """In a prompt, "Set the limit" does not say that it was set."""
    return statement.role == "user" and not statement.text.partition(" ")[0].endswith("ed")


def _small_words(text: str) -> frozenset[str]:
    return STOP_WORDS.intersection(map(fold, WORD.findall(text)))


def _in_order(text: str, other: str) -> list[str]:
    """The stems that it shares with the other, each where it first comes."""
    shared = stems_of(other)
    return list(dict.fromkeys(stem for word in text.split() for stem in sorted(stems_of(word) & shared)))


def _spelled(stems: frozenset[str] | set[str], text: str) -> list[str]:
    words = [word for word in WORD.findall(text) if not stems.isdisjoint(stems_of(word))]
    return list(dict.fromkeys(words or sorted(stems)))
