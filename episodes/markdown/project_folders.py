"""A note that is kept as `projects/Kiln.md`, or anywhere in `projects/Kiln/`, is about Kiln."""

import re
from pathlib import Path

from episodes.dates import without_dates
from episodes.markdown.home import home_of, is_a_vault, is_a_workspace, is_named_as_a_notebook
from episodes.markdown.learned import is_generic

OF_PROJECTS = re.compile(r"[\d ._-]{0,6}projects", re.IGNORECASE)
_SHELF = re.compile(
    r"[\d ._-]{0,6}(?:(?:in)?active|current|ongoing|archived?|done|completed?|closed|paused|on.hold|someday"
    r"|personal|private|work|clients|\d{4})",
    re.IGNORECASE,
)
_ABOUT_THEM_ALL = re.compile(r"readme|index|overview|ideas|list|status|templates?|untitled(?: \d+)?", re.IGNORECASE)


def name_by_folder(path: Path) -> str:
    """Empty if there is none."""
    below = [path.stem]
    for folder in path.parents:
        if OF_PROJECTS.fullmatch(folder.name):
            name = next((each for each in below if not _SHELF.fullmatch(each)), "")
            return name if _could_be_a_project(name) and not _belongs_to_a_program(folder) else ""
        if (folder / ".git").exists() or is_a_vault(folder) or is_a_workspace(folder):
            break  # `~/projects/garden` may hold notes about anything
        below.insert(0, folder.name)
    return ""


def _belongs_to_a_program(projects: Path) -> bool:
    """It holds the parts of a repository of code, or a tool's own records, as `~/.cursor/projects` does."""
    home = home_of(projects)
    return projects.parent.name.startswith(".") or bool(home and home.holds_code)


def _could_be_a_project(name: str) -> bool:
    is_a_name = name[:1].isalnum() and without_dates(name) == name and any(map(str.isalpha, name))
    return is_a_name and not (is_generic(name) or is_named_as_a_notebook(name) or _ABOUT_THEM_ALL.fullmatch(name))
