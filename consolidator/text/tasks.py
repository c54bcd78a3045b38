"""Knows an open or abandoned task by the marks that note-taking tools give it."""

import re
from collections.abc import Sequence

_MARKED = re.compile(
    r"(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s+)*"
    r"(?:\[[^\]xX✓✔]\](?!\()|[☐⬜]|(?:TODO|LATER|NOW|DOING|WAITING|WAIT|CANCELL?ED|IN-PROGRESS)\b"
    r"|[*_\[]{1,2}TODO:?[*_\]](?!\()|[*_]{0,2}(?i:to-?do|待办)[*_]{0,2}[:：]|\[!(?i:todo)\]"
    r"|~~[^~]+~~(?:\W*| \([^()\d]*\))$)"
)
_STRIKE = re.compile(r"`[^`]*`|(?P<mark>(?<!~)~~(?!~)|</?(?:del|s|strike)>)")
_WORD = re.compile(r"\w\w")  # and no ticked box
_FOOTNOTE = re.compile(r"\W*\[\d\]")


def open_task_mark(line: str) -> str | None:
    """Any box but a ticked one, a task keyword of Logseq or Org, or a line that is struck through."""
    found = None if _FOOTNOTE.match(line) else _MARKED.match(line)
    return found[0].lstrip("-*+># \t") if found else None


def struck_through(sentences: Sequence[str]) -> set[int]:
    """The positions of a paragraph's sentences that are struck whole, or would show only one end of the strike."""
    counts = [sum(bool(each["mark"]) for each in _STRIKE.finditer(sentence)) for sentence in sentences]
    if not any(counts) or sum(counts) % 2:
        return set()
    found, seen = set(), 0
    for at, (sentence, count) in enumerate(zip(sentences, counts, strict=True)):
        if seen % 2 or count % 2 or (count and not _has_words_left(sentence)):
            found.add(at)
        seen += count
    return found


def _has_words_left(sentence: str) -> bool:
    unstruck = _STRIKE.sub(lambda each: "\0" if each["mark"] else "code", sentence).split("\0")[::2]
    return bool(_WORD.search("".join(unstruck)))
