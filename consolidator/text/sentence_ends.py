"""Which full stops end a sentence."""

import re
from collections.abc import Iterator

from consolidator.text.language import is_english
from consolidator.text.tokens import foreign_dates

_ABBREVIATIONS = "[A-Z] \\.[a-z] Mr Ms Dr St vs No no ca Mrs Inc Ltd Corp "
_ABBREVIATIONS += "etc incl approx max min est Jan Feb Apr Aug Sep Sept Oct Nov Dec"
_NOT_AN_ABBREVIATION = "".join(rf"(?<!\b{each}\.)" for each in _ABBREVIATIONS.split())
_END_OF_A_STRIKE = r"(?:~~|</(?:del|s|strike)>)(?=\s)"
_END = re.compile(rf"[.!?。！？](?:{_END_OF_A_STRIKE}|(?<![.!?])|(?=\s){_NOT_AN_ABBREVIATION}(?<!^\d\.)(?<!: \d\.))")
_NO_VOWEL = "[b-df-hj-np-tv-xz]"
_NO_OPENER = r"(?!(?:The|This|That|An?|It|I|We|He|She|They|Der|Die|Das|Wir|Es)\b(?!\.))"
_REACH, _LONGEST_STRIKE = 20, 2_000


def _rules(*pairs: tuple[str, str]) -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    """Each pair is what stands before a stop, and what must follow it for the sentence to go on."""
    return [(re.compile(rf"(?<![\w./'’-])(?:{before})$"), re.compile(rf"\s(?:{after})")) for before, after in pairs]


_IN_ANY_LANGUAGE = _rules(
    (r"Mar|Ju[nl]|Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun", r"\d\d?(?:st|nd|rd|th)?\b|\d{4}\b|[A-Z][a-z]{2,8}\.? \d"),
    (r"Fig|Vol|Sect?|Art|Ch|Chap|Eq|Ref|Rev|Ver|Ext|Tel|Abs|fig|vol|nr|pp?", r"\d"),
    (
        r"Prof|Gen|Sen|Rep|Rev|Gov|Capt|Col|Maj|Hon|Pres|Mme|Mlle|Sra|Dra|Dott|Ing|Dipl",
        rf"{_NO_OPENER}[A-ZÀ-Þ]|de |van |von ",
    ),
    (rf"(?<!\d )(?=[A-Z])(?i:{_NO_VOWEL}){_NO_VOWEL}{{1,2}}", rf"{_NO_OPENER}\w"),  # Sgt, Jr, Mt
    (r"Co|Ave|Blvd|Bros|Univ|Assoc|[Dd]ept|[Gg]ovt|avg|excl|esp|resp|et al|Ph\.D", r"[a-z\d(]|Ltd"),
    (r"cf|viz|bzw|ggf|vgl|inkl|zzgl|evtl", r"."),
    (r"[a-z]", r"[A-Za-z]\.|ex\.|ej\."),  # the first stop of "z. B."
    (r"[a-z]\. (?:[a-z]|ex|ej)", r"."),  # and the second of "d. h."
)
_OUTSIDE_ENGLISH = _rules(
    (r"[^\W\d_]{1,4}", r"[a-zß-ÿа-я]"),
    (rf"(?i:{_NO_VOWEL}{{2,4}})|Mio|env|Mär|Okt|Dez|janv|févr|avr|juil|sept|oct|nov|déc", r"[\d€$]|Euro|EUR"),
    (
        r"(?i:am|im|zum|zur|vom|beim|de[rnms]|die|das|jede[nrms]?|ab|bis|seit|und) \d\d?",
        rf"{_NO_OPENER}\w",
    ),
)
_DAY = re.compile(r"(?<![\w.,])\d\d?$")


def sentence_ends(text: str) -> Iterator[int]:
    for stop in _END.finditer(text):
        if len(stop[0]) > 1 and not _ends_struck_sentences(text, stop.start()):
            continue
        if stop[0] != "." or stop.end() == len(text) or not _goes_on(text, stop.start()):
            yield stop.end()


def _ends_struck_sentences(text: str, at: int) -> bool:
    """In "Our carrier is ~~Acme Inc.~~ Globex", only a value is struck."""
    start = max(0, at - _LONGEST_STRIKE)
    opening = max(text.rfind(mark, start, at) for mark in ("~~", "<del>", "<s>", "<strike>"))
    return opening == 0 or (opening > 0 and text[max(0, opening - 2) : opening].endswith((". ", "! ", "? ")))


def _goes_on(text: str, at: int) -> bool:
    start = max(0, at - _REACH)

    def fits(rules: list[tuple[re.Pattern[str], re.Pattern[str]]]) -> bool:
        return any(after.match(text, at + 1) and before.search(text, start, at) for before, after in rules)

    def is_foreign() -> bool:
        return not is_english(text[max(0, at - 5 * _REACH) : at + 5 * _REACH])

    day = _DAY.search(text, start, at)
    if day and (found := foreign_dates.date_at(text, day.start(), None, is_foreign=is_foreign())):
        return found.end > at
    return fits(_IN_ANY_LANGUAGE) or (fits(_OUTSIDE_ENGLISH) and is_foreign())
