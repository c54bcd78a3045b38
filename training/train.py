"""Fits the scorer's models, and prints how they do on the fifth of the authors that they were not fitted on.

Usage: python training/train.py FOLDER [--figures | --onward N]
Needs the `training` extra, and each log of logs.jsonl at FOLDER/OWNER/NAME/PATH. With --figures, nothing is fitted.
With --onward, the last N logs are new, and the encoder goes on from the shipped one.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import encoder
import network
import numpy as np
from examples import MADE_UP, Log, from_logs, is_held_out, made_up
from regression import fit
from sklearn.metrics import roc_auc_score

from consolidator.picking import linear, scorer
from consolidator.picking.encoder import FILE
from consolidator.picking.picker import Picker
from consolidator.text.language import is_english


def to_fit_on(logs: Iterable[Log]) -> list[Log]:
    return [log for log in logs if not is_held_out(log.author)]


def fit_linear(name: str, logs: Sequence[Log], freedom: float) -> None:
    vectors = [linear.FEATURES[name](log.statements[at]) for log in logs for at in log.labels]
    fit(name, vectors, [label.worth for log in logs for label in log.labels.values()], freedom)


def asked_about(log: Log) -> set[int]:
    """The dull statements of real logs never reach the encoder."""
    return {
        at
        for at, statement in enumerate(log.statements)
        if log.author.startswith(MADE_UP)
        or (at in log.labels and log.labels[at].worth)
        or linear.log_odds(linear.WORTH, statement) >= scorer.HOPELESS
    }


def for_the_encoder(*logs: Log) -> encoder.Asked:
    return [(log, asked_about(log)) for log in map(Log.in_english, to_fit_on(logs))]


def fit_all(real: Sequence[Log], new: int) -> None:
    seen = to_fit_on([*real, *made_up(together=1)])
    fit_linear(linear.WORTH, [log.in_english() for log in seen], 2)
    fit_linear(linear.FORM, seen, 1)
    latest = for_the_encoder(*real[len(real) - new :], *made_up(together=2))
    others = for_the_encoder(*real[: len(real) - new], *made_up(together=1), *made_up(together=6))
    network.save(*(encoder.onward(latest, others) if new else encoder.from_the_start([*others, *latest])), FILE)


def is_mostly_english(log: Log) -> bool:
    return 2 * sum(is_english(log.statements[at].text) for at in log.labels) > len(log.labels)


def print_figures(title: str, logs: Sequence[Log]) -> None:
    scored = [(log, scorer.scores(log.statements)) for log in logs]
    ratings = [Picker().rate(log.statements[at], scores[at]) for log, scores in scored for at in log.labels]
    worth, is_a_rule = map(np.array, zip(*(label for log in logs for label in log.labels.values()), strict=True))
    english = [log.statements[at] for log in map(Log.in_english, logs) for at in log.labels]
    scores = {
        "whole": [each.score for each in ratings],
        "linear": [linear.log_odds(linear.WORTH, each) for each in english],
        "form": [linear.log_odds(linear.FORM, each.statement) for each in ratings],
    }
    lasting, picked = worth == 1, np.array([each.is_picked for each in ratings])
    taken = picked & np.array([each.kind == "rule" for each in ratings])
    print(f"{title}: {len(ratings)} statements by {len({log.author for log in logs})} authors")
    print("  AUC:", ", ".join(f"{name} {roc_auc_score(lasting, each):.2f}" for name, each in scores.items()))
    print(f"  picks {picked.sum()}, with {picked[lasting].mean():.0%} of the {lasting.sum()} lasting ones")
    print(f"  of those picked, {lasting[picked].mean():.0%} are lasting and {(worth[picked] == 0).mean():.0%} passing")
    print(f"  keeps {taken.sum()} as rules, {(taken & is_a_rule).sum()} of them among the {is_a_rule.sum()} real ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--figures", action="store_true")
    parser.add_argument("--onward", type=int, default=0, metavar="N")
    options = parser.parse_args()
    listed = list(from_logs(options.folder))
    if not 0 <= options.onward <= len(listed):
        parser.error(f"N is at most {len(listed)}, the number of logs, and not negative")
    if not options.figures:
        fit_all(listed, options.onward)
    real = [log for log in listed if log.labels]
    unseen = [log for log in real if is_held_out(log.author) and is_mostly_english(log)]
    print_figures("Notes", [log for log in unseen if log.statements[0].role == "note"])
    print_figures("Transcripts", [log for log in unseen if log.statements[0].role != "note"])
    print_figures("Other languages", [log for log in real if is_held_out(log.author) and not is_mostly_english(log)])
    print_figures("Made up", [log for log in made_up(together=3) if is_held_out(log.author)])


if __name__ == "__main__":
    main()
