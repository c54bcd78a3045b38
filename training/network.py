"""Tunes the first layers of a pretrained transformer, and saves them for picking/transformer.py."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from consolidator.picking.pieces import MOST_PIECES, UNREAD
from consolidator.picking.transformer import HEAD_WIDTH, Transformer

WIDTH = 384
BATCH_PIECES, USUAL_BATCH_LABELS = 1_600, 40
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


class Pretrained(NamedTuple):
    name: str
    revision: str
    layers: int  # that are kept

    def file(self, name: str) -> Path:
        return Path(hf_hub_download(self.name, name, revision=self.revision))

    def numbers(self) -> dict[str, int]:
        return {piece: n for n, piece in enumerate(self.file("vocab.txt").read_text("utf-8").split("\n")[:-1])}


class Target(NamedTuple):
    span: range  # of the pieces
    chances: Sequence[float]  # one for each verdict
    weight: float = 1


class Example(NamedTuple):
    pieces: Sequence[int]
    parts: Sequence[int]
    targets: Sequence[Target]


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
    def __init__(self, pretrained: Pretrained, rows: Sequence[int], parts: int, priors: Sequence[float]) -> None:
        """`rows` are the pretrained numbers of our pieces, and `priors` the log odds that each verdict starts from."""
        super().__init__()
        saved = load_file(pretrained.file("model.safetensors"))
        known = {name.removeprefix("bert."): each for name, each in saved.items()}
        self.pieces = nn.Embedding.from_pretrained(known["embeddings.word_embeddings.weight"][rows])
        self.places = nn.Embedding.from_pretrained(known["embeddings.position_embeddings.weight"][:MOST_PIECES])
        two_parts = known["embeddings.token_type_embeddings.weight"]
        self.parts = nn.Embedding.from_pretrained(two_parts.repeat(parts // 2, 1), freeze=False)
        self.input, self.verdict = nn.LayerNorm(WIDTH, eps=1e-12), nn.Linear(WIDTH, len(priors))
        self.layers = nn.ModuleList(Layer() for _ in range(pretrained.layers))
        theirs = {"input": "embeddings.LayerNorm"} | {
            f"layers.{n}.{ours}": f"encoder.layer.{n}.{name}"
            for n in range(pretrained.layers)
            for ours, name in PRETRAINED_NAMES.items()
        }
        for ours, name in theirs.items():
            self.get_submodule(ours).load_state_dict({each: known[f"{name}.{each}"] for each in ("weight", "bias")})
        self.verdict.bias.data = torch.tensor(priors)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The verdicts for each target, which are the means of those for its pieces."""
        size = -(-max(len(each.pieces) for each in batch) // 8) * 8  # few shapes are quicker
        numbers, parts = torch.full((len(batch), size), -1), torch.zeros(len(batch), size, dtype=torch.long)
        for row, each in enumerate(batch):
            numbers[row, : len(each.pieces)], parts[row, : len(each.pieces)] = map(torch.tensor, each[:2])
        states = self.input(self.pieces(numbers.clamp(min=0)) + self.places.weight[:size] + self.parts(parts))
        with torch.autocast("cpu", enabled=torch.backends.cpu.get_cpu_capability() == "AVX512"):  # slow without
            for layer in self.layers:
                states = layer(states, numbers >= 0)
        by_piece = self.verdict(states.float())
        spans = [(row, target.span) for row, each in enumerate(batch) for target in each.targets]
        return torch.stack([by_piece[row, span.start : span.stop].mean(0) for row, span in spans])


def resumed(pretrained: Pretrained, shipped: Transformer) -> Network:
    """With the weights that `save` wrote."""
    weights = {f"layers.{name}" if name[0].isdigit() else name: each for name, each in shipped.weights.items()}
    network = Network(pretrained, [0] * len(shipped.numbers), len(weights["parts.weight"]), weights["verdict.bias"])
    network.load_state_dict({name: torch.from_numpy(each) for name, each in weights.items()})
    return network


def worth_keeping(numbers: Mapping[str, int], examples: Iterable[Example], common: int) -> dict[str, int]:
    """The `common` first pieces, which are the most frequent, single letters, and those that the examples use often."""
    used = Counter(n for each in examples for n in each.pieces)
    return {
        piece: n
        for piece, n in numbers.items()
        if used[n] > 3
        or piece == UNREAD
        or (piece.isascii() and not piece.startswith("[unused") and (n < common or len(piece) <= 3))
    }


def tune(network: Network, epochs: Sequence[Sequence[Example]], rate: float) -> None:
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
    targets = [target for each in batch for target in each.targets]
    chances = torch.tensor([each.chances for each in targets], dtype=torch.float)
    weights = torch.tensor([[each.weight] for each in targets], dtype=torch.float)
    loss = functional.binary_cross_entropy_with_logits(network(batch), chances, weights, reduction="sum")
    return loss / USUAL_BATCH_LABELS / chances.shape[1]


def _batches(examples: Sequence[Example], shuffler: random.Random) -> list[list[Example]]:
    """Of like lengths, so that little is padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda each: len(each.pieces) + 3 * shuffler.random()):
        if (len(batches[-1]) + 1) * len(example.pieces) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    shuffler.shuffle(batches)
    return batches


def save(network: Network, pieces: Sequence[str], file: Path) -> None:
    vocabulary = np.frombuffer(" ".join(pieces).encode(), np.uint8)
    stored = {"vocabulary": vocabulary, "layers": np.array(len(network.layers))}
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
