"""Will it matter in a month? This is the scorer that picks statements, asked about a finished sentence."""

from dataclasses import replace

from consolidator.picking.picker import Picker, Rating
from consolidator.picking.statements import Statement
from consolidator.verify.checks.finding import Finding
from consolidator.verify.evidence import LocatedClaim

NAME = "lasting"


def check(claim: LocatedClaim) -> Finding:
    return finding(Picker().rate(Statement.alone(replace(claim.evidence[0].line, text=claim.text))))


def finding(rating: Rating) -> Finding:
    reason = f"{rating.reason} ({rating.score:.2f})"
    if rating.is_picked:
        return Finding(NAME, "keep", f"picked: {reason}", score=rating.score)
    return Finding(NAME, "drop", f"junk: {reason}", "junk", score=rating.score)
