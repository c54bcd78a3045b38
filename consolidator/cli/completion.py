"""`consolidate completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {each.name: each for each in (BashComplete, ZshComplete, FishComplete)}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print the completion script for a shell. In ~/.bashrc: eval "$(consolidate completion bash)"."""
    click.echo(_SHELLS[shell](ctx.find_root().command, {}, "consolidate", "_CONSOLIDATE_COMPLETE").source())
