"""The YAML or TOML block at the top of a note.

Only plain values are wanted, so they are read by line: a parser would refuse the whole block over one stray colon.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

_FIELD = re.compile(r"[\"']?(\w[\w .-]{0,60})[\"']?\s{0,40}[:=](.*)")
_CONTINUATION = re.compile(r"\s|\Z|#|- |\[|\]")
_USUAL_KEYS = {"date", "created", "project", "tags", "title", "aliases"}


@dataclass(frozen=True, slots=True)
class FrontMatter:
    lines: range = range(0)  # indexes, with both markers
    fields: dict[str, str] = field(default_factory=dict)


def find_front_matter(lines: Sequence[str]) -> FrontMatter:
    filled = [index for index, line in enumerate(lines) if line.strip()][:2]
    after_title = len(filled) == 2 and lines[filled[0]].startswith("# ")
    if not filled or (marker := lines[filled[after_title]].strip()) not in ("---", "+++"):
        return FrontMatter()
    start = filled[after_title]
    closers = ("---", "...") if marker == "---" else ("+++",)
    end = next((index for index in range(start + 1, len(lines)) if lines[index].rstrip() in closers), start)
    fields = _fields(lines[start + 1 : end])
    # Two dividers with text between them look much the same, above all under a title.
    if not fields or (after_title and not _USUAL_KEYS & fields.keys()):
        return FrontMatter()
    return FrontMatter(range(start, end + 1), fields)


def _fields(lines: Sequence[str]) -> dict[str, str]:
    """Top-level values. A list gives its items, joined by commas. Empty if the lines are prose."""
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if pair := _FIELD.fullmatch(line):
            current = [pair[2]]
            values.setdefault(pair[1].strip().casefold(), current)
        elif line.startswith("- ") and current and _scalar(current[0])[:1].isalnum():
            return {}  # a key has a value or a list. This is an entry: `Date: …` and its bullets
        elif line.lstrip().startswith("- "):
            current.append(line.lstrip()[2:])
        elif not _CONTINUATION.match(line):
            return {}
    return {key: ", ".join(filter(None, map(_scalar, items))) for key, items in values.items()}


def _scalar(value: str) -> str:
    value = value.partition(" #")[0].strip(" \t\"'[]").partition("|")[0]  # also unwraps [[link|label]]
    return "" if value in ("null", "~") else value
