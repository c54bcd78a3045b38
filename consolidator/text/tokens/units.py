"""The spellings of units, currencies and numbers in words."""

from decimal import Decimal
from itertools import pairwise


def by_spelling(table: str) -> dict[str, str]:
    """Each entry lists one unit's spellings, the canonical one first."""
    return {spelling: entry.split()[0] for entry in table.split(",") for spelling in entry.split()}


CURRENCIES = by_spelling(
    "usd $ us$ dollar dollars bucks, eur € euro euros, gbp £ pound pounds quid, jpy ¥ yen, inr ₹ rupee rupees,"
    "chf, cny yuan rmb, cad ca$ c$, aud a$ au$, cent cents ¢"
)
UNITS = CURRENCIES | by_spelling(
    "ns nanosecond nanoseconds, µs microsecond microseconds, ms msec millisecond milliseconds,"
    "s sec secs second seconds, min mins minute minutes, h hr hrs hour hours, d day days, wk w wks week weeks,"
    "mo mos month months, yr y yrs year years,"
    "byte bytes, bit bits, kbit kilobit kilobits, mbit megabit megabits, gbit gigabit gigabits, kph kmh, mph,"
    "kb kilobyte kilobytes, mb megabyte megabytes, gb gigabyte gigabytes gig gigs,"
    "tb terabyte terabytes, kib ki, mib mi, gib gi, tib ti, bps, kbps, mbps, gbps,"
    "% percent pct, x × times fold, px pixel pixels, fps, rpm, dpi, db,"
    "hz hertz, khz, mhz megahertz, ghz gigahertz, v volt volts, mv, kv, amp amps, ma milliamp milliamps,"
    "µa ua microamp microamps, mah, watt watts, kw, kwh,"
    "mm millimetre millimetres millimeter millimeters, cm centimetre centimetres centimeter centimeters,"
    "metre metres meter meters, km kilometre kilometres kilometer kilometers, mile miles, inch inches, ft foot feet,"
    "mg, g gram grams, kg kilo kilos kilogram kilograms, lb lbs, ml, litre l litres liter liters,"
    "deg ° degree degrees, °c celsius, °f fahrenheit"
)
# A letter that people use for several units means any of them.
OTHER_READINGS = {
    "m": ("min", "metre", "mb"),
    "k": ("kb",),
    "b": ("byte",),
    "g": ("gb",),
    "w": ("watt",),
    "pound": ("lb",),
    "pounds": ("lb",),
}
UNITS |= {"per cent": "%", "degrees celsius": "°c", "degrees fahrenheit": "°f"}
# Only letter case tells bits from bytes.
CASED_UNITS = {"Kb": "kbit", "Mb": "mbit", "Gb": "gbit", "KBps": "kb", "MBps": "mb", "GBps": "gb"}
RATES = {"bit/s": "bps", "kbit/s": "kbps", "mbit/s": "mbps", "gbit/s": "gbps", "km/h": "kph", "mile/h": "mph"}
BROADER = {"°c": "deg", "°f": "deg"}
PERIODS = {spelling: unit for spelling, unit in UNITS.items() if unit in {"s", "min", "h", "d", "wk", "mo", "yr"}}
NEXT_SMALLER_PERIODS = list(pairwise(["yr", "mo", "wk", "d", "h", "min", "s"]))
DIMENSIONS = by_spelling("s ns µs ms min h d wk mo yr, byte kb mb gb tb kib mib gib tib, bps kbps mbps gbps")
PERIOD_ADVERBS = by_spelling("h hourly, d daily, wk weekly, mo monthly, yr yearly annually")
MULTIPLIERS = {
    spelling: Decimal(value)
    for spelling, value in by_spelling(
        "12 dozen, 100 hundred, 1e3 k thousand, 1e6 m mn million, 1e9 b bn billion, 1e12 trillion"
    ).items()
    if spelling != value
}

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
# These vouch for a number in a source, but are ordinary words in a fact.
ORDINALS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
TIMES = {"once": 1, "twice": 2, "thrice": 3}
IMPLIED_NUMBERS = TIMES | {"zero": 0, "one": 1, "single": 1, "both": 2, "pair": 2, "couple": 2}
IDIOMS = {"half an hour": "30 min", "noon": "time:12:00", "midday": "time:12:00", "midnight": "time:0:00"}
