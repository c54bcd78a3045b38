"""Is "one", "zero" or "twice" the source's count? They are ordinary words too, so this can only raise a doubt."""

import re
from collections.abc import Iterator
from itertools import chain

from consolidator.text.language import is_english
from consolidator.text.tokens.token import Token, missing
from consolidator.text.tokens.units import TIMES
from consolidator.text.words import STOP_WORDS, stem, stems_of
from consolidator.verify.evidence import LocatedClaim
from consolidator.verify.passage import SourceLine

_COUNT = re.compile(
    r"(?<![\w-])"
    r"(?P<count>one|zero)(?:(?P<thing>(?:[ -][a-z]+){1,3})|(?=[.,;]|$))"
)
_NO_COUNT_FOLLOWS = re.compile(r"\b(?:(?:the|an?|this|that|each|which|any|every)(?: \w+(?<!s))?|no|day) $")
_IS_A_VALUE = re.compile(r"\b(?:is|was|to|at|of) $")
_SAYS = {
    "one": r"an?|one|1|single|sole|only|lone|another",
    "zero": r"no|zero|0|none|without|not|never|nothing|\w+n['’]t",
}
_SEVERAL = r"several|many|multiple|both|some"
# Before other words, "once" means "after".
_HOW_MANY_TIMES = re.compile(
    r"\b(?:twice|thrice|(?<!at )once(?=[.,;)]|$| (?:an?|per|every|each) [a-z]+(?:[.,;)]|$)))\b"
)
# Elsewhere "one" is the article too, so it counts only between the very words that the source has around a number.
_FOREIGN_COUNT = re.compile(
    r"(?P<before>\w+ )(?P<count>k?eine?[mnrs]?(?: einzige[mnrs]?)?|une?(?: seule?)?|aucune?|zéro)"
    r" (?P<thing>[^\W\d]{3,})"
)
_COUNTER = "[个個台名位条张份项]"
_CHINESE_COUNT = re.compile(rf"(?P<before>\w)(?P<count>一{_COUNTER})(?P<thing>\w\w)")
_OWN_NUMERAL = re.compile(rf"^(?:\w{{1,4}}?{_COUNTER}|\S+ )")
_LONGEST_WORD = 40
_NEXT_WORDS = re.compile(r"(?:[ -][a-z]+){1,3}")


def other_counts(claim: LocatedClaim) -> Iterator[tuple[str, SourceLine, str]]:
    """The fact's word, and the line and words that say otherwise."""
    text = claim.text.lower()
    for match in _COUNT.finditer(text):
        things = _things(match["thing"] or "")
        is_a_count = things or (not match["thing"] and _IS_A_VALUE.search(text[: match.start()][-5:]))
        if not is_a_count or any(each.start <= match.start() < each.end for each in claim.tokens):
            continue
        count = match["count"]
        if count == "one" and _NO_COUNT_FOLLOWS.search(text, max(0, match.start() - 30), match.start()):
            continue  # "the old one"
        if any(_counted(line, _SAYS[count], things) for line in claim.evidence):
            continue
        others = f"{_SEVERAL}|{'no|zero' if count == 'one' else 'one|single'}"
        for line in claim.evidence:
            if rival := (things and _counted(line, others, things)) or _other_number(claim, line, count, things):
                yield count, line, rival


def other_times(claim: LocatedClaim) -> Iterator[tuple[str, SourceLine, str]]:
    claimed = _HOW_MANY_TIMES.findall(claim.text.lower())
    for word in claimed:
        if any(str(TIMES[word]) in line.offers for line in claim.evidence):
            continue
        for line in claim.evidence:
            in_digits = [each for each in line.tokens if any(form.endswith(" x") for form in each.offers)]
            spare = [each.text for each in missing(in_digits, claim.tokens)]
            spare += [each for each in _HOW_MANY_TIMES.findall(line.line.text.lower()) if each not in claimed]
            if spare:
                yield word, line, spare[0]


def other_foreign_counts(claim: LocatedClaim) -> Iterator[tuple[str, SourceLine, str]]:
    text = "" if is_english(claim.text) else claim.text.lower()
    for one in chain(_FOREIGN_COUNT.finditer(text), _CHINESE_COUNT.finditer(text)):
        for line in claim.evidence:
            numbers = filter(_may_count_several, missing(line.tokens, claim.tokens))
            if other := next((each for each in numbers if _stands_in_place_of(one, each, line)), None):
                yield one["count"], line, other.text


def _may_count_several(number: Token) -> bool:
    """One of three digits is as likely a code: 404."""
    return any(each.isdecimal() and len(each) < 3 and each != "1" for each in number.offers)


def _stands_in_place_of(one: re.Match[str], number: Token, line: SourceLine) -> bool:
    said = line.line.text.lower()
    counted = _OWN_NUMERAL.sub("", said[number.start : number.end + _LONGEST_WORD])
    return one[0] not in said and said.endswith(one["before"], 0, number.start) and counted.startswith(one["thing"])


def _things(following: str) -> set[str]:
    """The stems of what is counted: the words up to the first stop word."""
    words = following.replace("-", " ").split()
    end = next((n for n, word in enumerate(words) if word in STOP_WORDS - {"user"}), len(words))
    return set(map(stem, words[:end]))


def _counted(line: SourceLine, counts: str, things: set[str]) -> str | None:
    """The line's words that give one of these counts to one of these things."""
    for match in re.finditer(
        rf"(?<![\w.,-])(?:{counts})\b(?![.,]\d)(?=((?:[ -][a-z]+){{0,3}}))", line.line.text.lower()
    ):
        if not things.isdisjoint(map(stem, match[1].replace("-", " ").split())):
            return match[0] + match[1]
        if not things and match[0] not in {"a", "an"}:
            return match[0]
    return None


def _other_number(claim: LocatedClaim, line: SourceLine, count: str, things: set[str]) -> str | None:
    used = set().union(*(each.means for each in claim.tokens))
    spare = [each for each in line.tokens if each.kind == "number" and used.isdisjoint(each.offers)]
    is_said = ("1" if count == "one" else "0") in line.offers
    for number in spare:
        if (
            line.line.text[max(0, number.start - 30) : number.start]
            .lower()
            .endswith(tuple(f"{each} " for each in things))
        ):
            continue  # "node 3" is one node
        counted = _counted_by(line, number)
        label = stems_of(line.line.text[max(0, number.start - 20) : number.start]) if not counted else set()
        # With nothing else in the line that the fact leaves out, the number stands where "one" does.
        is_in_its_place = len(line.stems - claim.stems - stems_of(number.text) - counted) == 0
        if number.means.isdisjoint({"1" if count == "one" else "0"}) and (
            things & counted or (not is_said and (not things or things & label or is_in_its_place))
        ):
            return number.text
    return None


def _counted_by(line: SourceLine, number: Token) -> set[str]:
    following = _NEXT_WORDS.match(line.line.text[number.end : number.end + 60].lower())
    return _things(following[0]) if following else set()
