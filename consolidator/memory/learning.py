"""Weighs what all the logs show about the names of projects. The order of the files makes no difference."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from consolidator.memory.name_model import Candidate, NameModel
from episodes.markdown.candidates import could_be_a_name, key_of, rows_of, tokens_of
from episodes.markdown.home import mention_of
from episodes.markdown.learned import is_generic, stem, words_of

Files = Sequence[dict[str, Any]]  # what `NameSurvey` shows of each file or folder

NAMED_FROM = 0.36  # the names below it misfile more statements than they file
_SURE_FROM = 0.8
_MAIN_SHARE = 1 / 3  # of the days of a repository's notes


@dataclass(frozen=True)
class Learned:
    spellings: list[str]  # the first is its name
    is_named: bool  # notes use it as a project's name, which says more than a folder's being called so
    is_sure: bool
    is_no_part: bool  # a transcript works in it, a note states it, or it is sure and has a checkout of its own


def learned_from(files: Files, model: NameModel) -> tuple[list[Learned], list[str]]:
    """The names, and the folders of repositories whose notes are mostly about them."""
    names = list(_names(files, model))
    of_code = {file["home"][0] for file in files if file.get("home_holds_code")}
    homes = of_code.union(_main_homes(files, names, model))
    # In the notes of one project, another name is mostly that of a part or a supplier: beside code, nearly always.
    if homes:
        keys = _keys_outside(homes, files)
        names = [each for each in names if each.is_sure or key_of(each.spellings[0]) in keys]
    if of_code:
        keys = _keys_outside(of_code, files)
        names = [each for each in names if each.is_no_part or key_of(each.spellings[0]) in keys]
    return names, sorted(homes)


def _keys_outside(folders: Container[str], files: Files) -> set[str]:
    elsewhere = pages_of([file for file in files if "home" not in file or file["home"][0] not in folders])
    return {key for page in elsewhere for key, _, _ in rows_of(page)}


def pages_of(files: Files) -> list[str]:
    return [page for _, page in sorted(each for file in files for each in file.get("pages", {}).items())]


def candidates_in(pages: Sequence[str], files: Files) -> dict[str, Candidate]:
    """By key."""
    found: defaultdict[str, Candidate] = defaultdict(Candidate)
    for n, page in enumerate(pages):
        signs_by_key = defaultdict(set)
        for key, spelling, signs in rows_of(page):
            signs_by_key[key].update(signs)
            found[key].spellings.update([spelling] if spelling else [])
        for key, all_signs in signs_by_key.items():
            found[key].pages.add(n)
            found[key].signs.update(all_signs)
    on_disk = [("beside", name) for name in _entries(files, "beside") if tokens_of(name)]
    on_disk += [("near", name) for name in _entries(files, "near") if could_be_a_name(name)]
    on_disk += {("home", file["home"][1]) for file in files if "home" in file and tokens_of(file["home"][1])}
    for place, name in sorted(on_disk):
        found[key_of(name)].spellings.setdefault(name, 0)  # the notes' own spelling comes first
        found[key_of(name)].places.add(place)
        if key_of(name) != (short := key_of(stem(name))) and short in found:
            found[short].places.update([f"stem of {place}", *([place] if found[short].signs["whole"] else [])])
    spelled = {key: each for key, each in sorted(found.items()) if each.spellings}
    for longer in spelled.values():
        tokens = tokens_of(longer.name)
        for part in (tokens[1:], tokens[:-1]):
            if (shorter := spelled.get(key_of("".join(part)))) and shorter.pages:
                longer.of_shorter = len(longer.pages & shorter.pages) / len(shorter.pages)
                shorter.in_longer = max(shorter.in_longer, longer.of_shorter)
    return {key: each for key, each in spelled.items() if each.is_worth_weighing}


def _names(files: Files, model: NameModel) -> Iterator[Learned]:
    pages = pages_of(files)
    candidates = candidates_in(pages, files)
    likelihood = {key: model.likelihood(each, len(pages)) for key, each in candidates.items()}
    linked = {key for key, each in candidates.items() if each.is_a_linked_label and not model.is_common(each.name)}
    ranked = sorted(candidates, key=lambda key: -likelihood[key])
    likely = [key for key in ranked if likelihood[key] >= NAMED_FROM or key in linked]
    own = Counter(_entries(files, "stated", "folders"))
    spellings = defaultdict(list)
    for spelling in sorted(own, key=lambda each: (-own[each], each)):
        spellings[key_of(spelling)].append(spelling)
    certain, stated = set(spellings), set(map(key_of, _entries(files, "stated")))
    heads = _folded([key for key in likely if not is_generic(candidates[key].name)], candidates, certain)
    for key, head in heads.items():
        spellings[head] += [candidates[key].name, *sorted(candidates[key].spellings)]
    for key, some in sorted(spellings.items()):
        if is_named := (key in heads or key in stated) and not is_generic(some[0]):
            some.extend([joint.join(words_of(each)) for each in some for joint in (" ", "-", "_", "")])
        is_sure = key in certain or likelihood[key] >= _SURE_FROM
        is_no_part = key in certain or (is_sure and candidates[key].has_a_checkout)
        yield Learned(list(dict.fromkeys(some)), is_named, is_sure, is_no_part)


def _folded(likely: Sequence[str], candidates: Mapping[str, Candidate], certain: Container[str]) -> dict[str, str]:
    """For each key, that of the name which it is a form of. "Kiln sync" is Kiln, and so is `kiln-website`."""
    heads: dict[str, str] = {}
    parts = {key: key_of(stem(each.name)) for key, each in candidates.items() if each.has_a_place}
    parts = {key: whole for key, whole in parts.items() if whole != key and whole in likely and key not in certain}
    for key in (key for key in likely if key not in parts):
        forms = (head for head in heads.values() if _are_one(candidates[key], candidates[head]))
        heads[key] = key if key in certain else next(forms, key)
    return heads | {key: heads[whole] for key, whole in parts.items() if whole in heads}


def _are_one(one: Candidate, other: Candidate) -> bool:
    """One name holds the other. With a folder each, they are two all the same."""
    shorter, longer = sorted((f" {' '.join(tokens_of(each.name))} " for each in (one, other)), key=len)
    return shorter in longer and not (one.has_a_place and other.has_a_place)


def _main_homes(files: Files, names: Sequence[Learned], model: NameModel) -> Iterator[str]:
    """Notes keep naming such a repository, far more than any other project, so it goes without saying in the rest."""
    sure = [each.spellings for each in names if each.is_named and each.is_sure]
    notes_by_home = defaultdict(list)
    for file in (each for each in files if "home" in each):
        notes_by_home[tuple(file["home"])].append(file)
    for (folder, name), notes in sorted(notes_by_home.items()):
        if model.is_anyones(words_of(name)[0]):
            continue  # `claude-setup`, `dana-stuff`: such a word is in the notes every day
        others = {key_of(each) for some in sure if not any(map(mention_of(name).fullmatch, some)) for each in some}
        others_on = {
            day
            for note in notes
            for day, page in note.get("pages", {}).items()
            if any(key in others and "heading" in signs for key, _, signs in rows_of(page))
        }
        days, named_on = (set(_entries(notes, kind)) for kind in ("days", "home_named_on"))
        if len(named_on) >= max(_MAIN_SHARE * len(days), 2 * len(others_on)):
            yield folder


def _entries(files: Files, *kinds: str) -> Iterator[str]:
    return (entry for file in files for kind in kinds for entry in file.get(kind, ()))
