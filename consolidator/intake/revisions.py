"""Compares a file with the lines that were stored from it: which have a new key, which were edited, which are gone."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import islice

from rapidfuzz import fuzz, process

from episodes.keys import first_format_keys
from episodes.markdown.home import is_a_name_for_home
from episodes.model import UNKNOWN, Episode, Line, Project, folded
from episodes.readers import notes
from episodes.secrets import MASK
from store.lines import StoredLine, squeezed, start_of

_LEAST_LIKENESS = 65  # of an edited line to what it was, from 0 to 100
_MOST_COMPARED = 2_000  # new lines, for each line that is gone
_TITLE, _LETTERS = re.compile(r"#[^#]"), re.compile(r"[^\W\d_]")
_FIRST_CELL = re.compile(r"\|[^|]+\|")
_TELLING_LENGTH = 20  # a line this long is not inside another by chance


@dataclass
class Revision:
    rekeyed: dict[str, str] = field(default_factory=dict)  # the same line: its old key, and its new one
    gone: dict[str, str | None] = field(default_factory=dict)  # the key of what each became, or None if deleted
    redated: dict[str, tuple[datetime, str]] = field(default_factory=dict)  # lines of format 0001, by their new keys
    cleared: list[str] = field(default_factory=list)  # keys of lines that are gone, and take no fact along


def revision_of(
    episode: Episode, lost: Sequence[StoredLine], new: Sequence[Line], name: Callable[[Project], str], has_one_day: bool
) -> Revision:
    """`lost` are stored under keys that the file no longer has, and `new` are those of its lines that are not stored.

    A key changes without its line when a file moves, or when its project becomes known.
    """
    olds, news = {each.key: each for each in lost}, {line.key: line for line in new}
    pairing, earlier_keys = _Pairing(dict(olds), dict(news)), first_format_keys(episode.lines, episode.source)
    starts = {line.n: start_of(line.text) for line in episode.lines}

    def day(old: StoredLine) -> date:
        return old.time.astimezone(episode.lines[0].time.tzinfo).date()

    def parent(line: Line) -> str | None:
        return starts.get(line.parents[-1]) if line.parents else ""

    def has_another_subject(old: StoredLine, line: Line) -> bool:
        """A fact takes its subject from the line above, so a change there is an edit of the fact's own line."""
        is_refiled = not may_be_one_project(old.project, name(line.project))
        is_refiled = is_refiled and not is_a_name_for_home(old.project, episode.source, line.project)
        return (is_refiled and may_be_refiled_by_hand(line)) or old.parent not in {None, parent(line)}

    def may_be_refiled_by_hand(line: Line) -> bool:
        """Or else only the names that we know have changed. Front matter gives all of a note one project."""
        return is_edited or has_one_project or not added.isdisjoint([*line.parents, line.n - 1, line.n + 1])

    same = pairing.pair(
        lambda old: (old.text, day(old), folded(old.project), old.parent),
        lambda line: (squeezed(line.text), line.time.date(), folded(name(line.project)), parent(line)),
    )
    same |= pairing.pair(lambda old: old.key, lambda line: earlier_keys[line.key])
    same |= pairing.pair(
        lambda old: (old.text, old.parent), lambda line: line.dated_by == "file" and (squeezed(line.text), parent(line))
    )
    same |= pairing.pair(lambda old: (old.text, day(old)), lambda line: (squeezed(line.text), line.time.date()))
    same |= pairing.pair(lambda old: old.text, lambda line: line.dated_by == "file" and squeezed(line.text))
    same |= pairing.masked_otherwise(day)
    left_standing = pairing.dated_later(day) if has_one_day else {}
    revision, of_the_first_format = Revision(gone={**left_standing, **pairing.edits(day)}), set(earlier_keys.values())
    is_all_new = has_one_day and len(new) == len(episode.lines) and not (same or left_standing)
    if is_all_new and max(map(day, lost)) < min(line.time.date() for line in new):
        return Revision(cleared=list(revision.gone))  # a scratch note, emptied and then begun anew
    is_edited, added = bool(revision.gone), {line.n for line in pairing.new.values()}
    has_one_project = len({line.project for line in episode.lines}) == 1
    reframed = set()
    for old, key in same.items():
        if old in of_the_first_format:
            revision.redated[key] = news[key].time, news[key].dated_by
        elif episode.format == notes.FORMAT and has_another_subject(olds[old], news[key]):
            revision.gone[old] = key
            if _says_something_else(olds[old].parent, parent(news[key])):
                reframed.add(news[key].n)
            continue
        revision.rekeyed[old] = key
    # A key knows only the nearest line above, but a quote stands under all of them.
    below = (line.key for line in episode.lines if line.key not in news and not reframed.isdisjoint(line.parents))
    revision.gone |= {key: key for key in below}
    # Only a person's own edits take a fact along.
    return revision if episode.format == notes.FORMAT else replace(revision, gone={})


