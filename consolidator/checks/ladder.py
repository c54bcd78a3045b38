"""Runs checks cheapest first. A drop stops the ladder, and the worst verdict wins."""

from collections.abc import Sequence
from dataclasses import dataclass

from consolidator.checks import hard_tokens, names
from consolidator.checks.base import SEVERITY, Check, Finding, Verdict
from consolidator.evidence import Claim

CODE_CHECKS: Sequence[Check] = (hard_tokens.check, names.check)


@dataclass(frozen=True)
class Candidate:
    claim: Claim
    findings: Sequence[Finding]
    first_written_as: str | None = None

    @property
    def deciding(self) -> Finding | None:
        """The first of the worst findings, or None when every check kept it."""
        worst = max(self.findings, key=lambda finding: SEVERITY[finding.verdict])
        return None if worst.verdict == "keep" else worst

    @property
    def verdict(self) -> Verdict:
        return self.deciding.verdict if self.deciding else "keep"

    @property
    def check(self) -> str | None:
        return self.deciding.check if self.deciding else None

    @property
    def label(self) -> str | None:
        return self.deciding.label if self.deciding else None

    @property
    def reason(self) -> str:
        return self.deciding.reason if self.deciding else "passed " + ", ".join(f.check for f in self.findings)


def climb(claim: Claim, checks: Sequence[Check]) -> Candidate:
    findings = []
    for check in checks:
        findings.append(check(claim))
        if findings[-1].verdict == "drop":
            break
    return Candidate(claim, findings)
