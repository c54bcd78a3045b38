"""Makes the glossary through which the scorer reads other languages. Fit the scorer again afterwards.

Usage: python training/train_glossary.py FOLDER
Needs the `training` and `nli` extras, and the logs as train.py does. Each word that a multilingual model knows gets
the English word that the model finds most like it. That fails for small words, so glosses.tsv overrules it.
"""

import argparse
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from examples import HERE, Log, from_logs
from transformers import AutoModel, AutoTokenizer

from consolidator.picking import glossary
from consolidator.text.words import STOP_WORDS

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SPACED, UNSPACED = {"LATIN", "CYRILLIC"}, {"CJK", "HIRAGANA", "KATAKANA", "HANGUL"}
LEAST_AUTHORS, LEAST_AUTHORS_IF_SHORT = 6, 40  # most short words are abbreviations
SHORT = 3
LEAST_LIKENESS = 0.75
FOR_COMMON_WORDS, AGAINST_HUBS = 0.012, 0.5  # a hub is like a great many words, and means none of them
BATCH = 512
_WORD_START = "▁"
_PLAIN_WORD = re.compile(r"(?<![\w`/.-])[a-z]+(?![\w`/-])")


def english_words(logs: Iterable[Log]) -> dict[str, int]:
    """Each with the number of authors who use it."""
    authors = defaultdict(set)
    for log in logs:
        for text in filter(str.isascii, (log.statements[at].text for at in log.labels)):
            for word in _PLAIN_WORD.findall(text.lower()):
                authors[word].add(log.author)
    return {
        word: len(some)
        for word, some in authors.items()
        if len(some) >= (LEAST_AUTHORS_IF_SHORT if len(word) <= SHORT and word not in STOP_WORDS else LEAST_AUTHORS)
    }


def foreign_words() -> list[str]:
    numbers = AutoTokenizer.from_pretrained(PRETRAINED, revision=REVISION).get_vocab()
    words: dict[str, str] = {}
    for piece in sorted(numbers, key=numbers.get):
        word = piece.lstrip(_WORD_START)
        script = unicodedata.name(word[0], "").split(" ")[0] if word.isalpha() else ""
        is_a_word = script in SPACED and piece != word and len(word) > (SHORT if word.isascii() else 1)
        if is_a_word or script in UNSPACED:
            words.setdefault(word.lower(), word)
    return list(words.values())


def meanings(words: Sequence[str]) -> np.ndarray:
    model = AutoModel.from_pretrained(PRETRAINED, revision=REVISION).eval()
    pieces = AutoTokenizer.from_pretrained(PRETRAINED, revision=REVISION)(list(words))["input_ids"]
    by_length = defaultdict(list)  # so that nothing is padded
    for at, each in enumerate(pieces):
        by_length[len(each)].append(at)
    found = np.zeros((len(words), model.config.hidden_size), np.float32)
    for rows in (some[at : at + BATCH] for some in by_length.values() for at in range(0, len(some), BATCH)):
        with torch.inference_mode():
            found[rows] = model(torch.tensor([pieces[at] for at in rows])).last_hidden_state.mean(1).numpy()
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def nearest(foreign: Sequence[str], english: dict[str, int]) -> dict[str, str]:
    targets = list(english)
    theirs, ours = meanings(foreign), meanings(targets)
    hubness = np.sort(ours @ theirs[::5].T)[:, -30:].mean(1)
    bonus = FOR_COMMON_WORDS * np.log(list(english.values())) - AGAINST_HUBS * hubness
    found = {}
    for start in range(0, len(foreign), BATCH):
        for word, likeness in zip(foreign[start:], theirs[start : start + BATCH] @ ours.T, strict=False):
            if likeness[best := (likeness + bonus).argmax()] >= LEAST_LIKENESS:
                found[word.lower()] = targets[best]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    english = english_words(from_logs(parser.parse_args().folder))
    written = dict(row.split("\t") for row in (HERE / "glosses.tsv").read_text("utf-8").splitlines())
    glossary.save(nearest(foreign_words(), english) | {word: word for word in english} | written)


if __name__ == "__main__":
    main()
