"""Which project each line of a note is about.

A bold label or a heading is more often an activity ("Root cause", "Standup") than a project. So a name counts only
if the settings list it, or if the note says outright that it is a project. A name that was only learned from
logs counts where it is used as a name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from episodes.dates import without_dates
from episodes.markdown.learned import LearnedNames, is_generic
from episodes.markdown.outline import Kind, Node
from episodes.model import UNKNOWN, Project, ReadOptions
from episodes.projects import ProjectNames

_MARKUP = re.compile(r"(?:\d{1,9}[.)] )?(?:\[[xX]\]|\W)*+")
_NAME = r"(?P<name>[^\W\d][\w.-]{0,40}(?: [\w.-]{1,40}){0,2}?)"
_LOG_TITLE = re.compile(
    rf"{_NAME}[\s:|—–-]{{1,5}}(?:(?:daily|dev|development|work|project|engineering) ?(?:work |dev )?"
    r"(?:log|notes?|journal|diary))\b",
    re.IGNORECASE,
)
_PROJECT_HEADING = re.compile(rf"project: *{_NAME}(?: *\Z| +[(|—–-])", re.IGNORECASE)
_PROJECT_TAG = re.compile(r"(?<!\S)#projects?/(?P<name>[\w-]{1,40})")
_TICKET = re.compile(r"(?:[\w.-]{1,40}/)?(?P<name>[^\W\d][\w.-]{1,40})#\d+\b")
_WEEKDAY = re.compile(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun)\b", re.IGNORECASE)
_NOT_A_NAME = re.compile(
    r"a|an|the|my|our|personal|private|team|daily|weekly|today|morning|evening|work|dev|project|agent|session|general"
    r"|pr|mr|gh|pull|issues?|bug|ticket|task|item|step|run|build|job|case|test|fix(?:e[sd])?|closes?d?|refs?|no"
    r"|option|attempt|round|phase|line|order|invoice|incident|try|day|week|sprint|todo|note",
    re.IGNORECASE,
)
_LEAD_CHARS = 200
_MAX_DECLARED = 200


def note_projects(nodes: Sequence[Node], fields: Mapping[str, str], options: ReadOptions) -> list[Project]:
    stated = fields.get("project", "")
    if stated and "," not in stated:
        return [ProjectNames(options.all_projects).resolve(stated)] * len(nodes)
    listed = [name.strip(" \"'[]") for name in stated.split(",")]
    names, learned = _with_declared([*listed, *_declared(nodes)], options)
    blocks: defaultdict[int, list[str]] = defaultdict(list)
    for node in nodes:
        blocks[node.block].append(node.text)
    projects: dict[int, Project] = {}
    default = ProjectNames(options.all_projects).resolve(_name_in_title(nodes))
    headers = {node.n for node in nodes if node.kind == "row"}
    for above, node in pairwise([*nodes[:1], *nodes]):
        inherited = next((projects[n] for n in reversed(node.parents) if n not in headers), default)
        if node.block != node.n:
            # Within a paragraph, only a new sentence that leads with a name changes the subject.
            starts_sentence = node.kind == "text" and above.text.endswith((".", "!", "?", "。"))
            leading = starts_sentence and (names.leading(node.text) or learned.leading(node.text, "", "text"))
            projects[node.n] = leading or projects[above.n]
        elif node.kind == "code":
            projects[node.n] = inherited
        else:
            projects[node.n] = _choose(" ".join(blocks[node.n]), node.kind, inherited, names, learned)
    return list(projects.values())


def _choose(text: str, kind: Kind, inherited: Project, names: ProjectNames, learned: LearnedNames) -> Project:
    """A name in the lead decides. A name further in decides if it is the only one."""
    if leading := names.leading(_lead(text)) or learned.leading(text, _lead(text), kind):
        return leading
    mentioned = list(dict.fromkeys([*names.mentioned(text), *learned.mentioned(text, kind)]))
    if len(mentioned) == 1 or (mentioned and inherited == UNKNOWN):
        return mentioned[0]
    return inherited


def _lead(text: str) -> str:
    """The text after its bullet, checkbox, emphasis or heading marks."""
    text = text[:_LEAD_CHARS]
    markup = _MARKUP.match(text)
    return text[markup.end() :] if markup else text


def _with_declared(declared: Sequence[str], options: ReadOptions) -> tuple[ProjectNames, LearnedNames]:
    """The names that count anywhere, and the rest. One `cli#31` does not make every "cli" in the note a project."""
    every = ProjectNames(options.all_projects)
    known, seen = dict(options.projects), dict(options.seen_projects)
    names = list(dict.fromkeys(filter(None, declared)))[:_MAX_DECLARED]
    for name in names:
        group, project = seen if is_generic(name) else known, every.resolve(name)
        group[project.name] = [*group.get(project.name, ()), name]
    return ProjectNames(known), LearnedNames(seen, in_running_text=not names)


def _declared(nodes: Sequence[Node]) -> Iterator[str]:
    """Names from the title, `## Project: kiln`, `#project/kiln`, a leading `kiln#31` and a table's Project column."""
    yield _name_in_title(nodes)
    headers: dict[int, list[str]] = {}
    for node in nodes:
        if node.kind == "code":
            continue
        lead = (_PROJECT_HEADING if node.kind == "heading" else _TICKET).match(_lead(node.text))
        found = [match["name"] for match in (lead, *_PROJECT_TAG.finditer(node.text)) if match]
        if node.kind == "row":
            found += _project_cell(node, headers)
        yield from (name for name in found if not _NOT_A_NAME.fullmatch(name))


def _project_cell(row: Node, headers: dict[int, list[str]]) -> list[str]:
    cells = [cell.strip(" *_`[]") for cell in row.text.split("|")]
    header = headers.get(row.parents[-1]) if row.parents else None
    if header is None:
        headers[row.n] = [cell.casefold() for cell in cells]
        return []
    pairs = zip(header, cells, strict=False)
    return [cell for title, cell in pairs if title == "project" and re.fullmatch(_NAME, cell)]


def _name_in_title(nodes: Sequence[Node]) -> str:
    """`Kiln` from a first line such as `# 2026-03-02 — Kiln Daily Log`."""
    if not nodes or nodes[0].kind not in ("heading", "text"):
        return ""
    words = _lead(_WEEKDAY.sub("", without_dates(nodes[0].text[:_LEAD_CHARS])))
    title = _LOG_TITLE.match(words)
    if not title or any(character.isalnum() for character in words[title.end() :]):
        return ""
    name = title["name"].strip(" -")
    return "" if _NOT_A_NAME.fullmatch(name.split()[0]) else name
