"""Words under which a line says what is not so, or not yet, or no longer. Without them, it would say the opposite."""

import re

from consolidator.text.words import stems_of

WORDS_OF_A_SCOPE = 2  # a heading this short may say where or whether a line holds, in words that no list has
_TURNS_THE_MEANING = re.compile(
    r"\b(?:no|not|never|\w+n['’]ts?|avoid|to[ -]?dos?|if|unless|either|before|maybe|should|could|might|would|will"
    r"|ideas?|options?|alternatives?|propos\w+|suggest\w*|plan(?:s|ned|(?= ?[:—–]| - |\Z))|next|future|later"
    r"|wish\w*|hypothes\w+|assumptions?|backlog|roadmap|someday|upcoming|tomorrow|out of scope|non-goals?|deferred"
    r"|postponed|rejected|declined|abandoned|discarded|reverted|rolled back|cancell?ed|superseded|deprecated|obsolete"
    r"|outdated|myths?|wrong|mistakes|anti-?patterns?|misconceptions?)\b",
    re.IGNORECASE,
)
# How far a thing has got. Most of these are everyday words, so they count only as a short heading or a heading's tag.
_STANDING = re.compile(
    r"\b(?:goals?|criteria|recommend\w+|draft|suspected|unverified|pending|remaining|on hold|in progress|wip|to be \w+"
    r"|(?<=s )to \w+\Z|tried|attempts?|failed|fixed|resolved|old|previous(?:ly)?|legacy)\b",
    re.IGNORECASE,
)
_TAG = re.compile(r"[(\[][^()\[\]]{1,40}[)\]]|\b[A-Z][A-Z ]{2,}\b")
_WORDS_OF_A_STANDING = 4
CROSSES = "❌🚫⛔✗✘👎"
_SUPPOSES = re.compile(r"\W*(?:suppose|imagine|what if|let['’]s (?:say|assume)|hypothetically)\b", re.IGNORECASE)
_PROPOSES = re.compile(
    r"\b(?:(?:i|we)(?:['’]d| would)(?! like| love| need| be| have| say| expect| \w+ed\b)"
    r"|i (?:propose|suggest|recommend)|my (?:proposal|suggestion|recommendation))\b",
    re.IGNORECASE,
)
_POINTS = re.compile(r"\b(?:this|following|below|here)\b", re.IGNORECASE)


def points_ahead(text: str) -> bool:
    return bool(_POINTS.search(text))


def proposes(text: str) -> bool:
    """What follows it may be told as if it had been done."""
    return bool(_PROPOSES.search(text))


def supposes(sentence: str) -> bool:
    """What follows it is told as if it were so."""
    return bool(_SUPPOSES.match(sentence))


def only_turns(text: str) -> bool:
    """As "Never" and "Rejected ideas" do, which are about nothing in particular."""
    rest, times = _TURNS_THE_MEANING.subn("", text)
    return times > 0 and not stems_of(rest) and not any(map(str.isdigit, rest))


def standing_words(heading: str, *, with_tags: bool = True) -> set[str]:
    """Under "Issues fixed" or "Pooling (FAILED)", a line in the present tense does not tell how things are."""
    tags = _TAG.findall(heading) if with_tags else []
    parts = [heading] if len(heading.split()) <= _WORDS_OF_A_STANDING else tags
    return {word.lower() for part in parts for word in _STANDING.findall(part)} | (set(CROSSES) & set(heading))


def turning_words(text: str) -> set[str]:
    return {word.lower() for word in _TURNS_THE_MEANING.findall(text)}
