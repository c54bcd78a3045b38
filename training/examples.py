"""The labelled statements that the scorer is fitted on."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from consolidator.picking.exchanges import STAGES
from consolidator.picking.statements import Statement, statements_of
from episodes.model import UNKNOWN, Line, ReadOptions
from episodes.reading import read_episode

HERE = Path(__file__).parent
WORTH = {"lasting": 1.0, "borderline": 0.4, "passing": 0.0}
MADE_UP = "made up"
_MADE_UP_PARTS = 50
_ONE_ROUTINE_IN = 11
_HEADINGS = (), (), (), (), ("# 2026-03-02",), ("## Kiln",), ("# Monday", "## Loom")


class Example(NamedTuple):
    statement: Statement
    worth: float
    is_a_rule: bool
    author: str


def digest(text: str) -> str:
    """How logs.jsonl names a statement without holding its words."""
    return hashlib.sha256(re.sub(r"\W", "", text.lower()).encode()).hexdigest()[:6]


def from_logs(folder: Path) -> Iterator[Example]:
    for log in map(json.loads, (HERE / "logs.jsonl").read_text().splitlines()):
        path = folder / log["repo"] / log["path"]
        if not path.exists():
            sys.exit(f"Save {log['path']} of the GitHub repository {log['repo']}, at {log['commit']}, as {path}.")
        labels = {name: worth for label, worth in WORTH.items() for name in log[label].split()}
        for statement in statements_of(read_episode(path, ReadOptions()).lines):
            if (name := digest(statement.text)) in labels:
                yield Example(statement, labels.pop(name), name in log["rules"].split(), log["repo"].split("/")[0])


def made_up() -> Iterator[Example]:
    for n, row in enumerate((HERE / "sentences.tsv").read_text().splitlines()):
        label, role, text = row.split("\t")
        line = Line(1, role, text, datetime.now(UTC), UNKNOWN, "")
        # Without headings, stages and like neighbours, the scorer would learn that a plain fact never has them.
        if role == "note":
            above = [replace(line, text=each) for each in _HEADINGS[n % len(_HEADINGS)]]
            statement = Statement(text, [line], above, is_routine=n % _ONE_ROUTINE_IN == 0)
        else:
            stages = [each for each in STAGES if (each == "after") == (role == "assistant") or each == "talk"]
            statement = Statement(text, [line], stage=stages[n % len(stages)])
        yield Example(statement, float(label != "passing"), label == "rule", f"{MADE_UP} {n % _MADE_UP_PARTS}")
