"""Scores what a memory kept against the wanted facts and the junk in `key-facts.jsonl`."""

import json
from collections.abc import Iterable, Mapping, Sequence

from common import shared


def key_rows(parts: Sequence[str] = ()) -> list[dict]:
    """Those of the files whose names hold one of `parts`, or all."""
    rows = [json.loads(line) for line in shared("cases/key-facts.jsonl").read_text().splitlines()]
    return [row for row in rows if not parts or any(part in row["file"] for part in parts)]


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
