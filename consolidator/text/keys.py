"""What a text is looked up by."""

import hashlib
import re
from dataclasses import dataclass

from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import STOP_WORDS, fold, stems_of, words_of

_LONGEST_TERM = 200
_COMPOUND = re.compile(r"(?<!\w)\w+(?:[./:@-]\w+)+|(?<!\w)\w*[\d_]\w*", re.ASCII)
_LATER_PART = re.compile(r"(?<=[./:@_-])(?=[a-z])")
_MOST_PARTS = 8
_NEGATION = re.compile(r"\b[a-z]+n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    """One thing that a query asks for."""

    text: str
    forms: frozenset[str] = frozenset()  # other ways to write it
    is_literal: bool = False  # a number, a path or the like


def text_key(text: str) -> str:
    """Equal for exact repeats. Letter case counts, except for the first letter: `/srv/Shop` is not `/srv/shop`."""
    plain = " ".join(text.replace("`", "").split()).rstrip(".")
    return hashlib.sha256((plain[:1].lower() + plain[1:]).encode()).hexdigest()[:24]


def index_terms(text: str) -> set[str]:
    """A fact's stems, and all that its hard tokens vouch for: `src/app.py` is found by `app.py`."""
    forms = {form.lower() for token in hard_tokens(text) for form in token.offers}
    return {term[:_LONGEST_TERM] for term in stems_of(text) | forms}


def search_words(text: str) -> set[str]:
    """Unstemmed, so that any start finds them. A compound has its ends too: `ferry.example.com` has `example.com`."""
    found = _plain_words(text)
    for token in hard_tokens(text):
        # A number also offers itself joined to the word before it, which would only swell the index.
        found |= {fold(form) for form in token.offers if not (token.kind == "number" and form[:1].isalpha())}
    for compound in (each for each in _COMPOUND.findall(fold(text)) if not each.replace("-", "").isalpha()):
        starts = [0, *(part.start() for part in _LATER_PART.finditer(compound))]
        found |= {compound[start:] for start in starts[-_MOST_PARTS:]}
    return {word[:_LONGEST_TERM] for word in found if word and not word.endswith("/any")}


def query_terms(query: str) -> list[Term]:
    terms, rest = [], query
    for token in hard_tokens(query):
        if query[: token.start].rstrip("\"'").endswith("=") and not hard_tokens(token.text):
            continue  # a fact may have the words of mode=dry-run in prose
        text, forms = fold(token.text)[:_LONGEST_TERM], frozenset(fold(form)[:_LONGEST_TERM] for form in token.means)
        if text not in STOP_WORDS:
            terms.append(Term(text, forms, is_literal=not text.replace(" ", "").isalpha()))
        rest = rest[: token.start] + " " * len(token.text) + rest[token.end :]
    # In small letters, or `PostgreSQL` would ask for "postgre" and "sql" too.
    return list(dict.fromkeys([*terms, *(Term(word[:_LONGEST_TERM]) for word in sorted(_plain_words(rest.lower())))]))


def _plain_words(text: str) -> set[str]:
    return {word for word in words_of(_NEGATION.sub(" ", text)) - STOP_WORDS if len(word) > 1}
