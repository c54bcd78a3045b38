"""Is it one whole, standalone sentence of bounded length?"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from consolidator.llm import prompts
from consolidator.text.splitting import leans_on_context
from consolidator.text.words import sentences_of
from consolidator.verify.checks.finding import Finding
from consolidator.verify.evidence import LocatedClaim

NAME = "shape"
MOST_WORDS = 40
MOST_CHARACTERS = 400
_COPIED_WORDS = 7
_MACHINERY = re.compile(r"</?(?:think\w*|log|sentence)>|<\|\w+\|>|[{,] ?\"\w+\" ?:|\"\s?[}\]]|[}\]]{2}|```")
_STUTTER = re.compile(r"([^\W\d]{2,20}?)\1{7}")
_CUT_OFF = re.compile(r"(?:\b(?:a|an|the|and|or|but|because|of|its|their|which|than|is|are|was|were)|[,:;(]|\.\.\.|…)$")
_KEPT = Finding(NAME, "keep", "one standalone sentence")
UNFINISHED = Finding(NAME, "drop", "the writer ran on until it was stopped, twice", "malformed")


def check(claim: LocatedClaim) -> Finding:
    fault = next(chain(_machine_faults(claim), _sentence_faults(claim.text)), None)
    return Finding(NAME, "drop", fault, "malformed") if fault else _KEPT


def _machine_faults(claim: LocatedClaim) -> Iterator[str]:
    text, words = claim.text, claim.text.lower().split()
    source = claim.passage.text
    if debris := next((found for found in _MACHINERY.findall(text) if found not in source), None):
        yield f"it holds {debris}, which is markup and not part of a fact"
    if _loops(words):
        yield "it repeats itself in a loop"
    if any(" ".join(run) not in source.lower() for run in _PROMPT_RUNS.intersection(_runs(words, _COPIED_WORDS))):
        yield "it copies the instructions"


def _loops(words: list[str]) -> bool:
    if len(words) - len(set(words)) >= 4 and max(Counter(_runs(words, 3)).values()) >= 3:
        return True
    return any(_STUTTER.search(word[:2000]) for word in words if len(word) >= 16)


def _sentence_faults(text: str) -> Iterator[str]:
    words = text.split()
    if len(words) > MOST_WORDS:
        yield f"{len(words)} words; at most {MOST_WORDS}"
    if len(text) > MOST_CHARACTERS:
        yield f"{len(text)} characters; at most {MOST_CHARACTERS}"
    if len(words) < 3 and (text.isascii() or len(text) < 5):
        yield "it is a fragment; a full sentence is needed"
    if (sentences := len(sentences_of(text))) > 1:
        yield f"{sentences} sentences; at most 1"
    if _CUT_OFF.search(text, max(0, len(text) - 10)) or text.count("`") % 2 or text.count("(") > text.count(")"):
        yield "it stops before its end"
    if text.endswith("?"):
        yield "it is a question; a statement is needed"
    if leans_on_context(text):
        yield f'it starts with "{text.split()[0]}"; it must name its subject'


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(length)), strict=False)


_PROMPT_RUNS = set(_runs(f"{prompts.SYSTEM} {prompts.WRITE}".lower().split(), _COPIED_WORDS))
