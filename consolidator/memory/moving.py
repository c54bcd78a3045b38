"""Refiles facts under another project, as decisions that can be undone."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from consolidator.base.errors import UsageError
from consolidator.memory import journal, standing, state
from consolidator.text.words import tidy
from store import claims, projects
from store.tables import Action, ClaimRow, DecisionRow, ProjectRow


def destination(session: Session, name: str) -> ProjectRow:
    """A name that the store lacks begins a project."""
    if not (name := tidy(name)):
        raise UsageError("A project needs a name.")
    project = projects.ensure(session, projects.name_key(name), name)
    if project.archived_at:
        raise UsageError(f"{project.name} is archived. Bring it back with `consolidate archive {project.name} --undo`.")
    return project


def move(session: Session, rows: Sequence[ClaimRow], project: ProjectRow) -> dict[ClaimRow, DecisionRow | None]:
    """Each takes its repeats and other wordings along. Values that move together keep their order."""
    families = {row: _family(session, row) for row in rows}
    together = {each.id for family in families.values() for each in family}
    made = {}
    for row, family in families.items():
        with journal.decision(session, row, Action.MOVE) as entry:
            leaving = [each for each in family if each.project_id != project.id]
            for each in leaving:
                state.refile(session, each, project.id, together)
            for each in leaving:
                journal.meet_neighbours(session, each, apart_from=together)
        made[row] = entry.made
    return made


def _family(session: Session, row: ClaimRow) -> list[ClaimRow]:
    family = [standing.as_written(session, row)]
    for each in family:
        linked = [*claims.where(session, repeats_id=each.id), *claims.where(session, edit_of_id=each.id)]
        linked += claims.where(session, id=each.edit_of_id)
        family += [other for other in dict.fromkeys(linked) if other not in family]
    return family
