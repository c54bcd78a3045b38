"""The progress bar of a long command."""

import sys

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


def progress_bar() -> Progress:
    """Drawn only at a terminal, below whatever is printed meanwhile."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    screen = Console(file=sys.stderr)
    return Progress(
        *columns,
        console=screen,
        transient=True,
        disable=not sys.stderr.isatty(),
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=1,
    )
