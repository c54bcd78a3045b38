"""Reads a quantity in another country's notation, by putting it the English way first."""

import re
from dataclasses import replace
from itertools import islice

from consolidator.text.tokens import foreign_words as words
from consolidator.text.tokens import units
from consolidator.text.tokens.number_words import number_at
from consolidator.text.tokens.quantities import QUANTITY, any_of, quantity
from consolidator.text.tokens.token import Token, widened

_SIGN = r"(?P<sign>(?:(?<![\w%)-])-)?(?:(?:[$€£¥₹]|(?i:usd|eur|gbp|chf))\ ?)?)"
_NUMBER = re.compile(
    rf"""{_SIGN}
    (?: (?P<grouped>[1-9]\d{{0,2}}(?P<gap>[ .'])\d{{3}}(?:(?P=gap)\d{{3}}){{0,7}})(?:[.,](?P<cents>\d{{1,9}}))?
      | (?<!\d,)(?P<whole>\d{{1,30}}),(?P<fraction>\d{{1,30}})
      | (?P<plain>\d{{1,3}}(?:,\d{{3}}){{1,8}}(?:\.\d{{1,30}})?|\d{{1,30}}(?:\.\d{{1,30}})?) )(?![.,]?\d)""",
    re.VERBOSE,
)
# Prices: "850,- €" has no cents, "15 k€" and "15 T€" are thousands, and "9€90" has its sign for a comma.
_NO_CENTS = re.compile(r"[,.]--?(?![\w-])")
_CURRENCY = re.compile(rf" ?({any_of([*units.CURRENCIES, 'franken'])})(?!\w)", re.IGNORECASE)
_SCALED_PRICE = re.compile(r" ?(?P<scale>[kKM]|T(?=[€E])|Mds?|Mrd)(?P<currency>[€$£]|EUR\b)")
_PRICE_SCALES = {"k": "thousand", "K": "thousand", "T": "thousand", "M": "million"}
_CENTS_BEHIND = re.compile(r"(?<=\d)€(\d\d)(?!\w|[.,]\d)")
_MULTIPLIER = re.compile(rf" ?({any_of(words.MULTIPLIERS)})\b(?:(?<=mio|mrd|tsd)\.(?= ))?(?: d(?:e\b|'))?", re.I)
_UNIT = re.compile(rf"[ -]?(?:(?P<octets>{any_of(words.OCTETS)})|(?i:(?P<word>{any_of(words.UNITS)})))(?![\w'])")
_RATE = re.compile(
    rf"(?P<thing>(?: ?[^\W\d_]{{1,20}}| ?[€$£%])??)(?:(?: (?:pro|je|im|am|par|por|al) | ?/ ?)(?P<period>\w{{2,9}})"
    rf"| (?P<adverb>{any_of(words.PERIOD_ADVERBS)}))\b"
)
_ONE_OF = re.compile(rf"\b(?:eine?[mnrs]?|une?) ({any_of(words.UNITS)})\b", re.IGNORECASE)
_A_WORD = re.compile(r" [^\W\d]")
_LIST_LABEL = re.compile(r"\b(?:ports?|p?ids|codes|statuses|sizes|timeouts|vlans|versions|rooms):? $", re.IGNORECASE)
_AMOUNT_FOLLOWS = re.compile(r"(?:\b(?:is|was|to|about|around|over|under)|:) $")
_COUNT_FOLLOWS = re.compile(r"\b(?:are|were|has|have|had|of|with) $")  # but "has 2 100 Mbps links"
_MOST_SCALED = 20
_AHEAD = 60  # characters that can hold a unit and a rate


def respelled(text: str, span: tuple[int, int], english: str) -> Token | None:
    """The token that the text would give, if it had `english` in place of `span`."""
    start, end = span
    match = QUANTITY.match(english + text[end : end + _AHEAD])
    if not match or not (found := quantity(match)) or found.end < len(english):
        return None
    return replace(found, text=text[start : end + found.end - len(english)], start=start)


