"""Decides what is due: every line from the floor date on that has not been read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path

from consolidator import when, windows
from consolidator.catalogue import Catalogue
from consolidator.config import Settings
from consolidator.errors import UsageError
from episodes.discovery import default_sources, find_files
from episodes.model import Episode, EpisodeError, Line
from episodes.reading import read_episode
from episodes.text import unreadable
from store import positions
from store.database import Store

FIRST_RUN_DAYS = 7
MOST_FAILED_NIGHTS = 3


@dataclass(frozen=True)
class Selection:
    paths: Sequence[Path] = ()
    since: date | None = None
    until: date | None = None  # the last day that is read
    project: str | None = None
    limit: int | None = None
    again: bool = False


@dataclass(frozen=True)
class Due:
    """A file with lines to read. It holds none of them, so that a long backlog takes no more memory."""

    path: Path
    signature: str
    newest: datetime
    size: int  # in bytes that a model will read


@dataclass
class Plan:
    roots: Sequence[Path]
    due: list[Due] = field(default_factory=list)  # newest first
    finished: dict[Path, str] = field(default_factory=dict)  # opened, with nothing to read: their signatures
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: int = 0
    beyond_limit: int = 0


class Backlog:
    def __init__(self, settings: Settings, selection: Selection, store: Store | None) -> None:
        self.settings, self.selection, self.store = settings, selection, store
        self.catalogue = Catalogue(settings, store)
        self.floor = when.today(settings.zone) - timedelta(days=FIRST_RUN_DAYS)
        self._known = {}
        if store:
            with store.reading() as session:
                self.floor = positions.floor(session) or self.floor
                self._known = positions.sources(session)
        self.since = selection.since or (when.EARLIEST if selection.paths else self.floor)
        self._taken: set[str] = set()
        if selection.until and selection.until < self.since:
            raise UsageError(f"--until {selection.until} is before the first day read, {self.since}. Give --since.")

    @property
    def covers_whole_files(self) -> bool:
        return self.selection.project is None and self.selection.until is None

    def plan(self) -> Plan:
        plan = Plan(self.selection.paths or self.settings.sources or default_sources())
        if not plan.roots:
            plan.warnings.append("None of the usual log folders exists. Set `sources`, or give --episodes PATH.")
        files = list(find_files(plan.roots, lambda error: plan.errors.append(str(error))))
        plan.files = len(files)
        # Transcripts come first, since they introduce the projects that notes mention.
        for path in sorted(files, key=lambda path: path.suffix.lower() in {".md", ".markdown", ".txt"}):
            try:
                self._plan_file(path, plan)
            except EpisodeError as error:
                plan.errors.append(str(error))
        plan.due.sort(key=lambda due: due.newest, reverse=True)
        if self.selection.limit is not None:
            plan.beyond_limit = len(plan.due[self.selection.limit :])
            del plan.due[self.selection.limit :]
        return plan

    def _plan_file(self, path: Path, plan: Plan) -> None:
        try:
            status = path.stat()
        except OSError as error:
            raise unreadable(path, error) from error
        signature = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        known = self._known.get(str(path))
        if known and known.signature == signature and known.read_from <= self.since and not self.selection.again:
            return
        was_named = self.selection.again or path in {each.expanduser().absolute() for each in self.selection.paths}
        if (
            known
            and known.failed_nights >= MOST_FAILED_NIGHTS
            and known.failed_as == self.attempt(signature)
            and not was_named
        ):
            retry = "until it or the model changes. To try it now, name it with --episodes."
            plan.warnings.append(f"{path} failed {known.failed_nights} nights running, and is set aside {retry}")
            return
        if status.st_mtime < when.start_of(self.since, self.settings.zone).timestamp() - 86_400:
            return  # last written before the first day, with a day to spare for time zones
        episode, lines = self.read(path)
        self.catalogue.learn({line.project for line in episode.lines})
        plan.warnings += episode.warnings
        if lines:
            size = sum(windows.size(line) for line in lines if line.role != "tool")
            plan.due.append(Due(path, signature, max(line.time for line in lines), size))
        else:
            plan.finished[path] = signature

    def attempt(self, signature: str) -> str:
        """What must change for an episode that keeps failing to be worth another try."""
        return f"{signature} {self.settings.model} {self.settings.context_tokens}"

    def read(self, path: Path) -> tuple[Episode, list[Line]]:
        """The episode, and those of its lines that are due."""
        episode = read_episode(path, self.catalogue.read_options())
        project, until = self.selection.project, self.selection.until or when.LATEST
        wanted = {
            p for p in {line.project for line in episode.lines} if not project or self.catalogue.is_called(p, project)
        }
        lines = [
            line
            for line in episode.lines
            if self.since <= line.time.date() <= until and line.project in wanted and line.key not in self._taken
        ]
        if self.store and not self.selection.again:
            with self.store.reading() as session:
                read = positions.read_keys(session, [line.key for line in lines])
            lines = [line for line in lines if line.key not in read]
        return episode, lines

    def take(self, lines: Sequence[Line]) -> None:
        """For when the store will not say so: another file that replays these lines does not get them again."""
        self._taken.update(line.key for line in lines)
