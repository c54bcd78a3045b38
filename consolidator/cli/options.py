"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

# These only note the store down, or hand its facts to an agent, so an empty file is no new store to them.
_FOR_A_LASTING_STORE = {"connect", "context", "install", "mcp"}


def allow_an_empty_store(ctx: click.Context, named: str | None) -> None:
    if named and "://" not in named:
        from consolidator.cli.output import show_warning
        from consolidator.memory.opening import allowing_an_empty_file

        ctx.with_resource(allowing_an_empty_file(named, show_warning))


def _store_named(ctx: click.Context, _: click.Parameter, named: str | None) -> str | None:
    """The job's own flag waits until errors can be shown."""
    if ctx.parent and not ctx.resilient_parsing and ctx.command.name not in _FOR_A_LASTING_STORE:
        allow_an_empty_store(ctx, named)
    return named


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
store = click.option("--store", metavar="PATH|URL", callback=_store_named, help="The store to use.")
model = click.option("--model", metavar="NAME", help="The model that writes facts.")
judges = click.option("--judge", "judges", metavar="NAME", multiple=True, help="A model that checks facts; repeatable.")
strict = click.option("--strict/--no-strict", default=None, help="Match hard tokens word for word.")
project = click.option("--project", metavar="NAME", help="Only this project.")
folder = click.option(
    "--folder", metavar="PATH", type=click.Path(path_type=Path, readable=False), help="In place of the current folder."
)
limit = click.option("--limit", metavar="N", type=click.IntRange(0, 10**9), help="At most this many.")
since = click.option("--since", metavar="WHEN", help="From this day on: a date, a span (7d) or `all`.")
until = click.option("--until", metavar="WHEN", help="Up to and including this day.")
episodes = click.option(
    "--episodes",
    "paths",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="Read this file or folder, however old, instead of the usual ones; repeatable.",
)
ID = click.IntRange(1, 2**31 - 1)
run = click.option("--run", metavar="ID", type=ID, help="Only this run.")
claim_id = click.argument("claim_id", metavar="ID", type=ID)
claim_ids = click.argument("claim_ids", metavar="ID...", type=ID, nargs=-1, required=True)
no_model = click.option("--no-model", is_flag=True, help="Run only the code checks.")
again = click.option("--again", is_flag=True, help="Read lines that were read before.")


def together(*flags: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


checking = together(model, judges, strict)
selection = together(episodes, since, until, project, limit, again)


def hand_down(ctx: click.Context, given: dict[str, Any]) -> None:
    """A flag before a command's name counts for that command, and is refused if the command has no such flag."""
    name = ctx.invoked_subcommand or ""
    command = ctx.command.get_command(ctx, name) if isinstance(ctx.command, click.Group) else None
    accepted = {param.name for param in command.params} if command else set()
    values = {}
    for param in ctx.command.params:
        if param.name in given and ctx.get_parameter_source(param.name) == click.core.ParameterSource.COMMANDLINE:
            if param.name not in accepted:
                raise click.UsageError(f"`{name}` does not take {param.opts[0]}.")
            values[param.name] = given[param.name]
    ctx.default_map = {name: values}
