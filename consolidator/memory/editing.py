"""Replaces a claim with a person's words: cited if they pass the gate, and their own statement if not."""

from sqlalchemy.orm import Session

from consolidator.base.errors import UsageError
from consolidator.memory import decisions, journal, standing, state
from consolidator.memory.known_projects import KnownProjects
from consolidator.memory.rechecking import stored_passage
from consolidator.memory.reconcile.relation import rewords
from consolidator.memory.recording import new_claim
from consolidator.verify.checks import attribution, shape
from consolidator.verify.checks.ladder import GATE, climb
from episodes.secrets import redact
from episodes.text import clean
from store import claims
from store.tables import Action, CitationRow, ClaimRow, ClaimVerdict, DecisionRow, FactStatus, now

OWN_STATEMENT = "own statement"


def edit(
    session: Session, row: ClaimRow, text: str, known: KnownProjects, seen: str | None = None
) -> tuple[ClaimRow, DecisionRow | None]:
    """Replaces the claim's current wording, and returns the new one. `undo` on either id puts the old one back."""
    text = as_typed(text)
    live = standing.wordings(session, standing.as_written(session, row))
    old = live[-1] if live else row
    if old.edit_of_id and old.label == state.APPROVED and old.text == text:
        return old, None
    if seen is not None and seen != standing.view_of(row):
        raise decisions.stale(session, row)
    if seen is not None:  # that view did not show the current wording
        decisions.require_current_wording(session, row)
    new, is_cited = _new_wording(session, old, text, known)
    replaced = [*claims.where(session, superseded_by_id=old.id), *filter(None, [standing.proposed_for(session, old)])]
    successor_id = old.superseded_by_id if is_cited else None
    with journal.decision(session, old, Action.EDIT) as entry:
        for each in live or [old]:
            state.rule(each, ClaimVerdict.DROP, state.PERSON, state.EDITED, f"edited by a person into {new.id}")
            state.retract(session, each)
        decisions.vouch_for(new, "edited by a person; passed the gate" if is_cited else "a person's own statement")
        decisions.admit(session, new)
        if rewords(old.text, text):
            _take_its_place(session, new, replaced, successor_id)
    return new, entry.made


def as_typed(text: str) -> str:
    text = " ".join(clean(text).split())
    if not text or len(text) > shape.MOST_CHARACTERS:
        raise UsageError(f"A fact is one sentence of at most {shape.MOST_CHARACTERS} characters.")
    if (masked := redact(text)) != text:
        raise UsageError(
            f'Nothing was changed: a part of that is private or looks like a secret. It would be stored as "{masked}".'
        )
    return text


def _new_wording(session: Session, old: ClaimRow, text: str, known: KnownProjects) -> tuple[ClaimRow, bool]:
    """Also tells whether it passed the gate."""
    passage = stored_passage(session, old, known)
    checked = climb(text, [passage], [*GATE, attribution.check], [each.line for each in old.citations])
    new = new_claim(
        checked, old.episode.source.path, episode_id=old.episode_id, project_id=old.project_id, window=old.window
    )
    new.first_written_as, new.kind = old.text, old.kind
    context = {each.line for each in old.citations if each.is_context}
    for citation in new.citations:
        citation.is_context |= citation.line in context
    if checked.verdict == "drop":
        new.attribution, new.said_at, new.known_from = "stated", now(), now()
        new.citations = [CitationRow(source=OWN_STATEMENT, line=0, role="user", quote=text, time=now())]
    state.begin_as_edit(new, old)
    session.add(new)
    session.flush()
    session.refresh(new)  # a column that was never set has no earlier value for an undo to record
    return new, checked.verdict != "drop"


def _take_its_place(session: Session, new: ClaimRow, replaced: list[ClaimRow], successor_id: int | None) -> None:
    """New words keep the old ones' place among the values that a thing has had."""
    fact = state.original(session, new)
    if successor_id and new.status == FactStatus.ACTIVE and new not in standing.successors(session, successor_id):
        state.supersede(new, successor_id)
    later = standing.successors(session, fact.id)
    for earlier in replaced:
        if earlier.is_a_fact and earlier not in later:
            state.supersede(earlier, fact.id)
