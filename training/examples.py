"""The labelled statements that the scorer is fitted on."""

import hashlib
import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from consolidator.picking.exchanges import STAGES
from consolidator.picking.glossary import in_english
from consolidator.picking.statements import Statement, statements_of
from consolidator.text.language import is_english
from episodes.model import UNKNOWN, Line, ReadOptions
from episodes.reading import read_episode

HERE = Path(__file__).parent
WORTH = {"lasting": 1.0, "borderline": 0.4, "passing": 0.0}
MADE_UP = "made up"
_MADE_UP_PARTS = 50
_ONE_ROUTINE_IN = 11
_ANY_TIME = datetime(2026, 3, 2, tzinfo=UTC)
_HEADINGS = (), (), (), (), ("# 2026-03-02",), ("## Kiln",), ("# Monday", "## Loom")


class Label(NamedTuple):
    worth: float
    is_a_rule: bool


class Log(NamedTuple):
    author: str
    statements: Sequence[Statement]
    labels: dict[int, Label]  # by position. The other statements are only their neighbours

    def in_english(self) -> "Log":
        """As the linear model of worth and the encoder read it."""
        return self._replace(statements=in_english(self.statements))


def digest(text: str) -> str:
    """How logs.jsonl names a statement without holding its words."""
    return hashlib.sha256(re.sub(r"\W", "", text.lower()).encode()).hexdigest()[:6]


def is_held_out(author: str) -> bool:
    return crc32(author.encode()) % 5 == 0


def listed_in(name: str, folder: Path) -> Iterator[tuple[dict, Sequence[Line]]]:
    """Each entry of a list of logs, with the log's lines."""
    for log in map(json.loads, (HERE / name).read_text().splitlines()):
        path = folder / log["repo"] / log["path"]
        if not path.exists():
            sys.exit(f"Save {log['path']} of the GitHub repository {log['repo']}, at {log['commit']}, as {path}.")
        yield log, read_episode(path, ReadOptions()).lines


def from_logs(folder: Path) -> Iterator[Log]:
    for log, lines in listed_in("logs.jsonl", folder):
        worth = {name: worth for label, worth in WORTH.items() for name in log[label].split()}
        statements = list(statements_of(lines))
        labels = {
            at: Label(worth.pop(name), name in log["rules"].split())
            for at, statement in enumerate(statements)
            if (name := digest(statement.text)) in worth
        }
        yield Log(log["repo"].split("/")[0], statements, labels)


def made_up(together: int) -> Iterator[Log]:
    """So many to a log, in no order: a plain fact is one whatever stands beside it."""
    rows = list(enumerate(row.split("\t") for row in (HERE / "sentences.tsv").read_text("utf-8").splitlines()))
    random.Random(together).shuffle(rows)
    parts = defaultdict(list)
    for n, (label, role, text) in rows:
        labelled = _made_up_statement(n, role, text), Label(float(label != "passing"), label == "rule")
        parts[n % _MADE_UP_PARTS, role == "note", is_english(text)].append(labelled)
    for (part, *_), labelled in parts.items():
        for start in range(0, len(labelled), together):
            statements, labels = zip(*labelled[start : start + together], strict=True)
            yield Log(f"{MADE_UP} {part}", statements, dict(enumerate(labels)))


def _made_up_statement(n: int, role: str, text: str) -> Statement:
    """Without headings, stages and like neighbours, the scorer would learn that a plain fact never has them."""
    line = Line(1, role, text, _ANY_TIME, UNKNOWN, "")
    if role == "note":
        above = [replace(line, text=each) for each in _HEADINGS[n % len(_HEADINGS)]]
        return replace(Statement.alone(line), above=above, is_routine=n % _ONE_ROUTINE_IN == 0)
    stages = [each for each in STAGES if (each == "after") == (role == "assistant") or each == "talk"]
    return replace(Statement.alone(line), stage=stages[n % len(stages)])
