"""Names that keep recurring in `unknown`, and may be projects."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from consolidator.memory.name_model import shipped_model
from consolidator.memory.reconcile.statement import split_heading
from consolidator.picking.titles import names_something
from episodes.dates import MONTH
from episodes.markdown.candidates import could_be_a_name, is_unspaced, phrases_in
from episodes.markdown.home import names_in_path
from episodes.model import UNKNOWN, folded
from episodes.months import FOREIGN_MONTH
from episodes.readers import notes
from store import projects
from store.tables import ClaimRow, EpisodeRow, FactStatus, SourceRow

_MOST_SUGGESTED = 5
_LEAST_DAYS = 2
_LATEST_FACTS = 2_000
_LABEL = re.compile(r"(?<![\w.-])[*`]*((?:\A[A-Z]\w* )?[\w.-]{2,40})[*`]*[:：]")

_SORTS_NOTES = re.compile(
    r"(?:inbox|archive|attachment|clipping|draft|episode|index|meeting|page|people|readme|untitled|dailie)s?"
    rf"|[\d ._-]*{MONTH}|{FOREIGN_MONTH}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Suggestion:
    name: str
    facts: int
    days: int


def suggested_projects(session: Session) -> list[Suggestion]:
    if not (unknown := projects.with_key(session, UNKNOWN.key)):
        return []
    facts = (
        select(ClaimRow.heading, ClaimRow.text, ClaimRow.said_at, EpisodeRow.format, SourceRow.path)
        .join(ClaimRow.episode)
        .join(EpisodeRow.source)
        .where(ClaimRow.project_id == unknown.id, ClaimRow.status.in_([FactStatus.ACTIVE, FactStatus.SUPERSEDED]))
    )
    names_of = cache(_names_of_note)
    days: defaultdict[str, list[date]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for heading, text, said_at, kind, path in session.execute(facts.order_by(ClaimRow.id.desc()).limit(_LATEST_FACTS)):
        outermost, is_nested, _ = split_heading(text)[0].partition(" – ")  # `## Kiln` above `### Deploys`
        titles = [heading or "", outermost if is_nested else ""]
        leads = (phrase for title in titles for phrase, signs in phrases_in(title) if "starts" in signs)
        in_path = names_of(path) if kind == notes.FORMAT else []
        labels = {folded(each): each for each in (*in_path, *leads, *_LABEL.findall(text[:45])[:1])}
        spellings |= labels
        for label in labels:
            days[label].append(said_at.date())
    recurring = {label: said for label, said in days.items() if len(set(said)) >= _LEAST_DAYS}
    # "Seed" is no name if it only ever begins "Seed bank".
    parts = {start for label, said in recurring.items() if recurring.get(start := _shortened(label)) == said}
    found = [
        Suggestion(spellings[label], len(said), len(set(said)))
        for label, said in recurring.items()
        if label not in parts and _may_be_a_project(label)
    ]
    return sorted(found, key=lambda each: (-each.days, -each.facts, each.name))[:_MOST_SUGGESTED]


def _may_be_a_project(label: str) -> bool:
    return could_be_a_name(label) and names_something(label) and not shipped_model().is_common(label)


def _names_of_note(path: str) -> list[str]:
    try:
        return names_in_path(Path(path), lambda name: not _SORTS_NOTES.fullmatch(name) and _may_be_a_project(name))
    except OSError:
        return []  # a teammate's folder


def _shortened(label: str) -> str:
    return label[:-1].rstrip() if is_unspaced(label[-1]) else label.rpartition(" ")[0]
