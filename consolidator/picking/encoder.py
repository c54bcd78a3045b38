"""A small transformer that reads a statement among its neighbours for what it does: a finding, an order, a report.

`training/encoder.py` makes its weights.
"""

from collections.abc import Container, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from consolidator.picking.pieces import parts_of, stretches_of
from consolidator.picking.statements import Statement
from consolidator.picking.transformer import Transformer

FILE = Path(__file__).with_name("encoder.npz")
_MOST_REMEMBERED = 5_000  # stretches


class Odds(NamedTuple):
    """In logarithms."""

    worth: float
    rule: float


class Encoder(Transformer):
    def __init__(self, file: Path) -> None:
        super().__init__(file)
        # Planning and the night both ask about the same statements.
        self._remembered = lru_cache(_MOST_REMEMBERED)(self._odds)

    def odds(self, statements: Sequence[Statement], asked: Container[int]) -> dict[int, Odds]:
        """For the statements at the positions that are asked about."""
        found: dict[int, Odds] = {}
        for pieces, spans in stretches_of(statements, asked, self.numbers):
            found.update(zip(spans, self._remembered(tuple(pieces), tuple(spans.values())), strict=True))
        return found

    def _odds(self, pieces: Sequence[int], spans: Sequence[range]) -> list[Odds]:
        return [Odds(*each) for each in self.verdicts(pieces, parts_of(pieces, spans), spans)]


@cache
def shipped() -> Encoder:
    return Encoder(FILE)
