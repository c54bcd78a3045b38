"""A quote holds words of lines that are not its parents: a label, a status, a lead-in. An edit there changes it too."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set

from sqlalchemy.orm import Session

from consolidator.intake.first_look import FirstLook
from consolidator.intake.revisions import Revision
from consolidator.picking.blocks import is_heading, is_prose
from consolidator.picking.parents import may_end_a_record
from consolidator.picking.statements import statements_of
from episodes.model import Episode, Line
from episodes.readers import notes
from store import lines as stored
from store.lines import StoredLine, squeezed

_TERM = re.compile(r"\w+(?:[./:-]\w+)*")  # a word, or a value such as 192.0.2.7


def with_edited_context(
    session: Session, source_id: int, gone: Mapping[StoredLine, Line | None], unchanged: Sequence[Line]
) -> Iterator[Line]:
    """Those of the `unchanged` lines whose claims have a word that an edit took out. `gone` gives what each became.

    A claim can also be made of several bullets. Then the others must give it anew.
    """
    # A heading's count or date changes often, so `revisions` is stricter about those.
    edited = {old.text: now for old, now in gone.items() if not old.text.startswith("#")}
    outdated: set[str] = set()
    joined: set[str] = set()
    for row in stored.standing_claims(session, source_id) if edited else ():
        own = row.own_quotes
        if any(squeezed(each) in edited for each in own):
            joined.update(set(map(squeezed, own)) - edited.keys())
        for above in (each.quote for each in row.citations if each.is_context and squeezed(each.quote) in edited):
            now = edited[squeezed(above)]
            if _terms(above) & _terms(row.text) - _terms(*own, now.text if now else ""):
                outdated.update(map(squeezed, own))
    for line in unchanged if outdated or joined else ():
        text = squeezed(line.text)
        if (text in outdated or (text in joined and not is_prose(line))) and not is_heading(line):
            yield line


def reframe(
    episode: Episode, read: Set[str | None], barred: Set[int], first_look: FirstLook, revision: Revision
) -> None:
    """Has lines read again whose quotes a new line changes: `Status: Superseded` above them, or a bullet below."""
    if episode.format != notes.FORMAT:
        return
    lines, old_keys = episode.lines, {key: key for key in read if key}
    old_keys |= {new: old for old, new in revision.rekeyed.items()}
    new = [line for line in lines if line.key not in old_keys]
    lead_ins = {line.n for line in lines if line.key in old_keys and not is_heading(line)}
    statuses = {line.n for line in new if may_end_a_record(line)}
    bullets = {line.n for line in new if not is_prose(line) and not lead_ins.isdisjoint(line.parents[-1:])}
    if not (statuses or bullets):
        return
    never_read = barred | first_look.leaves_out(lines, first_look.floor)
    statuses, bullets = statuses - never_read, bullets - never_read
    for statement in statements_of(lines):
        has_a_new_status = any(line.n in statuses for line in statement.lines_above)
        if has_a_new_status or any(line.n in bullets for line in statement.lines):
            for key in (line.key for line in statement.lines if line.key in old_keys):
                revision.rekeyed.pop(old_keys[key], None)
                revision.gone[old_keys[key]] = key


def _terms(*texts: str) -> set[str]:
    return set(_TERM.findall(" ".join(texts).lower()))
