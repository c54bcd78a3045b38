"""`consolidate connect`."""

import difflib
import sys
from collections.abc import Callable, Sequence

import click

from consolidator.base.phrases import count, short
from consolidator.cli import options
from consolidator.cli.output import say, show_error, show_warning
from consolidator.connecting import connections
from consolidator.connecting.agents import AGENTS
from consolidator.connecting.command import hook_command
from consolidator.connecting.connections import AgentFileError, Change, Connection
from consolidator.connecting.hindrances import hindrance
from consolidator.schedule.program import program

_DIFF_STYLES = {"+": "green", "-": "red"}


@click.command("connect")
@click.argument("names", metavar="[AGENT]...", nargs=-1, type=click.Choice(list(AGENTS)))
@click.option("--dry-run", is_flag=True, help="Show each line that would change, and change nothing.")
@click.option("--undo", is_flag=True, help="Take the hooks out again.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@options.store
@click.pass_context
def connect_command(
    ctx: click.Context, names: Sequence[str], dry_run: bool, undo: bool, yes: bool, store: str | None
) -> None:
    """Give each installed agent a start-up hook, so that it gets the facts of whichever repository it is started in.

    AGENT is claude, codex, gemini, cursor or opencode. With none, it is all that are installed.
    """

    def agrees(question: str) -> bool:
        return yes or click.confirm(question, abort=True)

    went_well = _disconnect(names, dry_run, agrees) if undo else _connect(names, store, dry_run, agrees)
    ctx.exit(0 if went_well else 1)


def offer_to_connect() -> None:
    """For `init`. A script is asked nothing."""
    found = connections.to_connect()
    if found and sys.stdin.isatty():
        _connect((), None, False, click.confirm)
    elif found:
        titles = ", ".join(dict.fromkeys(each.agent.title for each in found))
        say(f"Found {titles}. `consolidate connect` sets them up to get the facts when they start.")


def _connect(names: Sequence[str], store: str | None, dry_run: bool, agrees: Callable[[str], bool]) -> bool:
    command, found = hook_command(program(), store), connections.to_connect(names)
    if not found:
        say(f"None of {', '.join(agent.title for agent in AGENTS.values())} was found. Name one to set it up anyway.")
        say(f"Any other agent can run `{program()} context`, or `{program()} mcp --here` as an MCP server.")
    changes = _plan(found, lambda each: connections.plan_connecting(each, command, even_in_a_repository=bool(names)))
    for change in changes:
        if change.is_needed:
            is_there = change.connection.command() is not None
            _show(change, "update the start-up hook in" if is_there else "add a start-up hook to", dry_run)
            if not dry_run:
                say((command.for_agent(change.connection.agent.name), "dim"), indent=2)
        else:
            _show(change, "already connected, in", dry_run)
    if dry_run or not _is_agreed(changes, agrees):
        return len(changes) == len(found)
    done = _apply(changes, "Connected")
    for change in done:
        demands = change.connection.agent.demands
        if change.is_needed and demands:
            say((demands, "yellow"))
        if (cause := hindrance(change.connection)) and not (change.is_needed and cause == demands):
            show_warning(f"{change.connection.agent.title} will not run the hook. {cause}")
    if any(change.is_needed for change in done):
        say(
            "An agent gets the facts from its next session on. `consolidate context` shows what it is told in a folder."
        )
    return len(done) == len(found)


def _disconnect(names: Sequence[str], dry_run: bool, agrees: Callable[[str], bool]) -> bool:
    found = connections.connected(names)
    changes = _plan(found, lambda each: connections.plan_disconnecting(each, even_the_users=bool(names)))
    for change in changes:
        if change.is_needed:
            _show(change, "remove" if change.after is None else "remove the start-up hook from", dry_run)
        elif change.remark:
            say(change.remark)
    if len(changes) == len(found) and not any(change.is_needed or change.remark for change in changes):
        say("There is no hook to remove.")
    if not dry_run and _is_agreed(changes, agrees):
        changes = _apply(changes, "Disconnected")
    return len(changes) == len(found)


def _plan(found: Sequence[Connection], plan: Callable[[Connection], Change]) -> list[Change]:
    changes = []
    for connection in found:
        try:
            changes.append(plan(connection))
        except AgentFileError as error:
            show_error(str(error))
    return changes


def _show(change: Change, action: str, with_lines: bool) -> None:
    file = change.connection.file
    link = f" (a link to {short(file.resolve())})" if file.is_symlink() else ""
    say((f"{change.connection.agent.title}: ", "bold"), f"{action} {short(file)}{link}")
    if with_lines:
        lines = difflib.unified_diff((change.before or "").splitlines(), (change.after or "").splitlines(), n=0)
        for line in list(lines)[2:]:
            say((line.rstrip("\n"), _DIFF_STYLES.get(line[0], "dim")), indent=2)


def _is_agreed(changes: Sequence[Change], agrees: Callable[[str], bool]) -> bool:
    needed = sum(change.is_needed for change in changes)
    return not needed or agrees(f"Change {count(needed, 'file')}?")


def _apply(changes: Sequence[Change], verb: str) -> list[Change]:
    done = []
    for change in changes:
        try:
            connections.apply(change)
            done.append(change)
        except AgentFileError as error:
            show_error(str(error))
    if titles := dict.fromkeys(change.connection.agent.title for change in done if change.is_needed):
        say(f"{verb} {', '.join(titles)}.")
    return done
