"""What a person's words are by their form, whatever they score."""

import re

from consolidator.picking.glossary import gloss
from consolidator.picking.statements import Statement
from consolidator.text.tokens.scan import UNSPACED_SCRIPTS

_REQUEST = re.compile(
    r"(?:^|[,:] |please )(?:can|could|would|will) you\b|, (?:ok|okay|please|alright)\?", re.IGNORECASE
)
_GLOSSED_REQUEST = re.compile(r"\b(?:can|could)\b(?!.(?:we|i)\b)", re.IGNORECASE)  # a gloss often loses the "you"
_ASSIGNS_A_CALL = re.compile(r"(?:\w+ )?[\w.]+ = (?:\w+ )?[\w.]+\(")
_STRING = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")
_PROSE = re.compile(rf"(?<!\S)(?:[^\W\d_]+ ){{2}}[^\W\d_]|[{UNSPACED_SCRIPTS}]")


def is_a_request(question: Statement) -> bool:
    """As in "Could you always …?", which asks for no answer."""
    asks = _REQUEST.search(question.text) or (question.is_foreign and _GLOSSED_REQUEST.search(gloss(question.text)))
    return question.role == "user" and bool(asks)


def is_code(text: str) -> bool:
    """Prompts hold code with no fence. A plain `retries = 3` may be an answer, so it is not counted."""
    return bool(_ASSIGNS_A_CALL.match(text)) and not _PROSE.search(_STRING.sub("", text))
