"""Makes the store for search.py: each statement on a line that a question names, in its source's words.

Usage: PYTHONPATH=. python benchmarks/quoted_store.py FOLDER STORE
FOLDER holds the logs that logs/questions.jsonl names, as OWNER/NAME/PATH. logs/tune.jsonl has their addresses.

The job runs with a scripted model, and without the scorer, so that a new scorer does not change what is searched.
"""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from search import QUESTIONS
from unseen import logs_of

from consolidator import api
from consolidator.picking.scorer import Score
from consolidator.picking.statements import Statement
from tests.scripted_ollama import MODEL, ScriptedOllama


def picking(numbers: set[int]) -> Callable[[Sequence[Statement]], list[Score]]:
    def score(statement: Statement) -> Score:
        return Score(9 if any(line.n in numbers for line in statement.lines) else -9, 0, "asked about")

    return lambda statements: list(map(score, statements))


def main(folder: Path, store: str) -> None:
    asked: defaultdict[str, set[int]] = defaultdict(set)
    for question in map(json.loads, QUESTIONS.read_text().splitlines()):
        asked[question["log"]].update(question["lines"])
    logs = logs_of("tune", folder, only=list(asked))
    ollama = ScriptedOllama()
    try:
        for path, log in logs.items():
            with (
                patch("consolidator.picking.scorer.scores", picking(asked[f"{log['repo']}/{log['path']}"])),
                patch("consolidator.intake.rating.with_later_tellings_preferred", list),
            ):
                run = api.run(path, store=store, model=MODEL, ollama_host=ollama.url, search_by_meaning=False)
            if not run.ok:
                sys.exit("\n".join(run.errors))
    finally:
        ollama.close()


if __name__ == "__main__":
    if len(sys.argv) != 3 or Path(sys.argv[2]).exists():
        sys.exit(f"{__doc__}\nSTORE must not exist yet.")
    # So that no settings of yours apply, and no export is touched.
    with TemporaryDirectory() as home, patch.dict(os.environ, {"HOME": home}, clear=True):
        main(Path(sys.argv[1]), sys.argv[2])
