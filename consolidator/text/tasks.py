"""Knows an open or abandoned task by the marks that note-taking tools give it."""

import re

_MARKED = re.compile(
    r"(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s+)*"
    r"(?:\[[^\]xX✓✔]\](?!\()|[☐⬜]|(?:TODO|LATER|NOW|DOING|WAITING|WAIT|CANCELL?ED|IN-PROGRESS)\b"
    r"|[*_\[]{1,2}TODO:?[*_\]](?!\()|[*_]{0,2}(?i:to-?do|待办)[*_]{0,2}[:：]|\[!(?i:todo)\]"
    r"|~~[^~]+~~(?:\W*| \([^()\d]*\))$)"
)
_FOOTNOTE = re.compile(r"\W*\[\d\]")


def open_task_mark(line: str) -> str | None:
    """Any box but a ticked one, a task keyword of Logseq or Org, or a line that is struck through."""
    found = None if _FOOTNOTE.match(line) else _MARKED.match(line)
    return found[0].lstrip("-*+># \t") if found else None
