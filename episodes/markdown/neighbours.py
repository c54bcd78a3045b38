"""The projects that lie beside notes. People and agents keep their work near their notes. Only names are looked at."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from episodes.markdown.home import has_manifest, home_of, is_a_vault, is_named_as_a_notebook
from episodes.model import UNKNOWN
from episodes.projects import project_of_folder

_OF_PROJECTS = re.compile(r"[\d ._-]{0,6}projects", re.IGNORECASE)
_DATED = re.compile(r"\d{4}(?:-\d\d)?|\d\d")
_MOST_ENTRIES = 200


@dataclass
class Neighbours:
    projects: list[Path] = field(default_factory=list)  # checkouts, folders of code, and what a projects folder holds
    folders: list[Path] = field(default_factory=list)  # the rest, which may hold anything


def places_around(notes: Iterable[Path]) -> set[Path]:
    """The folders of these notes, and those above them."""
    places = set()
    for folder in {note.parent for note in notes}:
        home = home_of(folder)
        if not (home and home.holds_code):  # or else the folders there are its parts
            undated = next(each for each in (folder, *folder.parents) if not _DATED.fullmatch(each.name))
            places |= {undated, undated.parent}
    # A home folder holds everything, and macOS asks before it lets a program look into some of that.
    return {place for place in places if project_of_folder(str(place)) != UNKNOWN}


def neighbours_in(place: Path) -> Neighbours:
    """Raises `OSError`."""
    found, sorts_notes = Neighbours(), is_a_vault(place)
    for folder in _entries(place, Path.is_dir):
        if _OF_PROJECTS.fullmatch(folder.name):
            found.projects += _entries(folder, _is_a_folder_or_page)
        elif is_named_as_a_notebook(folder.name):
            continue
        elif (folder / ".git").exists() or has_manifest(folder):
            found.projects.append(folder)
        elif not sorts_notes:
            found.folders.append(folder)
    return found


def _entries(folder: Path, is_wanted: Callable[[Path], bool]) -> list[Path]:
    visible = (each for each in folder.iterdir() if each.name[0] not in "._" and os.access(each, os.R_OK))
    return sorted(filter(is_wanted, visible))[:_MOST_ENTRIES]


def _is_a_folder_or_page(entry: Path) -> bool:
    return entry.is_dir() or (entry.suffix == ".md" and entry.stem.lower() not in ("readme", "index", "template"))
