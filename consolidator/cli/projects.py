"""`consolidate projects`, `move` and `archive`."""

from collections.abc import Sequence
from dataclasses import dataclass

import click
from sqlalchemy.orm import Session

from consolidator.base.config import load_settings
from consolidator.base.phrases import count
from consolidator.cli import options, output
from consolidator.cli.changing import changing
from consolidator.cli.decide import decided_view, show_decided
from consolidator.cli.output import say, show_warning
from consolidator.memory import moving, projects, refiling, standing
from consolidator.memory.opening import existing_store
from store import claims
from store import projects as stored
from store.tables import ProjectRow


@dataclass(frozen=True)
class ProjectView:
    id: int
    name: str
    facts: int
    archived: bool
    known_as: list[str]


@click.group("projects", invoke_without_command=True)
@options.together(options.store, options.as_json)
@click.pass_context
def projects_command(ctx: click.Context, store: str | None, as_json: bool) -> None:
    """List the projects. `projects add NAME`, `rename OLD NEW` and `merge SOURCE TARGET` change them."""
    ctx.default_map = {name: {"store": store} for name in ("add", "rename", "merge")}
    if ctx.invoked_subcommand:
        return
    with existing_store(load_settings(store=store)) as opened, opened.reading() as session:
        facts = claims.count_facts(session, claims.Filter())
        listed = [
            ProjectView(
                each.id, each.name, facts.get(each.name, 0), each.archived_at is not None, _aliases(session, each)
            )
            for each in stored.every(session)
        ]
    if as_json:
        output.print_json(listed)
    for each in () if as_json else listed:
        size = "archived" if each.archived else count(each.facts, "fact")
        say((each.name, "bold"), f"  {size}  ", (", ".join(each.known_as), "dim"))


def _aliases(session: Session, project: ProjectRow) -> list[str]:
    return [key.partition(":")[2] for key in stored.keys_of(session, project) if key != stored.name_key(project.name)]


@projects_command.command("add")
@click.argument("name")
@options.store
def add_command(name: str, store: str | None) -> None:
    """Make NAME a project, and refile the facts in `unknown` that stood under it."""
    settings = load_settings(store=store)
    with changing(settings) as opened:
        with opened.writing() as session:
            name = moving.destination(session, name).name
        ids = refiling.unfiled_of(name, settings, opened, show_warning)  # opens notes, so it holds no lock
        with opened.writing() as session:
            rows = refiling.still_unfiled(session, ids)
            moved = moving.move(session, rows, moving.destination(session, name))
            facts = [str(row.id) for row, made in moved.items() if made and row.is_a_fact]
    say(f"{name} is a project. Moved {count(len(facts), 'fact')} from unknown{': ' if facts else '.'}", " ".join(facts))


@click.command("move")
@options.claim_ids
@click.option("--to", "name", required=True, metavar="PROJECT", help="A project, a new name, or `everywhere`.")
@options.together(options.store, options.as_json)
def move_command(claim_ids: Sequence[int], name: str, store: str | None, as_json: bool) -> None:
    """Refile each ID, with its repeats. `undo ID` takes that back."""
    with changing(load_settings(store=store)) as opened:
        with opened.writing() as session:
            rows = [standing.claim_with_id(session, claim_id) for claim_id in dict.fromkeys(claim_ids)]
            is_new, project = stored.find(session, name) is None, moving.destination(session, name)
            moved = [decided_view(session, row, made) for row, made in moving.move(session, rows, project).items()]
        show_decided(moved, f"Moved to {'the new project ' if is_new else ''}{moved[0].project}:", as_json)


@projects_command.command("rename")
@click.argument("old")
@click.argument("new")
@options.store
def rename_command(old: str, new: str, store: str | None) -> None:
    """Rename a project. Logs that use the old name still count for it."""
    with changing(load_settings(store=store)) as opened, opened.writing() as session:
        projects.rename(session, old, new)
    say(f"Renamed {old} to {new}.")


@projects_command.command("merge")
@click.argument("source")
@click.argument("target")
@options.store
def merge_command(source: str, target: str, store: str | None) -> None:
    """Move all of SOURCE into TARGET, now and from now on."""
    with changing(load_settings(store=store)) as opened, opened.writing() as session:
        projects.merge(session, source, target)
    say(f"Merged {source} into {target}. The next run joins the facts that they share.")


@click.command("archive")
@click.argument("name")
@click.option("--undo", is_flag=True, help="Bring the project back.")
@options.store
def archive_command(name: str, undo: bool, store: str | None) -> None:
    """Retire a project: its facts leave listings and exports, and its logs are not read. Nothing is deleted."""
    with changing(load_settings(store=store)) as opened, opened.writing() as session:
        projects.archive(session, name, undo=undo)
    say(f"{name} is back." if undo else f"Archived {name}. `facts --as-of DATE` still shows what was known.")
