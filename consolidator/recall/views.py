"""Claims as the public JSON shows them. Fields are only ever added."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal

from consolidator.base.labels import WEAKEST_FIRST
from consolidator.memory.reconcile.timeline import sayings
from consolidator.memory.standing import view_of
from store.runs import BY_HAND
from store.tables import ClaimRow

if TYPE_CHECKING:  # they would load the checks, the model client and every reader, just to list facts
    from consolidator.memory.episode_outcome import EpisodeOutcome
    from consolidator.verify.checks.ladder import Candidate


@dataclass(frozen=True)
class Citation:
    source: str
    line: int
    role: str
    quote: str


@dataclass(frozen=True, kw_only=True)
class CheckedView:
    """What candidates and stored claims have in common."""

    id: int | None
    project: str
    text: str
    verdict: Literal["keep", "review", "drop"]
    check: str | None
    reason: str
    label: str | None
    attribution: str | None
    kind: str  # fact or rule
    quoted: bool
    citations: list[Citation]


@dataclass(frozen=True, kw_only=True)
class CandidateView(CheckedView):
    first_written_as: str | None


@dataclass(frozen=True, kw_only=True)
class ClaimView(CheckedView):
    id: int
    status: str | None
    rejected_as: str | None
    said_at: str
    run: int
    view: str  # what `--seen` takes
    dated_by: str  # clock, day or file; see `when.day_said`
    typed_by_person: bool  # an edit, or from `add`


def candidate(checked: "Candidate", source: str, claim_id: int | None = None) -> CandidateView:
    return CandidateView(
        id=claim_id,
        project=checked.claim.passage.project_name or "unknown",
        text=checked.claim.text,
        verdict=checked.verdict,
        check=checked.check,
        reason=checked.reason,
        label=checked.label,
        attribution=checked.attribution,
        kind=checked.kind,
        quoted=checked.claim.is_quote,
        first_written_as=checked.first_written_as,
        citations=[Citation(source, each.line.n, each.line.role, each.line.text) for each in checked.claim.cited],
    )


def candidates(episode: "EpisodeOutcome", ids: Sequence[int]) -> list[CandidateView]:
    """`ids` is empty in a dry run."""
    return [candidate(each, str(episode.path), claim_id) for each, claim_id in zip_longest(episode.candidates, ids)]


def attribution(row: ClaimRow) -> str | None:
    """The strongest of all who said it."""
    return max(filter(None, (each.attribution for each in sayings(row))), key=WEAKEST_FIRST.index, default=None)


def evidence(row: ClaimRow) -> list[Citation]:
    """The lines that say it, without the headings and lead-ins above them."""
    own = row.own_citations or row.citations
    return [Citation(each.source, each.line, each.role, each.quote) for each in own]


def is_typed_by_person(row: ClaimRow) -> bool:
    return row.edit_of_id is not None or row.episode.run.status == BY_HAND


def traits(attribution: str | None, kind: str, is_quoted: bool) -> str:
    """Such as "stated, rule, quoted"."""
    found = [attribution or "not attributed", "rule" if kind == "rule" else "", "quoted" if is_quoted else ""]
    return ", ".join(filter(None, found))


def claim(row: ClaimRow) -> ClaimView:
    return ClaimView(
        id=row.id,
        project=row.project.name,
        text=row.text,
        verdict=row.verdict.value,
        check=row.check,
        reason=row.reason,
        label=row.label,
        attribution=attribution(row),
        kind=row.kind,
        quoted=row.is_quoted,
        rejected_as=row.rejected_as,
        status=row.status.value if row.status else None,
        said_at=row.said_at.isoformat(),
        run=row.episode.run_id,
        view=view_of(row),
        dated_by=row.dated_by,
        typed_by_person=is_typed_by_person(row),
        citations=[Citation(each.source, each.line, each.role, each.quote) for each in row.all_citations],
    )
