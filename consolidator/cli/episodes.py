"""`consolidate episodes`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import click

from consolidator.base.config import load_settings
from consolidator.base.fingerprint import fingerprint
from consolidator.base.phrases import count, short
from consolidator.cli import options, output
from consolidator.cli.output import say
from consolidator.cli.selection import selection_from
from consolidator.cli.skipped import show_skipped
from consolidator.intake.backlog import Backlog
from consolidator.intake.rating import Rater
from consolidator.picking.picker import LIKE_JUNK
from episodes.model import Episode, EpisodeError, Line
from store.database import peek_at_store


@dataclass(frozen=True)
class LineView:
    n: int
    role: str
    text: str
    time: str
    project: str


@dataclass(frozen=True)
class StatementView:
    line: int
    text: str
    score: float
    picked: bool
    reason: str


@dataclass(frozen=True)
class DueView:
    id: str
    source: str
    format: str
    project: str
    projects: list[str]
    date: str
    lines: list[LineView]
    statements: list[StatementView]


@click.command("episodes")
@options.selection
@click.option("--lines", "with_lines", is_flag=True, help="Print each line too, with what was picked and its score.")
@click.option("--skipped", is_flag=True, help="Show instead what is left out of each file, and why.")
@options.store
@options.as_json
@click.pass_context
def episodes_command(
    ctx: click.Context, /, with_lines: bool, skipped: bool, store: str | None, as_json: bool, **selected: Any
) -> None:
    """Show what the job would read, newest first. Asks no model and changes nothing."""
    settings = load_settings(store=store)
    found = []
    with peek_at_store(settings.store_location) as opened:
        backlog = Backlog(settings, selection_from(settings, **selected), opened)
        plan = backlog.plan()
        rater = Rater(settings, backlog.known_projects, opened)
        if skipped:
            show_skipped(backlog, plan, with_lines=with_lines, as_json=as_json)
        for due in () if skipped else plan.due:
            try:
                episode, lines = backlog.read(due.path)
            except EpisodeError as error:
                plan.errors.append(str(error))
                continue
            backlog.taken.update(line.key for line in lines)
            if lines and as_json:
                found.append(_describe(episode, lines, backlog, rater))
            elif lines:
                _show(_describe(episode, lines, backlog, rater), with_lines)
    if as_json and not skipped:
        output.print_json(found)
    elif not (plan.due or skipped):
        say(f"Nothing is due in {count(plan.files, 'file')}. Try --since all or --again.")
    for warning in plan.warnings + backlog.drift():
        output.show_warning(warning)
    for message in plan.errors:
        output.show_error(message)
    ctx.exit(bool(plan.errors))


def _describe(episode: Episode, lines: Sequence[Line], backlog: Backlog, rater: Rater) -> DueView:
    name = backlog.known_projects.name
    by_size = Counter(line.project for line in lines).most_common()
    projects = list(dict.fromkeys(name(project) for project, _ in by_size))
    rated = [(line.n, each) for line, some in rater.ratings(lines, episode.lines).items() for each in some]
    return DueView(
        id=fingerprint(str(episode.source))[:12],
        source=str(episode.source),
        format=episode.format,
        project=projects[0],
        projects=projects,
        date=lines[0].time.date().isoformat(),
        lines=[LineView(each.n, each.role, each.text, each.time.isoformat(), name(each.project)) for each in lines],
        statements=[StatementView(n, r.statement.text, round(r.score, 3), r.is_picked, r.reason) for n, r in rated],
    )


def _show(episode: DueView, with_lines: bool) -> None:
    picked = sum(each.picked for each in episode.statements)
    size = f"{count(len(episode.lines), 'line')}, {picked} of {count(len(episode.statements), 'statement')} picked"
    say(
        f"{episode.date}  ",
        (", ".join(episode.projects), "bold"),
        f"  {episode.format}, {size}  {short(episode.source)}",
    )
    by_line = {n: list(group) for n, group in groupby(episode.statements, lambda each: each.line)}
    for line in episode.lines if with_lines else ():
        statements = by_line.get(line.n, [])
        best = f"{max(each.score for each in statements):.2f}" if statements else ""
        say((f"{line.n:>5} {line.role:<9} {best:<4} ", "dim"), line.text)
        for each in statements:
            if each.picked:
                say((f"picked {each.score:.2f} ", "green"), each.text, (f"  ({each.reason})", "dim"), indent=9)
            elif each.reason.startswith("ignore") or each.reason == LIKE_JUNK:
                say((f"passed over ({each.reason})", "dim"), indent=9)
