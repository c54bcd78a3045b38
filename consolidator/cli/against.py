"""`consolidate --against MODEL`: two writers, side by side."""

from rich.progress import Progress
from rich.table import Table

from consolidator.base.config import Settings
from consolidator.base.phrases import count, duration, excerpt, short
from consolidator.cli import output
from consolidator.cli.output import printable, say
from consolidator.cli.progress import progress_bar
from consolidator.intake.backlog import Plan, Selection
from consolidator.llm.pool import Models
from consolidator.nightly.contest import ContestView, run_contest
from consolidator.nightly.outcome import Watcher


def compare_and_show(settings: Settings, rival: str, selection: Selection, *, as_json: bool) -> int:
    with Models(settings) as models, progress_bar() as bar:
        contest = run_contest(models, rival, selection, lambda model: _Turn(bar, model))
    if as_json:
        output.print_json(contest)
    else:
        _show(contest)
    return int(any(writer.errors for writer in contest.writers))


class _Turn(Watcher):
    def __init__(self, bar: Progress, model: str) -> None:
        self.bar, self.model = bar, model
        self.task = bar.add_task(printable(model), total=None)

    def planned(self, plan: Plan, seconds: float) -> None:
        self.bar.update(self.task, total=sum(due.size for due in plan.due))

    def advanced(self, size: int) -> None:
        self.bar.advance(self.task, size)

    def failed(self, message: str) -> None:
        output.show_error(f"With {self.model}: {message}")

    def warned(self, message: str) -> None:
        output.show_warning(f"With {self.model}: {message}")


def _show(contest: ContestView) -> None:
    first, second = contest.writers
    judged = f"{count(contest.episodes, 'episode')} read by both writers, and judged by {', '.join(contest.judges)}."
    say(("Dry run: nothing is stored. ", "bold"), judged)
    if contest.left_out:
        say(f"Left out: {count(contest.left_out, 'episode')} that a writer did not finish.")
    if not contest.episodes:
        hint = "" if contest.left_out else " To choose episodes, give --since or --episodes."
        say(f"There is nothing to compare.{hint}")
        return
    if contest.differences:
        table = _table("Line", f"Only {first.model}", f"Only {second.model}")
        table.show_lines = True
        for each in contest.differences:
            place = f"{short(each.source)}:{each.line}\n{excerpt(each.quote)}"
            table.add_row(*map(printable, (place, "\n".join(each.first), "\n".join(each.second))))
        output.console().print(table)
    totals = _table("", first.model, second.model)
    totals.add_row("Kept", *(f"{each.kept:,}" for each in contest.writers))
    totals.add_row("  as quotes", *(f"{each.quoted:,}" for each in contest.writers))
    totals.add_row("  by it alone", *(f"{each.only:,}" for each in contest.writers))
    totals.add_row("For review", *(f"{each.review:,}" for each in contest.writers))
    totals.add_row("Dropped", *(f"{each.dropped:,}" for each in contest.writers))
    times = (f"{duration(each.writing_seconds)}, {count(each.writing_calls, 'call')}" for each in contest.writers)
    totals.add_row("Writing", *times)
    output.console().print(totals)
    say(f"Both kept {count(contest.both, 'fact')} in the same words.")


def _table(*headings: str) -> Table:
    table = Table()
    for heading in headings:
        table.add_column(printable(heading), overflow="fold")
    return table
