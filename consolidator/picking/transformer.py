"""Runs a small transformer of BERT's layout on NumPy. `training/network.py` saves its weights, and names them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HEAD_WIDTH = 32

Matrix = NDArray[np.float32]


class Transformer:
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

    def verdicts(self, pieces: Sequence[int], parts: Sequence[int], spans: Sequence[range]) -> list[list[float]]:
        """For each span of the pieces, in log odds. `parts` say what each piece belongs to."""
        weights = self.weights
        states = weights["pieces.weight"][list(pieces)] + weights["places.weight"][: len(pieces)]
        states = self._normalised("input", states + weights["parts.weight"][list(parts)])
        for layer in range(self._layers):
            states = self._normalised(f"{layer}.attended", states + self._attention(layer, states))
            widened = _gelu(self._linear(f"{layer}.widen", states))
            states = self._normalised(f"{layer}.output", states + self._linear(f"{layer}.narrow", widened))
        return [self._linear("verdict", states[span].mean(axis=0)).tolist() for span in spans]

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
