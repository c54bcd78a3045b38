"""The headings and lead-ins above a statement, in the short form that a quote can stand under."""

import re
from collections.abc import Iterator

from consolidator.picking.blocks import is_heading, is_row, plain
from consolidator.picking.framing import CROSSES, standing_words, turning_words
from consolidator.picking.glossary import gloss
from consolidator.picking.stamps import without_stamps
from consolidator.picking.statements import Statement
from consolidator.picking.wrapping import COLONS, breaks_off
from consolidator.text.relative_dates import opens_a_routine, with_absolute_dates
from consolidator.text.splitting import leans_on_context
from consolidator.text.tokens.dates import WEEKDAYS
from consolidator.text.words import sentences_of, stems_of
from episodes.markdown.stamps import entry_stamp, says_nothing_else
from episodes.text import ELLIPSIS, shorten

LONGEST_SUBJECT = 70
_LONGEST_TITLE = 120  # one is cut only beyond this
_END_OF_A_LEAD_IN = 90
# A heading of nothing but these says what kind of entry follows, and not what it is about.
SECTION_WORDS = stems_of(
    "key main major important critical current new other additional final daily today morning afternoon evening night "
    "session log journal worklog memory notes summary overview context details status state results findings insights "
    "devlog diary "
    "lessons learned learnings takeaways decisions made changes changed actions taken work done completed accomplished "
    "accomplishments happened events activities updates progress fix fixes fixed applied issues problem root cause "
    f"solution features files created modified built technical implementation part utc {' '.join(WEEKDAYS)}"
)
_NUMBERING = re.compile(rf"^[\W_]*?(?=[\w`\"'(\[/~.${CROSSES}])(?:\d[\d.]*[.)] )?")
_EMPTY_BRACKETS = re.compile(r"(?<!\w)[(\[][\W_]*[)\]]|（\W*）")
_COUNTED_PART = re.compile(r"^(?:session|part) \d+ [-–—] ", re.IGNORECASE)
TICK = re.compile(r"^(?:\[[xX✓✔]\]|DONE) +")


def titles_above(statement: Statement) -> Iterator[str]:
    """Nearest first."""
    for line in reversed(statement.above):
        if not is_row(line) and not _is_only_a_stamp(line.text):
            text, is_a_heading = _leading_part(plain(line.text), statement), line.text.startswith("#")
            yield _title(text if is_a_heading else dated(text, statement), statement, is_a_heading=is_a_heading)


def heading_of(statement: Statement) -> str | None:
    """The nearest one that names something."""
    headings = filter(is_heading, reversed(statement.above))
    titles = (_title(plain(line.text), statement, is_a_heading=True) for line in headings)
    return next((title for title in titles if names_something(title)), None)


def names_something(title: str) -> bool:
    return bool(stems_of(title) - SECTION_WORDS)


def dated(text: str, statement: Statement) -> str:
    changed = with_absolute_dates(text, statement.lines[0].time.date())
    return text if changed != text and any(opens_a_routine(line.text) for line in statement.above) else changed


def readings_of(text: str, statement: Statement) -> list[str]:
    """For patterns that know English. A heading above a foreign statement may be in either language."""
    return [text, gloss(text)] if statement.is_foreign else [text]


def turning_words_in(text: str, statement: Statement) -> set[str]:
    return set().union(*map(turning_words, readings_of(text, statement)))


def _is_only_a_stamp(text: str) -> bool:
    """Asked of the line as written: `plain` takes the 4 of "## 4. Januar" for a list's number."""
    return bool((stamp := entry_stamp(text)) and says_nothing_else(stamp))


def _leads_on(text: str) -> bool:
    return text.endswith(COLONS) or breaks_off(text)


def _leading_part(text: str, statement: Statement) -> str:
    """Of "Build is clean. The parser now:" only the end leads to the list, unless what comes before turns it."""
    sentences = sentences_of(text) if _leads_on(text) else []
    starts = [at for at, each in enumerate(sentences) if names_something(each) and not leans_on_context(each)]
    if not starts:
        return text
    start = starts[-1]
    if len(text) <= LONGEST_SUBJECT + _END_OF_A_LEAD_IN and turning_words_in(" ".join(sentences[:start]), statement):
        return text
    while start and turning_words_in(sentences[start - 1], statement):
        start -= 1
    return " ".join(sentences[start:])


def _title(text: str, statement: Statement, *, is_a_heading: bool) -> str:
    # A lead-in's end says what its items are: "It is safe only if:".
    end = _END_OF_A_LEAD_IN if _leads_on(text) and not is_a_heading else 0
    text = without_stamps(text) if is_a_heading else TICK.sub("", text)
    text = _NUMBERING.sub("", _EMPTY_BRACKETS.sub("", text), count=1)
    text = _COUNTED_PART.sub("", text)
    before, _, aside = text.partition(" (")
    is_too_long = len(text) > LONGEST_SUBJECT and not end
    may_be_cut = is_too_long or text.count("(") > text.count(")")
    if may_be_cut and not (turning_words_in(aside, statement) or standing_words(f"({aside}")):
        text = before
    cut = shorten(" ".join(text.split()).rstrip(" :：.,·-–—~✅"), LONGEST_SUBJECT if end else _LONGEST_TITLE, end)
    return cut.replace(f"\n{ELLIPSIS}", "")
