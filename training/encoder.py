"""Tunes the first layers of a pretrained transformer to say worth and rule, and saves them for picking/encoder.py."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from examples import Label, Log
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from consolidator.picking.encoder import HEAD_WIDTH, shipped
from consolidator.picking.pieces import MOST_PIECES, UNREAD, Stretch, stretches_of

PRETRAINED, REVISION = "intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52"
LAYERS, WIDTH = 8, 384
EPOCHS, RATE, ONWARD_RATE = 2, 1.5e-4, 7e-5
RECALLED = 0.2  # going onward, the share of earlier examples in each epoch
BATCH_PIECES, USUAL_BATCH_LABELS = 1_600, 40
RULE_WEIGHT = 2  # a rule is the worst thing to miss
COMMON_PIECES = 7_000  # the pretrained vocabulary is in order of frequency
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
PRETRAINED_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "join": "attention.output.dense",
    "attended": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output": "output.LayerNorm",
}

Asked = Sequence[tuple[Log, Set[int]]]  # each log, with the positions of the statements that reach the encoder


class Example(NamedTuple):
    stretch: Stretch
    labels: Mapping[int, Label]


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.join = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.attended, self.output = nn.LayerNorm(WIDTH, eps=1e-12), nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, states: Tensor, is_text: Tensor) -> Tensor:
        parts = (each(states).float() for each in (self.query, self.key, self.value))
        heads = [each.unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2) for each in parts]
        with torch.autocast("cpu", enabled=False):
            mixed = functional.scaled_dot_product_attention(*heads, attn_mask=is_text[:, None, None])
        states = self.attended(states + self.join(mixed.transpose(1, 2).flatten(2)))
        return self.output(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    def __init__(self, rows: Sequence[int]) -> None:
        """`rows` are the pretrained numbers of our pieces."""
        super().__init__()
        known = load_file(hf_hub_download(PRETRAINED, "model.safetensors", revision=REVISION))
        self.pieces = nn.Embedding.from_pretrained(known["embeddings.word_embeddings.weight"][rows])
        self.places = nn.Embedding.from_pretrained(known["embeddings.position_embeddings.weight"][:MOST_PIECES])
        self.parts = nn.Embedding.from_pretrained(known["embeddings.token_type_embeddings.weight"], freeze=False)
        self.input, self.verdict = nn.LayerNorm(WIDTH, eps=1e-12), nn.Linear(WIDTH, 2)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        theirs = {"input": "embeddings.LayerNorm"} | {
            f"layers.{n}.{ours}": f"encoder.layer.{n}.{name}"
            for n in range(LAYERS)
            for ours, name in PRETRAINED_NAMES.items()
        }
        for ours, name in theirs.items():
            self.get_submodule(ours).load_state_dict({each: known[f"{name}.{each}"] for each in ("weight", "bias")})
        self.verdict.bias.data = torch.tensor([-1.3, -3.0])

    def forward(self, batch: Sequence[Stretch]) -> Tensor:
        """Worth and rule, for each piece. A statement's are the means of its own."""
        size = -(-max(len(each.pieces) for each in batch) // 8) * 8  # few shapes are quicker
        numbers, is_asked = torch.full((len(batch), size), -1), torch.zeros(len(batch), size, dtype=torch.long)
        for row, (pieces, spans) in enumerate(batch):
            numbers[row, : len(pieces)] = torch.tensor(pieces)
            for span in spans.values():
                is_asked[row, span.start : span.stop] = 1
        states = self.input(self.pieces(numbers.clamp(min=0)) + self.places.weight[:size] + self.parts(is_asked))
        with torch.autocast("cpu", enabled=torch.backends.cpu.get_cpu_capability() == "AVX512"):  # slow without
            for layer in self.layers:
                states = layer(states, numbers >= 0)
        return self.verdict(states.float())


def _examples(asked: Asked, numbers: Mapping[str, int]) -> Iterator[Example]:
    for log, positions in asked:
        for stretch in stretches_of(log.statements, positions, numbers):
            if labels := {at: log.labels[at] for at in stretch.spans if at in log.labels}:
                yield Example(stretch, labels)


def _vocabulary(asked: Asked) -> dict[str, int]:
    """Each piece's pretrained number: the common pieces, single letters, and those that the examples use often."""
    known = Path(hf_hub_download(PRETRAINED, "vocab.txt", revision=REVISION)).read_text("utf-8").split("\n")[:-1]
    rows = {piece: n for n, piece in enumerate(known)}
    rows |= {piece: rows[like] for piece, like in NEW_PIECES.items()}
    used = Counter(n for each in _examples(asked, rows) for n in each.stretch.pieces)
    return {
        piece: n
        for piece, n in rows.items()
        if used[n] > 3
        or piece == UNREAD
        or (piece.isascii() and not piece.startswith("[unused") and (n < COMMON_PIECES or len(piece) <= 3))
    }


def from_the_start(asked: Asked) -> tuple[Network, list[str]]:
    torch.manual_seed(0)
    rows = _vocabulary(asked)
    network, examples = Network(list(rows.values())), list(_examples(asked, {piece: n for n, piece in enumerate(rows)}))
    _tune(network, [examples] * EPOCHS, RATE)
    return network, list(rows)


def onward(new: Asked, earlier: Asked) -> tuple[Network, list[str]]:
    """From the shipped encoder, which has met the earlier logs."""
    known = shipped()
    network = Network([0] * len(known.numbers))
    weights = {f"layers.{name}" if name[0].isdigit() else name: each for name, each in known.weights.items()}
    network.load_state_dict({name: torch.from_numpy(each) for name, each in weights.items()})
    examples, met = list(_examples(new, known.numbers)), list(_examples(earlier, known.numbers))
    recalled = random.Random(0).sample(met, int(len(met) * RECALLED * EPOCHS))
    _tune(network, [examples + recalled[n::EPOCHS] for n in range(EPOCHS)], ONWARD_RATE)
    return network, list(known.numbers)


def _tune(network: Network, epochs: Sequence[Sequence[Example]], rate: float) -> None:
    shuffler = random.Random(0)
    batches = [batch for examples in epochs for batch in _batches(examples, shuffler)]
    optimiser = torch.optim.AdamW([each for each in network.parameters() if each.requires_grad], rate, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 1) / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(done / 0.06, 1 - done)
        _loss(network, batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            print(f"step {step} of {len(batches)}", flush=True)


def _loss(network: Network, batch: Sequence[Example]) -> Tensor:
    """Summed, so that a label counts the same however many its batch has."""
    by_piece = network([each.stretch for each in batch])
    spans = [(row, each.stretch.spans[at]) for row, each in enumerate(batch) for at in each.labels]
    odds = torch.stack([by_piece[row, span.start : span.stop].mean(0) for row, span in spans])
    labels = [label for each in batch for label in each.labels.values()]
    targets = torch.tensor([(max(worth, is_a_rule), is_a_rule) for worth, is_a_rule in labels], dtype=torch.float)
    weights = 1 + (RULE_WEIGHT - 1) * targets[:, 1:]
    return functional.binary_cross_entropy_with_logits(odds, targets, weights, reduction="sum") / USUAL_BATCH_LABELS / 2


def _batches(examples: Sequence[Example], shuffler: random.Random) -> list[list[Example]]:
    """Of like lengths, so that little is padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda each: len(each.stretch.pieces) + 3 * shuffler.random()):
        if (len(batches[-1]) + 1) * len(example.stretch.pieces) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    shuffler.shuffle(batches)
    return batches


def save(network: Network, pieces: Sequence[str], file: Path) -> None:
    stored = {"vocabulary": np.frombuffer(" ".join(pieces).encode(), np.uint8), "layers": np.array(LAYERS)}
    for name, tensor in network.state_dict().items():
        name, values = name.removeprefix("layers."), tensor.numpy()
        if values.size < WIDTH * WIDTH:
            stored[name] = values
            continue
        # On the steps that they were loaded from, rounding would undo what going onward has changed.
        fineness = np.random.default_rng(crc32(values.tobytes())).uniform(3.5, 5.5, (len(values), 1)).astype(np.float32)
        step = values.std(axis=1, keepdims=True) / (2 if name == "pieces.weight" else fineness)
        stored |= {name: np.rint(values / step).clip(-127, 127).astype(np.int8), f"{name}.step": step}
    np.savez_compressed(file, **stored)
