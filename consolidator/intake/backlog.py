"""Plans a night: which files have lines that are due."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path

from consolidator.base import when
from consolidator.base.config import Settings
from consolidator.base.errors import UsageError
from consolidator.intake.looking import TOO_OLD, Changes, Look, Looker
from consolidator.intake.newest_first import AT_ONCE, NewestFirst, Unopened
from consolidator.intake.newest_first import Due as Due
from consolidator.intake.selection import Selection as Selection
from consolidator.verify import windows
from episodes.databases.naming import file_of
from episodes.discovery import aider_histories, default_sources, is_text
from episodes.drift import Census, drift_warnings
from episodes.logs import find_logs
from episodes.model import Episode, EpisodeError, Line
from episodes.status import Status
from store.database import Store

MOST_FAILED_NIGHTS = 3
UNOPENED, EXCLUDED_FILE = "old file", "excluded file"  # these count files, and not lines
_PLANNING_VERSION = 2  # in each signature, so that every file is opened again when what is due has changed


@dataclass(frozen=True)
class Room:
    """What a night has time for. Its time follows the statements that are picked."""

    statements: float
    picked_in: Callable[[Look], int]


@dataclass
class Plan:
    roots: Sequence[Path]
    due: list[Due] = field(default_factory=list)  # newest first
    finished: dict[Path, str] = field(default_factory=dict)  # opened, with nothing to read: their signatures
    unreadable: dict[Path, str] = field(default_factory=dict)  # what each failed as
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: int = 0
    later: int = 0  # files that the limit or the night leaves no room for
    unopened: int = 0  # those of them that may turn out to have nothing due
    skipped: Counter[str] = field(default_factory=Counter)  # what is left out, by reason
    changes: dict[Path, Changes] = field(default_factory=dict)


class Backlog:
    def __init__(self, settings: Settings, selection: Selection, store: Store | None) -> None:
        self.settings, self.selection, self.store = settings, selection, store
        self.looker = looker = Looker(settings, selection, store)
        self.known_projects, self.floor, self.since = looker.known_projects, looker.floor, looker.since
        self.taken = looker.taken
        self._exclusions = self.known_projects.exclusions()
        self._named = {each.expanduser().absolute() for each in selection.paths}
        self._files, self._allowance = NewestFirst([]), selection.limit
        self._censuses: list[Census | None] = []
        if selection.until and selection.until < self.since:
            raise UsageError(f"--until {selection.until} is before the first day read, {self.since}. Give --since.")

    @property
    def covers_whole_files(self) -> bool:
        return self.selection.project is None and self.selection.until is None

    @property
    def covers_all_that_is_new(self) -> bool:
        return self.covers_whole_files and self.since <= self.floor

    @property
    def has_more(self) -> bool:
        return self._files.left > 0 and self._allowance != 0

    def plan(self, room: Room | None = None) -> Plan:
        plan = Plan(
            self.selection.paths or [*(self.settings.sources or self._usual_sources()), *self.settings.extra_sources]
        )
        if not plan.roots:
            plan.warnings.append("None of the usual log folders exists. Set `sources`, or give --episodes PATH.")
        is_excluded = self.known_projects.excludes_path
        found = find_logs(plan.roots, lambda error: plan.errors.append(str(error)), is_excluded)
        self.looker.found.update(found)
        files = {path: status for path, status in found.items() if not is_excluded(path)}
        plan.files = len(files)
        plan.skipped += Counter({EXCLUDED_FILE: len(found) - len(files)})
        self.known_projects.survey(files)
        changed = [path for path in sorted(files, key=is_text) if self._needs_a_look(path, files[path], plan)]
        self.looker.follow_rotations(list(filter(is_text, changed)))
        self._files = NewestFirst([Unopened(path, files[path], self._latest(path, files[path])) for path in changed])
        self._fill(plan, room)
        if (named := self.selection.project) and not (plan.due or plan.later or self.looker.project_was_seen):
            plan.warnings.append(f"No unread log has a project {named!r}. `consolidate episodes` shows their projects.")
        return plan

    def plan_more(self, room: Room) -> Plan:
        """For a night that has read what it planned, and has time left."""
        self._fill(plan := Plan(roots=()), room)
        return plan

    def drift(self) -> list[str]:
        """Warnings of a changed format, from all the files that any plan has opened."""
        return drift_warnings(self._censuses)

    def _fill(self, plan: Plan, room: Room | None) -> None:
        statements = room.statements if room else math.inf
        plan.due = self._files.take(lambda file: self._open(file, plan, room), self._allowance, statements)
        plan.later, plan.unopened = self._files.left, self._files.unopened
        if self._allowance is not None:
            self._allowance -= len(plan.due)

    def _usual_sources(self) -> list[Path]:
        return [*default_sources(), *aider_histories(self.known_projects.repositories())]

    def _signature(self, status: Status) -> str:
        return f"{status.signature}:{self._exclusions}:{_PLANNING_VERSION}"

    def _is_old(self, status: Status) -> bool:
        """Last written before the first day, with a day to spare for time zones."""
        return status.modified < when.start_of(self.since, self.settings.zone).timestamp() - 86_400

    def _given_up_as(self, path: Path) -> str | None:
        known = self.looker.sources.get(str(path))
        was_named = self.selection.again or not self._named.isdisjoint((path, file_of(path)))
        return known.failed_as if known and known.failed_nights >= MOST_FAILED_NIGHTS and not was_named else None

    def _needs_a_look(self, path: Path, status: Status, plan: Plan) -> bool:
        signature, known = self._signature(status), self.looker.sources.get(str(path))
        if known and known.signature == signature and known.read_from <= self.since and not self.selection.again:
            return False
        if known and self._given_up_as(path) == self.attempt(signature):
            retry = "until it or the model changes. To try it now, name it with --episodes."
            plan.warnings.append(f"{path} failed {known.failed_nights} nights running, and is set aside {retry}")
            return False
        # An old note is opened all the same, so that a line added later can be told from the rest.
        if self._is_old(status) and not is_text(path) and not self.looker.moves.may_have_moved(path):
            plan.skipped[UNOPENED] += 1
            plan.finished[path] = signature
            return False
        return True

    def _latest(self, path: Path, status: Status) -> float:
        known, zone = self.looker.sources.get(str(path)), self.settings.zone
        if known and known.was_read and known.signature != self._signature(status):
            return AT_ONCE  # a correction must not wait behind the backlog
        day = self.known_projects.last_day_of(path)
        latest = datetime.combine(day, time.max, zone).timestamp() if day else status.modified
        # One that is too old is no backlog: one look finishes it.
        return latest if latest >= when.start_of(self.since, zone).timestamp() else AT_ONCE

    def _open(self, file: Unopened, plan: Plan, room: Room | None) -> Due | None:
        path, signature, is_old = file.path, self._signature(file.status), self._is_old(file.status)
        try:
            look = self.looker.look(path)
        except EpisodeError as error:
            if is_old:
                plan.warnings.append(f"{error} It is old, and is left out until it changes.")
                plan.finished[path] = signature
                return None
            # Parsing is cheap, so it is tried every night: a setting, a plugin or a release may have put it right.
            plan.unreadable[path] = f"unreadable {signature}"
            (plan.warnings if self._given_up_as(path) == plan.unreadable[path] else plan.errors).append(str(error))
            return None
        if look.due or not is_old:
            plan.warnings += look.episode.warnings
            self._censuses.append(look.episode.census)
        plan.changes[path] = look.changes
        # What was too old has been told of at the first look.
        told = {why: len(lines) for why, lines in look.skipped.items() if why != TOO_OLD or look.changes.first_look}
        plan.skipped.update(told)
        if not look.due:
            plan.finished[path] = signature
            return None
        size = sum(windows.size(line) for line in look.due if line.role != "tool")
        return Due(path, signature, max(line.time for line in look.due), size, room.picked_in(look) if room else 0)

    def attempt(self, signature: str) -> str:
        """What must change for an episode that keeps failing to be worth another try."""
        return f"{signature} {self.settings.model} {self.settings.context_tokens}"

    def read(self, path: Path) -> tuple[Episode, list[Line]]:
        """The episode, less all that must never be read, and those of its lines that are due."""
        look = self.looker.look(path)
        return look.episode, look.due
