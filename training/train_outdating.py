"""Fits the two models that find stale statements, and prints how they do on the fifth of the authors that is left out.

Usage: python training/train_outdating.py FOLDER [--figures]
Needs the `training` extra, and each log of outdating.jsonl at FOLDER/OWNER/NAME/PATH.
With --figures, nothing is fitted.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from examples import digest, is_held_out, listed_in
from regression import fit
from sklearn.metrics import roc_auc_score

from consolidator.picking import linear, outdating, scorer
from consolidator.picking.explanations import with_explanations_joined
from consolidator.picking.picker import Picker, Rating
from consolidator.picking.repairs import with_fixed_faults_marked
from consolidator.picking.retellings import with_later_tellings_preferred
from consolidator.picking.sequels import Sequel, Story
from consolidator.picking.statements import Statement, statements_of
from episodes.model import Line


class Log(NamedTuple):
    author: str
    statements: Sequence[Statement]
    changed_by: dict[int, str | None]  # for each labelled position, the digest of what changes it


def rated(lines: Sequence[Line]) -> list[Rating]:
    """The labels are of statements as they are picked, with an explanation's sentences joined."""
    statements = with_fixed_faults_marked(list(statements_of(lines)))
    ratings = map(Picker().rate, statements, scorer.scores(statements))
    return with_later_tellings_preferred(with_explanations_joined(ratings))


def labelled(folder: Path) -> Iterator[Log]:
    for log, lines in listed_in("outdating.jsonl", folder):
        labels, ratings = dict.fromkeys(log["hold"].split()) | log["changed"], rated(lines)
        changed_by = {
            at: labels.pop(name)
            for at, rating in enumerate(ratings)
            if (name := digest(rating.statement.text)) in labels and outdating.can_be_doubted(rating)
        }
        yield Log(log["repo"].split("/")[0], [each.statement for each in ratings], changed_by)


def fit_both(logs: Sequence[Log]) -> None:
    alone, pairs = [], []
    for log in logs:
        story = Story(log.statements)
        for at, changer in log.changed_by.items():
            sequel = Sequel(story, at)
            alone.append((sequel.vector(), changer is not None))
            # Only one of the statements that change it is labelled, so the others are no counterexamples.
            pairs += (
                (vector, changer is not None)
                for later, vector in sequel.rivals().items()
                if changer in (None, digest(log.statements[later].text))
            )
    fit(linear.PASSES, *zip(*alone, strict=True), freedom=0.5)
    fit(linear.CHANGES, *zip(*pairs, strict=True), freedom=1)


def print_figures(logs: Sequence[Log]) -> None:
    stale, chances = [], []
    for log in logs:
        changes = dict(outdating.later_changes(log.statements, log.changed_by))
        stale += (changer is not None for changer in log.changed_by.values())
        chances += (changes[at].chance if at in changes else 0 for at in log.changed_by)
    doubted = [is_stale for is_stale, chance in zip(stale, chances, strict=True) if chance >= outdating.DOUBTED_FROM]
    print(f"{len(stale)} picked in {len(logs)} logs, {sum(stale)} stale, AUC {roc_auc_score(stale, chances):.2f}")
    print(f"doubts {doubted.count(True)} stale ones, and {doubted.count(False)} that hold")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--figures", action="store_true")
    options = parser.parse_args()
    logs = list(labelled(options.folder))
    if not options.figures:
        fit_both([log for log in logs if not is_held_out(log.author)])
    print_figures([log for log in logs if is_held_out(log.author)])


if __name__ == "__main__":
    main()
