"""Will it matter in a month? Code answers, so junk costs no judge's time."""

import re

from consolidator.checks.base import Finding
from consolidator.evidence import Claim

NAME = "lasting"
_GAP = r"(?:\S+ ){0,5}?"
_NUMBER = r"~?\d[\d,.]*[k%]?"
_WENT_WELL = (
    r"(?:passed|succeeded|(?:pass(?:es|ing)?|green|clean)(?=\W*$|,| (?:after|now|again|and|with|successfully)\b))"
)
_COUNT = rf"{_NUMBER} (?:\w+ )?\w+s"
# Nobody chooses a number such as 14,361: it was counted.
_LARGE_COUNT = r"(?:\d{1,3}(?:,\d{3})+|\d{3,})(?<!0)(?<!128)(?<!256)(?<!512)(?<!024)(?<!048)(?<!096) (?:\w+ )?\w{3,}s"
_JUNK = {
    "a test run": [
        rf"\b(?:tests?|suite|lint\w*|checks|ci|build|formatting) {_GAP}{_WENT_WELL}",
        rf"\b(?:ran|reran|re-ran|running) {_GAP}(?:tests?|linter|suite)\b|\btests (?:was|were) (?:re-?)?run\b",
        r"^(?:verified|tested|checked) (?:\w+ ){0,2}(?:with|by|using|locally)\b|\b(?:still|now|all) pass(?:es)?\b",
        r"^(?:confirmed|verified|checked) .*\b(?:pass(?:es|ed)?|works?|builds?|compiles?)\b",
        r"^(?:confirmed|verified|checked) .*\bas (?:intended|expected)\b|\b(?:verified|tested|checked) (?:ok|fine)\b",
        r"\b(?:\d+|\w+ new) (?:new )?(?:\S+ )?tests\b",
    ],
    "a counter or a score of the moment": [
        rf"{_NUMBER} (?:\S+ ){{0,2}}(?:pending|unread|remaining|outstanding|queued|completed)\b",
        rf"\b(?:score|metric|tally|streak)s? {_GAP}\(?{_NUMBER}|\b{_NUMBER} (?:\w+ )?(?:so far|to date)\b",
        rf"\b(?:currently|so far|today) (?:has|holds|at|stands at|contains) {_NUMBER}",
        rf"\b{_LARGE_COUNT},? (?:and |with )?{_LARGE_COUNT}\b",
        rf"\b(?:stable|steady|healthy|unchanged) (?:with|at) {_LARGE_COUNT}",
        rf"\b(?:now|currently) (?:has|holds|contains) {_LARGE_COUNT}",
        rf"\b(?:reached|grew to|is up to|is at|is now at) {_COUNT}\b|\b(?:an? \w* ?increase|decrease) of \d",
    ],
    "a status report": [
        r"\b(?:is|are|was|were|remains?|looks?) (?:\w+ )?(?:healthy|fine|trending|in progress|pending)\b",
        r"\b(?:doing|working|functioning) (?:well|fine|properly)\b|\bno (?:\w+ )?(?:issues|problems)\b",
        rf"\b(?:tasks?|items?|tickets?) {_GAP}(?:pending|remain\w*|added to the queue)\b|\bin progress\W*$",
        r"\bpending(?: \w+)?\W*$|\b(?:to investigate|(?:is|are) investigating|under investigation)\b",
        rf"\b(?:completed|finished|ran) {_GAP}(?:at \d\d?:\d\d|today|successfully\W*$)",
    ],
    "a to-do list's bookkeeping": [
        rf"\b(?:added|queued) {_GAP}(?:tasks?|tickets?|to-?dos?|p\d items?)\b|\bp\d (?:tasks?|items?|priorit)",
        r"\b(?:tasks|tickets|to-?dos) (?:were |have been )?(?:added|queued|filed)\b",
    ],
    "routine upkeep": [
        r"^(?:added|updated|extended|wrote) (?:\S+ ){0,3}?(?:tests|test coverage|docs|documentation)\b",
        r"^(?:\S+ ){0,3}?(?:tests|docs|documentation) (?:was|were|is now|ha\w+ been) (?:added|updated|extended)\b",
    ],
    "version-control routine": [
        r"(?<!is )(?<!are )\bcommitted\b(?! to)|\band pushed\b",
        rf"\bpushed {_GAP}(?:branch|origin|main|master)\b",
        r"\bcommit \W?[0-9a-f]{7,40}\b|\bno (?:pr|pull request)\b|\b(?:on|at) line \d+",
    ],
    "a report that nothing happened": [
        r"^(?:no(?: \w+){1,3}|nothing) (?:was|were) (?:made|taken|added|removed|fixed|changed|mentioned|specified)\b",
    ],
    "small talk": [
        r"^(?:the )?(?:user|assistant) (?:provided|supplied|gave|answered|replied|responded)\b",
        r"^(?:the )?(?:user|assistant) (?:said (?:hello|hi|thanks)|thanked|greeted|apologi[sz]ed|offered|acknowledged)",
        r"^(?:the )?(?:user|assistant) (?:asked (?:if|whether|when|what|why|how|about)|checked|read|looked|will)\b",
        r"^(?:thanks|thank you|hello|hi|good (?:morning|night)|let me|let's)\b",
        r"\b(?:had|went (?:out )?(?:for|to)) (?:lunch|coffee|a walk)\b|\brest of the (?:day|night)\b",
    ],
}
_PATTERNS = {kind: re.compile("|".join(signs), re.IGNORECASE) for kind, signs in _JUNK.items()}
# A reason, a rule or a limit lasts, whatever else the sentence holds.
_LASTS = re.compile(
    r"\b(?:because|caused?|due to|so that|to (?:prevent|avoid|stop)|instead of|must|never|always|(?<!, )only|every"
    r"|whenever|unless|when|if|decided|threshold|limit\w*|default\w*|requir\w+|version|pinned|set to"
    r"|rate of|costs?|price)\b",
    re.IGNORECASE,
)


def check(claim: Claim) -> Finding:
    for kind, pattern in _PATTERNS.items():
        if (found := pattern.search(claim.text)) and not _LASTS.search(claim.text):
            return Finding(NAME, "drop", f'junk: {kind} ("{found[0]}")', "junk")
    return Finding(NAME, "keep", "no sign of a passing remark")
