"""Reads a fact for comparison with another: what it is about, what it holds now, and what it says is over."""

import re
from dataclasses import dataclass
from functools import lru_cache

from consolidator.picking.framing import standing_words
from consolidator.picking.titles import names_something
from consolidator.text import words
from consolidator.text.tokens.scan import UNSPACED_SCRIPTS, hard_tokens
from consolidator.text.tokens.token import Token, token
from consolidator.text.words import STOP_WORDS, WORD, fold, stems_of, word_set
from consolidator.verify.checks.names import is_name
from consolidator.verify.checks.vocabulary import ALWAYS_NAMES, GENERIC

_CHANGE_VERBS = (
    "moved|changed|switched|migrated|raised|lowered|increased|decreased|reduced|upgraded|downgraded|updated|bumped"
    "|extended|shortened|cut|renamed|replaced|rescheduled|relocated|postponed|pinned|capped|rose|fell|went"
)
_CHANGES = re.compile(rf"\b(?:{_CHANGE_VERBS}|set to|now|no longer|any ?more|instead of|stopped|took over)\b")
_FORMER_BEFORE = re.compile(
    r"\b(?:instead of|rather than|replac(?:ed|es|ing)|formerly|previously|\(was) (?:[a-z]+ ){0,2}$"
)
_FROM = re.compile(r"\bfrom (?:(?!to )[a-z]+ ){0,2}$")
_FORMER_AFTER = re.compile(r" ?(?:→|->)| (?:was|were|has been) replaced\b")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|without|disabled|off|stopped|removed|forbidden)\b|n['’]t\b")
_ORDER = re.compile(r"\b(?:if|unless|when|before|after|above|below|under|over|only|least|most|more|less|all|some)\b")
_MODAL = re.compile(r"\b(?:must|may|might|can|could|should)\b")
_PLANNED = re.compile(r"\b(?:will|going to|plan(?:s|ned)? to)\b")
# Search passes over these, but "plan B" and "the user quota" are not just any plan or quota.
_NAMING = re.compile(r"(?<=\w )[A-HJ-Z]\b|\b(?:user|assistant|other)\b(?! (?:is|was|has|\w+(?:s|ed))\b)")
_UNIT = re.compile(rf"[^\W{UNSPACED_SCRIPTS}]+|\S")
_LEAST_OWN_WORDS = 3
_STAMP = re.compile(
    r"(?:\A|(?<=: ))[\[~]?(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?|\d\d?:\d\d(?: ?[AaPp][Mm])?)(?: [A-Z]{1,3}[TC])?\]?"
    r"(?:: | [-–—|] | (?=[A-Z][a-z]))"
)
_VERB = re.compile(
    rf"\b(?:is|are|was|were|has|have|had|does|do|can|must|will|should|now|no longer|{_CHANGE_VERBS}|uses?|runs?"
    r"|listens?|lives?|costs?|starts?|ends?|expires?|requires?|needs?|holds?|keeps?|goes|go|takes?|took|pays?|[a-z]{3,}ed)\b"
)
_PRESENT = re.compile(r"\b(?:is|are|has|have|does|do|can|must|will|should)\b")
_PAST = re.compile(r"\b(?:was|were|had|did|took|ran|got|made|sent|paid|broke|[a-z]{3,}ed)\b")
_ONE_OFF = re.compile(r"\b(?:once|temporarily|for now|today|yesterday|this time|one-off|during|last (?:night|week))\b")
_ONE_OF_SEVERAL = re.compile(
    r"\b(?:also|another|too|supports?|includes?|contains?|accepts?|offers?|ha(?:s|ve) an?|^an?)\b"
)
# Any other verb may take several values at once: what reads one file can read another.
_TAKES_ONE_VALUE = re.compile(
    rf"\b(?:is|are|was|were|listens?|lives?|go(?:es)? to|runs? (?:on|at)|requires?|needs?|defaults?|{_CHANGE_VERBS})\b"
)
# These say that something changed, or merely carry a value, and not what it is about.
_FILLER = word_set(f"{_CHANGE_VERBS.replace('|', ' ')} set currently longer instead rather formerly previously anymore")


@dataclass(frozen=True)
class Statement:
    text: str
    frame: tuple[str, ...]  # its words and signs in order, with its hard tokens blanked
    tokens: tuple[Token, ...]
    names: tuple[Token, ...]
    former: frozenset[Token]  # the tokens that it says are over
    former_words: frozenset[str]
    stems: frozenset[str]  # less its tokens
    words: frozenset[str]  # less filler too
    heading: frozenset[str]
    subject: frozenset[str]  # the words before its verb
    subject_at: range  # empty where no verb was found
    is_negative: bool
    limits: frozenset[str]
    modals: frozenset[str]
    is_planned: bool
    tells_of_change: bool
    is_anecdote: bool  # something that happened once, not how things are
    is_one_of_several: bool
    takes_one_value: bool

    @property
    def values(self) -> list[Token]:
        return [each for each in self.tokens if each not in self.former]


def split_heading(text: str) -> tuple[str, str]:
    """A quote is "Heading: own words". In "Theme: dark", the own words say nothing alone."""
    heading, _, rest = text.partition(": ")
    return (heading, rest) if len(_UNIT.findall(rest.rstrip("."))) >= _LEAST_OWN_WORDS else ("", text)


def split_standing(text: str) -> tuple[set[str], str]:
    """A heading such as "In progress" says how far a thing has got, and not which thing it is."""
    heading, rest = split_heading(text)
    titles = heading.split(" – ")
    standing = [title for title in titles if standing_words(title) and not names_something(title)]
    if not standing:
        return set(), text
    subject = " – ".join(title for title in titles if title not in standing)
    return set().union(*map(standing_words, standing)), f"{subject}: {rest}" if subject else rest


def have_other_stamps(one: str, other: str) -> bool:
    """Those may say when the two were written, or be the times of two things."""
    ours, theirs = _STAMP.findall(one), _STAMP.findall(other)
    return bool(ours and theirs) and ours != theirs


def without_shared_heading(one: str, other: str) -> tuple[str, str]:
    """It would make any two facts look alike."""
    while (heading := split_heading(one)[0]) and heading == split_heading(other)[0]:
        one, other = split_heading(one)[1], split_heading(other)[1]
    # A line's stamp says when it was written. But where nothing else differs, it is the time of something.
    bare = _STAMP.sub("", one), _STAMP.sub("", other)
    return bare if bare[0] != bare[1] else (one, other)


@lru_cache(maxsize=2_000)
def read(text: str) -> Statement:
    tokens = tuple(hard_tokens(text))
    blanked = text
    for each in tokens:
        blanked = blanked[: each.start] + "_" * len(each.text) + blanked[each.end :]
    lowered = words.lowered(blanked)
    found = [word for word in WORD.finditer(blanked) if fold(word[0]) not in STOP_WORDS and len(word[0]) > 1]
    names = tuple(
        token(word[0], "identifier", word.start(), {f"name:{fold(word[0])}"})
        for word in found
        if word[0] in ALWAYS_NAMES or (word[0][0].isupper() and word[0].lower() not in GENERIC and is_name(word))
    )
    heading, own_words = split_heading(text)
    start = len(text) - len(own_words)
    verb = _VERB.search(lowered, start)
    verb_at = verb.start() if verb else start + len(" ".join(own_words.split()[:2]))
    changes, past = bool(_CHANGES.search(lowered)), _PAST.search(lowered, start)
    happened = bool(past and not _PRESENT.search(lowered[: past.start()]) and past.start() == verb_at and not changes)
    former = frozenset(each for each in tokens if _is_former(each.start, each.end, lowered, changes))
    former_words = [] if former else [word[0] for word in found if _is_former(*word.span(), lowered, changes)]
    return Statement(
        text,
        tuple(_UNIT.findall(re.sub("_+", "_", lowered).replace("`", "").rstrip(".。"))),
        tokens,
        names,
        former,
        former_words=frozenset(stems_of(" ".join(former_words))),
        stems=frozenset(stems_of(_PLANNED.sub("", blanked))),
        words=_words(blanked),
        heading=_words(blanked[: len(heading)]),
        subject=_words(blanked[:verb_at]),
        subject_at=range(start, verb_at if verb else start),
        is_negative=bool(_NEGATION.search(lowered)),
        limits=frozenset(_ORDER.findall(lowered)),
        modals=frozenset(_MODAL.findall(lowered)),
        is_planned=bool(_PLANNED.search(lowered)),
        tells_of_change=changes,
        is_anecdote=happened or bool(_ONE_OFF.search(lowered)),
        is_one_of_several=bool(_ONE_OF_SEVERAL.search(lowered, start)),
        takes_one_value=bool(_TAKES_ONE_VALUE.search(lowered)),
    )


def _words(text: str) -> frozenset[str]:
    """In small letters first, so that "MySQL" counts as one word."""
    meant = WORD.sub(lambda word: "" if fold(word[0]) in _FILLER else word[0].lower(), text)
    return frozenset(stems_of(meant) | set(_NAMING.findall(text)))


def _is_former(start: int, end: int, lowered: str, tells_of_change: bool) -> bool:
    before = lowered[:start]
    if _FORMER_AFTER.match(lowered, end):
        return True
    if _FORMER_BEFORE.search(before):
        return not re.search(r"\b(?:by|with) (?:[a-z]+ )?$", before)
    return tells_of_change and bool(_FROM.search(before)) and bool(re.search(r"\bto\b", lowered))
