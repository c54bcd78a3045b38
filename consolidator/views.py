"""The JSON shapes of claims. Keys are only ever added."""

from typing import Any

from consolidator.checks.ladder import Candidate
from store import tables


def candidate(checked: Candidate, source: str) -> dict[str, Any]:
    cited = [each.line for each in checked.claim.cited]
    return {
        "project": checked.claim.passage.project_name or "unknown",
        "text": checked.claim.text,
        "verdict": checked.verdict,
        "check": checked.check,
        "reason": checked.reason,
        "label": checked.label,
        "attribution": checked.attribution,
        "first_written_as": checked.first_written_as,
        "citations": [{"source": source, "line": line.n, "role": line.role, "quote": line.text} for line in cited],
    }


def claim(row: tables.Claim) -> dict[str, Any]:
    return {
        "id": row.id,
        "project": row.project.name,
        "text": row.text,
        "verdict": row.verdict,
        "check": row.check,
        "reason": row.reason,
        "label": row.label,
        "attribution": row.attribution,
        "status": row.status,
        "said_at": row.said_at.isoformat(),
        "run": row.episode.run_id,
        "citations": [
            {"source": each.source, "line": each.line, "role": each.role, "quote": each.quote}
            for each in row.all_citations
        ],
    }


def story(row: tables.Claim) -> dict[str, Any]:
    episode = row.episode
    fields = ("check", "verdict", "reason", "label", "token", "nearest", "score", "model_digest", "prompt_version")
    return claim(row) | {
        "first_written_as": row.first_written_as,
        "repeats": row.repeats_id,
        "repeated_by": [each.id for each in row.repeats],
        "writer": {"model": episode.model, "digest": episode.model_digest, "prompt_version": episode.prompt_version},
        "decisions": [
            {"action": each.action, "at": each.made_at.isoformat(), "undone": each.undone_at is not None}
            for each in row.decisions
        ],
        "checks": [{name: getattr(finding, name) for name in fields} for finding in row.findings],
    }
