"""A hard token, and what it is equal to."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from typing import Literal

from consolidator.text.tokens.units import DIMENSIONS

Kind = Literal["number", "quantity", "money", "date", "time", "version", "address", "path", "flag", "identifier"]


@dataclass(frozen=True, slots=True)
class Token:
    """A fact's token is supported when one of its `means` is among the `offers` of a source's token.

    The two differ because support runs one way: `src/app.py` vouches for `app.py`, but not the reverse.
    """

    text: str
    kind: Kind
    start: int
    means: frozenset[str]
    offers: frozenset[str]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def token(text: str, kind: Kind, start: int, means: set[str], also_offers: set[str] | None = None) -> Token:
    return Token(text, kind, start, frozenset(means), frozenset(means | (also_offers or set())))


def widened(found: Token, also_means: Set[str]) -> Token:
    return replace(found, means=found.means | also_means, offers=found.offers | also_means)


def same_measure(one: Token, other: Token) -> bool:
    """Could one be a new value for the other?"""
    spelled = [{form.partition("/")[0].partition(" ")[2] for form in each.means} for each in (one, other)]
    units = [{DIMENSIONS.get(unit, unit) for unit in each} for each in spelled]
    return one.kind == other.kind and not units[0].isdisjoint(units[1])


def equal(one: Token, other: Token) -> bool:
    return not one.means.isdisjoint(other.means)


def either_vouches(one: Token, other: Token) -> bool:
    return not one.means.isdisjoint(other.offers) or not other.means.isdisjoint(one.offers)


def missing(values: Iterable[Token], among: Iterable[Token]) -> list[Token]:
    among = list(among)
    return [value for value in values if not any(equal(value, other) for other in among)]
