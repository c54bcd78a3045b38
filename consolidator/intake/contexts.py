"""A quote holds words of lines that are not its parents: a label, a status, a lead-in. An edit there changes it too."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy.orm import Session

from consolidator.picking.blocks import is_heading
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


def _terms(*texts: str) -> set[str]:
    return set(_TERM.findall(" ".join(texts).lower()))
