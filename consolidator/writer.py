"""Has a model propose facts about one window."""

from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from consolidator import prompts
from consolidator.errors import ReplyError
from consolidator.models.model import Model, Question, Reply
from consolidator.passage import Passage
from episodes.secrets import mask
from episodes.text import clean

MOST_FACTS = 10
REPLY_TOKENS = 800


class _Fact(BaseModel):
    line: int
    fact: str  # no maxLength: the grammar would cut it off mid-word, in valid JSON


class _Facts(BaseModel):
    facts: list[_Fact]


_SCHEMA = {
    "type": "object",
    "properties": {"facts": {"type": "array", "maxItems": MOST_FACTS, "items": _Fact.model_json_schema()}},
    "required": ["facts"],
}


@dataclass(frozen=True)
class Proposal:
    text: str
    hint: tuple[int, ...]  # line numbers of the episode


def write_facts(model: Model, passage: Passage) -> list[Proposal]:
    shown = passage.window.shown
    task = prompts.WRITE.format(project=passage.project_name or "this")
    facts = model.ask(Question("writer", prompts.about(shown, task), REPLY_TOKENS, _SCHEMA), _parse)
    proposals = {tidy(fact.fact): (shown[fact.line - 1].n,) if 0 < fact.line <= len(shown) else () for fact in facts}
    return [Proposal(text, hint) for text, hint in proposals.items()]


def tidy(sentence: str) -> str:
    return " ".join(mask(clean(sentence)).split())


def _parse(reply: Reply) -> list[_Fact]:
    try:
        facts = _Facts.model_validate_json(reply.text).facts
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise ReplyError(f"The writer's reply is malformed ({cause}). Try another model.") from None
    if facts and not any(fact.fact.strip() for fact in facts):
        raise ReplyError("The writer's facts are all empty. Try another model.")
    return facts
