"""Mentions of projects whose names were only learned from logs.

A folder can be called anything (`cli`, `notes`, `memory`), so such a name counts only where it is used as a name.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from english_words import get_english_words_set

from episodes.markdown.outline import Kind
from episodes.model import Project
from episodes.projects import ProjectNames

# What folders are called in any project, and words of the trade that a dictionary lacks.
_GENERIC = re.compile(
    r"(?:admin|agent|ai|api|app|backend|backup|bin|blog|bot|build|ci|cli|client|cmd|code|config|core|dashboard|data"
    r"|database|db|demo|deploy|desktop|dev|dist|doc|document|dotfile|download|env|etc|example|frontend|git|home|infra"
    r"|internal|lib|llm|log|main|mcp|memory|misc|mobile|model|monorepo|new|note|old|op|package|pkg|playground|plugin"
    r"|prod|project|repo|sandbox|scratch|script|sdk|server|service|site|src|staging|temp|test|tmp|todo|tool|ui|usr"
    r"|util|var|web|webapp|website|work|workspace|www"
    r"|android|django|docker|github|go|ios|java|js|kubernetes|linux|nginx|node|npm|postgres|python|react|redis|rust"
    r"|terraform|typescript|(?:front|back)-end)s?",
    re.IGNORECASE,
)
_STAGE = re.compile(r"mvp|saas|state|status|plan|v\d+", re.IGNORECASE)
_WORD = r"\w(?:[\w.-]{0,60}\w)?"
_MARKED = re.compile(
    rf"(?<![\w./-])(?P<ticket>{_WORD})#\d"
    rf"|(?:(?<![\w./~-])|(?<=\.com/)|(?<=\.org/))(?P<owner>{_WORD})/(?P<repository>{_WORD})(?![\w/-]|\.\w)"
    r"|\[\[(?:[^\[\]|#/]{0,60}+/){0,5}(?P<link>[^\[\]|#]{1,80}+)"
    rf"|(?<!\S)#(?:projects?/)?(?P<tag>{_WORD})"
)
_LABEL = re.compile(r"[^\w\[*`]{0,9}(?:\[[ xX]\] )?(?:[*`\[]{1,3}([^*`\]]{1,80}?):?[*`\]]|([^:—–]{1,80})(?::\s|[—–]))")
_HEADING_BREAK = re.compile(r"[#:|()\[\]*`,·—–]| - ")
_PLAIN_WORD = re.compile(rf"(?<![\w./~-]){_WORD}(?![\w/])")
_PLACE = re.compile(rf"\bin ({_WORD})(?= ?[(,.;:]|\Z)")  # with no article, "in kiln" is not about an oven
_ANY_ONE = re.compile(r"\b[Aa]n? [a-z]+(?![\w-])(?= ?[,.;]|\Z)")  # and "a kiln" is
REPOSITORY_LINK = re.compile(
    r"\b(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)[/:]"
    r"(?!(?:orgs|users|settings|apps|topics|sponsors|login|features|repos|user-attachments)/)"
    r"[\w.-]{1,40}/(?P<linked>\w[\w.-]{0,60}?)(?:\.git)?(?![\w-]|\.\w)"
)


def is_generic(name: str) -> bool:
    return bool(_GENERIC.fullmatch(name))


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def spellings_of(name: str) -> list[str]:
    """`Seed Bank`, `seed-bank` and `seed_bank` are one name."""
    return [gap.join(re.split(r"[ _-]+", name)) for gap in " _-"]


def stem(folder: str) -> str:
    """`kiln` from `kiln-website`."""
    words = words_of(folder)
    while len(words) > 1 and (is_generic(words[-1]) or _STAGE.fullmatch(words[-1])):
        words.pop()
    return "-".join(words)


class LearnedNames:
    """`named` are those of the `seen` that notes have shown to be projects. They need no telling position."""

    def __init__(self, seen: Mapping[str, Sequence[str]], named: Collection[str]) -> None:
        self._names = ProjectNames(seen)
        self._named = ProjectNames({name: seen[name] for name in named if name in seen and not is_generic(name)})
        self._spellings = {spelling for name, aliases in seen.items() for spelling in (name, *aliases)}

    def leading(self, text: str, lead: str, kind: Kind) -> Project | None:
        """A label, or the word that leads a bullet or heading. `lead` is the text after its marks."""
        if (label := _LABEL.match(text)) and (project := self._names.find(label[1] or label[2])):
            return project
        word = _PLAIN_WORD.match(lead)
        if word and is_generic(word[0]) and word[0] not in self._spellings:
            return self._named.leading(lead)  # "Test suite is green" is not about a folder called test
        return (self._names if word and kind in ("item", "heading") else self._named).leading(lead)

    def marked(self, text: str, kind: Kind) -> list[Project]:
        """In a ticket, a link, a tag, a cell or a heading."""
        if not self._names.mentioned(text):
            return []
        named = self._named.mentioned(text) if kind == "heading" else []
        return list(dict.fromkeys([*named, *self._found(_marked_names(text, kind))]))

    def in_running_text(self, text: str) -> list[Project]:
        if not self._names.mentioned(text):
            return []
        words = [*filter(self._stands_out, _PLAIN_WORD.findall(text)), *filter(self._is_own, _PLACE.findall(text))]
        return list(dict.fromkeys([*self._named.mentioned(_ANY_ONE.sub("", text)), *self._found(words)]))

    def _found(self, names: Iterable[str]) -> Iterator[Project]:
        return filter(None, map(self._names.find, names))

    def _is_own(self, word: str) -> bool:
        return word in self._spellings and not is_generic(word)

    def _stands_out(self, word: str) -> bool:
        is_written_as_name = word in self._spellings or (word[0].isupper() and not word.isupper())
        return is_written_as_name and self._names.find(word) is not None and not is_everyday(word.casefold())


def _marked_names(text: str, kind: Kind) -> Iterator[str]:
    yield from (link["linked"] for link in REPOSITORY_LINK.finditer(text))
    for mark in _MARKED.finditer(text):
        if not is_generic(mark["owner"] or ""):  # src/cli is a path
            yield mark["ticket"] or mark["repository"] or mark["link"] or mark["tag"]
    if kind == "row":
        yield from (cell.strip(" *_`") for cell in text.split("|"))
    elif kind == "heading":
        yield from _HEADING_BREAK.split(text)
        yield from (word for word in _PLAIN_WORD.findall(text) if not is_generic(word))


def is_everyday(word: str) -> bool:
    stems = {word.removesuffix(ending) for ending in ("", "s", "es", "d", "ed", "ing")}
    return is_generic(word) or not stems.isdisjoint(_dictionary())


@cache
def _dictionary() -> set[str]:
    return set(get_english_words_set(["web2"]))
