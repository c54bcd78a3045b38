"""Tells English from other languages, for the checks that know only English."""

import re
from collections.abc import Sequence
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Each list leaves out what the other side writes too: "in", "an", "was", "no", "do", "will", "has", "war", "con".
_ENGLISH = _words("""
    the and are be been by for from have had it its not now of that their there they this to were what when which with
    would you our at should can does did into after before but or than then uses runs needs every each only new
""")
_GERMAN = _words("""
    der das dem des ein eine einen einem einer eines ist sind wird werden wurde wurden hat haben und oder nicht kein
    keine mit von vom zum zur zu im auf aus bei beim nach für über wir ich sie jetzt auch noch nur alle jeden jede
    jeder seit ab um als sich kann muss soll gibt läuft laufen liegt geht gehen nutzt heute gestern neue neuer unser
    unsere die den bis durch wegen ohne
    erfolgt steht kostet dauert verwendet nutzen kommt bleibt endet beginnt liegen braucht
""")
_OTHERS = _words("""
    le la les un une du de et est sont été dans sur avec pas nous vous il elle ils au aux ce cette qui que à chaque tous
    notre sera pour par en se
    el los las una del y es son está están fue para por su sus cada ahora hay cuesta tiene usa al muy más
    um uma da das dos na nas nos em é são foi não com ao às pelo pela tem agora todos todas
    lo gli di della dei delle degli è sono nel nella sul sulla alle alla ogni che ha viene stato stata
    het een zijn wordt worden werd niet naar op voor met wij ik ook nog elke draait staat heeft bij uit om onze van
    och är att på för inte av og er ikke til jest się nie
""")
_FOREIGN = _GERMAN | _OTHERS
# These are English words or abbreviations too, so one of them alone proves nothing.
_WEAK = _words("die den hat bis pour par son met van op um im ab de en es el la da na em al com ha lo su se y er av du")
_WEAK |= _words("est un di et ce nos dos los las del der il au para usa")
_LOANS = _words("café résumé naïve façade tornado avocado aficionado")
# At the start of a sentence, these are articles.
_ARTICLE = re.compile(r"\W*(?:(?:Die|Der|Den|Im|El|La|Los|Las|Il|Lo|Un|De|O|Os) (?!and |or |is |was |has )\w|L['’]\w)")
# Endings and clusters that English hardly has, for notes too terse to hold an article.
_FOREIGN_SHAPE = re.compile(
    r"\w{3}(?:ungen|keit|heit|lich|reich|iert|isch|zion[ei]|amos|ad[oa]s?|idos|eerd|lijk|heid)$"
    r"|^(?:ein|aus|ab|um|auf)ge\w{3,}(?:t|en)$"
)
_NOT_PROSE = re.compile(r"`[^`]*`|(?<!\S)(?:-\S+|\S*(?:[\d_/\\@=]|\w\.\w)\S*)")
_WORD = re.compile(r"[^\W\d_]+")
LAST_LATIN = "\u024f"
_ENOUGH = 2_000  # characters
_REACH, _LEAST_FOREIGN = 3, 2  # neighbours on each side, and among them
_ENGLISH_ORDER = re.compile(r"n['’]t\b|\b(?:always|never|must)\b")


def is_english(text: str) -> bool:
    """True unless the text shows otherwise: a terse note of identifiers is English enough."""
    words = _prose(text[:_ENOUGH])
    english = sum((word if position else word.lower()) in _ENGLISH for position, word in enumerate(words))
    other_script = sum(letter > LAST_LATIN and letter != "\u03bc" for letter in text[:_ENOUGH] if letter.isalpha())
    if other_script > 1 and not english and other_script * 5 >= sum(len(word) for word in words if word.isascii()):
        return False
    return _foreignness(words) + bool(_ARTICLE.match(text)) < 1 + 1.5 * english


def are_foreign(texts: Sequence[str]) -> list[bool]:
    """They are a log's, in order. A terse bullet hardly shows its language, so its neighbours count too."""
    shown = [not is_english(text) for text in texts]
    return [
        shown[at]
        or (sum(shown[max(0, at - _REACH) : at + _REACH + 1]) >= _LEAST_FOREIGN and not _is_plainly_english(text))
        for at, text in enumerate(texts)
    ]


def _is_plainly_english(text: str) -> bool:
    start = text[:_ENOUGH].lower()
    return bool(_ENGLISH_ORDER.search(start)) or not _ENGLISH.isdisjoint(_prose(start))


def is_german(text: str) -> bool:
    """German gives every noun a capital, so a capital there marks no name."""
    words = [word.lower() for word in _prose(text[:_ENOUGH])]
    lead = sum((word in _GERMAN) - (word in _OTHERS) for word in words)
    return not is_english(text) and (lead > 0 or (lead == 0 and bool(re.search("[äöüß]|sch|ch[te]|ung", text))))


def is_function_word(word: str) -> bool:
    """An article, a pronoun, a preposition or the like, in one of the other languages."""
    return word.lower() in _FOREIGN or word.lower() in {"o", "os", "l"}


@lru_cache(maxsize=64)
def _prose(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_NOT_PROSE.sub(" ", text)))


def _foreignness(words: tuple[str, ...]) -> float:
    """1 is as much as one clearly foreign word."""
    score = 0.0
    for position, word in enumerate(words):
        small = word.lower()
        if max(word) > LAST_LATIN:
            score += len(word) > 1
        elif word.isupper() and len(word) > 1:
            continue  # MIT, DES, EST
        elif small in _FOREIGN and (word == small or not (position or small in _WEAK)):
            before_a_noun = (
                small in {"der", "die", "den", "im"} and "".join(words[position + 1 : position + 2]).istitle()
            )
            score += 0.5 if small in _WEAK and not before_a_noun else 1
        elif word == small and (not word.isascii() or _FOREIGN_SHAPE.search(word)):
            score += 0.5 if small in _LOANS else 1
    return score
