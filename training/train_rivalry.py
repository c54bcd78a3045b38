"""Fits the model that tells two values for one thing from two facts that are both true.

Usage: python training/train_rivalry.py FOLDER [--onward N]
Needs the `training` extra, and the logs of logs.jsonl as train.py does. A row of changes.tsv (model-written) holds a
fact, a rewording of it, two other values for the same thing, and two lookalikes that are true beside all four.
With --onward, the last N rows are new, and it goes on from the shipped model.
"""

import argparse
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from pathlib import Path

import torch
from examples import HERE, Log, from_logs
from network import Example, Network, Pretrained, Target, resumed, save, tune, worth_keeping

from consolidator.memory.reconcile.relation import closeness
from consolidator.memory.reconcile.rivalry import FILE, PARTS, numbered
from consolidator.memory.reconcile.statement import split_heading, without_shared_heading
from consolidator.picking.quoting import quote
from consolidator.picking.transformer import Transformer

PRETRAINED = Pretrained("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", layers=6)
EPOCHS, RATE, PRIOR = 3, 1.5e-4, -1.0
ONWARD_EPOCHS, ONWARD_RATE = 2, 8e-5
COMMON_PIECES = 14_000
REAL_PAIRS, ALTERED = 1_200, 900  # in each epoch
HEADED, CONTINUED, LEFT_OUT = 0.15, 0.05, 0.2  # shares: of made-up facts, and of a retold fact's words
READ_WHOLE = 180  # characters. Of a longer fact, the model may not see the amount
PAIRS_OF_A_LOG, MOST_COMPARED = 4, 40
RETELLINGS = 6  # of each real fact, since few have an amount

# A number after a capitalised word names a thing: Phase 2.
AMOUNT = re.compile(r"(?:\b[a-z]+|[:=,(]) [`~$€<>]?(\d{1,5})(?![\d-])")

Labelled = tuple[str, str, bool]  # the older fact, the newer, and whether they are rivals


def made_up(rows: Iterable[str], chance: random.Random) -> Iterator[Labelled]:
    """Other pairs of each row in every epoch."""
    for row in rows:
        fact, reworded, second, third, *lookalikes = row.split("\t")
        values = [fact, reworded, second, third]
        rivals = [*product([fact, reworded], [second, third]), (second, third), (second, fact), (second, reworded)]
        yield from ((*pair, True) for pair in chance.sample(rivals, 3))
        yield (*chance.sample([fact, reworded], 2), False)
        yield (*lookalikes, False)
        for lookalike in lookalikes:
            one, other = chance.sample(values, 2)
            yield from ((one, lookalike, False), (lookalike, other, False))


def true_together(logs: Iterable[Log]) -> Iterator[Labelled]:
    """A log's likest lasting statements. Real facts are far longer than made-up ones, and seldom rivals."""
    for log in logs:
        quotes = [quote(log.statements[at]) for at, label in log.labels.items() if label.worth][:MOST_COMPARED]
        likest = sorted(combinations(quotes, 2), key=lambda pair: -closeness(*pair))
        yield from ((*pair, False) for pair in likest[:PAIRS_OF_A_LOG])


def altered(real: Iterable[Labelled], chance: random.Random) -> Iterator[Labelled]:
    """A real fact, retold with its amount or another. Without these, the model learns that no real fact has a rival."""
    for fact, neighbour, _ in real:
        heading, words = split_heading(fact)
        if len(fact) > READ_WHOLE or not (amount := AMOUNT.search(words)):
            continue
        is_changed = chance.random() < 2 / 3
        value = int(amount[1]) + is_changed * chance.randint(1, int(amount[1]) + 2)
        said = f"{words[: amount.start(1)]}{value}{words[amount.end(1) :]}".split()
        kept = [word for word in said if str(value) in word or chance.random() > LEFT_OUT * chance.random()]
        heading = chance.choice(["", heading.rpartition(" – ")[2], split_heading(neighbour)[0]])
        retold = ": ".join(filter(None, [heading, " ".join(kept)]))
        yield (*chance.sample([fact, retold], 2), is_changed)


def dressed(pairs: Iterable[Labelled], real: Sequence[Labelled], chance: random.Random) -> Iterator[Labelled]:
    """Some made-up facts get a real heading before them, or a real sentence after them."""

    def dress(fact: str) -> str:
        heading, words = split_heading(chance.choice(real)[0])
        fact = f"{heading}: {fact}" if heading and chance.random() < HEADED else fact
        return f"{fact} {words}" if chance.random() < CONTINUED else fact

    return ((dress(older), dress(newer), are_rivals) for older, newer, are_rivals in pairs)


def epoch(rows: Iterable[str], real: Sequence[Labelled], chance: random.Random) -> list[Labelled]:
    retold = chance.sample(list(altered([*real] * RETELLINGS, chance)), ALTERED)
    return [*dressed(made_up(rows, chance), real, chance), *chance.sample(real, REAL_PAIRS), *retold]


def examples(pairs: Iterable[Labelled], numbers: Mapping[str, int]) -> Iterator[Example]:
    for older, newer, are_rivals in pairs:
        pieces, parts = numbered(*without_shared_heading(older, newer), numbers)
        yield Example(pieces, parts, [Target(range(len(pieces)), [are_rivals])])


def fit(rows: list[str], real: list[Labelled]) -> None:
    torch.manual_seed(0)
    chance, known = random.Random(0), PRETRAINED.numbers()
    epochs = [epoch(rows, real, chance) for _ in range(EPOCHS)]
    kept = worth_keeping(known, examples(epochs[0], known), COMMON_PIECES)
    numbers = {piece: n for n, piece in enumerate(kept)}
    network = Network(PRETRAINED, list(kept.values()), PARTS, [PRIOR])
    tune(network, [list(examples(pairs, numbers)) for pairs in epochs], RATE)
    save(network, list(kept), FILE)


def fit_onward(new: list[str], earlier: list[str], real: list[Labelled]) -> None:
    """Each epoch recalls as many earlier rows as there are new ones."""
    torch.manual_seed(0)
    chance, shipped = random.Random(0), Transformer(FILE)
    epochs = [epoch([*new, *chance.sample(earlier, len(new))], real, chance) for _ in range(ONWARD_EPOCHS)]
    network = resumed(PRETRAINED, shipped)
    tune(network, [list(examples(pairs, shipped.numbers)) for pairs in epochs], ONWARD_RATE)
    save(network, list(shipped.numbers), FILE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--onward", type=int, default=0, metavar="N")
    options = parser.parse_args()
    rows = (HERE / "changes.tsv").read_text("utf-8").splitlines()
    if not 0 <= options.onward <= len(rows) // 2:
        parser.error(f"N is at most {len(rows) // 2}, half of the rows, and not negative")
    real = list(true_together(from_logs(options.folder)))
    if options.onward:
        fit_onward(rows[-options.onward :], rows[: -options.onward], real)
    else:
        fit(rows, real)


if __name__ == "__main__":
    main()
