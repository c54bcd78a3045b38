"""Refiles facts under another project, as decisions that can be undone."""

import re
from collections.abc import Sequence

from sqlalchemy.orm import Session

from consolidator.base.errors import UsageError
from consolidator.memory import journal, standing, state
from consolidator.text.words import tidy
from episodes.model import UNKNOWN
from episodes.projects import ProjectNames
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


def unfiled_under(session: Session, name: str) -> list[ClaimRow]:
    """Claims in `unknown` that the name leads, or that stood under a heading with it."""
    spellings = [gap.join(re.split(r"[ _-]+", name)) for gap in " _-"]
    unknown, names = projects.with_key(session, UNKNOWN.key), ProjectNames({name: spellings})
    if unknown is None:
        return []

    def is_under(row: ClaimRow) -> bool:
        headings = [each.quote for each in row.citations if each.quote.startswith("#")]
        return bool(names.leading(row.text.lstrip("*` ")) or names.mentioned(" ".join([row.heading or "", *headings])))

    ids = claims.ids_where(session, project_id=unknown.id, repeats_id=None, edit_of_id=None)
    return [row for batch in claims.batches(ids) for row in claims.with_ids(session, batch) if is_under(row)]
