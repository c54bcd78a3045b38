"""From one window to its checked candidates."""

from collections.abc import Iterator

from consolidator.checks.base import Check
from consolidator.checks.judges import ChatJudge
from consolidator.checks.ladder import CODE_CHECKS, Candidate, climb
from consolidator.evidence import locate
from consolidator.models.pool import Models
from consolidator.passage import Passage
from consolidator.writer import write_facts


class Pipeline:
    def __init__(self, models: Models) -> None:
        self.writer = models.get(models.settings.model)
        self.checks: list[Check] = [
            *CODE_CHECKS,
            *(ChatJudge(models.get(name)) for name in models.settings.judge_names),
        ]

    def candidates(self, passage: Passage) -> Iterator[Candidate]:
        for proposal in write_facts(self.writer, passage):
            yield climb(locate(proposal.text, passage, proposal.hint), self.checks)
