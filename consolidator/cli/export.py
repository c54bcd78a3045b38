"""`consolidate export`."""

from itertools import groupby
from pathlib import Path

import click

from consolidator.base.config import Export, load_settings
from consolidator.base.errors import UsageError
from consolidator.base.phrases import short
from consolidator.cli import options, output
from consolidator.cli.output import say
from consolidator.evaluation.decided import decided_cases
from consolidator.memory.known_projects import KnownProjects
from consolidator.memory.opening import existing_store
from consolidator.memory.projects import project_named
from consolidator.recall import views
from consolidator.recall.export import markdown, stray_facts_warning, update_block
from consolidator.recall.filters import with_everywhere
from store import claims


@click.command("export")
@options.project
@click.option("--into", type=click.Path(path_type=Path), help="Keep a marked block in this file up to date instead.")
@click.option(
    "--max-bytes",
    type=click.IntRange(500),
    default=Export.model_fields["max_bytes"].default,
    help="The block's size limit.",
)
@click.option("--decisions", is_flag=True, help="Print your approvals and rejections as cases for `eval` instead.")
@options.together(options.store, options.as_json)
def export_command(
    project: str | None, into: Path | None, max_bytes: int, decisions: bool, store: str | None, as_json: bool
) -> None:
    """Print the active facts by project, as Markdown or JSON."""
    if sum((bool(into), decisions, as_json)) > 1:
        raise UsageError("Give only one of --into, --decisions and --json.")
    settings = load_settings(store=store)
    with existing_store(settings) as opened:
        known_projects = KnownProjects(settings, opened)
        with opened.reading() as session:
            project_id = project_named(session, project).id if project else None
        if into:
            export = Export(file=into, project=project, max_bytes=max_bytes)
            changed = update_block(opened, export, settings.zone, by_hand=True)
            say(f"{short(into)} {'was updated' if changed else 'is up to date'}.")
            if warning := stray_facts_warning(opened, export):
                output.show_warning(warning)
            return
        with opened.reading() as session:
            if decisions:
                printed = "\n".join(
                    case.model_dump_json() for case in decided_cases(session, known_projects, project_id)
                )
            else:
                facts = claims.facts(session, with_everywhere(session, claims.Filter(project_id=project_id)))
                by_project = {
                    name: list(map(views.claim, rows)) for name, rows in groupby(facts, lambda row: row.project.name)
                }
                printed = output.as_json(by_project) if as_json else markdown(facts, settings.zone)
    click.echo(printed)
