"""A chat model's opinion of two facts. One reply tells all three ways that they can relate."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from consolidator.base.errors import ReplyError
from consolidator.base.logging import logger
from consolidator.llm import prompts
from consolidator.llm.model import Model, Question, Reply, yes_or_no
from consolidator.verify.judges.chat import ChatJudge

Pair = tuple[str, str]  # the older fact first
_ANSWERS = "same", "changed", "different"
_QUESTION_TOKENS = 40


@dataclass(frozen=True)
class Opinion:
    """Probabilities. What is left of 1 is that both facts are true."""

    same: float
    changed: float
    is_trusted: bool = True
    answer_one_question: Callable[[], float] | None = None  # takes two more calls, so it is kept for doubtful pairs


@dataclass(frozen=True)
class Comparer:
    model: Model
    is_trusted: bool = True

    def __call__(self, pair: Pair) -> Opinion:
        older, newer = map(prompts.inert, pair)
        prompt = prompts.COMPARE.format(older=older, newer=newer)
        opinion = self.model.ask(Question("reconcile", prompt, 1, prompts.COMPARE_SYSTEM, one_word=True), self._parse)
        return replace(opinion, answer_one_question=partial(self._answer_one_question, older, newer))

    def _answer_one_question(self, older: str, newer: str) -> float:
        """The question is written without the newer fact in view, and answered without the older."""
        prompt = prompts.QUESTION.format(older=older)
        writing = Question("reconcile", prompt, _QUESTION_TOKENS, prompts.QUESTION_SYSTEM, may_be_cut_off=True)
        try:
            prompt = prompts.ANSWERS.format(question=self.model.ask(writing, _first_line), newer=newer)
            return ChatJudge(self.model).answer(yes_or_no("reconcile", prompt, prompts.ANSWERS_SYSTEM)).score
        except ReplyError as error:
            # No judge is calibrated on this, so it could fail every night. A person gets the pair instead.
            logger().warning("a doubtful pair goes to review", cause=str(error))
            return 1

    def _parse(self, reply: Reply) -> Opinion:
        tokens = [(token.strip().lower(), math.exp(p)) for token, p in reply.first_token_logprobs.items()]
        same, changed, different = (sum(p for token, p in tokens if token == answer) for answer in _ANSWERS)
        if (total := same + changed + different) > 0.05:
            return Opinion(same / total, changed / total, self.is_trusted)
        if (word := re.sub(r"\W", "", reply.text).lower()) in _ANSWERS:
            return Opinion(float(word == "same"), float(word == "changed"), self.is_trusted)
        raise ReplyError("The judge answered none of Same, Changed and Different. Try another model.")


def _first_line(reply: Reply) -> str:
    return prompts.inert(reply.text.strip().partition("\n")[0])
