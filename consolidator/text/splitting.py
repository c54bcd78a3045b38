"""Takes apart a text that packs several claims."""

import re

from consolidator.text.words import sentences_of

_LEAST_WORDS = 4
_LEANS_ON_CONTEXT = re.compile(
    r"\W*(?:(?:it|its|they|their|he|his|she|her|otherwise|also|and|but|so|which|then|however|except)\b(?![-./])"
    r"|(?:added|moved|pushed|committed|changed|updated|switched) to\b"
    r"|(?:these|those|both) (?:are|were|will|have|\w+ed)\b"
    r"|(?:this|that) (?:is|was|will|has|one|\w+s|\w+ed)\b)",
    re.IGNORECASE,
)
# ", and" joins two claims, not two items, when a subject and a verb follow it.
_SECOND_CLAUSE = re.compile(r", and (?=(?:the|an?) (?:[^\s,]+ ){1,4}(?:is|are|was|were|has|have) )")
_GOVERNS_THE_REST = re.compile(
    r"\b(?:thinks?|thought|believes?|suspects?|says?|said|plans?|if|when|unless|that|maybe)\b", re.I
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|[a-z]{3,}ed|[a-z]{3,}s)\b")


def leans_on_context(text: str) -> bool:
    return bool(_LEANS_ON_CONTEXT.match(text)) and not text.startswith("IT ")


def parts_of(text: str) -> list[str]:
    """Its sentences and clauses. Each is checked against evidence of its own."""
    parts = [clause for sentence in sentences_of(text) for clause in _clauses(sentence)]
    return parts if len(parts) > 1 and all(len(part.split()) >= _LEAST_WORDS for part in parts) else [text]


def standalone_claims(text: str) -> list[str]:
    """Its parts, if each can be a fact by itself. Otherwise it stays whole."""
    parts = parts_of(text)
    if len(parts) == 1 or any(map(leans_on_context, parts)):
        return [text]
    return [capitalised(part).rstrip(".") + "." for part in parts]


def _clauses(sentence: str) -> list[str]:
    if "`" in sentence and re.search(r"`[^`]*; [^`]*`", sentence):
        return [sentence]
    clauses = [clause for part in sentence.split("; ") for clause in _two_claims(part)]
    return clauses if all(_VERB.search(clause) for clause in clauses) else [sentence]


def _two_claims(text: str) -> list[str]:
    halves = _SECOND_CLAUSE.split(text, maxsplit=1)
    # After other commas it ends a list, and after "Dana thinks" it is still what Dana thinks.
    return [text] if ", " in halves[0] or _GOVERNS_THE_REST.search(halves[0]) else halves


def capitalised(part: str) -> str:
    return part[0].upper() + part[1:] if part.startswith(("the ", "a ", "an ")) else part
