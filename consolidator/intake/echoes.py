"""Keeps the job from learning from itself: finds its own output where it was pasted or injected into a log."""

import re
from collections.abc import Callable, Iterator, Sequence

from sqlalchemy.orm import Session

from consolidator.base.labels import BLOCK_END, BLOCK_START, CHECK_NAMES
from consolidator.text.keys import text_key
from episodes.model import Line
from store import claims
from store.tables import ClaimRow, FactStatus

_CHECK = "|".join(CHECK_NAMES)
_LABEL = "stated|observed|unconfirmed"
_OWN_LINE = re.compile(
    rf"""\[(?:{_LABEL}),\ (?:\d{{4}}-\d\d-\d\d,\ )?fact\ \d+\]
    | \b(?:invented|wrong-value):\ (?:the\ name\ )?\\?"
    | ^(?:(?:keep|review|drop),?\ +)?(?:{_CHECK}):\ (?:junk:|line\ \d|a\ guess|only\ the)
    | ^(?:keep|review|drop),?\ +(?:{_CHECK})[ ]{{2}}
    | ^(?:{_LABEL})(?:,\ rule)?(?:,\ quoted)?,\ (?:line\ \d|\d{{4}}-\d\d-\d\d,)
    | ^Beside\ the\ store:\ \d | ^At\ this\ pace:\ about\ .*\ in\ all,
    | ^Run\ \d+,\ \w+\ \d{{4}}-\d\d-\d\d | \ (?:says\ yes|says\ no|is\ unsure)\ \([01]\.\d+\)""",
    re.VERBOSE,
)
_REASON = re.compile(rf"(?:{_CHECK}): ")
_CITATION = re.compile(r"\S.{0,255}?\.\w+:\d+  \S")
_NARRATED = re.compile(r"(?:keep   |review |drop   )\S")
_NARRATED_REASON = re.compile(rf"(?:{_CHECK}): |(?:{_LABEL})(?:, rule)?(?:, quoted)?, line \d")
_MARKED = re.compile(r"(?:new      |known    |replaces |outdated )\S")
_MARKED_END = re.compile(r"reconcile: it would (?:be added|repeat that|replace that|be history)")
_TWO_WRITERS = re.compile(r"┃ Line +┃ Only ")
_REPORT_START = re.compile(r"(?:Night of|Run \d+,) \w+ \d{4}-\d\d-\d\d[ \d:]*: \w+(?: in \d| \(\d+ runs|\Z)")
_REPORT_END = re.compile(r"Next +to decide: consolidate ")
_OWN_CALL = re.compile(
    # Each agent has its own way to put a server's name before a tool's.
    r"\$ (?:mcp__consolidate|\S*(?<![a-z])(?:search_facts|project_facts|fact_evidence)\b"
    r"|.*(?<![\w.-])consolidate['\"]? (?:--|facts|drops|review|why|export|report|context|audit|add))"
)
_ID = re.compile(r'"?(\d{1,9})(?:  |",)\S|"id": (\d{1,9}),')
_JSON = re.compile(r'"\w+": |[\[\]{},]+$')
_DRESSING = re.compile(r'^(?:[-*+>#]+ +|\d+[.)] +|"\w+": )*"?|"?,?$')
_WORD = re.compile(r"\w+")
_WRAPPED_LINES = 6  # that a terminal can make of one sentence


def without_echoes(lines: Sequence[Line], session: Session | None, last_id: int) -> list[Line]:
    """`last_id` is that of the last claim from before this run: nobody has had time to paste a later one."""
    texts = [line.text.lstrip("> ") for line in lines]
    calls = {line.n for line in lines if line.role == "tool" and _OWN_CALL.match(line.text)}
    echoes = {at for at, text in enumerate(texts) if _OWN_LINE.search(text) or calls.intersection(lines[at].parents)}
    for find in (_in_blocks, _in_reports, _narrated, _marked, _side_by_side, _cited):
        echoes.update(find(texts))
    if session:
        echoes.update(_listed(texts, session), _parroted(lines, session, last_id))
    return [line for at, line in enumerate(lines) if at not in echoes]


def _in_blocks(texts: Sequence[str]) -> Iterator[int]:
    return _between(texts, lambda text: BLOCK_START in text, lambda text: BLOCK_END in text)


