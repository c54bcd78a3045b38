"""Is each value tied to the thing that the source ties it to? The gate only sees that it is there."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, permutations

from consolidator.base.phrases import excerpt
from consolidator.text.splitting import leans_on_context
from consolidator.text.tokens.quantities import are_one_span
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.tokens.token import Token, either_vouches, missing, same_measure
from consolidator.text.words import stems_of, words_of
from consolidator.verify.checks.corrections import words_of_change
from consolidator.verify.checks.finding import Finding, quote
from consolidator.verify.checks.sides import other_sides
from consolidator.verify.checks.wording import terms_of
from consolidator.verify.evidence import LocatedClaim

NAME = "ties"
_PHRASE_BREAK = re.compile(r"[,;.] (?:and |but |while )?|(?<=\w) \| (?=\w+=)|[()]| (?:and|but|while|whereas) ")
_NEXT_SETTING = re.compile(r"(?<==)([^\s=,;]{1,200}) (?=[\w.-]{1,80}=)")
_ARROW = re.compile(r" ?(?:→|->|=>) ?| (?:up |down )?to ")
_LONGEST_PARALLEL = 8  # words


def check(claim: LocatedClaim) -> Finding:
    of_values = (_reversed_change, other_sides, _part_of_a_span, _value_of_a_sibling) if claim.tokens else ()
    for fault in (*of_values, _crossed_pair):
        if reason := next(fault(claim), None):
            return Finding(NAME, "review", reason, "mismatched")
    return Finding(NAME, "keep", "no value or name is tied to something else")


def _reversed_change(claim: LocatedClaim) -> Iterator[str]:
    for old, new in _changes(claim.text, claim.tokens):
        said = [(line, *change) for line in claim.evidence for change in _changes(line.line.text, line.tokens)]
        if not any(either_vouches(before, old) and either_vouches(after, new) for _, before, after in said):
            for line, before, after in said:
                if either_vouches(before, new) and either_vouches(after, old):
                    yield f'line {line.line.n} goes from "{before.text}" to "{after.text}", not the other way'


def _changes(text: str, tokens: Sequence[Token]) -> list[tuple[Token, Token]]:
    return [(old, new) for old, new in pairwise(tokens) if _ARROW.fullmatch(text, old.end, new.start)]


def _part_of_a_span(claim: LocatedClaim) -> Iterator[str]:
    """Each half of 1h30m is a token, and neither is the value."""
    spans = [
        (line, pair) for line in claim.evidence for pair in pairwise(line.tokens) if are_one_span(line.line.text, *pair)
    ]
    halves = {half for _, pair in spans for half in pair}
    whole = [each for line in claim.evidence for each in line.tokens if each not in halves] if spans else []
    for line, (first, second) in spans:
        taken = [[value for value in claim.tokens if either_vouches(half, value)] for half in (first, second)]
        if not all(taken) and missing(chain(*taken), whole):
            yield f'the fact has only a part of "{line.line.text[first.start : second.end]}" in line {line.line.n}'


def _value_of_a_sibling(claim: LocatedClaim) -> Iterator[str]:
    """The phrase with the fact's value is about something else, and one with another value has the fact's subject."""
    cited = {line.line.n for line in claim.evidence}
    phrases = [
        (line, text, hard_tokens(text), terms_of(text).union(*(each.stems for each in claim.passage.parents_of(line))))
        for line in claim.passage.lines
        if line.line.n in cited or cited.intersection(line.line.parents[-1:])
        for text in _phrases(line.line.text)
    ]
    for part in _phrases(claim.text):
        values = claim.passage.tokens_to_find(part)
        for value in values:
            subject = terms_of(part) - terms_of(value.text) - value.means
            own = [
                (text, terms)
                for _, text, tokens, terms in phrases
                if any(either_vouches(each, value) for each in tokens)
            ]
            # A phrase with no subject of its own, such as "raised to 25MB", goes on from the one before.
            if not own or any(terms - words_of_change(text) <= terms_of(part) for text, terms in own):
                continue
            for line, text, tokens, terms in phrases:
                rivals = [each for each in tokens if same_measure(each, value)]
                is_rival = rivals and not any(either_vouches(each, used) for each in rivals for used in values)
                if is_rival and all(len(subject & terms - mine) > 2 * len(subject & mine - terms) for _, mine in own):
                    yield f'"{value.text}" belongs to "{excerpt(own[0][0])}"; {quote(line, text)}'


def _phrases(text: str) -> list[str]:
    return _PHRASE_BREAK.split(_NEXT_SETTING.sub(r"\1, ", text))


def _crossed_pair(claim: LocatedClaim) -> Iterator[str]:
    """Two phrases are built alike, and the fact joins the start of one to the end of the other."""
    for line in claim.evidence:
        phrases = [text.rpartition(": ")[2] for text in _phrases(line.line.text)]
        for pair in pairwise(phrases):
            is_short = max(len(text.split()) for text in pair) <= _LONGEST_PARALLEL
            are_alike = is_short and words_of(pair[0]) & words_of(pair[1]) and not leans_on_context(pair[1])
            for one, other in permutations(pair) if are_alike else ():
                if _ends_taken(claim, one, other) == (True, False) and _ends_taken(claim, other, one) == (False, True):
                    yield f'the fact mixes "{excerpt(one)}" with "{excerpt(other)}" of line {line.line.n}'


def _ends_taken(claim: LocatedClaim, phrase: str, other: str) -> tuple[bool, bool]:
    """Whether the fact has the first, and the last, of the words that set a phrase apart."""
    words = [stems for word in phrase.split() if (stems := stems_of(word) - stems_of(other))]
    return (words[0] <= claim.stems, words[-1] <= claim.stems) if words else (False, False)
