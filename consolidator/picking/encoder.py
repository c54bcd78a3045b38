"""A small transformer that reads a statement among its neighbours for what it does: a finding, an order, a report.

`training/encoder.py` makes its weights, and names them. Its layout is BERT's.
"""

from collections.abc import Container, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from consolidator.picking.pieces import stretches_of
from consolidator.picking.statements import Statement

FILE = Path(__file__).with_name("encoder.npz")
HEAD_WIDTH = 32
_MOST_REMEMBERED = 5_000  # stretches

Matrix = NDArray[np.float32]


class Odds(NamedTuple):
    """In logarithms."""

    worth: float
    rule: float


class Encoder:
    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self.numbers = {piece: n for n, piece in enumerate(stored["vocabulary"].tobytes().decode().split())}
            self._layers = int(stored["layers"])
            # Large matrices are stored as small whole numbers, with a step for each row.
            self.weights: dict[str, Matrix] = {
                name: stored[name] * stored.get(f"{name}.step", np.float32(1))
                for name in stored.files
                if name.endswith((".weight", ".bias"))
            }
        # Planning and the night both ask about the same statements.
        self._remembered = lru_cache(_MOST_REMEMBERED)(self._odds)

    def odds(self, statements: Sequence[Statement], asked: Container[int]) -> dict[int, Odds]:
        """For the statements at the positions that are asked about."""
        found: dict[int, Odds] = {}
        for pieces, spans in stretches_of(statements, asked, self.numbers):
            found.update(zip(spans, self._remembered(tuple(pieces), tuple(spans.values())), strict=True))
        return found

    def _odds(self, pieces: Sequence[int], spans: Sequence[range]) -> list[Odds]:
        weights = self.weights
        is_asked = [int(any(at in span for span in spans)) for at in range(len(pieces))]
        states = weights["pieces.weight"][list(pieces)] + weights["places.weight"][: len(pieces)]
        states = self._normalised("input", states + weights["parts.weight"][is_asked])
        for layer in range(self._layers):
            states = self._normalised(f"{layer}.attended", states + self._attention(layer, states))
            widened = _gelu(self._linear(f"{layer}.widen", states))
            states = self._normalised(f"{layer}.output", states + self._linear(f"{layer}.narrow", widened))
        return [Odds(*self._linear("verdict", states[span].mean(axis=0)).tolist()) for span in spans]

    def _attention(self, layer: int, states: Matrix) -> Matrix:
        queries, keys, values = (
            self._linear(f"{layer}.{name}", states).reshape(len(states), -1, HEAD_WIDTH).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        scores = queries @ keys.swapaxes(1, 2) / HEAD_WIDTH**0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = shares / shares.sum(axis=-1, keepdims=True) @ values
        return self._linear(f"{layer}.join", mixed.swapaxes(0, 1).reshape(states.shape))

    def _linear(self, name: str, states: Matrix) -> Matrix:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalised(self, name: str, states: Matrix) -> Matrix:
        scaled: Matrix = (states - states.mean(axis=-1, keepdims=True)) / states.std(axis=-1, keepdims=True)
        return scaled * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


def _gelu(x: Matrix) -> Matrix:
    gated: Matrix = x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x))) / 2
    return gated


@cache
def shipped() -> Encoder:
    return Encoder(FILE)
