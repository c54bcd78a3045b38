"""A small transformer that ships with the product: do two facts, in any wording, give two values for one thing?

A small judge sees that mostly where the two read alike. `training/train_rivalry.py` makes the weights.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from consolidator.picking.glossary import as_english
from consolidator.picking.pieces import END, START, split
from consolidator.picking.scorer import probability
from consolidator.picking.transformer import Transformer
from consolidator.text.words import fold, stem

FILE = Path(__file__).with_name("rivalry.npz")
PARTS = 4  # a word is of the older fact or the newer, and the other one has it or not
_WORD = re.compile(r"[^\W_]+|[^\s`*]")
_MOST_PIECES = 56  # of each fact
_MOST_CHARACTERS = 400


@lru_cache(maxsize=256)
def rivalry(older: str, newer: str) -> float:
    """A probability."""
    pieces, parts = numbered(older, newer, _shipped().numbers)
    [[odds]] = _shipped().verdicts(pieces, parts, [range(len(pieces))])
    return probability(odds)


def numbered(older: str, newer: str, numbers: Mapping[str, int]) -> tuple[list[int], list[int]]:
    """The pieces of both, and the part that each belongs to."""
    facts = _words(older), _words(newer)
    found = [(START, 0)]
    for side, words in enumerate(facts):
        others = set(map(stem, facts[1 - side]))
        own = [(piece, side + 2 * (stem(word) in others)) for word in words for piece in split(word, numbers)]
        found += [*own[:_MOST_PIECES], (END, side)]
    return [numbers[piece] for piece, _ in found], [part for _, part in found]


def _words(fact: str) -> list[str]:
    return _WORD.findall(fold(as_english(fact[:_MOST_CHARACTERS])))


@cache
def _shipped() -> Transformer:
    return Transformer(FILE)