def _says_something_else(was: str | None, now: str | None) -> bool:
    """A new count or date does not. Nor does a new title, or else a whole journal would be read again."""
    if was is None or now is None or any(_TITLE.match(each) for each in (was, now)):
        return False
    return _LETTERS.findall(was.lower()) != _LETTERS.findall(now.lower())


def may_be_one_project(one: str, other: str) -> bool:
    return folded(one) == folded(other) or UNKNOWN.name in (one, other)


@dataclass
class _Pairing:
    """Both are by key, and lose what has been paired."""

    lost: dict[str, StoredLine]
    new: dict[str, Line]

    def pair(self, of_old: Callable[[StoredLine], Hashable], of_new: Callable[[Line], Hashable]) -> dict[str, str]:
        waiting: defaultdict[Hashable, deque[str]] = defaultdict(deque)
        for key, line in self.new.items():
            waiting[of_new(line)].append(key)
        pairs = {key: keys.popleft() for key, old in self.lost.items() if (keys := waiting.get(of_old(old)))}
        for old_key, new_key in pairs.items():
            del self.lost[old_key], self.new[new_key]
        return pairs

    def masked_otherwise(self, day: Callable[[StoredLine], date]) -> dict[str, str]:
        """An earlier release masked less, and `forget --secrets` can mask more. Neither is an edit."""
        pairs = {}
        masked = [line for line in self.new.values() if MASK in line.text]
        for old in list(self.lost.values()):
            for line in islice(self.new.values() if MASK in old.text else masked, _MOST_COMPARED):
                is_of_its_day = line.dated_by == "file" or line.time.date() == day(old)
                if is_of_its_day and line.key in self.new and _differ_by_masks(old.text, squeezed(line.text)):
                    pairs[self.lost.pop(old.key).key] = self.new.pop(line.key).key
                    break
        return pairs

    def dated_later(self, day: Callable[[StoredLine], date]) -> dict[str, str]:
        """A note's date that is moved on is an edit of each line. A new heading, such as that day's, begins anew."""
        days = {old.text: day(old) for old in self.lost.values()}
        stayed = {line.n for line in self.new.values() if days.get(squeezed(line.text), date.max) < line.time.date()}
        written = {line.n for line in self.new.values()} - stayed
        return self.pair(
            lambda old: old.text,
            lambda line: line.n in stayed and written.isdisjoint(line.parents) and squeezed(line.text),
        )

    def edits(self, day: Callable[[StoredLine], date]) -> dict[str, str | None]:
        """A line is edited into the likest new line of its own day. A line that its file's age dates has no day."""
        by_day: defaultdict[date | None, dict[str, str]] = defaultdict(dict)
        for key, line in self.new.items():
            texts = by_day[None if line.dated_by == "file" else line.time.date()]
            if len(texts) < _MOST_COMPARED:
                texts[key] = squeezed(line.text)
        likeness = [
            (score, old.key, key)
            for old in self.lost.values()
            for texts in (by_day[day(old)], by_day[None])
            for score, key in _alike(old.text, texts)
        ]
        became: dict[str, str | None] = dict.fromkeys(self.lost)
        for _, old_key, new_key in sorted(likeness, reverse=True):
            if became[old_key] is None and new_key in self.new:
                became[old_key] = self.new.pop(new_key).key
        return became


def _differ_by_masks(one: str, other: str) -> bool:
    plainer, masked = sorted((one, other), key=lambda text: text.count(MASK))
    if plainer.count(MASK) == masked.count(MASK):
        return False
    first, *middle, last = masked.split(MASK)
    shape = re.escape(first) + "".join(f"(?>.+?{re.escape(part)})" for part in middle) + f".+{re.escape(last)}"
    return bool(re.fullmatch(shape, plainer))


def _alike(old: str, texts: Mapping[str, str]) -> Iterator[tuple[float, str]]:
    for _, score, key in process.extract(old, texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS):
        yield score, key
    if len(old) >= _TELLING_LENGTH:  # it may have grown to any length
        yield from ((_LEAST_LIKENESS, key) for key, text in texts.items() if old.strip("-*+.") in text)
    if first_cell := _FIRST_CELL.match(old):
        rows = ((key, text) for key, text in texts.items() if text.startswith(first_cell[0]))
        yield from ((_LEAST_LIKENESS, key) for key, text in rows if _has_gained_columns(old, text))


def _has_gained_columns(old: str, row: str) -> bool:
    cells = iter(row.split("|"))
    return row.count("|") > old.count("|") and all(cell in cells for cell in old.split("|"))
