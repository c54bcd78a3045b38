"""Finds files that may be episodes, without opening any. Their content decides the format later."""

import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import platformdirs

from episodes.model import EpisodeError
from episodes.text import unreadable

_SUFFIXES = (".md", ".markdown", ".txt", ".jsonl", ".ndjson")
_DERIVED_NOTES = ("MEMORY.md", "DREAMS.md")
_CLAUDE_SLUG = re.compile(r"(?:[A-Za-z]-)?-[A-Za-z0-9-]*")

OnError = Callable[[EpisodeError], None]


def default_sources() -> list[Path]:
    """The usual folders that exist on this machine."""
    folders = [
        _claude_projects(),
        Path.home() / ".openclaw" / "workspace" / "memory",
        Path.home() / "clawd" / "memory",
        platformdirs.user_data_path("consolidate") / "episodes",
    ]
    return [folder for folder in folders if _exists(folder)]


def find_files(roots: Sequence[Path], on_error: OnError) -> Iterator[Path]:
    """Yield each file once: roots in the order given, folders by name. A root that is a file is never filtered."""
    seen: set[tuple[int, int]] = set()
    pending = [(Path(os.path.normpath(root.expanduser().absolute())), True) for root in reversed(roots)]
    while pending:
        path, is_root = pending.pop()
        try:
            status = path.stat()
            if (status.st_dev, status.st_ino) in seen:  # a repeat, or a symlink loop
                continue
            seen.add((status.st_dev, status.st_ino))
            if stat.S_ISDIR(status.st_mode):
                pending += [(child, False) for child in reversed(_children(path))]
        except OSError as error:
            on_error(unreadable(path, error))
            continue
        if stat.S_ISREG(status.st_mode):
            yield path
        elif is_root and not stat.S_ISDIR(status.st_mode):
            on_error(EpisodeError(f"{path}: neither a file nor a folder. Save its text to a file, and name that."))


def _claude_projects() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser().absolute() / "projects"


def _exists(folder: Path) -> bool:
    try:
        return folder.is_dir()
    except PermissionError:
        return True  # find_files then says what is wrong


def _children(folder: Path) -> list[Path]:
    with os.scandir(folder) as scan:
        is_folder = {entry.name: _is_folder(entry) for entry in scan if not entry.name.startswith(".")}
    skipped = _not_episodes(folder, has_projects=is_folder.get("projects", False))
    return [
        folder / name
        for name in sorted(is_folder)
        if name not in skipped and (is_folder[name] or name.lower().endswith(_SUFFIXES))
    ]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False  # a link to itself: reported when visited, if it is named like an episode


def _not_episodes(folder: Path, *, has_projects: bool) -> set[str]:
    """Names such as `memory` and `journal.jsonl` are ruled out only where a tool gives them another meaning."""
    names = {"node_modules", "tool-results", *_DERIVED_NOTES}
    if folder.name == "memory":
        names.add("dreaming")
    if has_projects or folder.name == ".claude":
        names.add("history.jsonl")
    if _is_claude_project(folder):
        names |= {"memory", "session-memory", "journal.jsonl"}
    return names


def _is_claude_project(folder: Path) -> bool:
    if any(_CLAUDE_SLUG.fullmatch(part) or part == "subagents" for part in folder.parts):
        return True
    return "/.claude/projects/" in folder.as_posix() or _claude_projects() in folder.parents
