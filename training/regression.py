"""Fits one of the linear models, and saves its weights where the product finds them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from consolidator.picking import linear
from consolidator.picking.features import BUCKETS, Vector


def fit(name: str, vectors: Sequence[Vector], targets: Sequence[float], freedom: float) -> None:
    """A target between 0 and 1 counts in part for each side."""
    values, buckets = [v for each in vectors for v in each.values()], [b for each in vectors for b in each]
    rows = csr_matrix((values, buckets, np.cumsum([0, *map(len, vectors)])), shape=(len(vectors), BUCKETS))
    shares = np.array(targets, dtype=float)
    yes, no = shares > 0, shares < 1
    model = LogisticRegression(
        C=freedom, solver="liblinear", dual=True, fit_intercept=False, random_state=0, max_iter=999
    )
    sides = np.r_[np.ones(yes.sum()), np.zeros(no.sum())]
    model.fit(vstack([rows[yes], rows[no]]), sides, sample_weight=np.r_[shares[yes], 1 - shares[no]])
    linear.save(name, model.coef_[0].tolist())
