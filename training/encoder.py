"""Tunes a transformer to say worth and rule, for picking/encoder.py."""

import random
from collections.abc import Iterator, Mapping, Sequence, Set

import torch
from examples import Label, Log
from network import Example, Network, Pretrained, Target, resumed, tune, worth_keeping

from consolidator.picking.encoder import shipped
from consolidator.picking.pieces import parts_of, stretches_of

PRETRAINED = Pretrained("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", layers=8)
PRIORS = -1.3, -3.0
EPOCHS, RATE, ONWARD_RATE = 2, 1.5e-4, 7e-5
RECALLED = 0.2  # going onward, the share of earlier examples in each epoch
RULE_WEIGHT = 2  # a rule is the worst thing to miss
COMMON_PIECES = 7_000
# Pieces that it lacks, each with the one that it starts out as.
NEW_PIECES = {
    "<code>": "code",
    "<url>": "website",
    "<path>": "file",
    "<name>": "variable",
    "<clock>": "time",
    "<date>": "date",
    "<hash>": "commit",
    "<number>": "12",
    "✅": "done",
    "❌": "failed",
    "⚠": "warning",
}

Asked = Sequence[tuple[Log, Set[int]]]  # each log, with the positions of the statements that reach the encoder


def _examples(asked: Asked, numbers: Mapping[str, int]) -> Iterator[Example]:
    for log, positions in asked:
        for pieces, spans in stretches_of(log.statements, positions, numbers):
            if targets := [_target(span, log.labels[at]) for at, span in spans.items() if at in log.labels]:
                yield Example(pieces, parts_of(pieces, list(spans.values())), targets)


def _target(span: range, label: Label) -> Target:
    return Target(span, (max(label), label.is_a_rule), RULE_WEIGHT if label.is_a_rule else 1)


def from_the_start(asked: Asked) -> tuple[Network, list[str]]:
    torch.manual_seed(0)
    known = PRETRAINED.numbers()
    known |= {piece: known[like] for piece, like in NEW_PIECES.items()}
    rows = worth_keeping(known, _examples(asked, known), COMMON_PIECES)
    network = Network(PRETRAINED, list(rows.values()), 2, PRIORS)
    tune(network, [list(_examples(asked, {piece: n for n, piece in enumerate(rows)}))] * EPOCHS, RATE)
    return network, list(rows)


def onward(new: Asked, earlier: Asked) -> tuple[Network, list[str]]:
    """From the shipped encoder, which has met the earlier logs."""
    known = shipped()
    network = resumed(PRETRAINED, known)
    examples, met = list(_examples(new, known.numbers)), list(_examples(earlier, known.numbers))
    recalled = random.Random(0).sample(met, int(len(met) * RECALLED * EPOCHS))
    tune(network, [examples + recalled[n::EPOCHS] for n in range(EPOCHS)], ONWARD_RATE)
    return network, list(known.numbers)
