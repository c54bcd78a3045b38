"""Does the log probably go on to change it? Only a person can tell for sure."""

from consolidator.base.phrases import excerpt
from consolidator.picking.picker import LaterChange
from consolidator.verify.checks.finding import Finding

NAME, LABEL = "outdating", "overtaken"


def finding(change: LaterChange) -> Finding:
    line, words = change.by.lines[0].n, excerpt(change.by.text)
    reason = f'the log may go on to change it ({change.chance:.2f}): line {line} says "{words}"'
    return Finding(NAME, "review", reason, LABEL, score=change.chance)
