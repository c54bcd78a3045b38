"""Ties the clones of a repository, and the folders that it has been in, to one project."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.memory.identity import key_of_its_remote, stored_name
from consolidator.memory.projects import merge
from episodes.model import Project
from episodes.projects import is_in_repository, project_of_folder
from store import projects


def link(session: Session, seen: Iterable[Project]) -> None:
    """Stores each repository under its remote and under its folder, for when the folder is gone."""
    for project in (each for each in dict.fromkeys(seen) if each.folder):
        name = stored_name(project, projects.names_by_key(session))
        row = (name and projects.find(session, name)) or projects.ensure(session, project.key, project.name)
        projects.add_keys(session, row, {project.key, project.folder_key})


def with_new_remotes(stored: Mapping[str, str]) -> list[Project]:
    """Stored repositories that are known by their path alone, and now show a remote."""
    has_remote = {name for key, name in stored.items() if key.startswith("remote:")}
    paths = [key for key, name in sorted(stored.items()) if key.startswith("path:") and name not in has_remote]
    folders = [key.removeprefix("path:") for key in paths]
    found = (project_of_folder(folder) for folder in folders if is_in_repository(Path(folder)))
    return [project for project in found if project.key.startswith("remote:") and project.folder_key in paths]


def join_clones(session: Session, clones: Iterable[Project]) -> None:
    """Clones that were stored as two projects become one, unless a person has archived either."""
    for clone in clones:
        key = key_of_its_remote(clone, projects.names_by_key(session)) or clone.key
        own, first = projects.with_key(session, clone.folder_key), projects.with_key(session, key)
        if own and not first:
            projects.add_keys(session, own, [clone.key])
        elif own and first and own is not first and not (own.archived_at or first.archived_at):
            kept, moved = sorted((own, first), key=lambda each: each.id)
            merge(session, moved.name, kept.name)
            session.flush()
            session.expire_all()
