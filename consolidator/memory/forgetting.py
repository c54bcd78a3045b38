"""Takes text out of the store, its backups, the caches and the exports."""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.llm.cache import Cache
from consolidator.llm.pool import REPLIES
from consolidator.memory import state
from consolidator.memory.reconcile import settling
from store import claims, forgetting
from store.database import Store
from store.forgetting import Doomed
from store.tables import ClaimRow, ClaimVerdict, FactStatus

_FORGOTTEN = "the reason quoted something that has been forgotten"
_TELLING_CHARACTERS = 40  # a reason may quote only the start of a text


def forget(session: Session, doomed: Doomed) -> None:
    beside = forgetting.beside(session, doomed)
    _promote_repeats(session, doomed)
    # A value that was replaced stays out of date, unless what replaced that one lives on.
    for earlier in forgetting.pointing_at(session, ClaimRow.superseded_by_id, doomed.claims):
        while earlier.superseded_by_id in doomed.claims:
            state.supersede(earlier, session.get_one(ClaimRow, earlier.superseded_by_id).superseded_by_id)
    openings = set(map(_as_quoted, forgetting.texts(session, doomed)))
    for row in beside:
        remove_quotes(row, lambda text: any(opening in (text or "") for opening in openings))
    _release_proposals(session, doomed)
    state.unlink(session, doomed.claims)
    forgetting.erase(session, doomed)


def _release_proposals(session: Session, doomed: Doomed) -> None:
    against = defaultdict(list)
    for row in forgetting.pointing_at(session, ClaimRow.replaces_id, doomed.claims):
        against[session.get_one(ClaimRow, row.replaces_id)].append(row)
    for fact, rows in against.items():
        # Of two from one line, the later.
        if fact.status == FactStatus.ACTIVE and (heir := settling.heir_among(reversed(rows))):
            state.cut_loose(session, heir, "has been forgotten")


def _as_quoted(text: str) -> str:
    """A word or two could be part of anything, so they count only between quotation marks."""
    is_telling = len(text.split()) > 2 or len(text) >= _TELLING_CHARACTERS
    return text[:_TELLING_CHARACTERS] if is_telling else f'"{text}"'


def remove_quotes(row: ClaimRow, quotes: Callable[[str | None], bool]) -> None:
    if quotes(row.first_written_as):
        row.first_written_as = None
    if quotes(row.reason):
        row.reason = _FORGOTTEN
    for finding in row.findings:
        if any(map(quotes, (finding.reason, finding.token, finding.nearest, finding.reply))):
            finding.reason, finding.token, finding.nearest, finding.reply = _FORGOTTEN, None, None, None
    for decision in row.decisions:
        decision.before = {
            claim_id: before | {"reason": _FORGOTTEN} if quotes(before.get("reason")) else before
            for claim_id, before in decision.before.items()
        }


def _promote_repeats(session: Session, doomed: Doomed) -> None:
    """A fact that other logs say too lives on, in their words."""
    staying = forgetting.pointing_at(session, ClaimRow.repeats_id, doomed.claims)
    for fact_id, group in groupby(sorted(staying, key=lambda row: row.repeats_id or 0), lambda row: row.repeats_id):
        fact = session.get_one(ClaimRow, fact_id)
        heir, *others = sorted(group, key=lambda row: (row.verdict != ClaimVerdict.KEEP, row.said_at))
        for each in others:
            state.point_at(each, heir)
        if fact.verdict == ClaimVerdict.DROP:  # a rejection outlives the log that it was made on
            state.take_rejection(heir, fact)
        elif heir.verdict == ClaimVerdict.KEEP:
            state.take_standing(heir, fact)
            for earlier in forgetting.pointing_at(session, ClaimRow.superseded_by_id, [fact.id]):
                state.supersede(earlier, heir.id)
            for proposal in settling.proposals_among(claims.where(session, replaces_id=fact.id)):
                settling.propose(session, proposal, heir, settling.MAY_CONFLICT)
        state.stand_alone(heir)
        state.index(session, heir)


def backups(store: Store) -> list[Path]:
    return (
        [path for path in store.path.parent.iterdir() if path.name.startswith(f"{store.path.name}.format-")]
        if store.path
        else []
    )


def clear_copies(store: Store) -> None:
    """Replies are cached under digests, so all must go."""
    Cache(REPLIES).clear()
    for path in backups(store):
        path.unlink()
    store.vacuum()
