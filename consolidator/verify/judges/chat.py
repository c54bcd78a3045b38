"""A chat model as a judge. It reads the lines that the writer just read, so the server has them cached."""

import math
import re
from dataclasses import replace

from consolidator.base.errors import ReplyError
from consolidator.base.fingerprint import fingerprint
from consolidator.llm import prompts
from consolidator.llm.model import Model, Question, Reply, yes_or_no
from consolidator.text.words import stems_of
from consolidator.verify.checks import corrections
from consolidator.verify.evidence import LocatedClaim
from consolidator.verify.judges.respelling import as_the_source_spells_it
from consolidator.verify.judges.vote import Scale, Vote
from consolidator.verify.windows import pieces
from episodes.model import Line
from episodes.text import clean

SCALE = Scale(no_below=0.2, yes_from=0.8)
# A quote that is dropped has nothing to stand in for it, so only a very clear no drops one.
# Plain corrections score under 0.05, and what scores above 0.12 is mostly true.
HOLDS_SCALE = Scale(no_below=0.02, yes_from=0.12)
MOST_EXTRA_BYTES = 700
_LONGEST_EXTRA_LINE = 330
_ANSWER = re.compile(r"\W*(yes|no)\b", re.IGNORECASE)


class ChatJudge:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.name, self.digest = model.identity.name, model.identity.digest
        asked = prompts.version(prompts.JUDGE + prompts.HOLDS + prompts.NO_LATER_LINE)
        self.prompt_version = fingerprint(asked, repr(SCALE), repr(HOLDS_SCALE), model.identity.server_version)[:12]

    def vote(self, claim: LocatedClaim) -> Vote:
        if claim.is_quote:
            return self._still_holds(claim)
        task = prompts.JUDGE.format(claim=prompts.inert(as_the_source_spells_it(claim)))
        if extra := unseen_lines(claim):
            task = prompts.MORE.format(lines="\n".join(map(prompts.spoken, extra)), task=task)
        return self.answer(yes_or_no("judge", prompts.about(claim.passage.window.shown, task)))

    def _still_holds(self, quote: LocatedClaim) -> Vote:
        """That the log says it is known already."""
        own = quote.evidence[0].line
        later = _that_fit(corrections.lines_that_may_overturn(quote), quote)
        # Its headings cost time, and matter only to tell whether a later line is about the same thing.
        words = quote.passage.window.shown[-1].text
        first = words if not later and quote.text.endswith(words) else quote.text
        lines = [replace(own, text=first), *(later or [replace(own, text=prompts.NO_LATER_LINE)])]
        vote = self.answer(yes_or_no("judge", prompts.about(lines, prompts.HOLDS)))
        return HOLDS_SCALE.vote(vote.score, vote.reply)

    def answer(self, question: Question) -> Vote:
        return self.model.ask(question, _parse)


def unseen_lines(claim: LocatedClaim) -> list[Line]:
    """Cited tool output that is not shown, and later lines that may overturn the claim."""
    shown = claim.passage.window.shown
    unseen = [each.line for each in claim.cited if each.line.role == "tool" and each.line not in shown]
    later = claim.later_on_the_subject() + corrections.lines_that_may_overturn(claim)
    return _that_fit(list(dict.fromkeys(unseen + later)), claim)


def _that_fit(lines: list[Line], claim: LocatedClaim) -> list[Line]:
    """Of a long line, the piece that bears most on the claim."""

    def bearing(piece: Line) -> int:
        return len(stems_of(piece.text) & claim.stems) * (1 + corrections.sounds_like_a_correction(piece.text))

    room, chosen = MOST_EXTRA_BYTES, []
    for line in (max(pieces(each, _LONGEST_EXTRA_LINE), key=bearing) for each in lines):
        if (size := len(prompts.spoken(line).encode())) <= room:
            chosen.append(line)
            room -= size
    return chosen


def _parse(reply: Reply) -> Vote:
    def mass(answer: str) -> float:
        return sum(math.exp(p) for token, p in reply.first_token_logprobs.items() if token.strip().lower() == answer)

    yes, no = mass("yes"), mass("no")
    if yes + no > 0.05:
        return SCALE.vote(yes / (yes + no), f"{clean(reply.text)!r} (yes {yes:.3f}, no {no:.3f})")
    if match := _ANSWER.match(reply.text):
        return SCALE.vote(float(match[1].lower() == "yes"), repr(clean(reply.text)))
    raise ReplyError("The judge answered neither yes nor no. Try another model.")
