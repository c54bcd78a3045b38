"""The projects that are known so far, from the config, the store and the logs being read, and which are left out."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from consolidator.base.config import Settings
from consolidator.base.fingerprint import fingerprint
from consolidator.memory import repositories
from consolidator.memory.forgotten import ForgottenLines
from consolidator.memory.identity import stored_name
from consolidator.memory.learning import learned_from
from consolidator.memory.name_model import shipped_model
from consolidator.memory.name_survey import NameSurvey
from consolidator.verify.passage import Passage, Window
from episodes.markdown.candidates import squashed
from episodes.markdown.learned import spellings_of
from episodes.model import EVERYWHERE, UNKNOWN, Line, Project, ReadOptions, folded
from episodes.status import Status
from store import projects
from store.database import Store

_NO_NAMES = {UNKNOWN.key, EVERYWHERE.key}


class KnownProjects:
    def __init__(self, settings: Settings, store: Store | None) -> None:
        self._settings = settings
        self.zone = settings.zone
        self._stored: dict[str, str] = {}
        self._left_out = {folded(name) for name in settings.exclude_projects}
        self._archived: set[str] = set()
        self._store = store
        self._survey: NameSurvey | None = None
        self._is_weighed = False
        self._main_homes: list[str] = []
        if store:
            with store.reading() as session:
                self._stored = projects.names_by_key(session)
                self._archived = {each.name for each in projects.every(session) if each.archived_at}
        # Each name that was only learned, with its other spellings and the names that it had before.
        self._seen: dict[str, list[str]] = {name: [] for name in settings.exclude_projects}
        for key, name in self._stored.items():
            if key.startswith("name:") and key not in _NO_NAMES:
                self._seen.setdefault(name, []).extend({key.removeprefix("name:")} - {folded(name)})
        # With no repository, a project is in the store because a log or a person named it.
        self._named = set(self._seen) & set(self._stored.values())
        self._named -= {name for key, name in self._stored.items() if not key.startswith("name:")}
        for name in self._named:
            self._add(name, (each for each in spellings_of(name) if Project.named(each).key not in self._stored))
        self._excluded_paths = {form for path in settings.exclude_paths for form in _forms(path)}

    def survey(self, files: Mapping[Path, Status]) -> None:
        """Learns names from all the logs, before any is read."""
        forgotten = ForgottenLines(self._settings, self._store)

        def readable(path: Path, lines: Sequence[Line]) -> list[Line]:
            excluded = set(filter(self.excludes, {line.project for line in lines}))
            barred = forgotten.among(path, lines)
            return [line for line in lines if line.project not in excluded and line.n not in barred]

        left_out = {name: self._settings.projects.get(name, []) for name in {*self._left_out, *self._archived}}
        options = replace(self.read_options(), projects=left_out, seen_projects={}, named_projects=(), main_homes=())
        self._survey = NameSurvey(self._store, self._is_in_excluded_folder, self.exclusions(), readable)
        self._survey.look_at(files, options)
        self._is_weighed = False

    def _weigh(self, survey: NameSurvey) -> None:
        known = {**self._seen, **self._settings.projects}
        first_names = {squashed(each): name for name, aliases in known.items() for each in (*aliases, name)}
        all_learned, self._main_homes = learned_from(survey.shown(self.excludes_path), shipped_model())
        for learned in all_learned:
            known_as = {each: first_names.get(squashed(each)) for each in learned.spellings}
            name = next(filter(None, known_as.values()), learned.spellings[0])
            if Project.named(name).key not in _NO_NAMES:
                self._add(name, (each for each, other in known_as.items() if other in (None, name)))
                self._named |= {name} if learned.is_named else set()

    def remember(self, store: Store) -> None:
        """Stores what `survey` learned, and the remotes of repositories that were known by their paths."""
        if self._survey:
            self._survey.remember(store)
        if clones := repositories.with_new_remotes(self._stored):
            with store.writing() as session:
                repositories.join_clones(session, clones)
                self._stored = projects.names_by_key(session)

    def last_day_of(self, note: Path) -> date | None:
        """As `survey` found it, so that planning need not open the note."""
        days = self._survey.by_file.get(str(note), {}).get("days") if self._survey else None
        return date.fromisoformat(max(days)) if days else None

    def learn(self, seen: Iterable[Project]) -> None:
        """A note can name a repository that a transcript moved on to a moment ago."""
        for project in seen:
            if project.folder and project.key not in self._stored:
                self._add(self.name(project), [project.name])

    def _add(self, name: str, spellings: Iterable[str]) -> None:
        known = self._seen.setdefault(name, [])
        known += [each for each in spellings if each != name and each not in known]

    def repositories(self) -> list[Path]:
        return [Path(key.removeprefix("path:")) for key in self._stored if key.startswith("path:")]

    def name(self, project: Project) -> str:
        return stored_name(project, self._stored) or project.name

    def names(self, project: Project) -> list[str]:
        """Its name, then its aliases. All of them count as source."""
        name = self.name(project)
        if name == UNKNOWN.name:
            return []
        given = [name, project.name, *([PurePosixPath(project.folder).name] if project.folder else [])]
        own = set(map(folded, given))
        aliases = [each for known, some in self._settings.projects.items() if folded(known) in own for each in some]
        return list(dict.fromkeys([*given, *self._seen.get(name, []), *aliases]))

    def passage(self, window: Window) -> Passage:
        return Passage(window, self.names(window.project), strict=self._settings.strict)

    def is_called(self, project: Project, name: str) -> bool:
        return folded(name) in {folded(each) for each in self.names(project) or [project.name]}

    def excludes(self, project: Project) -> bool:
        if self._is_in_excluded_folder(project) or stored_name(project, self._stored) in self._archived:
            return True
        return any(self.is_called(project, name) for name in self._left_out)

    def _is_in_excluded_folder(self, project: Project) -> bool:
        return bool(project.folder) and self.excludes_path(project.folder)

    def excludes_path(self, path: Path | str) -> bool:
        return bool(self._excluded_paths) and any(
            fnmatchcase(f"{form}/", f"{each}/*") or f"{form}/".startswith(f"{each}/")
            for form in _forms(path)
            for each in self._excluded_paths
        )

    def exclusions(self) -> str:
        """A digest of what is left out. When it changes, files that seemed finished are looked at again."""
        archived = {key for key, name in self._stored.items() if name in self._archived}
        return fingerprint(sorted(self._left_out | archived), list(map(str, self._settings.exclude_paths)))[:8]

    def read_options(self) -> ReadOptions:
        if self._survey and not self._is_weighed:  # only now, so that a night with nothing to open weighs no names
            self._weigh(self._survey)
            self._is_weighed = True
        settings = self._settings
        return ReadOptions(
            self.zone,
            settings.usual_encoding,
            settings.date_order,
            settings.projects,
            dict(self._seen),
            named_projects=sorted(self._named),
            main_homes=self._main_homes,
            encodings=settings.encodings,
        )


def _forms(path: Path | str) -> set[str]:
    """As written and with its links followed. macOS and an editor may write "é" in different ways."""
    followed = os.path.realpath(path) if Path(path).is_absolute() else path
    return {unicodedata.normalize("NFC", str(each)) for each in (path, followed)}
