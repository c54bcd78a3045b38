"""A linear model that ships with the product: how likely a phrase of someone's notes is the name of their project.

`training/train_names.py` makes its weights. They hold hashes of words, and no text.
"""

import json
import math
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from consolidator.picking.scorer import probability
from consolidator.verify.checks.vocabulary import is_also_a_name, is_ordinary
from episodes.markdown.candidates import PLACES, is_unspaced, key_of, tokens_of

WEIGHTS = Path(__file__).with_name("names.weights")
_COMMON_FROM = 6  # authors
_TELLING_PAGES = 3  # more says no more: a routine is on every page


@dataclass
class Candidate:
    spellings: Counter[str] = field(default_factory=Counter)
    pages: set[int] = field(default_factory=set)  # a page is one day of one note
    signs: Counter[str] = field(default_factory=Counter)  # on how many pages
    places: set[str] = field(default_factory=set)  # a project "beside" the notes, a folder "near" them, their "home"
    in_longer: float = 0  # the greatest share of its pages on which it is part of one longer phrase
    of_shorter: float = 1  # its pages, as a share of those of the phrase that it begins with

    @property
    def name(self) -> str:
        return min(self.spellings, key=lambda each: (-self.spellings[each], each))

    @property
    def has_a_place(self) -> bool:
        return bool(self.places) or any(self.signs[each] for each in PLACES)

    @property
    def has_a_checkout(self) -> bool:
        """A path ends in it, as `~/code/kiln` does, or it is a repository that the author writes to."""
        return any(self.signs[each] for each in ("kept", "last", "own"))

    @property
    def is_a_linked_label(self) -> bool:
        """Either alone says little: most labels are such as "Status", and most links are to other people's work."""
        return min(self.signs["label"], self.signs["link"] + self.signs["own"]) >= _TELLING_PAGES

    @property
    def is_worth_weighing(self) -> bool:
        if not self.places.isdisjoint(["beside", "home", "stem of home"]) or self.is_a_linked_label:
            return True
        is_borne_out = len(self.pages) > 1 or bool(self.signs["heading"] and (self.signs["said"] or self.places))
        return is_borne_out and any(self.signs[each] for each in ("heading", "kept", "own"))


@dataclass(frozen=True)
class NameModel:
    weights: Mapping[str, float]
    authors: Mapping[str, int]  # by key, how many people's notes have a phrase or a word: "Next steps" is nobody's name

    def likelihood(self, candidate: Candidate, all_pages: int) -> float:
        if self.is_common(candidate.name) and "beside" not in candidate.places:
            return 0
        found = features(candidate, all_pages, self.authors)
        return probability(math.fsum(self.weights.get(name, 0) * value for name, value in found.items()))

    def is_common(self, phrase: str) -> bool:
        return self.authors.get(key_of(phrase), 0) >= _COMMON_FROM

    def is_anyones(self, word: str) -> bool:
        """A tool that many use, or a first name."""
        return (self.is_common(word) or is_also_a_name(word)) and not is_ordinary(word.casefold())

    def save(self) -> None:
        WEIGHTS.write_bytes(zlib.compress(json.dumps([self.weights, self.authors], sort_keys=True).encode(), 9))


@cache
def shipped_model() -> NameModel:
    return NameModel(*json.loads(zlib.decompress(WEIGHTS.read_bytes())))


def features(candidate: Candidate, all_pages: int, authors: Mapping[str, int]) -> dict[str, float]:
    name, pages = candidate.name, len(candidate.pages)
    tokens = tokens_of(name)
    ends_unspaced = is_unspaced(name[-1])
    first, last = tokens[: 2 if is_unspaced(name[0]) else 1], tokens[-2 if ends_unspaced else -1 :]
    first_key, last_key = key_of("".join(first)), key_of("".join(last))
    rarest = min(authors.get(key_of(token), 0) for token in tokens)
    found: dict[str, float] = {
        "bias": 1,
        "pages": math.log1p(pages),
        "one page": pages == 1,
        "share": math.sqrt(pages / (all_pages + 2)),
        "all pages": math.log1p(all_pages),
        "authors": math.log1p(authors.get(key_of(name), 0)),
        "authors of its rarest word": 0 if ends_unspaced else math.log1p(rarest),
        "authors of its last word": math.log1p(authors.get(last_key, 0)),
        "in longer": candidate.in_longer,
        "always in longer": candidate.in_longer == 1,
        "of shorter": candidate.of_shorter,
        f"{min(len(tokens), 5)} {'characters' if ends_unspaced else 'words'}": 1,
        "small letters": name.islower(),
        "capitals": name.isupper(),
        "inner capital": name[1:] != name[1:].lower() and name.isalnum() and not name.isupper(),
        "spaced small letters": any(map(str.islower, name.split())) and " " in name,
        "hyphens": any("-" in each for each in candidate.spellings),
        "spellings": math.log(len({each.casefold() for each in candidate.spellings})),
        "ordinary": name.isascii() and all(map(is_ordinary, tokens)),
        "first name": len(tokens) == 1 and is_also_a_name(tokens[0]),
        "headed and placed": candidate.signs["heading"] > 0 and candidate.has_a_place,
        **dict.fromkeys(candidate.places, 1),
        f"first {first_key}": 0.5,
        f"last {last_key}": 1,
    }
    for sign, count in candidate.signs.items():
        if sign.isdigit():
            found[sign] = math.sqrt(count / (pages + 2))
        else:
            found |= {sign: count / (pages + 1), f"{sign} pages": math.log1p(min(count, _TELLING_PAGES))}
    return found
