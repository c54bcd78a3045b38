"""What an editor keeps in a note and does not show: comments, drawings and time-tracking drawers."""

import re
from collections.abc import Mapping, Sequence

from episodes.markdown.outline import fence_starts

_COMMENT_MARK = re.compile(r"`[^`]*+`|%%")
# One that opens a line. Our own marks stay, since they tell an export from a person's words.
_HTML_COMMENT = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?<!--(?! consolidate:)")
_CELL_COMMAND = re.compile(r"(?<!\S)%%[a-z]")  # a notebook's `%%time`
_DRAWING = re.compile(r"#{1,2} (?:Excalidraw Data|Text Elements|Drawing)\s*")
_DRAWING_NOTICE = "Switch to EXCALIDRAW VIEW"


def without_hidden(lines: Sequence[str], fields: Mapping[str, str]) -> list[str]:
    """The same lines, with those parts blanked. Code is left as it is: there, `%%` means other things."""
    shown = _without_drawing(lines) if "excalidraw-plugin" in fields else list(lines)
    if any("%%" in line or "<!--" in line or ":LOGBOOK:" in line for line in shown):
        prose = [at for at, fence in enumerate(fence_starts(list(enumerate(shown)))) if fence is None]
        _blank_comments(shown, prose)
        _blank_html_comments(shown, prose)
        _blank_drawers(shown, prose)
    return shown


def _without_drawing(lines: Sequence[str]) -> list[str]:
    """The data comes last. Above it there may be a note, and the `%%` that opens a comment around the data."""
    start = next((at for at, line in enumerate(lines) if _DRAWING.fullmatch(line)), len(lines))
    above = ["" if _DRAWING_NOTICE in line else line for line in lines[:start]]
    if (filled := [at for at, line in enumerate(above) if line.strip()]) and above[filled[-1]].strip() == "%%":
        above[filled[-1]] = ""
    return above + [""] * (len(lines) - start)


def _blank_comments(lines: list[str], prose: Sequence[int]) -> None:
    """A comment that is never closed hides nothing, and `100%%` opens none."""
    cuts: dict[int, list[tuple[int, int]]] = {}
    opened: tuple[int, int] | None = None
    for at in prose:
        for mark in _COMMENT_MARK.finditer(lines[at]):
            if opened and opened[0] != at and _are_two_commands(lines, opened, (at, mark.start())):
                opened = None
            if mark[0] == "%%" and opened:
                for inside in range(opened[0], at + 1):
                    start, end = (
                        opened[1] if inside == opened[0] else 0,
                        mark.end() if inside == at else len(lines[inside]),
                    )
                    cuts.setdefault(inside, []).append((start, end))
                opened = None
            elif mark[0] == "%%" and not lines[at][mark.start() - 1 : mark.start()].isdigit():
                opened = at, mark.start()
    for at, spans in cuts.items():
        starts, ends = zip(*spans, strict=True)
        kept = "".join(lines[at][start:end] for start, end in zip((0, *ends), (*starts, None), strict=True))
        lines[at] = kept if kept.strip("-*+> \t") else ""


def _blank_html_comments(lines: list[str], prose: Sequence[int]) -> None:
    """Here too, one that is never closed hides nothing. A line with words after the comment stays as it is."""
    opened = None
    for at in prose:
        if _HTML_COMMENT.match(lines[at]):
            opened = at
        elif "<!--" in lines[at].partition("-->")[0]:
            opened = None
        if opened is not None and "-->" in lines[at]:
            end = at if lines[at].partition("-->")[2].strip() else at + 1
            lines[opened:end], opened = [""] * (end - opened), None


def _are_two_commands(lines: Sequence[str], *marks: tuple[int, int]) -> bool:
    return all(_CELL_COMMAND.match(lines[at], start) for at, start in marks)


def _blank_drawers(lines: list[str], prose: Sequence[int]) -> None:
    """A drawer that is never closed ends with its clock lines."""
    inside = False
    for at in prose:
        text = lines[at].strip()
        inside = text == ":LOGBOOK:" or (inside and text.startswith(("CLOCK:", '* State "', '- State "', ":END:")))
        if inside:
            lines[at], inside = "", text != ":END:"
