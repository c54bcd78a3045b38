"""Takes out what must never reach a model, the store or a log.

A secret is told by its shape, or by two signs together: a credential word, and near it a value that looks chosen.
Looking random is never enough, since hashes and ids are what facts are made of.
Each search starts at a literal and is bounded or possessive, so time grows in line with the text.
"""

import re
from collections.abc import Iterator

from episodes.secrets import layouts, sentences, settings, shapes, syntax
from episodes.secrets.labels import is_the_verb_pass, labels_in
from episodes.secrets.values import MASK, Look, Span, look_of, replaced
from episodes.text import clean

__all__ = ["MASK", "has_unclosed_private", "mask", "masked_answer", "may_hide_several_lines", "redact"]

_MOST_PASSES = 8
_PRIVATE_TAG = re.compile(r"<(?<!`<)private(?:\s[^<>\n]{0,200})?>|</(?<!`</)private\s{0,9}>", re.IGNORECASE)
_DATA_URI = re.compile(r"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]++")


def redact(text: str) -> str:
    """What every reader does to a whole message, before it is split or shortened."""
    text = clean(text)
    return mask(_DATA_URI.sub("[image]", text) if ";base64," in text else text)


def mask(text: str, *, knows_verbs: bool = True) -> str:
    """Replace secrets with `[secret]` and remove `<private>` spans. Line breaks stay, so lines keep their numbers.

    Without `knows_verbs`, every "pass" is a label, as it was when a store's forgotten lines may have been masked.
    """
    if "<" in text:
        text = replaced(text, list(_private_spans(text)), "")
    # A mask shortens its line, which can bring another value within a label's reach.
    for _ in range(_MOST_PASSES):
        spans = _secrets(text, knows_verbs)
        if not spans:
            break
        text = replaced(text, sorted(spans), MASK)
    return text


def masked_answer(question: str, answer: str) -> str:
    """A bare reply has its credential word in the question."""
    if not question.endswith(("?", "？")) or len(answer.split()) != 1:
        return answer
    return MASK if mask(f"{question[:-1]} is {answer.strip()}").rstrip(".").endswith(MASK) else answer


def may_hide_several_lines(text: str) -> bool:
    """If not, the text can be masked in parts, cut at line breaks that no label reaches over (`layouts.may_reach`)."""
    return "PRIVATE KEY" in text or ("<" in text and bool(_PRIVATE_TAG.search(text)))


def has_unclosed_private(text: str) -> bool:
    return any(end > len(text) for _, end in _private_spans(text))


def _secrets(text: str, knows_verbs: bool) -> list[Span]:
    plain = text.encode("ascii", "replace")
    lowered = plain.lower().decode()  # unlike text.lower(), this moves no offset
    spans = [*shapes.prefixed_keys(text, plain), *syntax.secrets(text, lowered)]
    if "PRIVATE KEY" in text:
        spans += shapes.private_keys(text)
    if labels := labels_in(text, lowered):
        done = 0
        for label in labels:
            if label.start >= done:
                found = settings.value_of(text, label) or sentences.values_near(text, label)
                if found and knows_verbs and is_the_verb_pass(text, label):  # what is passed may still be a password
                    found = [(start, end) for start, end in found if look_of(text[start:end]) is Look.RANDOM]
                spans += found
                done = max([done, *(end for _, end in found)])
        spans += layouts.values_below(text, labels)
    return [(start, end) for start, end in spans if start < end and text[start:end] != MASK]


def _private_spans(text: str) -> Iterator[Span]:
    """A tag that is never closed hides all the rest: its span ends beyond the text."""
    depth = start = 0
    for tag in _PRIVATE_TAG.finditer(text):
        if not tag[0].startswith("</"):
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(text) + 1
