"""Scores the live checks on the rows that no threshold was fitted on.

Usage: python benchmarks/checks.py FILE [JUDGE ...]
FILE holds cases, as `consolidate eval` reads them. With no judge, only the code checks run, on every row.
"""

import sys
from pathlib import Path

from common import cases_in

from consolidator.base.config import load_settings
from consolidator.evaluation.scoring import run_cases, summarise
from consolidator.llm.pool import Models
from consolidator.verify.cases import Case
from consolidator.verify.checks.ladder import TRUTH_CHECKS
from consolidator.verify.judges.calibration import trusted_panel


def held_out(cases: list[Case]) -> list[Case]:
    """Every third pair of sources was used to choose the prompt and the thresholds. Pairs hold every kind."""
    sources = list(dict.fromkeys(case.source for case in cases))
    return [case for case in cases if sources.index(case.source) // 2 % 3]


def main(name: str = "", *judges: str) -> None:
    cases = cases_in(Path(name) if name else None)
    settings = load_settings(judges=judges)
    with Models(settings) as models:
        checks = [*TRUTH_CHECKS, trusted_panel(models, sys.exit)] if judges else TRUTH_CHECKS
        summary = summarise(list(run_cases(held_out(cases) if judges else cases, checks, settings)))
    print(name, *judges)
    for side in ("true", "false"):
        column = getattr(summary, side)
        low, high = column.kept_interval
        print(
            f"  {side}: kept {column.kept} of {column.total} ({column.kept_share:.1%}, {low:.0%}-{high:.0%}),"
            f" review {column.review}, dropped {column.dropped}"
        )
    print(f"  balanced accuracy {summary.balanced_accuracy:.3f}, {summary.seconds_a_claim:.3g} s a claim")


if __name__ == "__main__":
    main(*sys.argv[1:])
