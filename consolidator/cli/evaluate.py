"""`consolidate eval`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from rich.table import Table
from rich.text import Text

from consolidator.checks.base import Check
from consolidator.checks.judges import ChatJudge
from consolidator.checks.ladder import CODE_CHECKS
from consolidator.cli import options, output
from consolidator.cli.output import STYLES, say
from consolidator.config import load_settings
from consolidator.evaluation.cases import read_cases
from consolidator.evaluation.scoring import Result, run_cases, summarise
from consolidator.models.pool import Models


@click.command("eval")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--no-model", is_flag=True, help="Run only the code checks.")
@options.together(options.model, options.judges, options.strict, options.as_json)
def eval_command(
    file: Path, no_model: bool, model: str | None, judges: Sequence[str], strict: bool | None, as_json: bool
) -> None:
    """Score the live checks on labelled claims: true ones kept as well as false ones caught."""
    settings = load_settings(model=model, judges=list(judges) or None, strict=strict)
    cases = read_cases(file, settings.encoding)
    with Models(settings) as models, output.progress_bar() as bar:
        checks: list[Check] = [
            *CODE_CHECKS,
            *(ChatJudge(models.get(name)) for name in settings.judge_names if not no_model),
        ]
        results = list(bar.track(run_cases(cases, checks, settings), len(cases), description="Checking"))
    summary = summarise(results)
    if as_json:
        output.print_json({"cases": [_describe(result) for result in results], "summary": summary})
    else:
        _show_mistakes(results)
        _show_summary(summary)


def _describe(result: Result) -> dict[str, Any]:
    case, candidate = result.case, result.candidate
    return {
        "id": case.id,
        "verdict": candidate.verdict,
        "check": candidate.check,
        "reason": candidate.reason,
        "supported": case.supported,
        "kind": case.kind,
        "evidence": [each.line.n for each in candidate.claim.cited],
    }


def _show_mistakes(results: Sequence[Result]) -> None:
    for result in results:
        case, candidate = result.case, result.candidate
        if candidate.verdict == ("drop" if case.supported else "keep"):
            what = "true, dropped" if case.supported else "false, kept"
            say((f"{what:<14}", STYLES["drop"]), (f"{case.id}  ", "cyan"), candidate.claim.text)
            if candidate.check:
                say((f"{candidate.check}: {candidate.reason}", "dim"), indent=14)


def _show_summary(summary: dict[str, Any]) -> None:
    table = Table(
        "", "True kept", "review", "dropped", "False kept", "review", "dropped", box=None, header_style="bold"
    )
    for title, groups in (("By kind", summary["by_kind"]), ("Stopped by", summary["by_check"]), ("", {"All": summary})):
        table.add_row(Text(title, "dim"))
        for name, columns in groups.items():
            table.add_row(Text(ascii(name)[1:-1]), *_cells(columns["true"]), *_cells(columns["false"]))
    output.console().print(table)
    say()
    for name in ("true", "false"):
        if (column := summary[name])["total"]:
            low, high = column["kept_interval"]
            share = f"{column['kept']} of {column['total']}, {column['kept_share']:.1%}"
            say((f"{name.title()} kept: {share}", "bold"), f" (95% interval {low:.1%} to {high:.1%})")
    if summary["balanced_accuracy"] is not None:
        say(f"Balanced accuracy: {summary['balanced_accuracy']:.3f}")
    say(f"Seconds a claim: {summary['seconds_a_claim']:.2g}")


def _cells(column: dict[str, Any]) -> list[str]:
    if not column["total"]:
        return ["", "", ""]
    return [f"{column['kept']} of {column['total']}", str(column["review"]), str(column["dropped"])]