def may_start_at(text: str, at: int) -> bool:
    """Far cheaper than telling the text's language."""
    if number := _NUMBER.match(text, at):
        tails = _MULTIPLIER, _UNIT, _RATE, _NO_CENTS, _SCALED_PRICE, _CENTS_BEHIND
        return not number["plain"] or any(tail.match(text, number.end()) for tail in tails)
    return number_at(text, at) is not None


def in_words(text: str, at: int, *, is_foreign: bool) -> Token | None:
    if not (spelled_out := number_at(text, at)):
        return None
    word, value = spelled_out
    if re.split("[- ]", word)[0] in words.ALSO_ENGLISH and not is_foreign:
        return None
    end, tail = _tail(text, at + len(word), is_foreign=is_foreign)
    found = respelled(text, (at, end), f"{value}{tail}")
    if found and found.kind == "number":
        return None if word in words.ONLY_VOUCH else widened(found, {word})
    return widened(found, {str(value)}) if found and tail == " x" else found  # "dreimal", for "drei Versuche"


def in_digits(text: str, at: int, *, is_foreign: bool, gaps_bind: bool) -> list[Token]:
    """Empty if English notation reads it rightly. `gaps_bind` says that its spaces are no-break ones."""
    if not (number := _NUMBER.match(text, at)):
        return []
    end, tail = _tail(text, number.end(), is_foreign=is_foreign)
    written = number[0][len(number["sign"]) :]
    if number["plain"] and not tail:
        return []
    found = respelled(text, (at, end), number["sign"] + _digits(number) + tail)
    if not found:
        return []
    is_foreign = is_foreign or bool(tail)
    if not (number["plain"] or (gaps_bind and number["gap"] == " ") or _is_one_value(number, found, is_foreign)):
        return _listed(number, found)
    # A terse line does not show its language, so the same spelling must fit whichever way it was read.
    as_english = respelled(text, (at, end), number["sign"] + written + tail) if is_two_faced(written) else None
    return [widened(found, spelled(written, as_english)) if as_english else found]


def implied(text: str) -> set[str]:
    """What a line says without a number of its own: the article in "eine Woche" vouches for a 1."""
    offers = {f"1 {words.UNITS[word.lower()]}" for word in _ONE_OF.findall(text)}
    if scaled := _SCALED_PRICE.search(text):  # it may hold for other numbers: "Budget (k€): 15", "10 à 15 k€"
        for number in islice(_NUMBER.finditer(text), _MOST_SCALED):
            price = respelled(number[0], (0, len(number[0])), _digits(number) + _in_english(scaled))
            offers |= price.offers if price else set()
    lowered = text.lower()
    return offers | {form for idiom, form in words.IDIOMS.items() if idiom in lowered}


