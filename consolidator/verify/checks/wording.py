"""Loads the word rules of `wording.toml`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import lowered, stems_of

RULES_FILE = Path(__file__).with_name("wording.toml")
_DATA = tomllib.loads(RULES_FILE.read_text("utf-8"))
_LABEL = re.compile(r"(?<= )(?!I\b)[A-Z]{1,2}\b")


class Qualifier(NamedTuple):
    name: str
    in_source: str
    in_fact: str
    holds: Sequence[Sequence[str]]
    passes: Sequence[Sequence[str]]
    roles: Sequence[str] = ("note", "user", "assistant")
    heads: bool = False
    open_tasks: bool = False
    reasons: bool = False
    answerable: bool = False


QUALIFIERS = [Qualifier(name, **rule) for name, rule in _DATA["qualifiers"].items()]
SIDES: dict[str, dict[str, str]] = _DATA["sides"]


def find(phrases: str, text: str) -> list[re.Match[str]]:
    """Where the text has any of the phrases as whole words, and not as part of a path or a file's name."""
    return list(_pattern(phrases).finditer(lowered(text)))


def stems_in_list(name: str) -> set[str]:
    """Of its entries that are one word."""
    return stems_of(" ".join(filter(str.isalpha, re.split(r"\s*[,\n]\s*", _DATA["words"][name]))))


@cache
def _pattern(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w./-])(?:{_choices(phrases)})(?![\w/]|\.\w|(?<=[a-z])-\w)")


def _choices(phrases: str) -> str:
    choices = "|".join(phrase.strip() for phrase in re.split("[,\n]", phrases) if phrase.strip())
    return re.sub(r"\{([a-z_]+)\}", lambda name: _choices(_DATA["words"][name[1]]), choices)


@lru_cache(maxsize=500)
def terms_of(text: str) -> frozenset[str]:
    """Stems and hard tokens. A path counts once, however many words it has, and "US" is not "us"."""
    tokens = hard_tokens(text)
    for token in tokens:
        text = text.replace(token.text, " ", 1) if token.kind == "path" else text
    labels = {label.lower() for label in _LABEL.findall(text)}
    return frozenset(stems_of(text) | labels | {min(token.means) for token in tokens})
