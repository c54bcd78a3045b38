"""Every phrase of a note that could be a project's name, in any script, with signs of where and how it is used.

Nothing is judged here. A trained model weighs the signs of all the notes together, so a change here needs new weights.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from episodes.dates import without_dates
from episodes.markdown.learned import REPOSITORY_LINK, stem
from episodes.markdown.outline import Node
from episodes.model import folded

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts with no space between words: each character is a token
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = rf"{_LETTER}++(?:[._-]{_LETTER}++){{0,5}}+"
_TOKEN = re.compile(rf"[{_UNSPACED}]|{_WORD}")
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]")
_PHRASE = re.compile(rf"(?:{_TOKEN.pattern})(?: ?(?:{_TOKEN.pattern}))*+")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?(?: (?-i:[A-Z]{1,3}T|UTC)\b)?", re.IGNORECASE)
_CAPITAL = rf"(?=\d?[A-ZÀ-ÞА-Я]){_WORD}"
_FORMS = {
    "label": r"(?m)^[^\w\[\n]{0,9}(?:\d\d?\. |\[[ xX]\] )?[*`]{0,2}([^:：*`—–\n]{2,40})[*`]{0,2}(?:[:：]| [—–])",
    "bold": r"\*\*([^*\n]{2,40}?)[:：]?\*\*",
    "code": r"`([^`\n]{2,40}?)/?`",
    "quoted": r"[\"“「《«]([^\"“”「」《》«»\n]{2,40})[\"”」》»]",
    "cell": r"(?m)^\| *+[*`]*+([^|*`\n]{2,40}?)[*`]*+ *+\|",
    "folder": r"(?<![\w.-])(\w[\w-]{1,39}+)[/\\](?!/)",
    "last": r"[\w~][/\\](\w[\w-]{1,39}+)(?![/\\]|\.\w)",
    "kept": r"(?:~|[Pp]rojects|repos|code|workspace|www|srv|Desktop)[/\\](\w[\w-]{1,39}+)(?!\.\w)",
    "owner": r"(?:home|Users|github\.com)[/\\]([\w-]{2,40}+)",
    "host": r"(?<![\w-])([a-z0-9-]{3,40}+)\.(?:[a-z]+\.)?(?:com|org|net|io|ai|app|dev|co|cn|de|ru)\b",
    "capital": rf"(?:[a-zß-ÿа-я,] |[{_UNSPACED}] ?)({_CAPITAL}(?: {_CAPITAL}){{0,2}})",
    "joined": rf"(?<![\w./\\-])({_LETTER}++(?:[_-]{_LETTER}++){{1,4}}+)(?![/\\]|\.\w)",
}
PLACES = ("folder", "last", "own", "stem")
_SPELLED_OUT = {"heading", "label", *PLACES}  # the rest is anybody's prose, and is kept only as a hash
_FILE = re.compile(r"\w\.(?:md|jsonl?|txt|py|[jt]sx?|sh|ya?ml|html|css|log|csv|png|pdf)\b", re.IGNORECASE)
_NUMBER = re.compile(rf"(?<!{_LETTER})v?\d[\d._-]*+[a-z]{{0,2}}(?![a-z])|[\da-f]{{12}}", re.IGNORECASE)
_BEFORE = re.compile(rf"([{_UNSPACED}]{{1,2}}|{_LETTER}+)[ *`\"“]*+[^\w\s]?[ *`\"“]*+\Z")
_AFTER = re.compile(rf"[ *`\"”]*+([{_UNSPACED}]{{1,2}}|{_LETTER}+|.?)")
# Neighbouring words that are each too rare for the model to learn alone.
_CUES = {
    "built": re.compile(
        r"<(?:projects?|repo|built|building|shipped|launched|deployed|项目|部署|开发)"
        r"|>(?:project|repo|mvp|prs?|roadmap|sprint|launch|deploy\w*|backend|frontend|website|app|项目|專案|开发|上线)"
    ),
    "used": re.compile(
        r"<(?:via|using|install\w*|asked|told|per|from|by|安装|使用|研究)"
        r"|>(?:said|says|asked|wants|wanted|approved|confirmed|'|’|api|key|token|account|cli|plugin|model|agent|说|要求)"
    ),
}
_WRITTEN_TO = re.compile(r"\b(?:pushed|committed|merged|(?:my|our|created?) (?:\w+ )?repo\w*)\b", re.IGNORECASE)
_LONGEST = 9  # in characters of an unspaced script; a word counts as three
_MOST_CANDIDATES, _MOST_CHARACTERS, _MOST_USES = 400, 40_000, 6
_CONTEXTS = 4096


def page_of(nodes: Sequence[Node], owner: str) -> str:
    """A row for each candidate: its key, its spelling and its signs. `owner` is that of the notes' own repository."""
    return "\n".join(
        f"{key_of(name)}\t{name if signs & _SPELLED_OUT else ''}\t{' '.join(sorted(signs))}"
        for name, signs in _candidates(nodes, owner).items()
    )


