"""Stores a person's own fact, with no log behind it and no model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.base.errors import UsageError
from consolidator.memory import decisions, journal, repositories, state
from consolidator.memory.editing import OWN_STATEMENT, as_typed
from consolidator.memory.identity import stored_name
from consolidator.memory.moving import destination
from consolidator.memory.reconcile import timeline
from consolidator.picking.picker import Kind, Picker
from consolidator.picking.statements import Statement
from consolidator.text.keys import text_key
from episodes.model import UNKNOWN, Line, folded
from episodes.projects import ProjectNames, is_in_repository, project_of_folder
from store import claims, positions, projects, runs, tables
from store.tables import Action, ClaimRow, DecisionRow, FactStatus


def add(
    session: Session, text: str, project_name: str, kind: Kind | None = None
) -> tuple[ClaimRow, DecisionRow | None]:
    """With no `kind`, its wording decides. The decision is None if a person had vouched for it already."""
    line = Line(1, "user", as_typed(text), tables.now(), UNKNOWN, key_stem="")
    project = destination(session, project_name)
    for twin in claims.where(session, text_key=text_key(line.text), project_id=project.id, status=FactStatus.ACTIVE):
        if timeline.is_approved(twin) and kind in (None, twin.kind):
            return twin, None
    row = _recorded(session, line, project.id, kind or Picker().rate(Statement.alone(line)).kind)
    with journal.decision(session, row, Action.ADD) as entry:
        decisions.vouch_for(row, "a person's own statement")
        decisions.admit(session, row)
        if kind and row.repeats_id:
            session.get_one(ClaimRow, row.repeats_id).kind = kind
    return row, entry.made


def project_of(session: Session, folder: Path) -> str:
    """The name of a folder's project. A repository that the store lacks begins one."""
    project = project_of_folder(str(folder))
    is_known = project.folder_key in projects.names_by_key(session)
    if project == UNKNOWN or not (is_known or is_in_repository(folder)):
        raise UsageError(f"{folder} is in no repository. Give --project NAME, or --project everywhere.")
    repositories.link(session, [project])
    return stored_name(project, projects.names_by_key(session)) or project.name


def meant_by(session: Session, name: str, folder: Path, aliases: Mapping[str, Sequence[str]]) -> str:
    """Inside a repository, its name means that one and no namesake. A stored name goes before an alias."""
    if is_in_repository(folder) and folded(name.strip()) == folded(project_of_folder(str(folder)).name):
        return project_of(session, folder)
    aliased = None if projects.find(session, name) else ProjectNames(aliases).find(name)
    return aliased.name if aliased else name


def _recorded(session: Session, line: Line, project_id: int, kind: Kind) -> ClaimRow:
    """As an episode of one line, so that it is edited, checked again and forgotten like any other."""
    run = tables.RunRow(status=runs.BY_HAND, started_at=line.time, finished_at=line.time)
    source = positions.source(session, OWN_STATEMENT)
    session.add(episode := tables.EpisodeRow(source=source, run=run, revision=1, format="typed", status="done"))
    session.flush()
    place = {"episode_id": episode.id, "project_id": project_id, "window": 0}
    said = {"role": line.role, "time": line.time}
    session.add(tables.LineRow(**place, **said, shown=False, n=line.n, text=line.text, parents=[]))
    row = ClaimRow(
        **place,
        text=line.text,
        text_key=text_key(line.text),
        said_at=line.time,
        known_from=line.time,
        attribution="stated",
        kind=kind,
        citations=[tables.CitationRow(**said, source=OWN_STATEMENT, line=line.n, quote=line.text)],
    )
    state.begin_as_addition(row)
    session.add(row)
    session.flush()
    session.refresh(row)  # a column that was never set has no earlier value for an undo to record
    return row
