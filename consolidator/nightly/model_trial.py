"""Tries the chosen models in their roles with a few calls, so that `init` saves none that cannot answer."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from consolidator.base.errors import (
    EmptyReplyError,
    ModelError,
    RefusalError,
    ReplyError,
    ThinkingError,
    UsageError,
)
from consolidator.llm import prompts
from consolidator.llm.model import yes_or_no
from consolidator.llm.pool import Models
from consolidator.nightly import probes
from consolidator.verify.judges import nli
from healthchecks.checks import JUDGE_CANARY, judge_prefix_reuse
from healthchecks.probe import Answer

_LOG_LINES = 36  # with the system text, well past token 512, where some models stop reusing
_NO_WRITER = ThinkingError, RefusalError, EmptyReplyError
_NO_JUDGE = ThinkingError, RefusalError  # a weak model may well end its one token with nothing


@dataclass(frozen=True)
class Trial:
    model: str
    role: str
    answer: Answer
    cannot_answer: bool = False  # as opposed to answering badly or slowly
    answers_badly: bool = False  # as opposed to a slow or absent server


def try_models(models: Models) -> Iterator[Trial]:
    yield _tried(models.settings.model, "writer", partial(probes.check_writer, models), _NO_WRITER)
    for name in models.settings.judge_names:
        if not name.startswith(nli.PREFIX):
            yield _tried(name, "judge", partial(_judge, models, name), _NO_JUDGE)


def _tried(model: str, role: str, run: Callable[[], Answer], hopeless: tuple[type[ModelError], ...]) -> Trial:
    try:
        answer = run()
    except (ModelError, UsageError) as error:
        failure = Answer("fail", str(error))
        return Trial(model, role, failure, isinstance(error, hopeless), answers_badly=isinstance(error, ReplyError))
    return Trial(model, role, answer, answers_badly=answer.status == "fail")


def _judge(models: Models, name: str) -> Answer:
    answer = probes.check_judge(models, name)
    if answer.status == "fail" or (reuse := _prefix_reuse(models, name)).status == "ok":
        return answer
    return reuse if answer.status == "ok" else Answer("warn", f"{answer.detail} {reuse.detail}")


def _prefix_reuse(models: Models, name: str) -> Answer:
    """Two questions about one fresh log. Ollama counts reused tokens as read, so only the time tells."""
    model = models.get(name).for_probing()
    lines = [JUDGE_CANARY.format(room=100 + secrets.randbelow(800)) for _ in range(_LOG_LINES)]

    def seconds_to_read(claim: str) -> float:
        prompt = prompts.LOG.format(lines="\n".join(lines), task=prompts.JUDGE.format(claim=claim))
        before = model.usage["probe"].reading_seconds
        model.ask(yes_or_no("probe", prompt), lambda reply: reply)
        return model.usage["probe"].reading_seconds - before

    return judge_prefix_reuse(seconds_to_read(lines[0]), seconds_to_read(lines[-1]))
