"""A note that is kept in a project's repository is about that project, where it names no other."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from episodes.dates import without_dates
from episodes.markdown.learned import is_everyday, is_generic, stem, words_of
from episodes.markdown.outline import Node
from episodes.model import UNKNOWN, Project
from episodes.projects import ProjectNames, is_in_repository, project_of_folder

_MANIFESTS = {"package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "Gemfile", "pom.xml"}
_MANIFESTS |= {"build.gradle", "build.gradle.kts", "composer.json", "CMakeLists.txt", "mix.exs", "Package.swift"}
_MANIFESTS |= {"pubspec.yaml", "project.godot", "deno.json", "build.zig", "meson.build", "platformio.ini"}
_SOURCE_FOLDERS = {"src", "app", "apps", "frontend", "backend", "packages", "cmd", "crates"}
_TEST_FOLDERS = {"tests", "test", "spec", "__tests__"}
# No list of manifests knows every language, so a project's usual layout counts too.
_OF_ONE_PROJECT = {"src", "tests", "CHANGELOG.md", "DEVLOG.md"}
_AN_AGENTS_MEMORY = {"memory", "MEMORY.md"}
_OF_MANY_PROJECTS = {"projects", *_AN_AGENTS_MEMORY}
# People keep their notes about everything in a repository too, and so do agents.
_NOTEBOOK_NAME = re.compile(r"notes|vault|brain|journal|diary|wiki|memor|workspace|backup|obsidian|claw|logs?\b", re.I)
_OF_AN_AGENT = re.compile(r"my|personal|ai|agents?|assistant|bot|v\d*|\d+", re.IGNORECASE)
# An agent's notes are also about keeping the agent running.
_UPKEEP = re.compile(r"openclaw|clawdbot|heartbeat|\b(?:MEMORY|SOUL|AGENTS)\.md", re.IGNORECASE)
_SHORT_WORD = 3  # letters: "my", "the"


@dataclass(frozen=True)
class Home:
    project: Project
    holds_code: bool  # and is no vault
    is_an_agents: bool


def home_of(folder: Path) -> Home | None:
    """The repository that a folder of notes lies in, if it may be a project."""
    if "site-packages" in folder.parts or not is_in_repository(folder):
        return None
    project = project_of_folder(str(folder))
    words, root = words_of(project.name), Path(project.folder)
    if not words or is_generic(project.name):
        return None
    is_an_agents = _is_an_agents_workspace(root)
    if is_named_as_a_notebook(project.name) and (is_an_agents or not _is_a_tested_program(root)):
        return None
    if is_an_agents and len([*filterfalse(_OF_AN_AGENT.fullmatch, words)]) <= 1 and not has_manifest(root):
        return None  # named after the agent
    if is_an_agents:  # it leaves a manifest behind whenever it installs a package for a script
        holds_code = has_manifest(root) and _has_any(root, _SOURCE_FOLDERS)
    else:
        holds_code = _is_in_docs(folder) or _is_laid_out_as_a_program(root)
    return Home(project, holds_code and not is_a_vault(root), is_an_agents)


def _is_an_agents_workspace(root: Path) -> bool:
    return _has_any(root, ["SOUL.md"]) or (_has_any(root, ["HEARTBEAT.md"]) and _has_any(root, _AN_AGENTS_MEMORY))


def _is_in_docs(folder: Path) -> bool:
    return any(each.name == "docs" and is_in_repository(each.parent) for each in (folder, *folder.parents))


def _is_laid_out_as_a_program(root: Path) -> bool:
    parts = (root / name for name in _SOURCE_FOLDERS if (root / name).exists())
    # With no manifest, `frontend` may be a folder of notes on that subject.
    if has_manifest(root) or any(map(has_manifest, parts)):
        return True
    return _has_any(root, _OF_ONE_PROJECT) and not _has_any(root, _OF_MANY_PROJECTS)


def _is_a_tested_program(root: Path) -> bool:
    """A program can be called `audit-log`. Notes that are built into a site have a manifest too, but no tests."""
    return has_manifest(root) and _has_any(root, _TEST_FOLDERS)


def mention_of(repository: str) -> re.Pattern[str]:
    """`zorbl-sync-website` is also called Zorbl Sync, or just Zorbl. `kiln-website` is Kiln, but not a kiln."""
    words, short = words_of(repository), words_of(stem(repository))
    names = ["[ _.-]?".join(each) for each in (words, short) if each is words or len(each) > 1]
    if not is_everyday(words[0].casefold()):
        names.append(words[0])
    elif len(short) == 1 and len(short[0]) > _SHORT_WORD and not is_generic(short[0]):
        names.append(f"(?-i:{short[0].title()})")
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(names)})(?![a-z0-9])", re.IGNORECASE)


def is_a_name_for_home(name: str, path: Path, project: Project) -> bool:
    """Whether `project` is the repository that the note lies in, and `name` is what people call it."""
    home = home_of(path.absolute().parent)
    return home is not None and home.project == project and bool(mention_of(project.name).fullmatch(name))


def at_home(path: Path, nodes: Sequence[Node], projects: list[Project], main_homes: Collection[str]) -> list[Project]:
    """`projects` are those that the note's own words give its nodes."""
    home = home_of(path.absolute().parent)
    if not home or not (home.holds_code or home.project.folder in main_homes):
        return projects
    is_only_code = home.holds_code and not home.is_an_agents
    upkeep = set() if is_only_code else {node.block for node in nodes if _UPKEEP.search(node.text)}
    mention = mention_of(home.project.name)

    def is_about_home(node: Node, project: Project) -> bool:
        if project == UNKNOWN:
            return upkeep.isdisjoint([node.block, *node.parents])
        return bool(mention.fullmatch(project.name))

    return [home.project if is_about_home(node, each) else each for node, each in zip(nodes, projects, strict=True)]


def name_in_path(path: Path, known: ProjectNames) -> str:
    """The known project that a note, or its own folder, is named after: `Kiln.md`, `kiln/2026-03-02.md`."""
    return next((project.name for name in names_in_path(path, known.find) if (project := known.find(name))), "")


def names_in_path(path: Path, is_wanted: Callable[[str], object]) -> list[str]:
    """The note's name and its folder's, if they could be a project's. The disk is looked at only for wanted ones."""
    folder = path.absolute().parent
    own, of_the_folder = (
        [name] if name and not (is_generic(name) or is_named_as_a_notebook(name)) and is_wanted(name) else []
        for name in (without_dates(path.stem).strip(" _-"), folder.name)
    )
    names = own if not of_the_folder or _is_a_top(folder) else own + of_the_folder
    home = home_of(folder) if names else None
    return [] if home and home.holds_code else names  # in code, it is one of the parts


def _is_a_top(folder: Path) -> bool:
    return folder == Path.home() or _has_any(folder, [".git"]) or is_a_vault(folder)


def is_named_as_a_notebook(name: str) -> bool:
    return bool(_NOTEBOOK_NAME.search(name))


def is_a_vault(folder: Path) -> bool:
    return _has_any(folder, [".obsidian", "logseq"])


def has_manifest(folder: Path) -> bool:
    return _has_any(folder, _MANIFESTS)


def _has_any(folder: Path, names: Collection[str]) -> bool:
    return any((folder / name).exists() for name in names)
