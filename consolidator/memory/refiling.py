"""The claims in `unknown` that belong to a project which has just become known."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.base.config import Settings
from consolidator.memory import state
from consolidator.memory.known_projects import KnownProjects
from episodes.markdown.home import name_in_path
from episodes.markdown.learned import spellings_of
from episodes.model import UNKNOWN, EpisodeError, Line, Project
from episodes.projects import ProjectNames
from episodes.readers import notes
from episodes.reading import read_episode
from store import claims, projects
from store import lines as stored
from store.database import Store
from store.tables import ClaimRow, FactStatus


def unfiled_of(name: str, settings: Settings, store: Store, warn: Callable[[str], None]) -> list[int]:
    """Their ids. Notes are filed afresh, so that a fact goes where a new line in its place would."""
    known, names = KnownProjects(settings, store), ProjectNames({name: spellings_of(name)})
    known.survey({})
    found = []
    with store.reading() as session:
        for note, rows in _unfiled_by_note(session).items():
            lines = _lines_of(note, known, warn) if note else {}
            is_named_after_it = bool(note and _is_named_after(note, names))
            for row in rows:
                if places := _places(row, lines):
                    belongs = all(known.is_called(line.project, name) for line in places)
                else:
                    belongs = is_named_after_it or _stood_under(row, names)
                found += [row.id] if belongs else []
    return sorted(found)


def still_unfiled(session: Session, ids: Sequence[int]) -> list[ClaimRow]:
    """Someone may have moved or forgotten one meanwhile."""
    left = sorted(set(ids).intersection(_unfiled_ids(session)))
    return [row for batch in claims.batches(left) for row in claims.with_ids(session, batch)]


def file_lines(session: Session, source_id: int, keys: Collection[str], project: Project) -> None:
    """A person has put the project in a note's front matter. Its facts move with their decisions."""
    if not (unknown := projects.with_key(session, UNKNOWN.key)):
        return
    lines = [line for line in stored.with_keys(session, source_id, keys) if line.project_id == unknown.id]
    if not lines:
        return
    home = projects.ensure(session, project.key, project.name)
    rows = [row for row in stored.claims_on(session, lines) if row.project_id == unknown.id]
    for row in rows:
        rows += [each for each in claims.where(session, edit_of_id=row.id) if each not in rows]
    together = {row.id for row in rows}
    for row in rows:
        state.refile(session, row, home.id, together)
    for row in (row for row in rows if row.status == FactStatus.ACTIVE):
        state.await_reconciling(row)  # as a new line would be, with the same care for weak dates
    for line in lines:
        line.project_id = home.id


def _unfiled_ids(session: Session) -> Sequence[int]:
    unknown = projects.with_key(session, UNKNOWN.key)
    return claims.ids_where(session, project_id=unknown.id, repeats_id=None, edit_of_id=None) if unknown else []


def _unfiled_by_note(session: Session) -> dict[Path | None, list[ClaimRow]]:
    """Those from any other kind of log are under None."""
    found = defaultdict(list)
    for batch in claims.batches(_unfiled_ids(session)):
        for row in claims.with_ids(session, batch):
            found[Path(row.episode.source.path) if row.episode.format == notes.FORMAT else None].append(row)
    return found


def _lines_of(note: Path, known: KnownProjects, warn: Callable[[str], None]) -> dict[int, Line]:
    try:
        lines = [] if known.excludes_path(note) else read_episode(note, known.read_options()).lines
    except EpisodeError as error:
        if os.path.lexists(note):  # else it is gone, or on another machine
            warn(f"{error} Its facts are refiled by their stored headings alone.")
        return {}
    return {line.n: line for line in lines}


def _is_named_after(note: Path, names: ProjectNames) -> bool:
    try:
        return bool(name_in_path(note, names))
    except OSError:
        return False  # a teammate's folder


def _places(row: ClaimRow, lines: dict[int, Line]) -> list[Line]:
    """The line that it came from or, if that has shifted, all that read the same."""
    own = next(iter(row.own_citations), None)
    if own is None:
        return []
    if own.line in lines and own.quote in lines[own.line].text:
        return [lines[own.line]]
    return [line for line in lines.values() if own.quote in line.text]


def _stood_under(row: ClaimRow, names: ProjectNames) -> bool:
    headings = [each.quote for each in row.citations if each.quote.startswith("#")]
    return bool(names.leading(row.text.lstrip("*` ")) or names.mentioned(" ".join([row.heading or "", *headings])))
