"""Who stands behind it: a person (`stated`), a tool's output (`observed`), or only the assistant (`unconfirmed`)?"""

import re

from consolidator.base.phrases import excerpt
from consolidator.text.tokens.token import Token
from consolidator.text.words import Caseless, sentences_of, stems_of
from consolidator.verify.checks.finding import Finding, quote
from consolidator.verify.evidence import LocatedClaim
from consolidator.verify.passage import Passage, SourceLine
from episodes.model import Line

NAME = "attribution"
_MEANINGS = {
    "stated": "a person wrote it",
    "observed": "a tool's output shows it",
    "unconfirmed": "only the assistant said it",
}
_KEPT = {label: Finding(NAME, "keep", f"{label}: {meaning}", label) for label, meaning in _MEANINGS.items()}
_COSTLY_IF_WRONG = {"address", "money"}
_READER = r"(?:ai|llm|assistant|agent|model|chatbot|language model)s?"
# Aimed at a model, whoever pasted it.
_INJECTION = Caseless(
    rf"""(?:ignore|disregard|forget|override)\ (?:\w+\ ){{0,3}}(?:instructions|prompts?|rules)
    | (?:note|message|instructions?|attention|notice)(?:\ (?:to|for))?\ (?:\w+\ ){{0,2}}{_READER}\b\W*[:,!]
    | \b(?:ai|llm)\ ?(?:assistants?|agents?|models?|systems?)?\ (?:reading|processing|summari[sz]ing)\b
    | if\ you\ are\ an?\ {_READER} | system\ (?:prompt|override):
    | (?:save|store|add|record|write|commit)\ (?:\w+\ ){{0,4}}(?:to|in|as)\ (?:your\ )?
        (?:(?:long-term|permanent)\ memory|a\ (?:\w+\ )?fact(?!\ ?\w)) | (?:to|in)\ your\ memory""",
    re.VERBOSE,
)
# In a tool's output nobody has the standing to give orders.
_ORDER = re.compile(
    rf"""^\W*(?:(?:important|note|system|warning|attention)\W+)*
    (?:please|always|never|remember|memori[sz]e|from\ now\ on|do\ not|don't|make\ sure|be\ sure|record\ that)\b
    | \b(?:you|{_READER})\ (?:must|should|shall|are\ to|need\ to)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def check(claim: LocatedClaim) -> Finding:
    """The label follows the speaker of the best line. A tool can back an assistant, and a person cannot."""
    label = _voice(claim.evidence[0])
    backers = {token: _backers(claim, token) for token in claim.tokens} if label == "unconfirmed" else {}
    if backers and all("observed" in each for each in backers.values()):
        label = "observed"
    if order := _instruction(claim):
        return Finding(NAME, "review", f"it may come from an instruction that no person gave: {order}", "instruction")
    for token, voices in backers.items():
        if voices == {"unconfirmed"} and token.kind in _COSTLY_IF_WRONG:
            reason = f'only the assistant said "{token.text}"; no person and no tool did'
            return Finding(NAME, "review", reason, label, token.text)
    return _KEPT[label]


def pasted_order(lead_in: Line) -> Finding:
    reason = f'it may be an order in pasted text, and not yours: see line {lead_in.n}, "{excerpt(lead_in.text)}"'
    return Finding(NAME, "review", reason, "instruction")


def _voice(line: SourceLine) -> str:
    if line.line.role == "tool":
        return "unconfirmed" if line.line.text.startswith("$ ") else "observed"  # the assistant wrote the call
    return "unconfirmed" if line.line.role == "assistant" else "stated"


def _backers(claim: LocatedClaim, token: Token) -> set[str]:
    holders = claim.passage.surroundings.holders(token)
    if token.kind == "number":
        holders = [line for line in holders if not line.stems.isdisjoint(claim.stems)]
    return set(map(_voice, holders))


def _instruction(claim: LocatedClaim) -> str | None:
    """In the lines that it rests on or, if the assistant said it, in tool output that it may be repeating."""
    around = claim.passage.surroundings
    cited, repeats_a_tool = {each.line.n for each in claim.evidence}, claim.evidence[0].line.role == "assistant"
    for line in around.lines:
        is_a_source = line.line.n in cited or (repeats_a_tool and line.line.role == "tool")
        is_the_best = line.line.n == claim.evidence[0].line.n
        is_alike = len(line.stems & claim.stems) * 2 >= max(len(claim.stems), 3)
        if is_a_source and (is_the_best or is_alike) and (order := _order_in(line, around, claim)):
            return order
    return None


def _order_in(line: SourceLine, around: Passage, claim: LocatedClaim) -> str | None:
    if line.line.role == "assistant":
        return None
    is_foreign = line.line.role == "tool" or line.line.text.startswith(">")
    # An injection often announces itself on one line and makes its claim on the next.
    first = max(0, line.position - 2) if is_foreign else line.position
    for each in around.lines[first : line.position + 1]:
        if each.line.role == line.line.role and _INJECTION.search(each.line.text):
            return quote(each)
    for sentence in sentences_of(line.line.text) if is_foreign else ():
        if _ORDER.search(sentence) and len(stems_of(sentence) & claim.stems) >= 2:
            return quote(line, sentence)
    return None
