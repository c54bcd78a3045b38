"""From a folder or a name to a project."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from episodes.model import UNKNOWN, Project

# Where tools put worktrees. All there is to go by once the folder is gone.
_WORKTREE = re.compile(r"(?:/\.claude/worktrees|/?\.worktrees)/.*")
_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:[/\\]")
_LINKED_WORKTREE = re.compile(r"gitdir: *(?P<main>.+?)(?:/\.git|/\.bare|\.git)/worktrees/[^/]+")


def is_folder_path(text: str) -> bool:
    return bool(_ABSOLUTE.match(text))


def project_of_folder(folder: str) -> Project:
    """A repository, its subfolders and its worktrees are one project."""
    if not is_folder_path(folder):
        return UNKNOWN
    folder = str(Path.home() / folder[2:]) if folder.startswith("~/") else folder.replace("\\", "/")
    start = os.path.normpath(_WORKTREE.sub("", folder) or "/")
    root = PurePosixPath(_repository_root(Path(start)) or start)
    return Project(f"path:{root}", root.name) if root.name else UNKNOWN


def _repository_root(start: Path) -> Path | None:
    if not start.is_absolute():  # written on another kind of system
        return None
    for folder in (start, *start.parents):
        if folder in (Path.home(), folder.parent):  # a repository of dotfiles does not own all that lies below it
            return None
        try:
            if (folder / ".git").is_dir():
                return folder.resolve()
            if (folder / ".git").is_file():
                return _main_worktree(folder).resolve()
        except OSError:
            return None  # someone else's folder, or no valid name here: the path in the log has to do
    return None


def _main_worktree(folder: Path) -> Path:
    link = _LINKED_WORKTREE.fullmatch(os.fsdecode((folder / ".git").read_bytes()).strip())
    return folder / link["main"] if link else folder


class ProjectNames:
    """Known projects, found by name or alias, in any case."""

    def __init__(self, known: Mapping[str, Sequence[str]]) -> None:
        spellings = [(alias, name) for name, aliases in known.items() for alias in aliases]
        spellings += [(name, name) for name in known]
        self._projects = {alias.casefold(): Project.named(name) for alias, name in spellings if alias.strip()}
        longest_first = "|".join(map(re.escape, sorted(self._projects, key=len, reverse=True))) or "(?!)"
        # `kiln-web` is not `kiln`. Only Latin letters continue a word, as some scripts put no space around a name.
        letter = "[0-9a-zà-ɏ_]"
        self._mention = re.compile(rf"(?<!{letter})(?<!{letter}-)(?:{longest_first})(?!-?{letter})")

    def resolve(self, name: str) -> Project:
        """The project that something states outright, whether it is known or not."""
        if is_folder_path(name):
            return project_of_folder(name)
        name = " ".join(name.split())
        return self._projects.get(name.casefold()) or (Project.named(name) if name else UNKNOWN)

    def leading(self, text: str) -> Project | None:
        match = self._mention.match(text.casefold())
        return self._projects[match[0]] if match else None

    def mentioned(self, text: str) -> list[Project]:
        return list(dict.fromkeys(self._projects[name] for name in self._mention.findall(text.casefold())))