def rows_of(page: str) -> Iterator[tuple[str, str, list[str]]]:
    """A sign is a word for a position, or a number for a neighbouring word."""
    for key, spelling, signs in (row.split("\t") for row in page.splitlines()):
        yield key, spelling, signs.split()


def squashed(name: str) -> str:
    """Equal for `Seed Bank`, `seed-bank` and `SeedBank`."""
    return "".join(filter(str.isalnum, folded(name)))


def key_of(name: str) -> str:
    return f"{zlib.crc32(squashed(name).encode()):08x}"


def tokens_of(name: str) -> list[str]:
    return _TOKEN.findall(re.sub(r"[._-]", " ", folded(name)))


def is_unspaced(character: str) -> bool:
    return bool(_IS_UNSPACED.match(character))


def could_be_a_name(phrase: str) -> bool:
    is_of_a_fit_length = len(phrase) > (1 if is_unspaced(phrase) else 2) and _length(phrase) <= _LONGEST
    return is_of_a_fit_length and bool(tokens_of(phrase)) and not (_FILE.search(phrase) or _NUMBER.search(phrase))


def phrases_in(heading: str) -> Iterator[tuple[str, list[str]]]:
    """Each short run of tokens, with its signs. Within an unspaced script, only those that touch an end of it."""
    text = _CLOCK.sub("|", without_dates(heading[:200])).replace("*", "").replace("`", "")
    for part in _PHRASE.findall(text):
        tokens = list(_TOKEN.finditer(part))
        for at, first in enumerate(tokens):
            for last in tokens[at : at + _LONGEST]:
                start, end = first.start(), last.end()
                if _length(part[start:end]) > _LONGEST:
                    break
                if not (_is_within_a_run(part, start) and _is_within_a_run(part, end)):
                    edges = {"starts": start == 0, "ends": end == len(part), "whole": end - start == len(part)}
                    yield part[start:end], [sign for sign, holds in edges.items() if holds]


def _candidates(nodes: Sequence[Node], owner: str) -> dict[str, set[str]]:
    headed: defaultdict[str, set[str]] = defaultdict(set)
    for heading in islice((node for node in nodes if node.kind == "heading"), _MOST_CANDIDATES):
        level = {"# ": "title", "## ": "section"}.get(heading.text[: heading.text.find(" ") + 1], "subsection")
        for name, signs in phrases_in(heading.text):
            headed[name].update(["heading", level, *signs])
    prose = "\n".join(node.text for node in nodes if node.kind != "heading")[:_MOST_CHARACTERS]
    marked: defaultdict[str, set[str]] = defaultdict(set)
    for name, sign in _marked(prose, owner):
        if _PHRASE.fullmatch(name):
            marked[name].add(sign)
            if sign in PLACES and squashed(stem(name)) != squashed(name):
                marked[stem(name)].add("stem")
    names = [name for some in (headed, marked) for name in islice(filter(could_be_a_name, some), _MOST_CANDIDATES)]
    text, body = folded("\n".join(node.text for node in nodes)[:_MOST_CHARACTERS]), folded(prose)
    return {name: {*headed[name], *marked[name], *_uses(folded(name), text, body)} for name in dict.fromkeys(names)}


def _marked(prose: str, owner: str) -> Iterator[tuple[str, str]]:
    unlinked = REPOSITORY_LINK.sub(lambda link: link[0][: link.start("linked") - link.start() - 1] + " ", prose)
    for sign, form in _FORMS.items():
        yield from ((name, sign) for name in re.findall(form, unlinked))
    for link in REPOSITORY_LINK.finditer(prose):
        said = prose[max(link.start() - 100, 0) : link.start()].rpartition("\n")[2]
        yield link["linked"], "own" if f"/{owner}/" in folded(link[0]) or _WRITTEN_TO.search(said) else "link"


def _length(phrase: str) -> int:
    return sum(1 if is_unspaced(token) else 3 for token in _TOKEN.findall(phrase))


def _is_within_a_run(text: str, at: int) -> bool:
    return at > 0 and is_unspaced(text[at - 1]) and is_unspaced(text[at : at + 1])


def _uses(name: str, text: str, body: str) -> Iterator[str]:
    count = body.count(name)
    yield from (sign for sign, least in (("said", 1), ("repeated", 3), ("often", 8)) if count >= least)
    at = -1
    for _ in range(_MOST_USES):
        if (at := text.find(name, at + 1)) < 0:
            return
        before = _BEFORE.search(text[max(at - 20, 0) : at].rpartition("\n")[2])
        after = _AFTER.match(text, at + len(name))
        for context in (f"<{before[1] if before else ''}", f">{after[1] if after else ''}"):
            yield str(zlib.crc32(context.encode(errors="replace")) % _CONTEXTS)
            yield from (sign for sign, cue in _CUES.items() if cue.fullmatch(context))
