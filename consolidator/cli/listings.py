"""`consolidate facts`, `drops` and `review`."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

import click
from sqlalchemy.orm import Session

from consolidator import views, when
from consolidator.cli import options, output
from consolidator.cli.output import STYLES, say
from consolidator.config import Settings, load_settings
from consolidator.errors import UsageError
from store import claims, projects
from store.database import peek_at_store
from store.tables import Claim

Query = Callable[[Session, claims.Filter], list[Claim]]
filters = options.together(options.project, options.since, options.until, options.limit, options.store, options.as_json)


@click.command("facts")
@click.argument("query", nargs=-1)
@filters
def facts_command(query: Sequence[str], **given: Any) -> None:
    """List the active facts, or those that match QUERY."""
    words = " ".join(query).split()
    nothing = "No fact matches." if words else "No facts."
    _list(lambda session, only: claims.facts(session, words, only), _show_facts, nothing, **given)


@click.command("drops")
@filters
def drops_command(**given: Any) -> None:
    """Show the drop log: the last 7 days of runs unless told, newest night first, inventions before junk."""
    if given["since"] is None and given["until"] is None:
        given["since"] = "7d"
    _list(claims.drops, _show_by_night, "Nothing was dropped in that time. Try --since all.", **given)


@click.command("review")
@filters
def review_command(**given: Any) -> None:
    """Show the candidates that wait for a person."""
    _list(claims.waiting, _show_by_night, "Nothing waits for review.", **given)


def show_drops(settings: Settings) -> None:
    _list(claims.drops, _show_by_night, "Nothing was dropped.", store=settings.store_location)


def _list(
    query: Query,
    show: Callable[[list[Claim], Settings], None],
    nothing: str,
    *,
    store: str | None,
    as_json: bool = False,
    **given: Any,
) -> None:
    settings = load_settings(store=store)
    with peek_at_store(settings.store_location) as opened:
        if opened is None:
            output.show_warning(f"There is no store at {settings.store_location} yet. Run `consolidate` first.")
            if as_json:
                output.print_json([])
            return
        with opened.reading() as session:
            rows = query(session, _filter(session, settings, **given))
            listed = [views.claim(row) for row in rows]  # loads all, so that a pager holds no lock
    if as_json:
        output.print_json(listed)
    elif rows:
        show(rows, settings)
    else:
        say(nothing)


def _filter(
    session: Session,
    settings: Settings,
    project: str | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int | None = None,
) -> claims.Filter:
    found = projects.find(session, project) if project else None
    if project and not found:
        names = ", ".join(sorted(set(projects.names_by_key(session).values())))
        raise UsageError(f"There is no project {project!r}. The store has: {names or 'none'}.")
    first = when.parse_when(since, settings.zone, all_means=when.EARLIEST)
    last = when.parse_when(until, settings.zone, all_means=when.LATEST)
    return claims.Filter(
        project_id=found.id if found else None,
        since=when.start_of(first, settings.zone) if first else None,
        until=when.start_of(last + timedelta(days=1), settings.zone) if last else None,
        limit=limit,
    )


def _show_facts(rows: list[Claim], settings: Settings) -> None:
    for project, facts in groupby(rows, key=lambda row: row.project.name):
        say((project, "bold"))
        for fact in facts:
            citations = fact.all_citations
            more = f" and {len(citations) - 1} more" if len(citations) > 1 else ""
            say((f"{fact.id:>5}  ", "cyan"), fact.text)
            day = fact.said_at.astimezone(settings.zone).date()
            say(
                (f"{fact.attribution}, {day}, {Path(citations[0].source).name}:{citations[0].line}{more}", "dim"),
                indent=7,
            )


def _show_by_night(rows: list[Claim], settings: Settings) -> None:
    for run, listed in groupby(rows, key=lambda row: row.episode.run):
        say((f"Run {run.id}, {run.started_at.astimezone(settings.zone):%a %Y-%m-%d %H:%M}", "bold"))
        for row in listed:
            say((f"{row.id:>5}  ", "cyan"), (f"{row.project.name}  ", "bold"), row.text)
            say((f"{row.check}: ", STYLES[row.verdict]), row.reason, indent=7)
            for citation in row.citations[:3] if row.label != "junk" else ():
                say((f"{Path(citation.source).name}:{citation.line}  {citation.quote}", "dim"), indent=7)
