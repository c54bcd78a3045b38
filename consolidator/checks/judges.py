"""Does the window, with later lines on the subject, say this? Asks models, which never overrule code."""

import math
import re

from consolidator import prompts
from consolidator.checks.base import Finding, Verdict
from consolidator.errors import ReplyError
from consolidator.evidence import Claim
from consolidator.models.model import Model, Question, Reply
from episodes.model import Line

NAME = "judges"
KEEP_FROM = 0.6
DROP_BELOW = 0.25
MOST_EXTRA_BYTES = 700
_ANSWER = re.compile(r"\W*(yes|no)\b", re.IGNORECASE)


class ChatJudge:
    def __init__(self, model: Model) -> None:
        self.model = model

    def __call__(self, claim: Claim) -> Finding:
        task = prompts.JUDGE.format(claim=claim.text)
        if extra := unseen_lines(claim):
            task = "More of the log:\n" + "\n".join(map(prompts.spoken, extra)) + f"\n\n{task}"
        question = Question("judge", prompts.about(claim.passage.window.shown, task), 2, one_word=True)
        p_yes, reply = self.model.ask(question, _parse)
        verdict: Verdict = "keep" if p_yes >= KEEP_FROM else "drop" if p_yes < DROP_BELOW else "review"
        return Finding(
            NAME,
            verdict,
            f"{self.model.identity.name} gives it {p_yes:.0%}",
            score=p_yes,
            model_digest=self.model.identity.digest,
            prompt_version=prompts.version(prompts.JUDGE),
            reply=reply,
        )


def unseen_lines(claim: Claim) -> list[Line]:
    """Cited tool output that the writer was not shown, and later lines that may overturn the claim."""
    shown = claim.passage.window.shown
    lines = [line.line for line in claim.cited if line.line not in shown] + claim.later_on_the_subject()
    room, chosen = MOST_EXTRA_BYTES, []
    for line in lines:
        if (size := len(prompts.spoken(line).encode())) <= room:
            chosen.append(line)
            room -= size
    return chosen


def _parse(reply: Reply) -> tuple[float, str]:
    def mass(answer: str) -> float:
        return sum(math.exp(p) for token, p in reply.first_token_logprobs.items() if token.strip().lower() == answer)

    yes, no = mass("yes"), mass("no")
    if yes + no > 0.05:
        return yes / (yes + no), reply.text
    if match := _ANSWER.match(reply.text):
        return float(match[1].lower() == "yes"), reply.text
    raise ReplyError("The judge answered neither yes nor no. Try another model.")
