"""Knows an open or abandoned task by the marks that note-taking tools give it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

_MARKED = re.compile(
    r"(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s+)*"
    r"(?:\[[^\]xX✓✔]\](?!\()|[☐⬜]|(?:TODO|LATER|NOW|DOING|WAITING|WAIT|CANCELL?ED|IN-PROGRESS)\b"
    r"|[*_\[]{1,2}TODO:?[*_\]](?!\()|[*_]{0,2}(?i:to-?do|待办)[*_]{0,2}[:：]|\[!(?i:todo)\]"
    r"|~~[^~]+~~(?:\W*| \([^()\d]*\))$)"
)
# In code, the marks strike nothing. Nor does one that is never closed, as in "~~5 minutes" or "--wait <s>".
_STRIKE = re.compile(
    r"`[^`]*`|(?P<struck>~~(?=[^\s~])(?:[^~]|~(?!~))*+(?<=\S)~~"
    r"|<(?P<tag>del|s|strike)>(?:(?!</?(?P=tag)>)[\s\S])*+</(?P=tag)>)"
)
_WORD = re.compile(r"\w\w")  # and no ticked box
_FOOTNOTE = re.compile(r"\W*\[\d\]")


def open_task_mark(line: str) -> str | None:
    """Any box but a ticked one, a task keyword of Logseq or Org, or a line that is struck through."""
    found = None if _FOOTNOTE.match(line) else _MARKED.match(line)
    return found[0].lstrip("-*+># \t") if found else None


def struck_through(sentences: Sequence[str]) -> set[int]:
    """The positions of a paragraph's sentences that are struck whole, or would show only one end of a strike."""
    found: set[int] = set()
    within: set[int] = set()  # those that hold a whole strike
    strikes = (each for each in _STRIKE.finditer(" ".join(sentences)) if each["struck"])
    starts = list(accumulate((len(each) + 1 for each in sentences), initial=0))
    for strike in strikes:
        first, last = (bisect_right(starts, at) - 1 for at in (strike.start(), strike.end() - 1))
        (found if first < last else within).update(range(first, last + 1))
    return found | {at for at in within if not _has_words_left(sentences[at])}


def _has_words_left(sentence: str) -> bool:
    return bool(_WORD.search(_STRIKE.sub(lambda each: "" if each["struck"] else each[0], sentence)))
