"""Fits the scorer's models, and prints how they do on the fifth of the authors that they were not fitted on.

Usage: python training/train.py FOLDER [--figures]
Needs the `training` extra, and each log of logs.jsonl at FOLDER/OWNER/NAME/PATH. With --figures, nothing is fitted.
"""

import argparse
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path
from zlib import crc32

import encoder
import numpy as np
from examples import MADE_UP, Log, from_logs, made_up
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from consolidator.picking import linear, scorer
from consolidator.picking.encoder import FILE
from consolidator.picking.features import BUCKETS
from consolidator.picking.picker import Picker
from consolidator.text.language import is_english


def is_held_out(log: Log) -> bool:
    return crc32(log.author.encode()) % 5 == 0


def fit_linear(name: str, logs: Sequence[Log], freedom: float) -> None:
    """A borderline statement counts in part for each side."""
    vectors = [linear.FEATURES[name](log.statements[at]) for log in logs for at in log.labels]
    values, buckets = [v for each in vectors for v in each.values()], [b for each in vectors for b in each]
    rows = csr_matrix((values, buckets, np.cumsum([0, *map(len, vectors)])), shape=(len(vectors), BUCKETS))
    worth = np.array([label.worth for log in logs for label in log.labels.values()])
    yes, no = worth > 0, worth < 1
    model = LogisticRegression(
        C=freedom, solver="liblinear", dual=True, fit_intercept=False, random_state=0, max_iter=999
    )
    sides = np.r_[np.ones(yes.sum()), np.zeros(no.sum())]
    model.fit(vstack([rows[yes], rows[no]]), sides, sample_weight=np.r_[worth[yes], 1 - worth[no]])
    linear.save(name, model.coef_[0].tolist())


def asked_about(log: Log) -> set[int]:
    """The dull statements of real logs never reach the encoder."""
    return {
        at
        for at, statement in enumerate(log.statements)
        if log.author.startswith(MADE_UP)
        or (at in log.labels and log.labels[at].worth)
        or (is_english(statement.text) and linear.log_odds(linear.WORTH, statement) >= scorer.HOPELESS)
    }


def fit_encoder(logs: Sequence[Log]) -> None:
    asked = [(log, asked_about(log)) for log in logs]
    vocabulary = encoder.vocabulary(asked)
    encoder.save(encoder.tuned(asked, vocabulary), list(vocabulary), FILE)


def print_figures(title: str, logs: Sequence[Log]) -> None:
    scored = [(log, scorer.scores(log.statements)) for log in logs]
    ratings = [Picker().rate(log.statements[at], scores[at]) for log, scores in scored for at in log.labels]
    worth, is_a_rule = map(np.array, zip(*(label for log in logs for label in log.labels.values()), strict=True))
    scores = {name: [linear.log_odds(name, each.statement) for each in ratings] for name in linear.FEATURES}
    scores["whole"] = [each.score for each in ratings]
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
    options = parser.parse_args()
    real = [log for log in from_logs(options.folder) if log.labels]
    if not options.figures:
        seen = list(filterfalse(is_held_out, (*real, *made_up(together=1))))
        fit_linear(linear.WORTH, seen, 2)
        fit_linear(linear.FORM, seen, 1)
        fit_encoder([*seen, *filterfalse(is_held_out, (*made_up(together=2), *made_up(together=6)))])
    unseen = list(filter(is_held_out, real))
    print_figures("Notes", [log for log in unseen if log.statements[0].role == "note"])
    print_figures("Transcripts", [log for log in unseen if log.statements[0].role != "note"])
    print_figures("Made up", list(filter(is_held_out, made_up(together=3))))


if __name__ == "__main__":
    main()
