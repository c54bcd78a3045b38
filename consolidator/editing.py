"""A person's rewrite of a claim. It passes the gate and is cited, or it is recorded as their own statement."""

from sqlalchemy.orm import Session

from consolidator import decisions
from consolidator.catalogue import Catalogue
from consolidator.checks import attribution, shape
from consolidator.checks.ladder import GATE, climb
from consolidator.errors import UsageError
from consolidator.rechecking import stored_passage
from consolidator.reconcile import timeline
from consolidator.recording import new_claim
from consolidator.writer import tidy
from store.tables import Citation, Claim, now

OWN_STATEMENT = "own statement"


def edit(session: Session, old: Claim, text: str, catalogue: Catalogue) -> Claim:
    """Returns the new claim. The old one stays on record, and `undo` on either id puts it back."""
    text = tidy(text)
    if not text or len(text) > shape.MOST_CHARACTERS:
        raise UsageError(f"A fact is one sentence of at most {shape.MOST_CHARACTERS} characters.")
    passage = stored_passage(session, old, catalogue)
    checked = climb(text, [passage], [*GATE, attribution.check], [each.line for each in old.citations])
    new = new_claim(
        checked, old.episode.source.path, episode_id=old.episode_id, project_id=old.project_id, window=old.window
    )
    new.first_written_as, new.is_settled = old.text, True
    if checked.verdict == "drop":
        new.attribution, new.said_at, new.known_from = "stated", now(), now()
        new.citations = [Citation(source=OWN_STATEMENT, line=0, role="user", quote=text, time=now())]
    # This is the standing that an undo returns it to.
    new.verdict, new.check, new.label, new.reason = "drop", "edit", "undone", "an edit that was undone"
    session.add(new)
    with decisions.decision(session, old, "edit"):
        decisions.refuse(session, old, "edited", f"edited by a person into {new.id}")
        decisions.admit(session, new)
        new.reason = "a person's own statement" if checked.verdict == "drop" else "edited by a person; passed the gate"
    new.edit_of_id = old.id
    timeline.index(session, new)
    return new
