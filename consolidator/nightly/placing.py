"""Files a picked statement elsewhere than its line: under `everywhere`, or where a model says."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from consolidator.llm.model import Model
from consolidator.llm.project_question import chosen_project
from consolidator.memory.known_projects import KnownProjects
from consolidator.picking.blocks import plain
from consolidator.picking.picker import Rating
from consolidator.picking.statements import Statement
from consolidator.text.tokens.scan import hard_tokens
from episodes.model import EVERYWHERE, UNKNOWN, Line, Project, folded
from episodes.projects import ProjectNames
from episodes.text import shorten

_IN_ALL = re.compile(
    # "Access to all projects" is about what a product calls a project.
    r"\b(?:in|across|for|on|(?<!access )to) (?:all|every(?: one)?|any|each)(?: of)?(?P<whose> my| our)? "
    r"(?:projects?|repos?|repositor(?:y|ies)|codebases?)\b(?! (?:in|of|under|with|that|which|where|using)\b|['’-])",
    re.IGNORECASE,
)
_NOT_QUITE_ALL = re.compile(
    r"\b(?:except|apart from|other than|unlike|only here|(?:projects|repos) but|but (?:in )?(?:this|here))\b"
    r"|\bnot (?:in|for|across) ",
    re.I,
)
_MOST_OPTIONS = 4
_LONGEST_SHOWN = 160


def holds_everywhere(rating: Rating, names: ProjectNames) -> bool:
    """An assistant's guess would reach every project's agent, so it takes a person's words."""
    statement = rating.statement
    scope = _IN_ALL.search(statement.text)
    is_a_persons = statement.role in ("user", "note") and not statement.shown_after
    if not scope or not is_a_persons or _NOT_QUITE_ALL.search(statement.text):
        return False
    whose = (scope["whose"] or "").strip().lower()
    # "All our repos" may be one client's, and then the others must not hear of its name or its machines.
    is_particular = names.mentioned(statement.text) or any(
        each.kind == "address" for each in hard_tokens(statement.text)
    )
    return whose == "my" or (not is_particular and (whose == "our" or rating.kind == "rule"))


class Placer:
    """For the statements of one episode."""

    def __init__(self, known: KnownProjects, episode: Sequence[Line]) -> None:
        self._known, self._episode = known, episode

    def project_of(self, rating: Rating, project: Project, model: Model | None) -> Project:
        """`project` is that of its line."""
        if holds_everywhere(rating, self._names) and not self._known.excludes(EVERYWHERE):
            return EVERYWHERE
        statement = rating.statement
        if statement.role != "note" and (other := self._of_its_heading(statement)):
            return other
        if project != UNKNOWN or model is None:
            return project
        nearby = self._nearby(statement)
        named = self._names.mentioned(" ".join([*(line.text for line in statement.above), statement.text]))
        options = [each for each in dict.fromkeys([*named, *nearby]) if not self._known.excludes(each)][:_MOST_OPTIONS]
        if not options:
            return project
        context = sorted({*statement.above[-2:], *(nearby[each] for each in options if each in nearby)}, key=_number)
        shown = [*context, replace(statement.lines[0], text=statement.text)]
        lines = [replace(line, text=shorten(line.text, _LONGEST_SHOWN)) for line in shown]
        return chosen_project(model, lines, options) or project

    def _of_its_heading(self, statement: Statement) -> Project | None:
        """A turn that works in two repositories sums both up at its end, each under its name."""
        titles = (plain(line.text).rstrip(":") for line in reversed(statement.above))
        return next((self._worked_in[name] for name in map(folded, titles) if name in self._worked_in), None)

    @cached_property
    def _worked_in(self) -> dict[str, Project]:
        """By name, less those that share theirs."""
        projects = {line.project.key: line.project for line in self._episode if line.project != UNKNOWN}.values()
        bearers = Counter(folded(each.name) for each in projects)
        return {folded(each.name): each for each in projects if bearers[folded(each.name)] == 1}

    def _nearby(self, statement: Statement) -> dict[Project, Line]:
        """The projects of its section, each with its nearest line. Any other choice would be a guess."""
        own = statement.lines[0]
        section = self._filed_by_section.get(self._section(own), []) if own.role == "note" else []
        found: dict[Project, Line] = {}
        for line in sorted(section, key=lambda line: abs(line.n - own.n)):
            found.setdefault(line.project, line)
        return found

    def _section(self, line: Line) -> int:
        return next((n for n in reversed(line.parents) if n in self._headings), 0)

    @cached_property
    def _headings(self) -> set[int]:
        return {line.n for line in self._episode if line.text.startswith("#")}

    @cached_property
    def _filed_by_section(self) -> dict[int, list[Line]]:
        found = defaultdict(list)
        for line in self._episode:
            if line.role == "note" and line.project != UNKNOWN and line.n not in self._headings:
                found[self._section(line)].append(line)
        return found

    @cached_property
    def _names(self) -> ProjectNames:
        return ProjectNames(self._known.read_options().all_projects)


def _number(line: Line) -> int:
    return line.n
