"""The projects that are known so far, from the config, the store and the logs being read."""

from collections.abc import Iterable

from consolidator.config import Settings
from consolidator.passage import Passage, Window
from episodes.model import UNKNOWN, Project, ReadOptions
from store import projects
from store.database import Store


class Catalogue:
    def __init__(self, settings: Settings, store: Store | None) -> None:
        self._settings = settings
        self.zone = settings.zone
        self._stored: dict[str, str] = {}
        if store:
            with store.reading() as session:
                self._stored = projects.names_by_key(session)
        self._aliases = {name: list(aliases) for name, aliases in settings.projects.items()}
        for key, name in self._stored.items():
            if key.startswith("name:") and key != UNKNOWN.key:
                self._add(name, key.removeprefix("name:"))

    def learn(self, seen: Iterable[Project]) -> None:
        """A note can name a project that a transcript introduced a moment ago."""
        for project in seen:
            if project.key not in self._stored and not project.key.startswith("name:"):
                self._add(project.name, project.name)

    def _add(self, name: str, alias: str) -> None:
        aliases = self._aliases.setdefault(self._spelling(name), [])
        if alias.casefold() not in {each.casefold() for each in (name, *aliases)}:
            aliases.append(alias)

    def _spelling(self, name: str) -> str:
        return next((known for known in self._aliases if known.casefold() == name.casefold()), name)

    def name(self, project: Project) -> str:
        return self._stored.get(project.key, project.name)

    def names(self, project: Project) -> list[str]:
        """Its name, then its aliases. All of them count as source."""
        if project == UNKNOWN:
            return []
        name = self.name(project)
        return list(dict.fromkeys([name, project.name, *self._aliases.get(self._spelling(name), [])]))

    def passage(self, window: Window) -> Passage:
        return Passage(window, self.names(window.project), strict=self._settings.strict)

    def is_called(self, project: Project, name: str) -> bool:
        return name.casefold() in {each.casefold() for each in self.names(project) or [project.name]}

    def read_options(self) -> ReadOptions:
        settings = self._settings
        return ReadOptions(settings.zone, settings.encoding, settings.date_order, dict(self._aliases))
