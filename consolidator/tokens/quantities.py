"""Numbers, in digits or words, with their sign, currency, multiplier and unit."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise

from consolidator.tokens import units
from consolidator.tokens.model import Kind, Token, token


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_WORD = _any_of(units.NUMBER_WORDS)
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d{1,30})(?:\.\d{1,30})?(?:e-?\d{1,2})?"
_END = r"(?!\w|\.\d|[.@\\]\w)"
QUANTITY = re.compile(
    rf"""
    (?P<minus>(?<![\w%)-])-|minus\ )?
    (?P<currency>(?:us\$|[$€£¥₹]|usd|eur|gbp|chf)\ ?)?
    (?P<minus_inside>(?<=[$€£¥₹])-)?
    (?: (?P<digits>{_DIGITS}|(?<![\w.])\.\d{{1,30}})
      | (?P<words>(?:{_WORD})(?:\ hundred(?:\ and)?\ (?:{_WORD}))?(?:(?<=ty)[ -](?:{_WORD}))?)\b )
    (?: (?P<ordinal>st|nd|rd|th){_END}
      | (?P<multiplier>[kmb]|\ ?(?:{_any_of(m for m in units.MULTIPLIERS if len(m) > 1)}))?
        (?:\+?[ -]?(?P<unit>{_any_of([*units.UNITS, "m"])})(?![\w'])|{_END})
    )
    (?(currency)(?:(?:\ ?/\ ?|\ (?:per|an?|each|every)\ )(?P<period>{_any_of(units.PERIODS)})\b)?)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What joins two values of one measure, so that a unit on either holds for both.
_RANGE = re.compile(
    r" ?(?:-|to|or|and|→|->|=>|/) ?|[^.;\d]{0,30}\b(?:instead of|rather than|was|from|not|vs\.?) ", re.IGNORECASE
)
_QUARTER = re.compile(r"\b(first|second|third|fourth)[ -]quarter")
_ONE_OF = re.compile(rf"\b(?:an?|one|per|every|each)[ -]({_any_of(p for p in units.PERIODS if len(p) > 2)})\b")
_LETTERS = re.compile(r"[a-zµ]{2,}|[%$€£]")


def quantity(match: re.Match[str]) -> Token | None:
    """None for "one" and "zero", which are mostly not counts."""
    if match["words"] and match[0].lower() in units.IMPLIED_NUMBERS:
        return None
    if match["ordinal"]:
        return token(match[0], "number", match.start(), {match["digits"], f"nth:{match['digits']}"})
    readings = _readings(match)
    number, unit = readings[0]
    means = {f"{n} {u}".strip() for n, u in readings}
    offers = {number, number.lstrip("0") or "0"} if number.isdigit() else {number}
    if unit in units.BROADER:
        offers.add(f"{number} {units.BROADER[unit]}")
    if number.endswith(".0"):
        offers.add(number[:-2])
    kind: Kind = "money" if unit in units.CURRENCIES else "quantity" if unit else "number"
    if kind == "money":
        # A price with no period fits any; one with a period fits only that.
        period = units.PERIODS[match["period"].lower()] if match["period"] else "any"
        offers |= means | {f"{number} {unit}/{period}"}
        if match["period"]:
            text = match[0]
            wanted = frozenset({f"{number} {unit}/{period}", f"{number} {unit}/any"})
            return Token(text, kind, match.start(), wanted, frozenset(offers))
    return token(match[0], kind, match.start(), means, offers)


def _readings(match: re.Match[str]) -> list[tuple[str, str]]:
    """Each (number, unit) that the text can mean, the likeliest first."""
    digits = (match["digits"] or str(_from_words(match["words"]))).replace(",", "").lower()
    digits = "0" + digits if digits.startswith(".") else digits
    sign = "-" if match["minus"] or match["minus_inside"] else ""
    multiplier, spelling = (match["multiplier"] or "").strip(), (match["unit"] or "").lower()
    if multiplier.lower() + spelling in units.UNITS:  # the m of "ms"
        multiplier, spelling = "", multiplier.lower() + spelling
    unit = units.CURRENCIES[match["currency"].strip().lower()] if match["currency"] else units.UNITS.get(spelling, "")
    if not (unit or multiplier or spelling):
        return [(sign + digits, "")]  # as written: 3.10 is not 3.1
    value = Decimal(sign + digits)
    scaled = [(_plain(value * units.MULTIPLIERS.get(multiplier.lower(), 1)), unit)] if unit or multiplier else []
    if match["currency"]:
        return scaled
    others = [(_plain(value), other) for other in units.OTHER_READINGS.get(spelling or multiplier.lower(), ())]
    return others + scaled if multiplier == "m" and not unit else scaled + others


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _from_words(words: str) -> int:
    total = 0
    for word in re.split("[ -]", words.lower()):
        total = total * 100 if word == "hundred" else total + units.NUMBER_WORDS.get(word, 0)
    return total


def implied_quantities(text: str, tokens: list[Token], headers: str) -> set[str]:
    """What a source line says without spelling it out: "twice", "an hour", the unit of "3-4 hours" or `ttl_ms=5`."""
    lowered = text.lower()
    offers = {str(units.IMPLIED_NUMBERS[w]) for w in _LETTERS.findall(lowered) if w in units.IMPLIED_NUMBERS}
    offers |= {f"1 {units.PERIODS[period]}" for period in _ONE_OF.findall(lowered)}
    offers |= {f"q{units.IMPLIED_NUMBERS[nth]}" for nth in _QUARTER.findall(lowered)}
    bare = [found for found in tokens if found.kind == "number"]
    if not bare:
        return offers
    loose = _LETTERS.findall(QUANTITY.sub(" ", f"{lowered} {headers.lower()}"))
    named_units = {units.UNITS[word] for word in loose if word in units.UNITS}
    offers |= {f"{number} {unit}" for found in bare for number in found.means for unit in named_units}
    for left, right in pairwise(tokens):
        if _RANGE.fullmatch(text, left.end, right.start):
            offers |= _borrowed_unit(left, right) | _borrowed_unit(right, left)
    return offers


def _borrowed_unit(bare: Token, other: Token) -> set[str]:
    if bare.kind != "number" or other.kind not in {"quantity", "money"}:
        return set()
    return {f"{number} {form.split()[1]}" for number in bare.means for form in other.offers if " " in form}
