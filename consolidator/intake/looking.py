"""Opens one file, and tells which of its lines are due, which are left out and why, and what has changed in it."""

import os
from collections.abc import Mapping, Sequence, Set
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.base import when
from consolidator.base.config import Settings
from consolidator.intake.additions import day_begun, redated
from consolidator.intake.contexts import reframe, with_edited_context
from consolidator.intake.echoes import without_echoes
from consolidator.intake.first_look import FirstLook
from consolidator.intake.moves import Moves
from consolidator.intake.revisions import Revision, revision_of
from consolidator.intake.selection import Selection
from consolidator.memory.forgotten import ForgottenLines
from consolidator.memory.known_projects import KnownProjects
from consolidator.picking.blocks import is_heading
from consolidator.picking.framing import only_turns
from episodes.databases.naming import file_of
from episodes.dates import modified
from episodes.keys import first_format_keys
from episodes.model import Episode, EpisodeError, Line, Project, ReadOptions
from episodes.readers import notes
from episodes.reading import read_episode
from store import claims, positions
from store import lines as stored
from store.database import Store
from store.tables import LineRow, SourceRow

FIRST_RUN_DAYS = 7
TOO_OLD, ECHO, EXCLUDED, FORGOTTEN = "too old", "echo", "excluded", "forgotten"

Edits = Sequence[tuple[LineRow, Line]]  # what a line was, and is


@dataclass
class Changes:
    """What the store has yet to learn about a file."""

    moved_from: int | None = None  # a source's id
    moved_away: tuple[int, Path] | None = None  # the source that had this path, and where it is now
    first_look: FirstLook | None = None
    revision: Revision = field(default_factory=Revision)
    stated_project: Project | None = None  # by the front matter, of a note whose lines have new keys


@dataclass(frozen=True)
class Look:
    episode: Episode  # less all that must never be read
    due: list[Line]
    skipped: Mapping[str, Sequence[Line]]  # by reason
    changes: Changes


def _forgotten_frames(episode: Episode, due: Sequence[Line], barred: Mapping[int, str]) -> set[int]:
    """A line that is added under a forgotten "Never" would say the opposite without it."""
    above = {n for line in due for n in line.parents if barred.get(n) == FORGOTTEN}
    return {line.n for line in episode.lines if line.n in above and is_heading(line) and only_turns(line.text)}


def _edited(session: Session | None, unread: Sequence[Line], revision: Revision) -> tuple[set[int], Edits]:
    """The numbers of those that a line which was read has become, and the stored edits of those that have a date."""
    lines = {line.key: line for line in unread if line.offset is None}
    edits = [(was, lines[was.became or ""]) for was in stored.edited_into(session, lines)] if session else []
    numbers = {line.n for _, line in edits} | {lines[key].n for key in revision.gone.values() if key in lines}
    return numbers, [(was, line) for was, line in edits if line.dated_by != "file"]


def _edits_of_additions(session: Session | None, edits: Edits) -> set[int]:
    """A line that was added long after its note's day is not of that day once it is corrected, either."""
    claims_of = ((line, stored.claims_on(session, [was])) for was, line in edits if session)
    return {line.n for line, rows in claims_of if any(row.dated_by == "file" for row in rows)}


def _left_standing(edits: Edits) -> dict[int, Line]:
    """Only their note's date has moved on, which is weak evidence that they still hold."""
    stayed = (line for was, line in edits if was.text == line.text and was.time < line.time)
    return {line.n: replace(line, dated_by="file") for line in stayed}


