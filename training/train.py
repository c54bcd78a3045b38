"""Fits the scorer's models, and prints how they do on the fifth of the authors that they were not fitted on.

Usage: python training/train.py FOLDER [--figures]
Needs the `training` extra, and each log of logs.jsonl at FOLDER/OWNER/NAME/PATH. With --figures, nothing is fitted.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import encoder
import numpy as np
from examples import MADE_UP, Example, from_logs, made_up
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from consolidator.picking import linear
from consolidator.picking.encoder import FILE
from consolidator.picking.features import BUCKETS
from consolidator.picking.picker import Picker
from consolidator.picking.scorer import HOPELESS
from consolidator.text.language import is_english


def is_held_out(example: Example) -> bool:
    return crc32(example.author.encode()) % 5 == 0


def fit_linear(name: str, examples: Sequence[Example], freedom: float) -> None:
    """A borderline statement counts in part for each side."""
    vectors = [linear.FEATURES[name](each.statement) for each in examples]
    values, buckets = [v for each in vectors for v in each.values()], [b for each in vectors for b in each]
    rows = csr_matrix((values, buckets, np.cumsum([0, *map(len, vectors)])), shape=(len(vectors), BUCKETS))
    worth = np.array([each.worth for each in examples])
    yes, no = worth > 0, worth < 1
    model = LogisticRegression(
        C=freedom, solver="liblinear", dual=True, fit_intercept=False, random_state=0, max_iter=999
    )
    sides = np.r_[np.ones(yes.sum()), np.zeros(no.sum())]
    model.fit(vstack([rows[yes], rows[no]]), sides, sample_weight=np.r_[worth[yes], 1 - worth[no]])
    linear.save(name, model.coef_[0].tolist())


def fit_encoder(examples: Sequence[Example]) -> None:
    """Without the dull statements of real logs, which never reach it."""
    met = [
        each
        for each in examples
        if each.worth or each.author.startswith(MADE_UP) or linear.log_odds(linear.WORTH, each.statement) > HOPELESS
    ]
    vocabulary = encoder.vocabulary(met)
    encoder.save(encoder.tuned(met, vocabulary), list(vocabulary), FILE)


def print_figures(title: str, examples: Sequence[Example]) -> None:
    ratings = [Picker().rate(each.statement) for each in examples]
    worth, picked = np.array([each.worth for each in examples]), np.array([each.is_picked for each in ratings])
    scores = {name: [linear.log_odds(name, each.statement) for each in examples] for name in linear.FEATURES}
    scores["whole"] = [each.score for each in ratings]
    lasting, is_a_rule = worth == 1, np.array([each.is_a_rule for each in examples])
    taken = picked & np.array([each.kind == "rule" for each in ratings])
    print(f"{title}: {len(examples)} statements by {len({each.author for each in examples})} authors")
    print("  AUC:", ", ".join(f"{name} {roc_auc_score(lasting, each):.2f}" for name, each in scores.items()))
    print(f"  picks {picked.sum()}, with {picked[lasting].mean():.0%} of the {lasting.sum()} lasting ones")
    print(f"  of those picked, {lasting[picked].mean():.0%} are lasting and {(worth[picked] == 0).mean():.0%} passing")
    print(f"  keeps {taken.sum()} as rules, {(taken & is_a_rule).sum()} of them among the {is_a_rule.sum()} real ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--figures", action="store_true")
    options = parser.parse_args()
    examples = [each for each in (*from_logs(options.folder), *made_up()) if is_english(each.statement.text)]
    if not options.figures:
        seen = [each for each in examples if not is_held_out(each)]
        fit_linear(linear.WORTH, seen, 2)
        fit_linear(linear.FORM, seen, 1)
        fit_encoder(seen)
    unseen = list(filter(is_held_out, examples))
    real = [each for each in unseen if not each.author.startswith(MADE_UP)]
    print_figures("Notes", [each for each in real if each.statement.role == "note"])
    print_figures("Transcripts", [each for each in real if each.statement.role != "note"])
    print_figures("Made up", [each for each in unseen if each.author.startswith(MADE_UP)])


if __name__ == "__main__":
    main()
