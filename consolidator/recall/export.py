"""Facts as Markdown for an agent to read, whole or as a marked block in a file of the user's."""

import os
import stat
from collections.abc import Iterable, Sequence
from datetime import tzinfo
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import filelock
from sqlalchemy.orm import Session

from consolidator.base import paths
from consolidator.base.config import Export, Settings
from consolidator.base.errors import ConsolidateError
from consolidator.base.labels import BLOCK_END, BLOCK_START
from consolidator.base.when import day_said
from consolidator.memory.opening import why_exports_stay
from consolidator.picking.glossary import as_english
from consolidator.recall.filters import with_everywhere
from consolidator.recall.here import here
from consolidator.recall.inert import inert
from consolidator.recall.marked_block import INTRO, with_block
from consolidator.recall.views import attribution
from consolidator.text.relative_dates import mentions_a_relative_time
from episodes.projects import is_in_repository
from store import claims, projects
from store.database import Store
from store.errors import StoreError
from store.quick_look import query_in
from store.ranking import Ranking
from store.tables import ClaimRow

_LEFT_OUT = "{} more did not fit: `consolidate facts` lists them."
_SHORTEST_BULLET = 20  # bytes


class FolderGoneError(ConsolidateError):
    """The folder of an export is not there, and is not ours to make."""


class Refreshed(NamedTuple):
    warnings: list[str]
    errors: list[str]


def markdown(facts: Sequence[ClaimRow], zone: tzinfo, left_out: int = 0) -> str:
    lines = [BLOCK_START, INTRO]
    for project, rows in groupby(
        sorted(facts, key=lambda row: (row.project.name, row.id)), lambda row: row.project.name
    ):
        lines += ["", _heading(project), "", *(_bullet(row, zone) for row in rows)]
    if left_out:
        lines += ["", _LEFT_OUT.format(left_out)]
    return "\n".join([*lines, BLOCK_END])


def bounded_markdown(facts: Iterable[ClaimRow], zone: tzinfo, total: int, most_bytes: int) -> str:
    """The first of the facts that fit. Each line is given two bytes for its end, in case the file has CRLF."""
    room = most_bytes - len(markdown([], zone, total or 1).encode()) - 5
    chosen, projects = [], set()
    for fact in facts:
        heading = 0 if fact.project_id in projects else len(_heading(fact.project.name).encode()) + 6
        if (size := len(_bullet(fact, zone).encode()) + 2 + heading) <= room:
            room -= size
            chosen.append(fact)
            projects.add(fact.project_id)
    return markdown(chosen, zone, total - len(chosen))


def _heading(project: str) -> str:
    return f"## {inert(project)}"


def _bullet(fact: ClaimRow, zone: tzinfo) -> str:
    needs_its_day = mentions_a_relative_time(as_english(fact.text))
    day = f"{day_said(fact.said_at, fact.dated_by, zone)}, " if needs_its_day else ""
    return f"- {inert(fact.text)} [{attribution(fact)}, {day}fact {fact.id}]"


def _exported(session: Session, export: Export) -> claims.Filter | None:
    """None if its project is not there yet, or was forgotten."""
    if not export.project:
        return claims.Filter()
    project = projects.find(session, export.project)
    return with_everywhere(session, claims.Filter(project_id=project.id)) if project else None


def _block(session: Session, export: Export, zone: tzinfo) -> str:
    if (only := _exported(session, export)) is None:
        return markdown([], zone)
    ids = [each for each in (only.project_id, only.also_project_id) if each is not None]
    ranking = Ranking(query_in(session), ids or None)
    best = [fact.id for fact in ranking.best(export.max_bytes // _SHORTEST_BULLET)]
    return bounded_markdown(claims.with_ids(session, best), zone, ranking.count(), export.max_bytes)


def refresh_exports(store: Store, settings: Settings) -> Refreshed:
    """Brings each configured file up to date. One that fails holds up no other."""
    try:
        reason = why_exports_stay(settings)
    except StoreError as error:  # the usual store's, which is not this one
        reason = f"The exports were left alone. {error}"
    if reason or not settings.exports:
        return Refreshed([reason] if reason else [], [])
    with store.reading() as session:
        unknown = [each for each in settings.exports if each.project and not projects.find(session, each.project)]
    hint = "See `consolidate projects`."
    warnings = [f"{each.file} gets no facts: no project is called {each.project!r}. {hint}" for each in unknown]
    errors = []
    for export in settings.exports:
        try:
            if update_block(store, export, settings.zone) and (warning := stray_facts_warning(store, export)):
                warnings.append(warning)
        except FolderGoneError as error:  # deleting a repository must not fail every night
            warnings.append(str(error))
        except ConsolidateError as error:
            errors.append(str(error))
    return Refreshed(warnings, errors)


def stray_facts_warning(store: Store, export: Export) -> str | None:
    """All who can read a repository can read what is exported into it."""
    folder = export.file.resolve().parent
    if not is_in_repository(folder):
        return None
    with store.reading() as session:
        welcome = here(query_in(session), folder).project_ids
        only = _exported(session, export)
        names = claims.count_facts(session, only) if only else {}
        strays = [each.name for each in projects.every(session) if each.name in names and each.id not in welcome]
    if not strays:
        return None
    return (
        f"{export.file} is in a repository, and gets the facts of other projects: {', '.join(strays)}. "
        "Export only that repository's project, or use `consolidate connect`."
    )


def update_block(store: Store, export: Export, zone: tzinfo, *, by_hand: bool = False) -> bool:
    """Returns whether the file changed. All outside the block stays, byte for byte."""
    try:
        # In turns, or a block that was read before a decision could be written after it.
        with filelock.FileLock(paths.cache_folder() / "exports.lock", mode=0o600):
            with store.reading() as session:
                block = _block(session, export, zone)
                try:
                    old = export.file.read_bytes()
                except FileNotFoundError:
                    _require_a_place(session, export.file, by_hand)
                    old = b""
            paths.remove_drafts(export.file)
            if (new := with_block(export.file, old, block)) != old:
                _require_writable(export.file)
                paths.write_atomically(export.file, new)
    except OSError as error:
        raise ConsolidateError(
            f"Cannot update {export.file}: {error.strerror}. Check the path and its folder."
        ) from None
    return new != old


def _require_a_place(session: Session, file: Path, by_hand: bool) -> None:
    """A folder is made on request, or inside a repository, but never where a repository used to be."""
    folders = file.resolve().parents
    if not (missing := [each for each in folders if not each.exists()]):
        return
    known = [key.removeprefix("path:") for key in projects.names_by_key(session) if key.startswith("path:")]
    was_a_repository = not {os.path.realpath(each) for each in known}.isdisjoint(map(str, missing))
    if was_a_repository or not (by_hand or is_in_repository(missing[-1].parent)):
        raise FolderGoneError(
            f"{file} was not written: the folder {missing[-1]} is not there. Create it, or correct the export's path."
        )


def _require_writable(file: Path) -> None:
    """Replacing a file takes only its folder's permission."""
    if file.exists() and not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise ConsolidateError(f"{file} is read-only, and was left as it is. Make it writable, or export elsewhere.")