class Looker:
    def __init__(self, settings: Settings, selection: Selection, store: Store | None) -> None:
        self.settings, self.selection, self.store = settings, selection, store
        self.known_projects = KnownProjects(settings, store)
        self.floor = when.today(settings.zone) - timedelta(days=FIRST_RUN_DAYS)
        self.sources = {}
        self._forgotten = ForgottenLines(settings, store)
        self._last_claim_id = 0
        self._machine = store.machine if store else None
        if store:
            with store.reading() as session:
                # A later floor was set while the clock was ahead.
                self.floor = min(positions.floor(session, store.machine) or self.floor, self.floor)
                self.sources = positions.sources(session)
                self._last_claim_id = claims.last_id(session)
        self.since = selection.since or (when.EARLIEST if selection.paths else self.floor)
        self.found: set[Path] = set()  # every file under this run's roots
        self.taken: set[str] = set()  # keys of lines that this run has, and the store does not
        self.project_was_seen = False
        self._rotated: dict[Path, tuple[int, Path]] = {}  # by the path that a new note has taken

    @cached_property
    def moves(self) -> Moves:
        read = {Path(path): source.id for path, source in self.sources.items() if source.was_read}
        absent = {path: source_id for path, source_id in read.items() if path not in self.found}
        # A run on named files says nothing about the others.
        if self.selection.paths:
            absent = {path: source_id for path, source_id in absent.items() if not os.path.lexists(file_of(path))}
        return Moves(absent, self._machine, self.known_projects.name)

    def follow_rotations(self, changed: Sequence[Path]) -> None:
        """Finds the journals that have lost all their lines to one new file: those were renamed, and begun anew."""
        read = {path: known.id for path in changed if (known := self.sources.get(str(path))) and known.was_read}
        new = [path for path in changed if str(path) not in self.sources]
        if not (self.store and new):
            return
        moves = Moves(read, self._machine, self.known_projects.name)
        with self.store.reading() as session:
            kept = {path: moves.shares(session, path, self._lines_of(path)) for path in read}
            emptied = {source_id: path for path, source_id in read.items() if source_id not in kept[path]}
            for heir in new if emptied else ():
                shares = moves.shares(session, heir, self._lines_of(heir))
                if whole := [each for each, share in shares.items() if share == 1 and each in emptied]:
                    self._rotated[emptied.pop(whole[0])] = whole[0], heir

    def _lines_of(self, path: Path) -> Sequence[Line]:
        try:
            return read_episode(path, self.known_projects.read_options()).lines
        except EpisodeError:
            return ()  # it is reported when the file has its look

    def look(self, path: Path) -> Look:
        options = self.known_projects.read_options()
        episode = read_episode(path, options)
        self.known_projects.learn({line.project for line in episode.lines})
        barred = self._barred(episode)
        selected = self._selected([line for line in episode.lines if line.n not in barred])
        with self.store.reading() if self.store else nullcontext() as session:
            changes, first_look = self._compare(session, episode, options)
            read = positions.read_keys(session, [line.key for line in episode.lines]) if session else set()
            if not changes.first_look:
                reframe(episode, read, barred.keys(), first_look, changes.revision)
            unread = self._unread(selected, read, changes.revision)
            edited, edits = _edited(session, unread, changes.revision)
            old = first_look.leaves_out(episode.lines, self.since) - edited  # what was read once is not too old
            if added := self._added(unread, changes) - edited:
                added -= first_look.leaves_out(episode.lines, first_look.floor)
            later = redated(episode, added | _edits_of_additions(session, edits), options) | _left_standing(edits)
            if self.since > self.floor:  # the user gave it, and it holds for new lines too
                early = {line.n for line in unread if later.get(line.n, line).time.date() < self.since}
                old |= early - self._written_since(episode, selected, unread, added | edited, first_look)
            recent = [line for line in unread if line.n not in old]
            due = without_echoes(recent, session, self._last_claim_id)
        echoes = {line.n for line in recent} - {line.n for line in due}
        reasons = barred | dict.fromkeys(echoes, ECHO) | {line.n: TOO_OLD for line in unread if line.n in old}
        skipped = {why: [line for line in episode.lines if reasons.get(line.n) == why] for why in set(reasons.values())}
        left_out = echoes | (barred.keys() - _forgotten_frames(episode, due, barred))
        lines = [later.get(line.n, line) for line in episode.lines if line.n not in left_out]
        return Look(replace(episode, lines=lines), [later.get(line.n, line) for line in due], skipped, changes)

    def _added(self, unread: Sequence[Line], changes: Changes) -> set[int]:
        """The numbers of a note's unread lines, if it has had its first look."""
        is_known = not (changes.first_look or self.selection.again)
        return {line.n for line in unread if line.offset is None and is_known}

    def _written_since(
        self, episode: Episode, lines: Sequence[Line], unread: Sequence[Line], new: Set[int], first_look: FirstLook
    ) -> set[int]:
        """Of the `new`, those that came late to a day that had been dealt with. The file's last change tells when."""
        if not new or modified(file_of(episode.source), self.settings.zone).date() < self.since:
            return set()
        waiting = {line.n for line in unread}
        days_read = {line.time.date() for line in lines if line.n not in waiting}
        late = (line for line in unread if line.time.date() < first_look.floor or line.time.date() in days_read)
        return {line.n for line in late if line.n in new}

    def _barred(self, episode: Episode) -> dict[int, str]:
        """By number, the lines that must never be read, and why."""
        forgotten = self._forgotten.among(episode.source, episode.lines)
        excluded = set(filter(self.known_projects.excludes, {line.project for line in episode.lines}))
        barred = {line.n: EXCLUDED for line in episode.lines if line.project in excluded}
        return dict.fromkeys(forgotten, FORGOTTEN) | barred

    def _selected(self, lines: Sequence[Line]) -> list[Line]:
        named, until = self.selection.project, self.selection.until or when.LATEST
        projects = {line.project for line in lines}
        wanted = {project for project in projects if not named or self.known_projects.is_called(project, named)}
        self.project_was_seen |= bool(wanted)
        return [line for line in lines if line.time.date() <= until and line.project in wanted]

    def _unread(self, lines: Sequence[Line], in_store: Set[str | None], revision: Revision) -> list[Line]:
        # A line keeps its key when a heading far above it is edited.
        read = set() if self.selection.again else {*in_store, *revision.rekeyed.values()} - revision.gone.keys()
        return [line for line in lines if line.key not in read and line.key not in self.taken]

    def _compare(self, session: Session | None, episode: Episode, options: ReadOptions) -> tuple[Changes, FirstLook]:
        changes, source = Changes(), None
        if session:
            source = positions.find_source(session, str(episode.source))
            if source and (rotated := self._rotated.get(episode.source)) and rotated[0] == source.id:
                # What was too old stays so, and all else in the new journal is due.
                look = FirstLook(source.first_look_from or self.floor, frozenset(source.too_old or ()))
                return Changes(moved_away=rotated, first_look=look), look
            if not (source and positions.was_read(session, source)):
                former = next((each for each, heir in self._rotated.values() if heir == episode.source), None)
                changes.moved_from = former or self.moves.former_source(session, episode.source, episode.lines)
                source = session.get(SourceRow, changes.moved_from) if changes.moved_from else source
            if source and episode.lines:  # an emptied file is like a deleted one, which changes nothing
                changes.revision = self._revision(session, source, episode, options)
                changes.stated_project = self._stated_project(episode, options) if changes.revision.rekeyed else None
        if source and source.first_look_from and source.first_look_from <= self.floor:
            return changes, FirstLook(source.first_look_from, frozenset(source.too_old or ()))
        changes.first_look = FirstLook.at(episode.lines, self.floor)
        return changes, changes.first_look

    def _stated_project(self, episode: Episode, options: ReadOptions) -> Project | None:
        project = episode.lines[0].project
        is_stated = episode.format == notes.FORMAT and notes.states_its_project(episode.source, options)
        return project if is_stated and not self.known_projects.excludes(project) else None

    def _revision(self, session: Session, source: SourceRow, episode: Episode, options: ReadOptions) -> Revision:
        stored_keys = stored.stored_keys(session, source.id, self._machine)
        new = [line for line in episode.lines if line.key not in stored_keys]
        revision = Revision()
        if lost_keys := stored_keys - {line.key for line in episode.lines}:
            lost = [each for each in stored.stored_lines(session, source.id, self._machine) if each.key in lost_keys]
            has_one_day = day_begun(episode, options) is not None
            revision = revision_of(episode, lost, new, self.known_projects.name, has_one_day)
            lines = {line.key: line for line in episode.lines}
            gone = {old: lines.get(revision.gone[old.key] or "") for old in lost if old.key in revision.gone}
            unchanged = [line for line in episode.lines if line.key in stored_keys]
            revision.gone |= {line.key: line.key for line in with_edited_context(session, source.id, gone, unchanged)}
        if self._machine:  # in a shared folder, another machine may have read it under format 0001
            earlier_keys = first_format_keys(episode.lines, episode.source)
            others = {earlier_keys[line.key]: line.key for line in new if earlier_keys[line.key] != line.key}
            read = positions.read_keys(session, list(others.keys() - stored_keys))
            revision.rekeyed |= {old: key for old, key in others.items() if old in read}
        return revision
