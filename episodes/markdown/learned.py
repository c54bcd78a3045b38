"""Mentions of projects whose names were only learned from logs.

A folder can be called anything (`cli`, `notes`, `memory`), so such a name counts only where it is used as a name.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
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


def is_generic(name: str) -> bool:
    return bool(_GENERIC.fullmatch(name))


class LearnedNames:
    def __init__(self, seen: Mapping[str, Sequence[str]], *, in_running_text: bool) -> None:
        self._names = ProjectNames(seen)
        self._spellings = {spelling for name, aliases in seen.items() for spelling in (name, *aliases)}
        self._in_running_text = in_running_text

    def leading(self, text: str, lead: str, kind: Kind) -> Project | None:
        """A label, or the word that leads a bullet or heading. `lead` is the text after its marks."""
        if (label := _LABEL.match(text)) and (project := self._names.find(label[1] or label[2])):
            return project
        word = _PLAIN_WORD.match(lead)
        if word and is_generic(word[0]) and word[0] not in self._spellings:
            return None  # "Test suite is green" is not about a folder called test
        return self._names.leading(lead) if word and kind in ("item", "heading") else None

    def mentioned(self, text: str, kind: Kind) -> list[Project]:
        if not self._names.mentioned(text):
            return []
        found = [project for name in self._used_as_names(text, kind) if (project := self._names.find(name))]
        return list(dict.fromkeys(found))

    def _used_as_names(self, text: str, kind: Kind) -> Iterator[str]:
        for mark in _MARKED.finditer(text):
            if not is_generic(mark["owner"] or ""):  # src/cli is a path
                yield mark["ticket"] or mark["repository"] or mark["link"] or mark["tag"]
        if kind == "row":
            yield from (cell.strip(" *_`") for cell in text.split("|"))
        elif kind == "heading":
            yield from _HEADING_BREAK.split(text)
            yield from (word for word in _PLAIN_WORD.findall(text) if not is_generic(word))
        if self._in_running_text:
            yield from filter(self._stands_out, _PLAIN_WORD.findall(text))

    def _stands_out(self, word: str) -> bool:
        is_written_as_name = word in self._spellings or (word[0].isupper() and not word.isupper())
        return is_written_as_name and self._names.find(word) is not None and not _is_everyday(word.casefold())


def _is_everyday(word: str) -> bool:
    stems = {word.removesuffix(ending) for ending in ("", "s", "es", "d", "ed", "ing")}
    return is_generic(word) or not stems.isdisjoint(_dictionary())


@cache
def _dictionary() -> set[str]:
    return set(get_english_words_set(["web2"]))
