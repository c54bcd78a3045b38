"""Follows a transcript from one repository to another."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from episodes.calls import edited_by
from episodes.model import UNKNOWN, Line, Project, folded
from episodes.projects import is_folder_path, is_in_repository, project_of_folder

_AGENTS_OWN_FOLDERS = {".claude", ".codex", ".gemini"}  # it keeps plans and memories there, about any project
_THIS_ONE = re.compile(r"\bthis (?:repo|repository|project|codebase)\b", re.IGNORECASE)
_VISIT = re.compile(r"""(?:\bcd|\bgit -C|\A\$ (?:Read|read(?:_file)?|view)) +(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))""")


def filed(lines: list[Line], start: Project, working_folders: Mapping[int, str]) -> list[Line]:
    """Each line under the repository being worked in. `working_folders` gives the folder from a line's number on.

    A prompt belongs where the work on it begins, but for its lines about the repository that it was typed in.
    The next one starts from the working folder again.
    """
    if start != UNKNOWN and not start.folder:
        return lines
    trail = _Trail(start)
    changes = sorted(working_folders.items(), reverse=True)
    staying = {}
    for at, line in enumerate(lines):
        if line.role == "user" and (not at or lines[at - 1].role != "user"):
            trail.begin_turn()
        while changes and changes[-1][0] <= line.n:
            trail.enter(changes.pop()[1])
        if line.role == "tool" and not line.parents:
            trail.follow(line.text)
        if line.role == "user" and trail.is_about_home(line.text):
            staying[at] = trail.current
        trail.projects.append(trail.current)
    for at, home in staying.items():
        if folded(trail.projects[at].name) not in folded(lines[at].text):  # else "this project" may be that one
            trail.projects[at] = home
    pairs = zip(lines, trail.projects, strict=True)
    return [line if project is start else replace(line, project=project) for line, project in pairs]


class _Trail:
    def __init__(self, start: Project) -> None:
        self.projects: list[Project] = []  # of the lines so far
        self.current = self._home = self._start = start
        self._folder = start.folder
        self._repositories: dict[str, Project | None] = {}
        self._undecided_from: int | None = 0  # the turn's first line, until work in it shows where it belongs
        self._has_moved = False

    def begin_turn(self) -> None:
        if not self._lies_above(self.current):
            self.current = self._home
        self._undecided_from = len(self.projects)

    def is_about_home(self, prompt: str) -> bool:
        return bool(_THIS_ONE.search(prompt)) and self.current == self._home and not self._lies_above(None)

    def enter(self, folder: str) -> None:
        if is_folder_path(folder) and folder != self._folder:
            self._folder = folder
            if project := self._repository(folder):
                self._move(project)
                self._home = project

    def follow(self, call: str) -> None:
        """From inside one repository, only an edit is work in another: a mere look is for the work at home."""
        if file := edited_by(call):
            project = self._repository(str(file.parent))
            if project and PurePosixPath(project.folder).name not in _AGENTS_OWN_FOLDERS:
                self._move(project)
        elif self._lies_above(None):
            for project in map(self._repository, _visited(call)):
                if project and self._lies_above(project):
                    self._move(project)

    def _move(self, project: Project) -> None:
        if not self._has_moved and self._home != UNKNOWN and self._lies_above(project):
            self._undecided_from = 0  # `~/code` was never the project
        self._has_moved = True
        if self._undecided_from is not None:
            self.projects[self._undecided_from :] = [project] * (len(self.projects) - self._undecided_from)
        self.current, self._undecided_from = project, None

    def _lies_above(self, project: Project | None) -> bool:
        """Whether the session is in a folder such as `~/code`, which is no repository but holds this one, or any."""
        home = self._home
        if home == UNKNOWN:
            return True
        if self._repository(home.folder):
            return False
        return project is None or PurePosixPath(project.folder).is_relative_to(home.folder)

    def _repository(self, folder: str) -> Project | None:
        """Only one that is on this machine: by its path alone, it cannot be told from a subfolder."""
        folder = folder if is_folder_path(folder) else str(PurePosixPath(self._folder, folder))
        if folder not in self._repositories:
            path = os.path.normpath(Path.home() / folder[2:] if folder.startswith("~/") else folder)
            project = project_of_folder(path) if is_in_repository(Path(path)) else None
            # A log may know the remote that a repository had then.
            self._repositories[folder] = self._start if project and project.folder == self._start.folder else project
        return self._repositories[folder]


def _visited(call: str) -> Iterator[str]:
    return ("".join(spellings) for spellings in _VISIT.findall(call))
