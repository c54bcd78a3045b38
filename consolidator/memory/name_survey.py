"""Gathers what each log shows about the names of projects, and opens only those that have changed."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from consolidator.base.fingerprint import fingerprint
from consolidator.base.logging import logger
from episodes.markdown.neighbours import neighbours_in, places_around
from episodes.model import EpisodeError, Project, ReadOptions
from episodes.status import Status
from episodes.survey import Readable, evidence_in
from store import projects
from store.claims import batches
from store.database import Store

_RULES = 7  # raise it when `evidence_in` finds other things than before
_MOST_PAGES = 300  # a page is one day of one note; a project of earlier days is in the store by now


class NameSurvey:
    def __init__(
        self, store: Store | None, excludes: Callable[[Project], bool], exclusions: str, readable: Readable
    ) -> None:
        self._excludes, self._exclusions, self._readable = excludes, exclusions, readable
        self._changed: list[str] = []
        # Files that this run does not look at count too, or a run on one note would file it differently.
        self.by_file: dict[str, dict[str, Any]] = {}
        if store:
            with store.reading() as session:
                self.by_file = projects.names_by_source(session)

    def look_at(self, files: Mapping[Path, Status], options: ReadOptions) -> None:
        encodings = options.encoding, sorted(map(str, options.encodings.items()))
        rules = fingerprint(_RULES, self._exclusions, encodings, options.date_order)[:8]
        days = self._days_of_pages()
        for path in sorted(files, key=lambda path: files[path].modified, reverse=True):
            status = files[path]
            signature = f"{status.signature}:{rules}"
            if (known := self.by_file.get(str(path), {})).get("signature") != signature:
                names = self._names_in(path, status, options, "" if known.get("pages") else _too_early(days))
                self.by_file[str(path)] = {"signature": signature, **names}
                days = sorted([*days, *(names.get("pages", {}).keys() - known.get("pages", ()))])[-_MOST_PAGES - 1 :]
                self._changed.append(str(path))
        if self._changed:
            self._drop_early_pages()

    def shown(self, excludes_path: Callable[[Path | str], bool]) -> list[dict[str, Any]]:
        """What each file shows, and what lies beside the notes. That is never kept, since it changes without them."""
        files = {path: names for path, names in self.by_file.items() if not excludes_path(path)}
        shown = list(files.values())
        for place in places_around(Path(path) for path, names in files.items() if "days" in names):
            try:
                found = neighbours_in(place)
            except OSError as error:
                logger().debug("no names learned", cause=str(error))  # it is gone, or on another machine
                continue
            beside = [each.name.removesuffix(".md") for each in found.projects if not excludes_path(each)]
            shown.append({"beside": beside, "near": [each.name for each in found.folders if not excludes_path(each)]})
        return shown

    def remember(self, store: Store) -> None:
        for batch in batches(self._changed):
            with store.writing() as session:
                projects.keep_names(session, {path: self.by_file[path] for path in batch})
        self._changed = []

    def _days_of_pages(self) -> list[str]:
        return sorted(day for names in self.by_file.values() for day in names.get("pages", ()))

    def _drop_early_pages(self) -> None:
        first = _too_early(self._days_of_pages())
        for path, names in self.by_file.items():
            if any(day < first for day in names.get("pages", ())):
                kept = {day: page for day, page in names["pages"].items() if day >= first}
                self.by_file[path] = {**names, "pages": kept}
                self._changed.append(path)

    def _names_in(self, path: Path, status: Status, options: ReadOptions, after: str) -> dict[str, Any]:
        try:
            evidence = evidence_in(path, status, options, self._readable, after)
        except EpisodeError as error:
            logger().debug("no names learned", cause=str(error))  # planning reports it, if the file is due
            return {}
        wanted = [project for project in evidence.projects if not self._excludes(project)]
        found = {
            "stated": [project.name for project in wanted if not project.folder],
            "folders": [project.name for project in wanted if project.folder],
            "pages": evidence.pages,
            "days": evidence.days,
            "home": evidence.home and [evidence.home.project.folder, evidence.home.project.name],
            "home_holds_code": evidence.home and evidence.home.holds_code,
            "home_named_on": evidence.home_named_on,
        }
        return {kind: names for kind, names in found.items() if names}


def _too_early(days: list[str]) -> str:
    """The latest of the sorted days that there is no room for."""
    return days[-_MOST_PAGES - 1] if len(days) > _MOST_PAGES else ""