def _in_reports(texts: Sequence[str]) -> Iterator[int]:
    return _between(texts, _REPORT_START.match, _REPORT_END.match)


def _between(texts: Sequence[str], opens: Callable[[str], object], closes: Callable[[str], object]) -> Iterator[int]:
    start = None
    for at, text in enumerate(texts):
        if opens(text):
            start = at
        if start is not None and closes(text):
            yield from range(start, at + 1)
            start = None


def _narrated(texts: Sequence[str]) -> Iterator[int]:
    """A run prints a verdict and a sentence, and under them the reason."""
    for start, text in enumerate(texts):
        if _NARRATED.match(text):
            following = range(start + 1, min(start + _WRAPPED_LINES, len(texts)))
            if end := next((at for at in following if _NARRATED_REASON.match(texts[at])), None):
                yield from range(start, end + 1)


def _marked(texts: Sequence[str]) -> Iterator[int]:
    """A dry run prints a mark and a sentence, the facts that it bears on, and then what would happen."""
    for start, text in enumerate(texts):
        if _MARKED.match(text):
            following = range(start + 1, min(start + 4 * _WRAPPED_LINES, len(texts)))
            if end := next((at for at in following if _MARKED_END.match(texts[at])), None):
                yield from range(start, end + 1)


def _side_by_side(texts: Sequence[str]) -> Iterator[int]:
    """The table of `--against`."""
    is_inside = False
    for at, text in enumerate(texts):
        is_inside = bool(_TWO_WRITERS.match(text)) or (is_inside and text.startswith(tuple("┃┡│├")))
        if is_inside:
            yield at


def _cited(texts: Sequence[str]) -> Iterator[int]:
    """Anyone writes `config.py:12  text`. It is ours only under an id's line and a check's reason."""
    for start, text in enumerate(texts):
        if _REASON.match(text) and any(map(_ID.match, texts[max(start - _WRAPPED_LINES, 0) : start])):
            for at in range(start + 1, min(start + _WRAPPED_LINES, len(texts))):
                if _CITATION.match(texts[at]):
                    yield at


def _listed(texts: Sequence[str], session: Session) -> Iterator[int]:
    """A listing gives an id and its sentence, and then only words from that claim's record, however it is wrapped."""
    for start, text in enumerate(texts):
        match = _ID.match(text)
        row = session.get(ClaimRow, int(match[1] or match[2])) if match else None
        opening = " ".join(_WORD.findall(row.text)[:4]) if row else None
        if row and opening and opening in " ".join(_WORD.findall(" ".join(texts[start : start + 3]))):
            known, at = _words_on_record(row), start
            while at < len(texts) and (at == start or _JSON.match(texts[at]) or known >= set(_WORD.findall(texts[at]))):
                yield at
                at += 1


def _words_on_record(row: ClaimRow) -> set[str]:
    cited = [f"{each.source} {each.line} {each.role} {each.quote}" for each in row.all_citations]
    found = [f"{each.check} {each.verdict} {each.reason}" for each in row.findings]
    own = [row.text, row.first_written_as or "", row.project.name, f"{row.check} {row.reason} {row.status}"]
    return set(
        _WORD.findall(
            " ".join(
                [
                    *own,
                    *cited,
                    *found,
                    "Evidence Checks History First written as In place of not attributed rule quoted",
                    _LABEL,
                ]
            )
        )
    )


def _parroted(lines: Sequence[Line], session: Session, last_id: int) -> Iterator[int]:
    """A program's line that is nothing but an active fact, in wording that only the writer used.

    An agent that reads a fact back must not make it seem fresh. A person who says it again is confirming it.
    """
    keys = {
        at: text_key(_DRESSING.sub("", line.text))
        for at, line in enumerate(lines)
        if line.role in ("assistant", "tool")
    }
    stored = claims.with_any_text(session, set(keys.values()))
    quoted = {row.text_key for row in stored if any(_bare(row.text) in _bare(each.quote) for each in row.citations)}
    ours = {row.text_key for row in stored if row.id <= last_id and row.status == FactStatus.ACTIVE} - quoted
    return (at for at, key in keys.items() if key in ours)


def _bare(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))
