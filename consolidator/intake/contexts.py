"""A quote holds words of lines that are not its parents: a label, a status, a lead-in. An edit there changes it too."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy.orm import Session

from consolidator.picking.blocks import is_heading, plain
from consolidator.picking.framing import standing_words, turning_words
from consolidator.picking.quoting import subjects
from consolidator.picking.statements import statements_of
from episodes.model import Line
from store import lines as stored
from store.lines import StoredLine, squeezed

_TERM = re.compile(r"\w+(?:[./:-]\w+)*")  # a word, or a value such as 192.0.2.7


def with_edited_context(
    session: Session, source_id: int, gone: Mapping[StoredLine, Line | None], unchanged: Sequence[Line]
) -> Iterator[Line]:
    """Those of the `unchanged` lines whose claims have a word that an edit took out. `gone` gives what each became."""
    # A heading's count or date changes often, so `revisions` is stricter about those.
    edited = {old.text: now for old, now in gone.items() if not old.text.startswith("#")}
    outdated: set[str] = set()
    for row in stored.standing_claims(session, source_id) if edited else ():
        own = [each.quote for each in row.own_citations]
        for above in (each.quote for each in row.citations if each.is_context and squeezed(each.quote) in edited):
            now = edited[squeezed(above)]
            if _terms(above) & _terms(row.text) - _terms(*own, now.text if now else ""):
                outdated.update(map(squeezed, own))
    return (line for line in unchanged if outdated and squeezed(line.text) in outdated and not is_heading(line))


def with_new_frame(session: Session, source_id: int, lines: Sequence[Line], new: Sequence[Line]) -> Iterator[Line]:
    """The lines that a `new` one, such as `Status: Superseded`, has come to stand above, and whose claims lack it."""
    numbers = {line.n for line in new}
    if not any(_framing(line.text) for line in new):
        return
    rows = stored.standing_claims(session, source_id)
    claimed = {squeezed(each.quote): row.text.lower() for row in rows for each in row.own_citations}
    for statement in statements_of(lines) if claimed else ():
        own = [line for line in statement.lines if line.n not in numbers and squeezed(line.text) in claimed]
        if own and any(line.n in numbers for line in statement.lines_above):
            words = set().union(*map(_framing, subjects(statement)))
            yield from (line for line in own if any(word not in claimed[squeezed(line.text)] for word in words))


def _framing(title: str) -> set[str]:
    return turning_words(title) | standing_words(plain(title))


def _terms(*texts: str) -> set[str]:
    return set(_TERM.findall(" ".join(texts).lower()))
