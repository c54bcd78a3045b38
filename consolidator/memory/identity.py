"""Which stored project a repository is. It imports no database, since `context` must start quickly."""

import os
from collections.abc import Mapping

from episodes.model import Project
from episodes.remotes import identity_of


def stored_name(project: Project, stored: Mapping[str, str]) -> str | None:
    """The project that it is, or that it would join. `stored` gives each key's project."""
    if project.key in stored or not project.folder:
        return stored.get(project.key)
    if by_folder := stored.get(project.folder_key):
        # With only another host it has moved. With another owner, it may be another client's in a reused folder.
        paths = {key.partition("/")[2] for key in _keys(by_folder, "remote:", stored)}
        if not paths or project.key.partition("/")[2] in paths:
            return by_folder
    if key := key_of_its_remote(project, stored):
        return stored[key]
    namesake = stored.get(Project.named(project.name).key)
    if namesake is None:
        return None
    remotes, folders = _keys(namesake, "remote:", stored), _keys(namesake, "path:", stored)
    # A folder that is gone cannot show its remote. It is taken for the repository of its name.
    if project.key.startswith("remote:"):
        return None if remotes or not all(map(_is_gone, folders)) else namesake
    return namesake if not (remotes or folders) or (remotes and _is_gone(project.folder)) else None


def key_of_its_remote(project: Project, stored: Mapping[str, str]) -> str | None:
    """As the store spells it, which may be with another of the forge's addresses."""
    if project.key in stored:
        return project.key
    own = identity_of(project.key.removeprefix("remote:"))
    remotes = (key for key in stored if key.startswith("remote:"))
    return min((key for key in remotes if identity_of(key.removeprefix("remote:")) == own), default=None)


def _is_gone(folder: str) -> bool:
    return not os.path.lexists(folder)


def _keys(name: str, kind: str, stored: Mapping[str, str]) -> list[str]:
    return [key.removeprefix(kind) for key, owner in stored.items() if owner == name and key.startswith(kind)]
