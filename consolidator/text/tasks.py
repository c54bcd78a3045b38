"""Knows an open or abandoned task by the marks that note-taking tools give it."""

import re
from collections.abc import Sequence

_MARKED = re.compile(
    r"(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s+)*"
    r"(?:\[[^\]xX✓✔]\](?!\()|[☐⬜]|(?:TODO|LATER|NOW|DOING|WAITING|WAIT|CANCELL?ED|IN-PROGRESS)\b"
    r"|[*_\[]{1,2}TODO:?[*_\]](?!\()|[*_]{0,2}(?i:to-?do|待办)[*_]{0,2}[:：]|\[!(?i:todo)\]"
    r"|~~[^~]+~~(?:\W*| \([^()\d]*\))$)"
)
# In code, the marks strike nothing. Nor does one that is never closed, as in "~~5 minutes" or "--wait <s>".
_STRIKE = re.compile(r"`[^`]*`|(?P<struck>~~(?=[^\s~])[^~]*[^\s~]~~|<(?P<tag>del|s|strike)>[^<]*</(?P=tag)>)")
_WORD = re.compile(r"\w\w")  # and no ticked box
_FOOTNOTE = re.compile(r"\W*\[\d\]")


def open_task_mark(line: str) -> str | None:
    """Any box but a ticked one, a task keyword of Logseq or Org, or a line that is struck through."""
    found = None if _FOOTNOTE.match(line) else _MARKED.match(line)
    return found[0].lstrip("-*+># \t") if found else None


def struck_through(sentences: Sequence[str]) -> set[int]:
    """The positions of a paragraph's sentences that have no word outside a strike."""
    whole = "\n".join(sentences)
    left = _STRIKE.sub(lambda each: "\n" * each[0].count("\n") if each["struck"] else each[0], whole)
    pairs = enumerate(zip(sentences, left.split("\n"), strict=True)) if left != whole else ()
    return {at for at, (sentence, rest) in pairs if rest != sentence and not _WORD.search(rest)}
