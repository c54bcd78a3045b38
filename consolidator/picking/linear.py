"""Linear models: two of a statement's worth, by its words and by its form alone, and two of whether it goes stale.

`training/train.py` and `training/train_outdating.py` make their weights. They hold hashes of words, and no text.
"""

import math
import struct
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from consolidator.picking.features import BUCKETS, Vector, blind_vector, vector
from consolidator.picking.statements import Statement

WORTH, FORM = "worth", "form"
PASSES, CHANGES = "passes", "changes"  # of a statement, and of it beside a later one
FEATURES = {WORTH: vector, FORM: blind_vector}
_STEPS = 1024  # to a unit of weight
_LAYOUT = struct.Struct(f"<{BUCKETS}h")


def log_odds(model: str, statement: Statement) -> float:
    return weighed(model, FEATURES[model](statement))


def weighed(model: str, features: Vector) -> float:
    weights = _weights(model)
    return math.fsum(weights[bucket] * value for bucket, value in features.items()) / _STEPS


def save(model: str, weights: Sequence[float]) -> None:
    _file(model).write_bytes(zlib.compress(_LAYOUT.pack(*(round(each * _STEPS) for each in weights)), 9))


@cache
def _weights(model: str) -> tuple[int, ...]:
    return _LAYOUT.unpack(zlib.decompress(_file(model).read_bytes()))


def _file(model: str) -> Path:
    return Path(__file__).with_name(f"{model}.weights")
