"""Two linear models of a statement's worth: by its words, and by its form alone.

`training/train.py` makes their weights. They hold hashes of words, and no text.
"""

import math
import struct
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from consolidator.picking.features import BUCKETS, blind_vector, vector
from consolidator.picking.statements import Statement

WORTH, FORM = "worth", "form"
FEATURES = {WORTH: vector, FORM: blind_vector}
_STEPS = 1024  # to a unit of weight
_LAYOUT = struct.Struct(f"<{BUCKETS}h")


def log_odds(model: str, statement: Statement) -> float:
    weights = _weights(model)
    return math.fsum(weights[bucket] * value for bucket, value in FEATURES[model](statement).items()) / _STEPS


def save(model: str, weights: Sequence[float]) -> None:
    _file(model).write_bytes(zlib.compress(_LAYOUT.pack(*(round(each * _STEPS) for each in weights)), 9))


@cache
def _weights(model: str) -> tuple[int, ...]:
    return _LAYOUT.unpack(zlib.decompress(_file(model).read_bytes()))


def _file(model: str) -> Path:
    return Path(__file__).with_name(f"{model}.weights")
