"""The entry point. A command's module is imported only when it runs, so that `--help` is quick."""

import atexit
import gc
import importlib
import os
import signal
import sys
from typing import Any

import click

from consolidator.base import hosts
from consolidator.base.errors import ConsolidateError, UsageError
from consolidator.base.logging import configure_logging
from consolidator.cli import options
from store.errors import StoreError

# name: (module, summary). The module holds a click command called `<name>_command`.
COMMANDS = {
    "report": ("report", "Show the last night on one screen."),
    "audit": ("audit", "Step through the last night, one key a decision."),
    "facts": ("facts", "List or search the active facts."),
    "drops": ("listings", "Show the drop log, inventions first."),
    "review": ("listings", "Show what waits for a person."),
    "why": ("why", "Tell the whole story of one fact or candidate."),
    "serve": ("serve", "Serve the audit page to this machine."),
    "approve": ("decide", "Make a candidate a fact, whatever the checks said."),
    "reject": ("decide", "Drop a candidate, or retract a fact."),
    "edit": ("decide", "Rewrite a fact or candidate in your own words."),
    "add": ("add", "Store a fact of your own, at once."),
    "move": ("projects", "Refile facts under another project."),
    "undo": ("decide", "Take back a decision."),
    "context": ("context", "Print what an agent should know in this folder."),
    "connect": ("connect", "Set up the installed agents to get the facts, or undo that."),
    "export": ("export", "Write the facts as Markdown or JSON, or into AGENTS.md."),
    "mcp": ("mcp", "Serve the facts to an agent, read-only."),
    "projects": ("projects", "List, add, rename and merge projects."),
    "archive": ("projects", "Retire a project."),
    "forget": ("forget", "Really delete a fact, an episode or a project."),
    "episodes": ("episodes", "Show what the job would read, with no model."),
    "eval": ("evaluate", "Score the checks on labelled claims."),
    "check": ("check", "Check any text against episodes."),
    "recheck": ("recheck", "Run today's checks over the stored facts."),
    "health": ("health", "Really run each thing that the job depends on."),
    "copy": ("copy", "Copy the store into PostgreSQL."),
    "init": ("setup", "Write a config, find logs and get the model."),
    "demo": ("setup", "Run the real job on sample episodes."),
    "install": ("schedule", "Install the nightly timer or LaunchAgent, or undo that."),
    "uninstall": ("uninstall", "Remove the schedule, hooks, export blocks and caches."),
    "daemon": ("schedule", "Run the job every night, without systemd."),
    "completion": ("completion", "Print a shell's completion script."),
}
_LISTINGS = {"report", "facts", "drops", "review", "why", "context"}  # they log no steps, and start sooner without


class _Terminated(KeyboardInterrupt):
    """Without a handler, SIGTERM ends Python with no `finally` run."""


def _terminate(*_: object) -> None:
    raise _Terminated


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name != "context":  # it asks no model, and must not fail
            _require_a_valid_host()
        module = importlib.import_module(f"consolidator.cli.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as stop:
            from consolidator.cli.output import show_error

            show_error("Stopped. What was not finished stays due.")
            ctx.exit(128 + (signal.SIGTERM if isinstance(stop, _Terminated) else signal.SIGINT))
        except BrokenPipeError:
            raise  # click ends quietly, as `consolidate facts | head` should
        except (ConsolidateError, StoreError, OSError) as error:
            from consolidator.cli.output import show_error

            show_error(str(error))
            ctx.exit(error.exit_status if isinstance(error, ConsolidateError) else 1)


def _require_a_valid_host() -> None:
    try:
        hosts.hostname(address := os.environ.get("OLLAMA_HOST", ""))
    except ValueError as error:
        raise UsageError(f"Bad setting in the environment: OLLAMA_HOST = {address!r} {error}.") from None
    if address:
        os.environ["OLLAMA_HOST"] = hosts.bracketed(address)  # `import ollama` reads it


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--dry-run", is_flag=True, help="Do everything but store it. With --episodes, --since or --until: --again."
)
@click.option("--against", metavar="MODEL", help="Compare the writer with this one on old episodes. Stores nothing.")
@click.option("--scheduled", is_flag=True, help="Do nothing if tonight's run is done, and wait for Ollama to come up.")
@options.selection
@options.checking
@options.store
@options.as_json
@click.option("--verbose", "-v", is_flag=True, help="Log each step.")
@click.version_option(package_name="consolidate")
@click.pass_context
def consolidate(ctx: click.Context, /, verbose: bool, **given: Any) -> None:
    """Turn work logs into checked, cited facts. With no command, run the job."""
    if not gc.isenabled():  # `main` paused it, and the command is imported by now
        gc.freeze()
        gc.enable()
    if ctx.invoked_subcommand not in _LISTINGS:
        configure_logging(verbose=verbose)
    if ctx.invoked_subcommand is None:
        _require_a_valid_host()
        from consolidator.cli.run import run_command

        options.allow_an_empty_store(ctx, given["store"])
        ctx.exit(run_command(**given))
    options.hand_down(ctx, given)


def main() -> None:
    os.umask(0o077)
    # Imports make many objects and no garbage. Looking for it then, and again at exit, slows every command.
    gc.disable()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # When a core is busy, NumPy's threads wait for each other, and the scorer takes ten times as long.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, _terminate)
    # A terminal that cannot show a character must not end the night.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    consolidate(prog_name="consolidate")
