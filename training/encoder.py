"""Tunes the first layers of a pretrained transformer to say worth and rule, and saves them for picking/encoder.py."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from examples import Example
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from consolidator.picking.encoder import HEAD_WIDTH
from consolidator.picking.pieces import MOST_PIECES, UNREAD, Pieces, pieces_of

PRETRAINED, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
LAYERS, WIDTH = 4, 384
EPOCHS, BATCH, RATE = 2, 32, 1.2e-4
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

    def forward(self, batch: Sequence[Pieces]) -> Tensor:
        size = -(-max(len(context) + len(own) for context, own in batch) // 4) * 4  # few shapes are quicker
        numbers, is_own = torch.full((len(batch), size), -1), torch.zeros(len(batch), size, dtype=torch.long)
        for row, (context, own) in enumerate(batch):
            numbers[row, : len(context) + len(own)] = torch.tensor(context + own)
            is_own[row, len(context) : len(context) + len(own)] = 1
        states = self.input(self.pieces(numbers.clamp(min=0)) + self.places.weight[:size] + self.parts(is_own))
        with torch.autocast("cpu"):
            for layer in self.layers:
                states = layer(states, numbers >= 0)
        return self.verdict((states * is_own[..., None]).sum(1) / is_own.sum(1, keepdim=True))


def vocabulary(examples: Sequence[Example]) -> dict[str, int]:
    """Each piece's pretrained number: the common pieces, single letters, and those that the examples use twice."""
    known = Path(hf_hub_download(PRETRAINED, "vocab.txt", revision=REVISION)).read_text("utf-8").split("\n")[:-1]
    rows = {piece: n for n, piece in enumerate(known)}
    rows |= {piece: rows[like] for piece, like in NEW_PIECES.items()}
    used = Counter(n for each in examples for part in pieces_of(each.statement, rows) for n in part)
    return {
        piece: n
        for piece, n in rows.items()
        if used[n] > 1
        or piece == UNREAD
        or (piece.isascii() and not piece.startswith("[unused") and (n < COMMON_PIECES or len(piece) <= 3))
    }


def tuned(examples: Sequence[Example], rows: Mapping[str, int]) -> Network:
    torch.manual_seed(0)
    network, shuffler = Network(list(rows.values())), random.Random(0)
    numbers = {piece: n for n, piece in enumerate(rows)}
    pieces = [pieces_of(each.statement, numbers) for each in examples]
    targets = torch.tensor([(max(each.worth, each.is_a_rule), each.is_a_rule) for each in examples], dtype=torch.float)
    weights = 1 + (RULE_WEIGHT - 1) * targets[:, 1:]
    batches = [batch for _ in range(EPOCHS) for batch in _batches(pieces, shuffler)]
    optimiser = torch.optim.AdamW([each for each in network.parameters() if each.requires_grad], RATE, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 1) / len(batches)
        optimiser.param_groups[0]["lr"] = RATE * min(done / 0.06, 1 - done)
        odds = network([pieces[n] for n in batch])
        functional.binary_cross_entropy_with_logits(odds, targets[batch], weights[batch]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            print(f"step {step} of {len(batches)}", flush=True)
    return network


def _batches(pieces: Sequence[Pieces], shuffler: random.Random) -> list[list[int]]:
    """Of like lengths, so that little is padding."""
    order = sorted(range(len(pieces)), key=lambda n: sum(map(len, pieces[n])) + 3 * shuffler.random())
    batches = [order[at : at + BATCH] for at in range(0, len(order), BATCH)]
    shuffler.shuffle(batches)
    return batches


def save(network: Network, pieces: Sequence[str], file: Path) -> None:
    stored = {"vocabulary": np.frombuffer(" ".join(pieces).encode(), np.uint8), "layers": np.array(LAYERS)}
    for name, tensor in network.state_dict().items():
        name, values = name.removeprefix("layers."), tensor.numpy()
        if values.size < WIDTH * WIDTH:
            stored[name] = values
            continue
        step = values.std(axis=1, keepdims=True) / (2 if name == "pieces.weight" else 4)
        stored |= {name: np.rint(values / step).clip(-127, 127).astype(np.int8), f"{name}.step": step}
    np.savez_compressed(file, **stored)
