"""Is the fact on the source's side of a value: "at least 12" for "at most 12", "fell by 20%" for "rose by 20%"?"""

from collections.abc import Iterator
from typing import NamedTuple

from consolidator.text.tokens.token import Token, either_vouches
from consolidator.verify.checks.finding import quote
from consolidator.verify.checks.wording import SIDES, find
from consolidator.verify.evidence import LocatedClaim

_REACH = 40  # characters on each side of a value
_ORDERED = {"number", "quantity", "money", "date", "time", "version"}
_VALUE = "§"  # stands for it in the patterns


class _Side(NamedTuple):
    scale: str
    is_above: bool
    is_refused: bool  # "over 25MB is refused" says the same as "up to 25MB"


def other_sides(claim: LocatedClaim) -> Iterator[str]:
    for value in claim.tokens:
        claimed = _side(claim.text, value)
        if claimed is None:
            continue
        said = [
            (line, _side(line.line.text, each))
            for line in claim.evidence
            for each in line.tokens
            if either_vouches(each, value)
        ]
        opposite = claimed._replace(is_above=not claimed.is_above)
        if said and all(side == opposite for _, side in said):
            yield f'the fact is on the other side of "{value.text}": {quote(said[0][0])}'


def _side(text: str, value: Token) -> _Side | None:
    if value.kind not in _ORDERED:
        return None
    before, after = text[max(0, value.start - _REACH) : value.start], text[value.end : value.end + _REACH]
    around = f"{before.replace(_VALUE, ' ')} {_VALUE} {after.replace(_VALUE, ' ')}"
    around = " ".join(around.replace("`", "").replace("*", "").split())
    for scale, words in SIDES.items():
        found = [(each, side) for side in ("above", "below") for each in find(words[side], around)]
        if found:  # the longest, since "no more than" holds "more than"
            match, side = max(found, key=lambda each: len(each[0][0]))
            return _Side(
                scale, side == "above", bool(find("{negative}", around[: match.start()] + around[match.end() :]))
            )
    return None
