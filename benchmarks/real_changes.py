"""In weeks of one author's real notes, how often is a quote noticed that outdates another, and how often held up?

Usage: python benchmarks/real_changes.py FOLDER [--tune]
FOLDER holds the notes of logs/changes.jsonl (with --tune, of logs/changes-tune.jsonl) as OWNER/NAME/PATH. An author's
`sure` and `doubtful` pairs (model-labelled) name an outdated quote and the one that outdates it, by digests.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from common import listed_logs, require_saved
from unseen import picked_in

from consolidator.base.config import Settings, load_settings
from consolidator.base.fingerprint import fingerprint
from consolidator.intake.backlog import Backlog, Selection
from consolidator.llm.pool import Models
from consolidator.memory.reconcile.relation import Ask, closeness, relate
from consolidator.memory.reconcile.settling import MOST_ASKED
from consolidator.picking.quoting import quote
from consolidator.picking.statements import Statement
from consolidator.verify.judges.calibration import calibrated_comparer
from consolidator.verify.judges.chat import ChatJudge
from consolidator.verify.judges.panel import Panel

SAMPLED = {"outdates a quote": 100, "outdates none": 300}


class Case(NamedTuple):
    text: str
    earlier: list[str]
    outdated: set[str]


def picked(settings: Settings, folder: Path, names: list[str]) -> Iterator[tuple[str, Statement]]:
    """With their digests."""
    backlog = Backlog(settings, Selection(paths=[folder / name for name in names]), None)
    for name in names:
        for statement in picked_in(settings, backlog, folder / name):
            yield fingerprint(name, statement.lines[0].n, statement.text)[:8], statement


def cases_of(settings: Settings, folder: Path, author: dict) -> Iterator[tuple[str, Case]]:
    found = sorted(picked(settings, folder / author["repo"], author["paths"]), key=lambda each: each[1].lines[0].time)
    quotes = {digest: quote(statement) for digest, statement in found}
    sure, doubtful = ([pair.split(">") for pair in author[kind].split()] for kind in ("sure", "doubtful"))
    if lost := sum(old not in quotes or new not in quotes for old, new in sure):
        print(f"{author['repo']}: {lost} of {len(sure)} sure pairs have a statement that is no longer picked")
    texts = list(quotes.values())
    for at, (digest, text) in enumerate(quotes.items()):
        outdated = {quotes[old] for old, new in sure + doubtful if new == digest and old in quotes}
        if any(new == digest and old in quotes for old, new in sure):
            yield "outdates a quote", Case(text, texts[:at], outdated)
        elif not outdated:
            yield "outdates none", Case(text, texts[:at], outdated)


def outcome(case: Case, ask: Ask) -> str:
    likest = sorted(dict.fromkeys(case.earlier), key=lambda each: -closeness(each, case.text))[:MOST_ASKED]
    found = {(relate(each, case.text, ask), each in case.outdated) for each in likest}
    for relation, name in (("changed", "superseded"), ("unclear", "proposed against")):
        for is_outdated, target in ((False, "a true one"), (True, "an outdated one")):
            if (relation, is_outdated) in found:
                return f"{name} {target}"
    return "merged" if any(relation == "same" for relation, _ in found) else "kept beside the rest"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    folder, authors = options.folder.resolve(), listed_logs("changes-tune" if options.tune else "changes")
    require_saved({folder / each["repo"] / path: each | {"path": path} for each in authors for path in each["paths"]})
    with Models(settings := load_settings()) as models:
        cases = [each for author in authors for each in cases_of(settings, folder, author)]
        print(f"{len(authors)} authors:", dict(Counter(kind for kind, _ in cases)), flush=True)
        ask = calibrated_comparer(Panel([ChatJudge(models.get(settings.model))]), sys.exit)
        for kind, count in SAMPLED.items():
            of_a_kind = [case for each, case in cases if each == kind]
            sample = random.Random(0).sample(of_a_kind, min(count, len(of_a_kind)))
            print(f"{kind}, of {len(sample)}:", dict(Counter(outcome(case, ask) for case in sample)), flush=True)
        print({stage: used.calls + used.cached for stage, used in models.usage().items()})


if __name__ == "__main__":
    main()
