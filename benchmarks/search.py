"""How often search has the answer to a question among its first three, with and without meaning.

Usage: python benchmarks/search.py STORE [--misses]

quoted_store.py makes STORE from public logs. It is copied, and not changed.
A question names its answer by log and line, and by a word where a line gives several facts.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.orm import Session

from consolidator.base.config import Settings
from consolidator.llm import embedding
from consolidator.recall import indexing
from consolidator.recall.search import search
from consolidator.text.keys import index_terms
from store import claims
from store.database import Store, open_store
from store.tables import ClaimRow

QUESTIONS = Path(__file__).parent / "logs/questions.jsonl"


@dataclass(frozen=True)
class Question:
    question: str
    log: str
    lines: list[int]
    holds: str = ""

    def is_answered_by(self, fact: ClaimRow) -> bool:
        own = (each for each in fact.all_citations if not each.is_context and each.source.endswith(self.log))
        return any(each.line in self.lines for each in own) and self.holds in fact.text.lower()

    def shares_a_word_with(self, answers: list[ClaimRow]) -> bool:
        return any(index_terms(self.question) & index_terms(fact.text) for fact in answers)


def place(session: Session, asked: Question, *, by_meaning: bool) -> int:
    """From 1, or 0 if the answer is not found. The whole store is searched."""
    rows = search(session, asked.question, claims.Filter(), settings=Settings(search_by_meaning=by_meaning)).rows
    return next((n for n, row in enumerate(rows, 1) if asked.is_answered_by(row)), 0)


def score(session: Session, *, shows_misses: bool) -> None:
    facts = claims.facts(session, claims.Filter())
    questions = [Question(**json.loads(line)) for line in QUESTIONS.read_text().splitlines()]
    answers = [(each, list(filter(each.is_answered_by, facts))) for each in questions]
    asked = [(each, each.shares_a_word_with(found)) for each, found in answers if found]
    apart = sum(not shares for _, shares in asked)
    print(f"{len(facts)} facts answer {len(asked)} of {len(questions)} questions. {apart} share no content word.")
    if len(asked) < 80 or apart < len(asked) / 4:
        sys.exit("That is too few: it takes 80 questions, and a quarter of them with no word of their answer.")
    for by_meaning in (True, False):
        print("With the extra" if by_meaning else "Without it")
        places = [(each, shares, place(session, each, by_meaning=by_meaning)) for each, shares in asked]
        for name, kinds in (("all", {True, False}), ("sharing a word", {True}), ("sharing none", {False})):
            ranks = [n for _, shares, n in places if shares in kinds]
            first, three = ranks.count(1), sum(1 <= n <= 3 for n in ranks)
            print(f"  {name:<16}{len(ranks):4} asked, {first:3} first, {three:3} in three ({three / len(ranks):.0%})")
        for each, _, n in places:
            if shows_misses and not 1 <= n <= 3:
                print(f"    {n or '-':>3} {each.question}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_file() or not embedding.is_installed():
        sys.exit(f"{__doc__}\nIt needs the `semantic` extra.")
    with TemporaryDirectory() as scratch, Store(sys.argv[1]) as given:
        given.copy_to(copy := Path(scratch) / "store.db")
        with open_store(str(copy)) as store:
            indexing.add_words(store)
            indexing.add_vectors(store)
            with store.reading() as session:
                score(session, shows_misses="--misses" in sys.argv)