def is_two_faced(written: str) -> bool:
    """1.200 and 1,200 are each a thousand times larger in one country than in another."""
    return bool(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", written))


def spelled(written: str, found: Token) -> set[str]:
    return {f"{written} {form.partition(' ')[2]}".strip() for form in found.means}


def _digits(number: re.Match[str]) -> str:
    if number["grouped"]:
        return number["grouped"].replace(number["gap"], "") + (f".{number['cents']}" if number["cents"] else "")
    return number["plain"] or f"{number['whole']}.{number['fraction']}"


def _is_one_value(number: re.Match[str], found: Token, is_foreign: bool) -> bool:
    before = number.string[max(0, number.start() - 20) : number.start()]
    if number["gap"] == "'":
        return True
    if found.kind != "money" and _LIST_LABEL.search(before) and number["gap"] != ".":
        return False
    if number["gap"] == " ":
        is_round = " 0" in number["grouped"]  # no number of its own starts with a zero
        is_announced = _AMOUNT_FOLLOWS.search(before) or (found.kind == "number" and _COUNT_FOLLOWS.search(before))
        is_short = number["grouped"].index(" ") < 3  # "404 500" is as likely a list
        return is_foreign or is_round or found.kind == "money" or bool(is_announced and is_short)
    if number["gap"] == ".":
        dots = number["grouped"].count(".")
        if found.kind == "number" and dots == 3:
            return False  # an IP address
        in_euros = found.kind == "money" and not number["sign"] and "eur" in found.text.lower().replace("€", "eur")
        return (
            is_foreign
            or in_euros
            or bool(number["cents"] and "," in number[0])
            or (dots > 1 and found.kind != "number")
        )
    if len(number["fraction"]) == 3 and len(number["whole"]) <= 3 and number["whole"] != "0":
        return is_foreign
    return is_foreign or found.kind != "number"


def _listed(number: re.Match[str], whole: Token) -> list[Token]:
    """Numbers side by side, each of which also fits a text that has them as one."""
    text, start = number.string, number.end("sign")
    is_labelled = _LIST_LABEL.search(text[max(0, start - 20) : start])
    if number["gap"] == "." or number["sign"] or (is_two_faced(number[0]) and not is_labelled):
        return []
    parts = [(start + part.start(), part[0]) for part in re.finditer(r"[^ ,]+", number[0])]
    found = [respelled(text[: at + len(part)], (at, at + len(part)), part) for at, part in parts[:-1]]
    found.append(respelled(text, (parts[-1][0], number.end()), parts[-1][1]))
    joined = {number[0].replace(",", "")} if is_two_faced(number[0]) else whole.means
    return [widened(each, joined) for each in found if each]


def _tail(text: str, at: int, *, is_foreign: bool) -> tuple[int, str]:
    """Where a number's foreign multiplier, unit and rate end, and what they are in English."""
    at, english = _price(text, at) or _scale_and_unit(text, at, is_foreign)
    if is_foreign and (rate := _RATE.match(text, at)) and not units.PERIODS.get(english.strip()):
        period = words.PERIOD_ADVERBS.get(rate["adverb"]) or _period(rate["period"].lower())
        thing = rate["thing"] if rate["thing"].strip().lower() in units.UNITS else ""
        if period:
            at, english = rate.end(), f"{english}{thing} per {period}"
    return at, english


def _price(text: str, at: int) -> tuple[int, str] | None:
    if scaled := _SCALED_PRICE.match(text, at):
        return scaled.end(), _in_english(scaled)
    if cents := _CENTS_BEHIND.match(text, at):
        return cents.end(), f".{cents[1]} €"
    if (dash := _NO_CENTS.match(text, at)) and (currency := _CURRENCY.match(text, dash.end())):
        return currency.end(), f" {words.UNITS.get(currency[1].lower(), currency[1])}"
    return None


def _in_english(scaled: re.Match[str]) -> str:
    return f" {_PRICE_SCALES.get(scaled['scale'], 'billion')} {scaled['currency']}"


def _scale_and_unit(text: str, at: int, is_foreign: bool) -> tuple[int, str]:
    english = ""
    scale = _MULTIPLIER.match(text, at)
    if scale and (is_foreign or scale[1].lower() not in units.MULTIPLIERS):
        at, english = scale.end(), f" {words.MULTIPLIERS[scale[1].lower()]}"
    unit = _UNIT.match(text, at)
    if unit and unit["octets"] and (is_foreign or not _A_WORD.match(text, unit.end())):  # not "3 Go services"
        at, english = unit.end(), f"{english} {words.OCTETS[unit['octets']]}"
    elif unit and (word := (unit["word"] or "").lower()) and _is_a_unit(unit, word, is_foreign):
        at, english = unit.end(), f"{english} {words.UNITS[word]}"
    return at, english


def _period(word: str) -> str | None:
    return units.PERIODS.get(words.UNITS.get(word, word))


def _is_a_unit(unit: re.Match[str], word: str, is_foreign: bool) -> bool:
    if word == "an":  # also a German preposition
        return is_foreign and unit.string[max(0, unit.start() - 2) : unit.start()].strip() == "1"
    return word not in units.UNITS and (is_foreign or word not in words.ALSO_ENGLISH)
