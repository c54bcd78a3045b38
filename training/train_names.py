"""Fits the model that tells a project's name, and prints how it does on authors that it was not fitted on.

Usage: python training/train_names.py FOLDER
Needs the `training` extra, and a clone of each repository of names.jsonl, at its commit, as FOLDER/OWNER/NAME.
A row holds digests of an author's names for projects, and of those that are unsure (model-labelled). Any other
candidate counts as none.
"""

import hashlib
import json
import math
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from notebooks import notebooks
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from consolidator.memory.learning import NAMED_FROM, Files, candidates_in, pages_of
from consolidator.memory.name_model import Candidate, NameModel, features
from consolidator.memory.name_survey import NameSurvey
from episodes.logs import find_logs
from episodes.markdown.candidates import key_of, page_of, rows_of, squashed, tokens_of
from episodes.markdown.outline import outline
from episodes.model import ReadOptions

FOLDS = 5
MADE_UP = 40  # notebooks
FIRST_PAGES = 6  # a first week is an example too
FREEDOM = 0.7
USUAL_CANDIDATES = 600  # an author with more counts less for each
LEAST_AUTHORS = 2  # a phrase of one author alone is not shipped, even as a hash


class Example(NamedTuple):
    candidate: Candidate
    all_pages: int
    is_a_project: bool
    weight: float


class Author(NamedTuple):
    repo: str
    keys: set[str]  # of every phrase and word
    examples: list[Example]
    first_week: list[Example]


def digest(name: str) -> str:
    return hashlib.sha256(squashed(name).encode()).hexdigest()[:8]


def surveyed(folder: Path, row: dict) -> Files:
    notes = folder.resolve() / row["repo"] / "memory"
    if not notes.exists():
        sys.exit(f"Clone the GitHub repository {row['repo']}, at {row['commit']}, so that {notes} exists.")
    survey = NameSurvey(None, lambda project: False, "", lambda path, lines: lines)
    survey.look_at(find_logs([notes], lambda error: sys.exit(str(error)), lambda path: False), ReadOptions())
    return survey.shown(lambda path: False)


def author_of(row: dict, files: Files) -> Author:
    def examples(pages: list[str]) -> Iterator[Example]:
        candidates = candidates_in(pages, files).values()
        for each in (each for each in candidates if digest(each.name) not in row["unsure"].split()):
            is_a_project = digest(each.name) in row["projects"].split()
            # A project that fills many days matters more.
            weight = math.sqrt(1 + len(each.pages)) if is_a_project else 1
            yield Example(each, len(pages), is_a_project, weight * min(1, (USUAL_CANDIDATES / len(candidates)) ** 0.5))

    pages = pages_of(files)
    spellings = {key: spelling for page in pages for key, spelling, _ in rows_of(page)}
    keys = {*spellings, *map(key_of, {token for each in spellings.values() for token in tokens_of(each)})}
    first_week = pages[:FIRST_PAGES] if len(pages) > 2 * FIRST_PAGES else []
    return Author(row["repo"], keys, list(examples(pages)), list(examples(first_week)) if first_week else [])


@cache
def made_up() -> list[Author]:
    """Their words are not counted among those that people share."""
    authors = []
    for notes, projects in notebooks(MADE_UP):
        pages = {f"{day:02}": page_of(list(outline(enumerate(note.split("\n")))), "") for day, note in enumerate(notes)}
        row = {"repo": "", "projects": " ".join(map(digest, projects)), "unsure": ""}
        authors.append(author_of(row, [{"pages": pages}])._replace(keys=set()))
    return authors


def fit(authors: list[Author]) -> NameModel:
    counts = Counter(key for author in authors for key in author.keys)
    shared = {key: count for key, count in counts.items() if count >= LEAST_AUTHORS}
    rows, examples = [], []
    for author in [*authors, *made_up()]:
        # A new user's own notes are not among those counted.
        others = shared | {
            key: n if (n := shared[key] - 1) >= LEAST_AUTHORS else 0 for key in author.keys & shared.keys()
        }
        some = [*author.examples, *author.first_week]
        rows += [features(each.candidate, each.all_pages, others) for each in some]
        examples += some
    columns = DictVectorizer()
    matrix = columns.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")  # for liblinear
    model = LogisticRegression(C=FREEDOM, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0)
    model.fit(matrix, [each.is_a_project for each in examples], [each.weight for each in examples])
    weights = dict(zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True))
    return NameModel({name: weight for name, weight in weights.items() if weight}, shared)


def fitted_without(authors: list[Author]) -> Iterator[tuple[Author, NameModel]]:
    for fold in range(FOLDS):
        model = fit([each for n, each in enumerate(authors) if n % FOLDS != fold])
        yield from ((each, model) for each in authors[fold::FOLDS])


def main(folder: str) -> None:
    rows = map(json.loads, Path(__file__).with_name("names.jsonl").read_text().splitlines())
    authors = [author_of(row, surveyed(Path(folder), row)) for row in rows]
    counts = Counter(
        (each.is_a_project, model.likelihood(each.candidate, each.all_pages) >= NAMED_FROM)
        for author, model in fitted_without(authors)
        for each in author.examples
    )
    print(
        f"{len(authors)} authors: takes {counts[True, True]} of {counts[True, True] + counts[True, False]} names that"
        f" are a project's, and {counts[False, True]} of {counts[False, True] + counts[False, False]} that are not"
    )
    fit(authors).save()


if __name__ == "__main__":
    main(*sys.argv[1:])
