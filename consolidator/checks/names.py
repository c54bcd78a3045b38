"""Is each word of each name in the source?"""

import re
from functools import cache

from english_words import get_english_words_set
from rapidfuzz import fuzz

from consolidator.checks.base import Finding, quote
from consolidator.evidence import Claim
from consolidator.tokens.dates import MONTHS, WEEKDAYS
from consolidator.words import STOP_WORDS, WORD, fold, stem, word_set

NAME = "names"
_LOOKS_ALIKE = 80
# Capitals that name a kind of thing, which a summary may use where its source does not.
_GENERIC = word_set("api url cli ui id ids ok pr ci db os app ip cpu ram mr mrs ms dr inc ltd tv am pm")
_WORD_ENDING = re.compile(r"(?:ing|ed|ly|tions?|ments?|ness|ity|able)$")
_HYPHENATED = re.compile(r"\b\w+-\w+")
_PLURAL_VERB = re.compile(r" (?:are|were|have|do|\w+ (?:are|were))\b")


def check(claim: Claim) -> Finding:
    for name in missing_names(claim):
        nearest = _nearest_word(claim, name)
        reason = f'invented: the name "{name}" is not in the source'
        if nearest:
            reason += f', which has "{nearest}"'
        elif claim.evidence:
            nearest = claim.evidence[0].line.text
            reason += f"; {quote(claim.evidence[0])}"
        return Finding(NAME, "drop", reason, "invented", name, nearest)
    return Finding(NAME, "keep", "every name is in the source")


def capitalised_words(claim: Claim) -> list[re.Match[str]]:
    return [
        word
        for word in WORD.finditer(claim.text)
        if word[0][0].isupper()
        and len(word[0]) > 1
        and word[0].lower() not in STOP_WORDS
        and word[0].lower() not in _GENERIC
        and not any(token.start <= word.start() < token.end for token in claim.tokens)
    ]


def missing_names(claim: Claim) -> list[str]:
    return [word[0] for word in capitalised_words(claim) if not _is_in_source(claim, word) and is_name(word)]


def _is_in_source(claim: Claim, word: re.Match[str]) -> bool:
    compounds = [m[0] for m in _HYPHENATED.finditer(claim.text) if m.start() <= word.start() < m.end()]
    joined = [] if claim.passage.strict else [each.replace("-", "") for each in compounds]
    return any(_is_known(claim, name) for name in [word[0], *joined])


def _is_known(claim: Claim, name: str) -> bool:
    passage, word = claim.passage, fold(name)
    if word in passage.project_words or any(word in line.words for line in passage.lines):
        return True
    if passage.strict:
        return False
    return any(stem(word) in line.stems or _shortens(word, line.words) for line in passage.lines) or any(
        word in (WEEKDAYS[line.line.time.weekday()], MONTHS[line.line.time.month - 1]) and _has_date(claim)
        for line in claim.evidence
    )


def _has_date(claim: Claim) -> bool:
    return any(token.kind == "date" for token in claim.tokens)


def _shortens(word: str, source_words: frozenset[str]) -> bool:
    """True for "Tuesday" beside "tues", and for "PostgreSQL" beside "postgres"."""
    shortest = 3 if word in WEEKDAYS or word in MONTHS else max(6, len(word) - 2)
    return any(word[:length] in source_words for length in range(shortest, min(len(word), 20)))


def is_name(word: re.Match[str]) -> bool:
    """A sentence's first word has a capital anyway, so it is a name only if it is no ordinary word."""
    before = word.string[max(0, word.start() - 5) : word.start()].rstrip(" \"'“‘(*")
    if not word[0].istitle() or (before and before[-1] not in ".!?:;"):
        return True
    lowered = word[0].lower()
    if not lowered.isascii() and not word.string[word.end() :].isascii():
        return False  # the dictionary knows only English
    is_plural = lowered.endswith("s") and _PLURAL_VERB.match(word.string, word.end())
    return not (is_plural or _WORD_ENDING.search(lowered[3:]) or _is_ordinary(lowered))


def _is_ordinary(word: str) -> bool:
    known = _dictionary()
    singulars = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    # The dictionary is older than "webhook" and "upload", but knows their halves.
    return any(
        each in known
        or each in _NEWER_WORDS
        or any((n > 2 or each[:n] in {"up", "on"}) and each[:n] in known and each[n:] in known for n in cuts)
        for each in singulars
        for cuts in [range(2, min(len(each), 20) - 3)]
    )


_NEWER_WORDS = word_set("email config auth admin repo dev prod async cron plugin wifi internet blog info spec sync")


@cache
def _dictionary() -> set[str]:
    """Webster's Second. It spells proper names with a capital, so they never match."""
    return set(get_english_words_set(["web2"]))


def _nearest_word(claim: Claim, name: str) -> str | None:
    words = [word for line in claim.passage.lines for word in WORD.findall(line.line.text)]
    nearest = max(words, key=lambda word: fuzz.ratio(fold(word), fold(name)), default=None)
    return nearest if nearest and fuzz.ratio(fold(nearest), fold(name)) >= _LOOKS_ALIKE else None
