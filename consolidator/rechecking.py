"""Checks stored claims again, against the lines that were stored with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, cast

from sqlalchemy.orm import Session

from consolidator import decisions, windows
from consolidator.catalogue import Catalogue
from consolidator.checks import judges
from consolidator.checks.base import Check, Finding
from consolidator.checks.ladder import Candidate, climb
from consolidator.passage import Passage, Window
from consolidator.reconcile import timeline
from consolidator.recording import add_findings
from episodes.model import Line, Project, Role
from store import claims, tables
from store.database import Store


@dataclass(frozen=True)
class Rechecked:
    id: int
    project: str
    is_approved: bool
    candidate: Candidate


def recheck(store: Store, catalogue: Catalogue, ids: Sequence[int], checks: Sequence[Check]) -> Iterator[Rechecked]:
    place, passage = None, None
    for claim_id in ids:
        with store.reading() as session:
            row = session.get_one(tables.Claim, claim_id)
            if passage is None or place != (row.episode_id, row.window):
                place, passage = (row.episode_id, row.window), stored_passage(session, row, catalogue)
            hint, project = [citation.line for citation in row.citations], row.project.name
            is_approved = timeline.is_approved(row)
        yield Rechecked(row.id, project, is_approved, climb(row.text, [passage], checks, hint))


def stored_passage(session: Session, row: tables.Claim, catalogue: Catalogue) -> Passage:
    project = Project.named(row.project.name)
    lines, shown, later = [], [], []
    for each in claims.lines_from_window(session, row, 2 * windows.MOST_LINES + windows.LATER_LINES):
        time = each.time.astimezone(catalogue.zone)
        line = Line(each.n, cast("Role", each.role), each.text, time, project, each.key or "", tuple(each.parents))
        if each.window == row.window:
            lines.append(line)
            shown += [line] * each.shown
        elif each.role != "tool" and line.n > lines[-1].n:
            later.append(line)
    return catalogue.passage(Window(project, lines, shown, later))


def take_back(store: Store, fallen: Sequence[Rechecked]) -> None:
    """A fact that no longer passes is retracted, and goes to review or the drop log."""
    with store.writing() as session:
        for each in fallen:
            row = session.get_one(tables.Claim, each.id)
            with decisions.decision(session, row, "recheck"):
                add_findings(row, each.candidate.findings, each.candidate)
                row.status = "retracted"
                timeline.withdraw(session, row)
                timeline.index(session, row)


def judge_late(store: Store, catalogue: Catalogue, claim_id: int, panel: judges.Panel) -> None:
    """For a candidate that waited because no judge was trusted."""
    [result] = recheck(store, catalogue, [claim_id], [panel])
    with store.writing() as session:
        row = session.get_one(tables.Claim, claim_id)
        if row.label == judges.UNJUDGED:  # a person may have decided meanwhile
            earlier = [_finding(each) for each in row.findings if each.check != judges.NAME]
            new = result.candidate.findings
            add_findings(row, new, replace(result.candidate, findings=[*earlier, *new]))
            row.repeats_id, row.is_settled = None, row.verdict == "drop"
            timeline.index(session, row)


def _finding(row: tables.Finding) -> Finding:
    values: dict[str, Any] = {field.name: getattr(row, field.name) for field in fields(Finding)}
    return Finding(**values)
