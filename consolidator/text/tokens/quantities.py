"""Numbers, in digits or words, with their sign, currency, multiplier and unit."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise

from consolidator.text.tokens import units
from consolidator.text.tokens.token import Kind, Token, token


def any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_WORD = any_of(units.NUMBER_WORDS)
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d{1,30})(?:\.\d{1,30})?(?:e-?\d{1,2})?"
_END = r"(?!\w|\.\d|[.@\\]\w)"
QUANTITY = re.compile(
    rf"""
    (?P<minus>(?<![\w%)-])-|minus\ )?
    (?P<currency>(?:(?:us|ca|au|c|a)\$|[$€£¥₹]|usd|eur|gbp|chf)\ ?)?
    (?P<minus_inside>(?<=[$€£¥₹])-)?
    (?: (?P<digits>{_DIGITS}|(?<![\w.])\.\d{{1,30}})
      | (?P<words>(?:{_WORD})(?:\ hundred(?:\ and)?\ (?:{_WORD}))?(?:(?<=ty)[ -](?:{_WORD}))?
            |a(?=\ (?:dozen|hundred|thousand|million|billion)\b))\b )
    (?: (?P<ordinal>st|nd|rd|th){_END}
      | (?P<multiplier>[kmb]|\ ?(?:{any_of(m for m in units.MULTIPLIERS if len(m) > 1)}))?
        (?:\+?[ -]?(?P<unit>{any_of([*units.UNITS, "m"])})(?:(?![\w'])|(?=\d{{1,2}}[ms]\b))|{_END})
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What joins two values of one measure, so that a unit on either holds for both.
_RANGE = re.compile(
    r" ?(?:-|to|or|and|→|->|=>|/|bis|auf|oder|und|à|ou|et) ?"
    r"|[^.;\d]{0,30}\b(?:instead of|rather than|was|from|not|vs\.?) ",
    re.IGNORECASE,
)
_RATE = re.compile(
    rf"(?: ?[a-z]{{2,12}})?(?:(?: ?/ ?| (?:per|an?|each) )({any_of(units.PERIODS)})"
    rf"| ({any_of(units.PERIOD_ADVERBS)}))\b"
)
_MOST_BARE_NUMBERS = 100
_LABEL = re.compile(r"\b([A-Za-z]+) $")
_NEXT_WORDS = re.compile(r"([ -])([A-Za-z])[a-z]{3,20}(?: ([A-Za-z]))?")
_QUARTER = re.compile(r"\b(first|second|third|fourth)[ -]quarter")
_ONE_OF = re.compile(rf"\b(?:an?|one|per|every|each)[ -]({any_of(p for p in units.PERIODS if len(p) > 2)})\b")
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
    if kind == "number" and (label := _LABEL.search(match.string, max(0, match.start() - 20), match.start())):
        means.add(label[1].lower() + number)  # "node 2" is node-2
    if kind == "number" and len(number) == 1:
        means |= _short_forms(number, match)
    rate = None if unit in units.PERIODS else _RATE.match(match.string, match.end())
    if not rate:  # a value with no period fits any; one with a period fits only that
        return token(match[0], kind, match.start(), means, offers | {f"{form}/any" for form in means | offers})
    period = units.PERIODS.get(rate[1]) or units.PERIOD_ADVERBS[rate[2]]
    as_one_unit = {f"{number} {name}"} if (name := units.RATES.get(f"{unit}/{period}")) else set()
    wanted = frozenset({f"{form}/{each}" for form in means for each in (period, "any")} | as_one_unit)
    offered = frozenset(means | offers | {f"{form}/{period}" for form in means | offers} | as_one_unit)
    return Token(match.string[match.start() : rate.end()], kind, match.start(), wanted, offered)


def _short_forms(number: str, match: re.Match[str]) -> set[str]:
    """What "two-factor authentication" has in common with 2FA."""
    words = _NEXT_WORDS.match(match.string, match.end())
    if not words:
        return set()
    forms = {f"{number}{words[2]}-"} if words[1] == "-" else set()
    if words[3] and (forms or match["words"]):
        forms.add(f"{number}{words[2]}{words[3]}")
    return {form.lower() for form in forms}


def _readings(match: re.Match[str]) -> list[tuple[str, str]]:
    """Each (number, unit) that the text can mean, the likeliest first."""
    digits = (match["digits"] or str(_from_words(match["words"]))).replace(",", "").lower()
    digits = "0" + digits if digits.startswith(".") else digits
    sign = "-" if match["minus"] or match["minus_inside"] else ""
    multiplier, spelling = (match["multiplier"] or "").strip(), match["unit"] or ""
    if (glued := multiplier + spelling).lower() in units.UNITS:  # the m of "ms" is no multiplier
        multiplier, spelling = "", units.CASED_UNITS.get(glued, glued)
    spelling = spelling.lower()
    unit = units.CURRENCIES[match["currency"].strip().lower()] if match["currency"] else units.UNITS.get(spelling, "")
    if not (unit or multiplier or spelling):
        return [(sign + digits, "")]  # as written: 3.10 is not 3.1
    value = Decimal(sign + digits)
    scaled = [(_plain(value * units.MULTIPLIERS.get(multiplier.lower(), 1)), unit)] if unit or multiplier else []
    if match["currency"]:
        return scaled + [(number, "cny") for number, _ in scaled if "¥" in match["currency"]]
    others = [(_plain(value), other) for other in units.OTHER_READINGS.get(spelling or multiplier.lower(), ())]
    return others + scaled if multiplier == "m" and not unit else scaled + others


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _from_words(words: str) -> int:
    total = 0
    for word in re.split("[ -]", words.lower()):
        total = total * 100 if word == "hundred" else total + units.NUMBER_WORDS.get(word, word == "a")
    return total


def are_one_span(text: str, first: Token, second: Token) -> bool:
    """As "1 hour 30 minutes" is: a unit of time, and right after it the next smaller one."""
    if text[first.end : second.start] not in ("", " "):
        return False
    larger, smaller = ({form.partition(" ")[2] for form in each.means} for each in (first, second))
    return any(one in larger and other in smaller for one, other in units.NEXT_SMALLER_PERIODS)


def implied_quantities(text: str, tokens: list[Token], headers: str) -> set[str]:
    """What a source line says without spelling it out: "twice", "an hour", the unit of "3-4 hours" or `ttl_ms=5`."""
    lowered = text.lower()
    words = set(_LETTERS.findall(lowered))
    offers = {str(units.IMPLIED_NUMBERS[w]) for w in words if w in units.IMPLIED_NUMBERS}
    offers |= {f"nth:{units.ORDINALS[w]}" for w in words if w in units.ORDINALS}
    offers |= {form for idiom, form in units.IDIOMS.items() if re.search(rf"\b{idiom}\b", lowered)}
    offers |= {f"{units.TIMES[w]} x{rate}" for w in words if w in units.TIMES for rate in ("", "/any")}
    offers |= {f"1 {units.PERIODS[period]}" for period in _ONE_OF.findall(lowered)}
    offers |= {f"q{units.ORDINALS[nth]}" for nth in _QUARTER.findall(lowered)}
    bare = [found for found in tokens if found.kind == "number"]
    if not bare:
        return offers
    for found in bare[:_MOST_BARE_NUMBERS]:  # its key, its row or its table's header may name its unit
        near = lowered[max(0, found.start - 60) : found.end + 20 * text.startswith((" |", " (", "*", "`"), found.end)]
        loose = _LETTERS.findall(QUANTITY.sub(" ", f"{near} {headers.lower()}"))
        named = {f"{number} {units.UNITS[word]}" for number in found.means for word in loose if word in units.UNITS}
        offers |= named | {f"{form}/any" for form in named}
    for left, right in pairwise(tokens):
        if _RANGE.fullmatch(text, left.end, right.start):
            offers |= _borrowed_unit(left, right) | _borrowed_unit(right, left)
    return offers


def _borrowed_unit(bare: Token, other: Token) -> set[str]:
    if bare.text.isdigit() and (half := re.search("[ap]m$", other.text.lower())):  # 9-5pm
        hour, end = int(bare.text), int(re.split(r"\D", other.text)[0] or 0) % 12
        return {f"time:{hour % 12 + 12 * (half[0] == 'pm' and hour % 12 <= end)}:00"}
    if (scale := re.search(r"\d([kKM])$", other.text)) and bare.text[-1].isdigit() and bare.start < other.start:
        scaled = QUANTITY.match(bare.text + scale[1])  # £3-5k
        return set(found.means) if scaled and (found := quantity(scaled)) else set()
    if bare.kind != "number" or other.kind not in {"quantity", "money"}:
        return set()
    return {f"{number} {form.split()[1]}" for number in bare.means for form in other.offers if " " in form}
