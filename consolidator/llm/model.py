"""One model on a server: the same options for every call, and only whole replies."""

import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, TypeVar

import ollama

from consolidator.base.errors import (
    EmptyReplyError,
    PromptTooLongError,
    ReplyError,
    ThinkingError,
    UnfinishedReplyError,
)
from consolidator.base.fingerprint import fingerprint
from consolidator.base.logging import logger
from consolidator.base.model_catalog import one_that_works
from consolidator.llm.cache import Cache
from consolidator.llm.prompts import SYSTEM
from consolidator.llm.server import Identity, Server

T = TypeVar("T")
_COUNTING = threading.Lock()
_ROOM_FOR_MARKS = 8  # tokens, for a one-word answer that opens with `**`, a fence or an empty thought
_THINK, _END_OF_THOUGHT = "<think>", "</think>"
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Reply:
    text: str
    first_token_logprobs: dict[str, float]  # empty where the server gives none


@dataclass(frozen=True)
class Question:
    stage: str
    prompt: str
    most_tokens: int
    system: str = SYSTEM
    one_word: bool = False  # the first token is the answer, so the reply may stop there
    may_be_cut_off: bool = False  # only its start is used


def yes_or_no(stage: str, prompt: str, system: str = SYSTEM) -> Question:
    return Question(stage, prompt, 1, system, one_word=True)


@dataclass
class Usage:
    calls: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    written_tokens: int = 0
    seconds: float = 0
    reading_seconds: float = 0  # the part of them that went on prompts


@dataclass
class Habits:
    """What a model's replies have shown so far."""

    answers_at_once: bool = False
    lacks_logprobs: bool = False


@dataclass
class Model:
    server: Server
    identity: Identity
    context_tokens: int
    cache: Cache | None
    usage: defaultdict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    stage: str | None = None  # overrides each question's
    habits: Habits = field(default_factory=Habits)

    def for_probing(self) -> "Model":
        """The same model and options with no cache. Its calls are counted apart from those on episodes."""
        return replace(self, cache=None, stage="probe")

    def ask(self, question: Question, parse: Callable[[Reply], T]) -> T:
        """`parse` raises `ReplyError` for a reply that it cannot use, and such a reply is never cached."""
        request = self._request(question)
        key = fingerprint(self.identity.digest, self.identity.server_version, request)
        if self.cache and (saved := self.cache.get(key, Reply)):
            self._count(question, cached=1)
            return parse(saved)
        try:
            reply, answer = self._answer(question, request, parse)
        except PromptTooLongError:
            raise
        except ReplyError as error:
            logger().info("asking again", stage=question.stage, cause=str(error))
            # At temperature 0 the same loop would come back tonight and every night.
            request["options"] |= {"temperature": 0.4, "seed": datetime.now(UTC).toordinal()}
            request["options"]["num_predict"] = max(question.most_tokens, _ROOM_FOR_MARKS)
            reply, answer = self._answer(question, request, parse)
        if self.cache:
            self.cache.put(key, asdict(reply))
        return answer

    def _request(self, question: Question) -> dict[str, Any]:
        options = {"temperature": 0, "num_ctx": self.context_tokens, "num_predict": question.most_tokens}
        # A penalty, Ollama's default or the model's own, makes it avoid the names and numbers that it should copy.
        options |= {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}
        request = {"model": self.identity.name, "system": question.system, "prompt": question.prompt, "think": False}
        extras = {"logprobs": True, "top_logprobs": 10} if question.one_word else {}
        return request | extras | {"options": options}

    def _answer(self, question: Question, request: dict[str, Any], parse: Callable[[Reply], T]) -> tuple[Reply, T]:
        response = self._call(question, request)
        reply = _reply(question, response, has_room=request["options"]["num_predict"] > question.most_tokens)
        try:
            self._require_whole(question, response)
            answer = parse(reply)
        except PromptTooLongError:
            raise
        except ReplyError as error:
            if self._was_thinking(question, response):
                name = self.identity.name
                raise ThinkingError(
                    f"{name} gave no answer: this model always thinks first, even when it is told not to. "
                    f"Use one that answers at once, such as {one_that_works(name)}."
                ) from error
            raise
        self.habits.answers_at_once |= not _shows_thought(question, response)
        self.habits.lacks_logprobs |= question.one_word and not reply.first_token_logprobs
        return reply, answer

    def _was_thinking(self, question: Question, response: ollama.GenerateResponse) -> bool:
        if _shows_thought(question, response):
            return True
        # Where the template opens the thought, it looks like any other text that runs out of tokens.
        may_be_thought = response.done_reason == "length" and not self.habits.answers_at_once
        return may_be_thought and self.server.can_think(self.identity.name)

    def _call(self, question: Question, request: dict[str, Any]) -> ollama.GenerateResponse:
        started = time.monotonic()
        try:
            response = self.server.generate(request)
        finally:
            self._count(question, calls=1, seconds=time.monotonic() - started)
        self._count(
            question,
            prompt_tokens=response.prompt_eval_count or 0,
            written_tokens=response.eval_count or 0,
            reading_seconds=(response.prompt_eval_duration or 0) / 1e9,
        )
        return response

    def _count(self, question: Question, **amounts: float) -> None:
        with _COUNTING:
            usage = self.usage[self.stage or question.stage]
            for name, amount in amounts.items():
                setattr(usage, name, getattr(usage, name) + amount)

    def _require_whole(self, question: Question, response: ollama.GenerateResponse) -> None:
        name, text = self.identity.name, response.response or ""
        if (response.prompt_eval_count or 0) + (response.eval_count or 0) >= self.context_tokens:
            raise PromptTooLongError(f"The context of {name} filled up, so text was lost. Raise `context_tokens`.")
        if not response.done:
            message = f"The reply of {name} was aborted, as happens when it loops. Try another model."
            raise UnfinishedReplyError(message, text)
        may_be_cut_off = question.one_word or question.may_be_cut_off
        if response.done_reason != "stop" and not (may_be_cut_off and response.done_reason == "length"):
            message = f"The reply of {name} was cut off ({response.done_reason}). Try another model."
            raise UnfinishedReplyError(message, text)
        if not text.strip():
            raise EmptyReplyError(f"The reply of {name} was empty. Try another model, such as {one_that_works(name)}.")


def _shows_thought(question: Question, response: ollama.GenerateResponse) -> bool:
    """A tag that the log itself holds may only be a copy."""
    tags = (tag for tag in (_THINK, _END_OF_THOUGHT) if tag not in question.prompt)
    return bool(response.thinking) or any(tag in (response.response or "") for tag in tags)


def _reply(question: Question, response: ollama.GenerateResponse, *, has_room: bool) -> Reply:
    """Without a finished thought. A one-word answer that was given room starts at its first word."""
    text, tokens = response.response or "", list(response.logprobs or ())
    if _END_OF_THOUGHT not in question.prompt:
        text = text.rpartition(_END_OF_THOUGHT)[2]
    if has_room:
        word = _WORD.search(text)
        text = word[0] if word else text
        tokens = [each for each in tokens if _WORD.search(each.token) and each.token not in (_THINK, _END_OF_THOUGHT)]
    first = (tokens[0].top_logprobs or ()) if tokens else ()
    return Reply(text, {choice.token: choice.logprob for choice in first})
