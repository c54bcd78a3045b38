"""Scores what a memory kept against labels: the facts that are wanted from each log, and its junk."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

LABELS = """\
The labels are one JSON object a line. A fact matches one if it holds a string of each list in `match`, in any case:
  {"file": "notes/2026-02-23.md", "want": true, "fact": "The limit is 25MB.", "match": [["limit"], ["25MB", "25 MB"]]}
The model-labelled ones that were used during development are not published."""


def key_rows(labels: Path | None) -> list[dict]:
    if labels is None:
        return []
    try:
        rows = [json.loads(line) for line in labels.read_text("utf-8-sig").splitlines() if line.strip()]
        return [{key: row[key] for key in ("file", "want", "fact", "match")} for row in rows]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"Nothing was measured: cannot read {labels} ({error!r}).\n{LABELS}")


def matches(row: dict, text: str) -> bool:
    return all(any(choice.lower() in text.lower() for choice in choices) for choices in row["match"])


def matched(rows: Sequence[dict], kept: Mapping[str, Iterable[str]]) -> list[dict]:
    """`kept` is by file. A fact that matches a wanted row is not junk too."""
    found = []
    for file, texts in kept.items():
        for text in texts:
            hits = [row for row in rows if row["file"] == file and matches(row, text)]
            found += [row for row in hits if row["want"]] or hits
    return found


def print_score(rows: Sequence[dict], kept: Mapping[str, Iterable[str]]) -> None:
    found = matched(rows, kept)
    for row in rows:
        if row["want"] != (row in found):
            print("  missed:" if row["want"] else "  junk:  ", row["fact"])
    for scope, chosen in (("all files", rows), ("without Codex", [row for row in rows if "codex" not in row["file"]])):
        wanted, junk = ([row in found for row in chosen if row["want"] is want] for want in (True, False))
        print(f"  {scope}: {sum(wanted)} of {len(wanted)} wanted facts kept, {sum(junk)} of {len(junk)} junk rows")
