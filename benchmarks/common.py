"""What the benchmarks share."""

import json
import sys
from pathlib import Path

from consolidator.base.errors import UsageError
from consolidator.verify.cases import Case, read_cases

WHERE_TO_GET_CASES = """\
It takes labelled claims, one JSON object a line with `source`, `claim` and `supported`, as docs/checks.md describes.
The files behind that page's figures are not published. Two public sets can be put into that form, from GitHub:
  SummEdits   salesforce/factualNLG, data/summedits/summedits_{sales_email,ectsum}.json
  DiaSumFact  731935354/Dia-Sum-Fact, annotations.json"""


def listed_logs(name: str) -> list[dict]:
    return list(map(json.loads, Path(__file__).with_name("logs").joinpath(f"{name}.jsonl").read_text().splitlines()))


def require_saved(logs: dict[Path, dict]) -> None:
    missing = [
        f"Save {log['path']} of the GitHub repository {log['repo']}, at {log['commit']}, as {path}."
        for path, log in logs.items()
        if not path.exists()
    ]
    if missing or not logs:
        sys.exit("\n".join(["Nothing was measured.", *(missing or ["No log's name holds any of those parts."])]))


def cases_in(path: Path | None) -> list[Case]:
    try:
        if path:
            return read_cases(path)
        cause = "No file of cases was given."
    except UsageError as error:
        cause = str(error)
    sys.exit(f"The checks were not measured. {cause}\n{WHERE_TO_GET_CASES}")
