"""Is each hard token in the cited lines, as a whole token?"""

import re
from itertools import chain

from rapidfuzz import fuzz

from consolidator.picking.blocks import plain
from consolidator.text.relative_dates import with_absolute_dates
from consolidator.text.tokens import dates
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.tokens.token import Token
from consolidator.text.words import sentences_of
from consolidator.verify.checks import counts, periods
from consolidator.verify.checks.finding import Finding, quote
from consolidator.verify.evidence import LocatedClaim
from consolidator.verify.passage import SourceLine

NAME = "hard-tokens"
_LOOKS_ALIKE = 75
_NUMERIC = {"number", "quantity", "money"}
_PAST = re.compile(
    r"\b(?:\w{2,}ed|was|were|had|did|went|ran|made|sent|began|took|gave|got|built|wrote|broke|fell|rose|chose|found"
    r"|paid|met|left|came|became|set|put|cut|lost|won|sold|bought|held|kept|told|said|spoke|shut|split|threw)\b"
)
_NOT_PAST = re.compile(
    r"\b(?:is|are|will|shall|would|should|must|due|scheduled|planned|expected|supposed|going"
    r"|(?:end|expire|start|begin|renew|launche|run|ship|open|close|goe|fall|happen|take|arrive)s"
    r"|expired|lapsed|to (?:end|expire|start|begin|renew|launch|run|ship|open|close|go|be))\b"
)
_ANOTHER_TIME = re.compile(
    rf"\b(?:(?:last|next|previous) (?:week|month|year|quarter|spring|summer|autumn|fall|winter)|ago|a while back"
    rf"|(?:in|since) (?:{'|'.join(dates.MONTHS)}|(?:19|20)\d\d))\b",
    re.IGNORECASE,
)
_DATES_AN_EVENT = re.compile(r"(?:\b(?:on|in|as of)|\()\s*(?:the\s+|\w+day,?\s+)?$")
_DOUBTS = (
    counts.other_counts,
    counts.other_times,
    counts.other_foreign_counts,
    periods.other_periods,
    periods.other_weekdays,
)
_NONE = Finding(NAME, "keep", "no hard tokens")


def check(claim: LocatedClaim) -> Finding:
    faults = [_fault(claim, token) for token in unsupported(claim)]
    if faults:
        # An invention outranks a slip, since it is the graver fault.
        return min(faults, key=lambda fault: fault.label != "invented")
    for words, line, other in chain.from_iterable(doubts(claim) for doubts in _DOUBTS):
        reason = f'"{words}" is not in the cited lines; line {line.line.n} has "{other}"'
        return Finding(NAME, "review", reason, "mismatched", words, other)
    if not claim.tokens:
        return _NONE
    return Finding(NAME, "keep", "in the cited lines: " + ", ".join(token.text for token in claim.tokens))


def unsupported(claim: LocatedClaim) -> list[Token]:
    missing = [
        token
        for token in claim.tokens
        if not any(claim.passage.holds(line, token) for line in claim.evidence) and not _is_own_date(claim, token)
    ]
    as_quoted = _values_as_quoted(claim) if missing and claim.is_quote else ()
    return [token for token in missing if token.text not in as_quoted]


def _values_as_quoted(quote: LocatedClaim) -> set[str]:
    """Code joins wrapped lines and writes dates out. That is no invention, even under `strict`."""
    joined = " ".join(plain(each.line.text) for each in quote.cited)
    day = quote.evidence[0].line.time.date()
    texts = (joined, *(with_absolute_dates(sentence, day) for sentence in sentences_of(joined)))
    return {token.text for text in texts for token in hard_tokens(text)}


def _is_own_date(claim: LocatedClaim, token: Token) -> bool:
    """What a log reports as done, with no date of its own, happened on the day it was written."""
    if claim.passage.strict or token.kind not in {"date", "number"} or not claim.evidence:
        return False
    own = dates.forms_of(claim.evidence[0].line.time.date())
    other_dates = {form for form in claim.evidence[0].offers if form.startswith("date:")} - own
    if _ANOTHER_TIME.search(claim.evidence[0].line.text):
        return False
    before = claim.text[: token.start].lower()
    sentence = claim.text.lower() if len(before.split()) <= 2 else before  # "On 2 March, we shipped"
    in_the_past = _PAST.search(sentence) and not _NOT_PAST.search(sentence)
    return bool(
        token.means & own
        and not other_dates
        and (in_the_past or before.endswith("as of "))
        and _DATES_AN_EVENT.search(before)
    )


def _fault(claim: LocatedClaim, token: Token) -> Finding:
    elsewhere = next(iter(claim.passage.holders(token)), None)
    rival = _rival(claim, token)
    if rival:
        line, other = rival
        reason = f'wrong-value: "{token.text}" is not in the cited lines; line {line.line.n} has "{other}"'
        return Finding(NAME, "drop", reason, "wrong-value", token.text, other)
    where = f"is only on line {elsewhere.line.n}, about something else" if elsewhere else "is not in the source"
    if claim.evidence and token.kind == "date" and token.means & dates.forms_of(claim.evidence[0].line.time.date()):
        where = "is only the day that the log was written"
    nearest = claim.evidence[0] if claim.evidence else None
    reason = f'invented: "{token.text}" {where}' + (f"; {quote(nearest)}" if nearest else "")
    return Finding(NAME, "drop", reason, "invented", token.text, nearest.line.text if nearest else None)


def _rival(claim: LocatedClaim, token: Token) -> tuple[SourceLine, str] | None:
    """The source's token that this one stands in for: of its kind and in the cited lines, or much like it anywhere."""
    used = set().union(*(claim.passage.forms(each) for each in claim.tokens if each is not token))
    rivals = []
    for line in claim.passage.lines:
        for other in line.tokens:
            likeness = fuzz.ratio(token.text.lower(), other.text.lower())
            same_kind = other.kind == token.kind
            related = same_kind or {other.kind, token.kind} <= _NUMERIC or likeness >= _LOOKS_ALIKE
            cited = line in claim.evidence
            is_free = used.isdisjoint(other.means) and other.text != token.text
            if related and is_free and (cited or likeness >= _LOOKS_ALIKE):
                rivals.append((likeness + 30 * cited + 30 * same_kind, line, other.text))
    if token.kind == "date":
        rivals += [(0, line, word[0]) for line in claim.evidence if (word := dates.RELATIVE.search(line.line.text))]
    return max(rivals, key=lambda rival: rival[0])[1:] if rivals else None
