"""Which project each line of a note is about.

A bold label or a heading is more often an activity ("Root cause", "Standup") than a project. So a name counts only
if the settings list it, or if this or another note shows that it is a project. A name that is only a folder's counts
where it is used as a name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from episodes.dates import MONTH, without_dates
from episodes.markdown.home import name_in_path
from episodes.markdown.learned import LearnedNames
from episodes.markdown.outline import Kind, Node
from episodes.markdown.sections import with_sections
from episodes.model import UNKNOWN, Project, ReadOptions
from episodes.months import FOREIGN_MONTH
from episodes.projects import ProjectNames

_MARKUP = re.compile(r"(?:\d{1,9}[.)] )?(?:\[[xX]\]|\W)*+")
_NAME = r"(?P<name>[^\W\d][\w.-]{0,40}(?: [\w.-]{1,40}){0,2}?)"
_LOG_TITLE = re.compile(
    rf"{_NAME}[\s:|—–-]{{1,5}}(?:(?:daily|dev|development|work|project|engineering) ?(?:work |dev )?"
    r"(?:log|notes?|journal|diary))\b",
    re.IGNORECASE,
)
_PROJECT_LABEL = re.compile(
    r"(?:project|projekt|projet|proyecto|projeto|progetto|проект|项目|項目|專案|プロジェクト|프로젝트)"
    r"\**(?:::?|：)[ *`#]*"
    rf"(?:\[\[(?:projects?/)?(?P<link>[^\[\]|#]{{1,60}})[^\[\]]*\]\] *\Z|{_NAME}[*`]*(?: *\Z| *[(（|—–]| +- ))",
    re.IGNORECASE,
)
_PROPERTY = re.compile(r"[\w-]{1,40}:: ")
_FOLDER_OF_PROJECTS = re.compile(r"\Aprojects?/", re.IGNORECASE)
_PROJECT_LINK = re.compile(r"\[\[(?:\d{0,3}[ ._-]{0,3})projects?/(?P<name>[^\[\]|#/]{1,60})", re.IGNORECASE)
_TIMED_ENTRY = re.compile(r"[\W_]{0,4}(?:\d\d?:\d\d|\d{4}-\d\d-)")
_PROJECT_TAG = re.compile(r"(?<!\S)#projects?/(?P<name>[\w-]{1,40})")
_TICKET = re.compile(r"(?<![\w./#&-])(?:[\w.-]{1,40}/)?(?P<name>[a-zA-Z][a-zA-Z0-9_-]{0,39}[a-zA-Z0-9])#\d+\b")
_WEEKDAY = re.compile(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun)\b", re.IGNORECASE)
_NOT_A_NAME = re.compile(
    r"a|an|the|my|our|personal|private|team|daily|weekly|today|morning|evening|work|dev|project|agent|session|general"
    r"|pr|mr|gh|pull|issues?|bug|ticket|task|item|step|run|build|job|case|test|fix(?:e[sd])?|closes?d?|refs?|no"
    r"|option|attempt|round|phase|line|order|invoice|incident|try|day|week|sprint|todo|note|none|tbd|unknown|prs",
    re.IGNORECASE,
)
_PERIOD = re.compile(
    rf"\b(?:{MONTH}|q[1-4]|h[12]|(?:w|fy)\d+|20[0-4]\d|(?:month|quarter|year)(?:ly| end)?|annual"
    rf"|spring|summer|autumn|fall|winter|{FOREIGN_MONTH})\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"none|null|nil|false|true|all|n/?a|tbd|[-–—?.]*|\$?\{.*|<.*>", re.IGNORECASE)
# A wiki link, or a word with a ticket's number or a slash in it that is no tag.
_REFERENCE = re.compile(r"\[\[[^\[\]]*\]\]|(?<!\S)(?!#)\S*?(?:\w#\d|/)\S*")
_BOLD_LABEL = re.compile(r"(\*\*|__)(?:(?!\1).)+\1[:：]?")
_LEAD_CHARS = 200
_MAX_DECLARED = 200


def is_one_name(stated: str) -> bool:
    return not _PLACEHOLDER.fullmatch(stated) and "," not in stated


def note_projects(path: Path, nodes: Sequence[Node], fields: Mapping[str, str], options: ReadOptions) -> list[Project]:
    every, stated = ProjectNames(options.all_projects), fields.get("project", "")
    if is_one_name(stated):
        return [every.resolve(_FOLDER_OF_PROJECTS.sub("", stated))] * len(nodes)
    listed = _listed_in(fields)
    of_the_page = _page_property(nodes) or (listed[0] if len(listed) == 1 else "")
    default = of_the_page or _name_in_title(nodes) or name_in_path(path, every)
    declared, tickets = [default, *listed, *_declared(nodes)], list(_marked(nodes, _TICKET))
    names = _Names([*declared, *tickets], options)
    sure_names = _Names(declared, options) if tickets else names
    blocks: defaultdict[int, list[Node]] = defaultdict(list)
    for node in nodes:
        blocks[node.block].append(node)
    projects: dict[int, Project] = {}
    headers = {node.n for node in nodes if node.kind == "row"}
    is_stated: dict[int | None, bool] = {None: bool(of_the_page)}  # outright, in each line or above it
    carrier = None  # the paragraph before
    for above, node in pairwise([*nodes[:1], *nodes]):
        if node.block != node.n:
            # Within a paragraph, only a new sentence that leads with a name changes the subject.
            starts_sentence = node.kind == "text" and above.text.endswith((".", "!", "?", "。"))
            is_stated[node.n] = is_stated[above.n]
            known = sure_names if is_stated[node.n] else names
            projects[node.n] = (starts_sentence and known.leading(node.text, "text")) or projects[above.n]
            continue
        opens_an_entry = node.kind in ("heading", "rule") or _TIMED_ENTRY.match(node.text)
        if opens_an_entry or (carrier and not is_stated[carrier] and _are_like_labels(blocks[carrier][0], node)):
            carrier = None
        parent = next((n for n in reversed(node.parents) if n not in headers), None)
        inherited = projects[parent] if parent else every.resolve(default)
        is_at_top = not parent or blocks[parent][0].kind == "heading"
        source = (is_at_top and carrier) or parent
        so_far, text = projects[source] if source else inherited, " ".join(each.text for each in blocks[node.n])
        if stated_here := next(filter(None, map(_stated_by, blocks[node.n])), ""):
            projects[node.n] = every.resolve(stated_here)
        elif node.kind == "code":
            projects[node.n] = so_far
        elif is_stated[source] and not opens_an_entry:
            projects[node.n] = sure_names.choose(_without_references(text), node.kind, so_far) or so_far
        else:
            projects[node.n] = names.choose(text, node.kind, inherited) or so_far
        is_a_name = node.kind == "heading" and every.find(_lead(node.text))
        is_stated[node.n] = bool(stated_here or is_a_name) or (is_stated[source] and projects[node.n] == so_far)
        # Bullets are often one to a project, and under a project's heading a paragraph about another is an aside.
        opens_a_topic = node.kind == "text" and inherited == UNKNOWN
        if is_at_top and (opens_a_topic or (node.kind != "heading" and _PROJECT_LABEL.match(_lead(node.text)))):
            carrier = node.n
    entries = (node for node in nodes if node.kind == "item" or _is_a_bold_label(node))
    led = {node.n for node in entries if names.leading(node.text, node.kind)}
    return with_sections(nodes, projects, led)


class _Names:
    """Those of the settings, which count anywhere, and the rest. One `cli#31` makes no other "cli" a project."""

    def __init__(self, declared: Sequence[str], options: ReadOptions) -> None:
        every = ProjectNames(options.all_projects)
        seen, named = dict(options.seen_projects), set(options.named_projects)
        for name in list(dict.fromkeys(filter(None, declared)))[:_MAX_DECLARED]:
            project = every.resolve(name)
            seen[project.name] = [*seen.get(project.name, ()), name]
            named.add(project.name)
        self._listed, self._learned = ProjectNames(options.projects), LearnedNames(seen, named)

    def leading(self, text: str, kind: Kind) -> Project | None:
        return self._listed.leading(_lead(text)) or self._learned.leading(text, _lead(text), kind)

    def choose(self, text: str, kind: Kind, inherited: Project) -> Project | None:
        """A name in the lead decides. A name further in decides if it is the only one."""
        if leading := self.leading(text, kind):
            return leading
        mentioned = list(dict.fromkeys([*self._listed.mentioned(text), *self._learned.marked(text, kind)]))
        if inherited == UNKNOWN:
            mentioned = mentioned or self._learned.in_running_text(text)
        if len(mentioned) == 1:
            return mentioned[0]
        return inherited if mentioned else None


def _lead(text: str) -> str:
    """The text after its bullet, checkbox, emphasis or heading marks."""
    text = text[:_LEAD_CHARS]
    markup = _MARKUP.match(text)
    return text[markup.end() :] if markup else text


def _is_a_bold_label(node: Node) -> bool:
    return node.kind == "text" and bool(_BOLD_LABEL.fullmatch(node.text))


def _are_like_labels(first: Node, second: Node) -> bool:
    """`**Home server**` stands beside `**kiln**`, and `**Decisions:**` under it."""
    return _is_a_bold_label(first) and _is_a_bold_label(second) and (":" in first.text) == (":" in second.text)


def _without_references(text: str) -> str:
    """Less the tickets and links that it only mentions. One that leads it is its subject."""
    start = len(text[:_LEAD_CHARS]) - len(_lead(text))
    return _REFERENCE.sub(lambda found: found[0] if found.start() <= start else "", text)


def _listed_in(fields: Mapping[str, str]) -> list[str]:
    """Names from `project: [kiln, loom]` and `projects: [kiln]`."""
    listed = (each.strip(" \"'[]") for key in ("project", "projects") for each in fields.get(key, "").split(","))
    names = (_FOLDER_OF_PROJECTS.sub("", each) for each in listed)
    # `projects` may also hold a count, or records.
    return [name for name in dict.fromkeys(names) if is_one_name(name) and not name.isdigit() and ":" not in name]


def _declared(nodes: Sequence[Node]) -> list[str]:
    """Names from `Project: kiln`, `#project/kiln` and `[[project/kiln]]`."""
    return [*map(_stated_by, nodes), *_marked(nodes, _PROJECT_TAG), *_marked(nodes, _PROJECT_LINK)]


def _marked(nodes: Sequence[Node], form: re.Pattern[str]) -> Iterator[str]:
    found = (match["name"] for node in nodes if node.kind != "code" for match in form.finditer(node.text))
    return (name.strip() for name in found if not _NOT_A_NAME.fullmatch(name))


def _stated_by(node: Node) -> str:
    """`Kiln` from `## Project: Kiln` or `project:: [[Kiln]]`."""
    label = node.kind != "code" and _PROJECT_LABEL.match(_lead(node.text))
    name = (label["link"] or label["name"]).strip(" .") if label else ""
    return "" if not name or _NOT_A_NAME.fullmatch(name) else name


def _page_property(nodes: Sequence[Node]) -> str:
    properties = takewhile(lambda node: _PROPERTY.match(node.text), nodes)
    return next(filter(None, map(_stated_by, properties)), "")


def _name_in_title(nodes: Sequence[Node]) -> str:
    """`Kiln` from a first line such as `# 2026-03-02 — Kiln Daily Log`."""
    if not nodes or nodes[0].kind not in ("heading", "text"):
        return ""
    words = _lead(_WEEKDAY.sub("", without_dates(nodes[0].text[:_LEAD_CHARS])))
    title = _LOG_TITLE.match(words)
    if not title or any(character.isalnum() for character in words[title.end() :]):
        return ""
    name = title["name"].strip(" -")
    return "" if _NOT_A_NAME.fullmatch(name.split()[0]) or not _PERIOD.sub("", name).strip() else name
