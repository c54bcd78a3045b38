"""Tells a line that was broken at the margin from a new entry. Half a sentence may say the opposite of the whole."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from consolidator.text.tasks import open_task_mark
from consolidator.text.words import STOP_WORDS
from episodes.model import Line

COLONS = (":", "：")
_WIDTHS = range(50, 130)
_MOST_LINES = 40
_LEAST_BREAKS = 3  # that show a margin
_SLACK = 8  # lines have lost their indent, and few writers fill each one
_RULE = re.compile(r"[-*_= ]+")
_STAMP = re.compile(r"\**(?:[\[~]?\d\d?:\d\d|\[?\d{4}-\d\d-)")
_LABEL = re.compile(r"\**[A-Z]\S{0,40}(?: \S{1,40}){0,2}?:\**(?: |$)|\*\*[A-Z][^*]*\*\*$")
_KEY = re.compile(r"[\w.-]{1,40}: ")


def breaks_off(text: str) -> bool:
    """In the middle of a phrase."""
    return text.endswith(",") or text.rpartition(" ")[2] in STOP_WORDS


def is_left_open(text: str) -> bool:
    return text.count("`") % 2 == 1 or text.count("(") > text.count(")")


def margin_of(prose: Sequence[Line]) -> float | None:
    """About how long a full line is, if their writer breaks lines."""
    pairs = ((last.text, line.text) for last, line in pairwise(prose) if line.n == last.n + 1)
    breaks = (last for last, text in pairs if text[0].islower() and not _KEY.match(text) and _is_unended(last))
    widths = [len(last) for last in breaks if len(last) in _WIDTHS]
    return median(widths) if len(widths) >= _LEAST_BREAKS else None


def wraps_onto(before: Sequence[Line], line: Line, margin: float | None, *, opens_a_block: bool) -> bool:
    """`line` is prose right under the lines `before`. The outline takes a lead-in or a label to open a block."""
    last, text = before[-1].text, line.text
    is_marked = open_task_mark(text) or unicodedata.category(text[0]) == "So"  # a sign such as ✅ is a bullet
    if is_marked or _RULE.fullmatch(text) or len(before) >= _MOST_LINES:
        return False
    if _KEY.match(text) and _KEY.match(last) and opens_a_block:
        return False
    reach = len(last) + 1 + len(text.partition(" ")[0])  # had the next word been put on that line
    may_be_cut = reach >= _WIDTHS.start and not _STAMP.match(text)
    if may_be_cut and _closes(before, text):
        return True
    if may_be_cut and margin and len(last) < _WIDTHS.stop and not _LABEL.match(text):
        is_full = reach > margin - _SLACK and (_is_unended(last) or not opens_a_block)
        if is_full or breaks_off(last):
            return True
    return not opens_a_block and _reads_on(before, line)


def _closes(before: Sequence[Line], text: str) -> bool:
    so_far = " ".join(each.text for each in before)
    return is_left_open(so_far) and not is_left_open(f"{so_far} {text}")


def _reads_on(before: Sequence[Line], line: Line) -> bool:
    """Plain logs put one entry on each line, so a capital starts a new one unless their first line was cut short."""
    last = before[-1].text
    if len(last) < _WIDTHS.start or last.rstrip("*_ ").endswith(COLONS):
        return False
    is_cut_short = _is_unended(last) and len(last) in _WIDTHS and (breaks_off(last) or before[0].n in line.parents)
    return not line.text[0].isupper() or is_cut_short


def _is_unended(text: str) -> bool:
    return not text.endswith((".", "!", "?"))
