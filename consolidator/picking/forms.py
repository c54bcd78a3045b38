"""What a person's words are by their form, whatever they score."""

import re

from consolidator.picking.statements import Statement
from consolidator.picking.titles import readings_of
from consolidator.text.tokens.scan import UNSPACED_SCRIPTS

# A gloss often loses the "you".
_REQUEST = re.compile(
    r"\b(?:can|could|would|will)[ -](?!we |i )(?:\w+ )?(?:please )?(?:always|never|stop|from now)\b"
    r"|^from now on\b.{0,12} you\b|, (?:ok|okay|please|alright)\?",
    re.IGNORECASE,
)
_ASSIGNS_A_CALL = re.compile(r"""(?:\w+ )?[\w.]+ = (?:\w+ )?[\w.]+\(.*[);"']\Z""")
_STRING = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")
_PROSE = re.compile(rf"(?<!\S)(?:[^\W\d_]+ ){{2}}[^\W\d_]|[{UNSPACED_SCRIPTS}]")


def is_a_request(question: Statement) -> bool:
    """As in "Could you always …?", which asks for no answer."""
    return question.role == "user" and any(map(_REQUEST.search, readings_of(question.text, question)))


def is_pasted_code(statement: Statement) -> bool:
    """Prompts hold code with no fence. A plain `retries = 3`, or an answer, may be a fact."""
    text, is_offered = statement.text, statement.role == "user" and not statement.question
    return is_offered and bool(_ASSIGNS_A_CALL.match(text)) and not _PROSE.search(_STRING.sub("", text))
