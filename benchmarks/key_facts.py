"""Runs the whole job on real logs, and counts the wanted facts and the junk that it keeps.

Usage: python benchmarks/key_facts.py [PART OF A FILE'S NAME ...]
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from tempfile import TemporaryDirectory

from common import shared

from consolidator.backlog import Selection
from consolidator.checks.ladder import Candidate
from consolidator.config import load_settings
from consolidator.night import run_job
from consolidator.outcome import EpisodeOutcome, Watcher
from consolidator.pipeline import REPAIR


class Tally(Watcher):
    def __init__(self, rows: list[dict]) -> None:
        self.rows = rows
        self.matched: set[str] = set()
        self.repairs: Counter[str] = Counter()

    def checked(self, candidate: Candidate) -> None:
        print(f"{candidate.verdict:<7}{candidate.claim.text}\n         {candidate.reason}", flush=True)
        self.repairs.update(each.verdict for each in candidate.findings if each.check == REPAIR)

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        rows = [row for row in self.rows if episode.path.match(row["file"])]
        for candidate in episode.candidates:
            hits = [row for row in rows if candidate.verdict == "keep" and matches(row, candidate.claim.text)]
            self.matched |= {row["fact"] for row in [row for row in hits if row["want"]] or hits}

    def failed(self, message: str) -> None:
        print(f"FAILED {message}")


def matches(row: dict, text: str) -> bool:
    return all(any(choice.lower() in text.lower() for choice in choices) for choices in row["match"])


def main(*parts: str) -> None:
    rows = [json.loads(line) for line in shared("cases/key-facts.jsonl").read_text().splitlines()]
    rows = [row for row in rows if not parts or any(part in row["file"] for part in parts)]
    tally = Tally(rows)
    with TemporaryDirectory() as folder:
        files = [shared(f"episodes/{name}") for name in dict.fromkeys(row["file"] for row in rows)]
        outcome = run_job(load_settings(store=f"{folder}/store.db"), Selection(paths=files), tally)
    for row in rows:
        if row["want"] != (row["fact"] in tally.matched):
            print("missed:" if row["want"] else "junk:  ", row["fact"])
    for want, name in ((True, "wanted facts kept"), (False, "junk rows matched")):
        facts = {row["fact"] for row in rows if row["want"] is want}
        print(f"{name}: {len(facts & tally.matched)} of {len(facts)}")
    print(f"repairs that passed the checks: {tally.repairs.total() - tally.repairs['drop']} of {tally.repairs.total()}")
    print(json.dumps(outcome.summary()))


if __name__ == "__main__":
    main(*sys.argv[1:])
