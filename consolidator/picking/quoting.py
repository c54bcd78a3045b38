"""A statement's own words as a fact: under their subject, and with relative dates as dates."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from consolidator.picking.blocks import LONGEST_JOINED, cells_of, is_heading, is_row, plain
from consolidator.picking.framing import WORDS_OF_A_SCOPE, supposes, turning_words
from consolidator.picking.glossary import gloss
from consolidator.picking.stamps import without_stamps
from consolidator.picking.statements import Statement
from consolidator.picking.wrapping import COLONS, breaks_off
from consolidator.text.relative_dates import opens_a_routine, with_absolute_dates
from consolidator.text.splitting import leans_on_context
from consolidator.text.tokens.dates import WEEKDAYS
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import sentences_of, stems_of
from episodes.model import Line
from episodes.text import ELLIPSIS, shorten

_LONGEST_SUBJECT = 70
_LONGEST_TITLE = 120  # one is cut only beyond this
_LONGEST_LEANING = 600  # with the sentence that "This prevents …" means nothing without
_END_OF_A_LEAD_IN = 90
_LONGEST_QUESTION = 160
_MOST_SUBJECTS = 2
_SHORT_WORDS = 20
# A heading of nothing but these says what kind of entry follows, and not what it is about.
_SECTION_WORDS = stems_of(
    "key main major important critical current new other additional final daily today morning afternoon evening night "
    "session log journal worklog memory notes summary overview context details status state results findings insights "
    "devlog diary "
    "lessons learned learnings takeaways decisions made changes changed actions taken work done completed accomplished "
    "accomplishments happened events activities updates progress fix fixes fixed applied issues problem root cause "
    f"solution features files created modified built technical implementation part utc {' '.join(WEEKDAYS)}"
)
_NUMBERING = re.compile(r"^[\W_]*?(?=[\w`\"'(\[/~.$❌🚫])(?:\d[\d.]*[.)] )?")
_EMPTY_BRACKETS = re.compile(r"(?<!\w)[(\[][\W_]*[)\]]|（\W*）")
_FILE_NAME = re.compile(r"[\w.-]*\w")
_COUNTED_PART = re.compile(r"^(?:session|part) \d+ [-–—] ", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:it|its|this|these|they|them|both|same)\b", re.IGNORECASE)
# A label such as "Fix:", or a verb. A gloss makes "the" of the pronoun "das".
_NO_SUBJECT = re.compile(r"\w+:|(?:\w{3,}ed|(?:the )?(?:has|is|was)|needs?|now)\b", re.IGNORECASE)
_CONTRAST = re.compile(r"\b(?:instead|now)\b", re.IGNORECASE)
_PLEASANTRY = re.compile(r"^(?:good|great|ok|okay|thanks|perfect|done|nice|excellent)[.!] +", re.IGNORECASE)
_TICK = re.compile(r"^(?:\[[xX✓✔]\]|DONE) +")


def quote(statement: Statement) -> str:
    words = own_words(statement)
    if takes_the_sentence_before(statement):
        words = f"{_dated(statement.before, statement)} {words}"
        statement = replace(statement, label="") if statement.label in statement.before else statement
    question = statement.question if len(words) < _LONGEST_QUESTION else None
    titles = [f'Asked "{question_in(question)}"'] if question else subjects(statement)
    subject = " – ".join(filter(None, [when_it_held(statement), *titles]))
    return f"{subject}: {words}" if subject else words


def when_it_held(statement: Statement) -> str | None:
    """For what may no longer be so at the log's end."""
    if _describes_code_before_edits(statement):
        return "Before the code was edited"
    return "Before the fix" if statement.is_before_a_fix else None


def _describes_code_before_edits(statement: Statement) -> bool:
    """It may tell, in the present tense, of the very fault that the edits then mend."""
    if statement.role != "assistant" or not statement.about_to_edit:
        return False
    names_code = statement.stage == "before" and any(each.kind == "identifier" for each in hard_tokens(statement.text))
    return names_code or not statement.about_to_edit.isdisjoint(_FILE_NAME.findall(statement.text))


def under_its_subject(sentence: str, statement: Statement) -> str:
    """A sentence may say "the script" where only the heading tells which."""
    titles = subjects(statement)
    opens_with_a_name = any(each.kind in {"path", "identifier"} for each in hard_tokens(" ".join(sentence.split()[:2])))
    named = _names(titles[-1]) - _SECTION_WORDS if titles else set()
    has_its_subject = not named or opens_with_a_name or len(named & _names(sentence)) * 2 > len(named)
    is_framed = all(_turning_words(title, statement) <= _turning_words(sentence, statement) for title in titles)
    return sentence if has_its_subject and is_framed else f"{' – '.join(titles)}: {sentence}"


def own_words(statement: Statement) -> str:
    """A table's row gets the names of its columns."""
    text = _dated(_PLEASANTRY.sub("", _TICK.sub("Done: ", statement.text)), statement)
    columns, cells = _filled_columns(statement), text.split(" | ")
    if len(cells) == len(columns):
        named = [f"{name}: {cell}" if name else cell for name, cell in zip(columns, cells, strict=True) if name != "#"]
        return "; ".join([*(each.removesuffix(".") for each in named[:-1]), *named[-1:]])
    return text


def _filled_columns(statement: Statement) -> list[str]:
    """The names above those cells of its row that are not empty."""
    header = cells_of(next((line.text for line in statement.above if is_row(line)), ""))
    if len(header) < 2 or len(cells := cells_of(statement.lines[0].text)) != len(header):
        return []
    return [plain(name) for name, cell in zip(header, cells, strict=True) if cell]


def follows_a_turning_label(statement: Statement) -> bool:
    """What follows "Rejected: Redis." may be one more thing that was rejected, or the one that was chosen."""
    return statement.label in statement.before and bool(_turning_words(statement.label, statement))


def _label_as_a_subject(statement: Statement) -> list[str]:
    """Not one that may be what the statement is set against."""
    if not statement.label:
        return []
    label = _dated(statement.label, statement)
    if not _names(label) - _SECTION_WORDS - _names(statement.text) or _turning_words(label, statement):
        return []
    return [] if any(map(_CONTRAST.search, _readings(statement.text, statement))) else [label]


def takes_the_sentence_before(statement: Statement) -> bool:
    longest = _LONGEST_LEANING if leans_on_context(statement.text) else LONGEST_JOINED
    return needs_the_sentence_before(statement) and len(statement.before) + len(own_words(statement)) < longest


def needs_the_sentence_before(statement: Statement) -> bool:
    if not statement.before:
        return False
    if supposes(statement.before) or follows_a_turning_label(statement):
        return True
    readings = _readings(statement.text, statement)
    return lacks_its_subject(statement) or any(_is_short(text) and _PRONOUN.search(text) for text in readings)


def lacks_its_subject(statement: Statement) -> bool:
    readings = _readings(statement.text, statement)
    return any(leans_on_context(text) or (_is_short(text) and _NO_SUBJECT.match(text)) for text in readings)


def _is_short(text: str) -> bool:
    return len(text.split()) < _SHORT_WORDS


def question_in(line: Line) -> str:
    return shorten(sentences_of(plain(line.text))[-1], _LONGEST_QUESTION)


def subjects(statement: Statement) -> list[str]:
    """The headings and the label that a statement cannot do without, outermost first."""
    titles = list(_titles(statement))
    naming = _nearest_that_name_more(titles, statement)
    needed = (title for title in reversed(titles) if title in naming or _turning_words(title, statement))
    return list(dict.fromkeys([*needed, *_label_as_a_subject(statement)]))


def heading_of(statement: Statement) -> str | None:
    """The nearest one that names something."""
    headings = filter(is_heading, reversed(statement.above))
    titles = (_title(plain(line.text), statement, is_a_heading=True) for line in headings)
    return next((title for title in titles if names_something(title)), None)


def names_something(title: str) -> bool:
    return bool(stems_of(title) - _SECTION_WORDS)


def _readings(text: str, statement: Statement) -> list[str]:
    """For patterns that know English. A heading above a foreign statement may be in either language."""
    return [text, gloss(text)] if statement.is_foreign else [text]


def _turning_words(text: str, statement: Statement) -> set[str]:
    return set().union(*map(turning_words, _readings(text, statement)))


def _nearest_that_name_more(titles: Iterable[str], statement: Statement) -> list[str]:
    said, is_named = _names(statement.text), False
    found: list[str] = []
    known = _SECTION_WORDS | stems_of(statement.lines[0].project.name)
    for title in titles:
        named = _names(title) - known
        # "Configuration" or "Gotchas" does not say of what.
        if found and len(found[0].split()) > WORDS_OF_A_SCOPE and len(f"{found[0]} {title}") > _LONGEST_SUBJECT:
            break
        if named and not named <= said and (not is_named or _is_a_scope(title, statement)):
            found.append(title)
        if len(found) == _MOST_SUBJECTS:
            break
        is_named = is_named or (len(named) > 1 and named <= said)
    return found


def _is_a_scope(title: str, statement: Statement) -> bool:
    """Above one that the statement repeats, a short heading still says where or whether it holds: "Staging"."""
    is_the_notes_title = any(line.text.startswith("# ") and title in line.text for line in statement.above)
    return len(title.split()) <= WORDS_OF_A_SCOPE and not is_the_notes_title


def _names(text: str) -> set[str]:
    """An address or a version has no stem, and can be all of a heading."""
    return stems_of(text) | {each.text for each in hard_tokens(text) if each.kind in ("address", "version")}


def _titles(statement: Statement) -> Iterator[str]:
    for line in reversed(statement.above):
        if not is_row(line):
            text, is_a_heading = _leading_part(plain(line.text), statement), line.text.startswith("#")
            yield _title(text if is_a_heading else _dated(text, statement), statement, is_a_heading=is_a_heading)


def _leads_on(text: str) -> bool:
    return text.endswith(COLONS) or breaks_off(text)


def _leading_part(text: str, statement: Statement) -> str:
    """Of "Build is clean. The parser now:" only the end leads to the list, unless what comes before turns it."""
    sentences = sentences_of(text) if _leads_on(text) else []
    starts = [at for at, each in enumerate(sentences) if names_something(each) and not leans_on_context(each)]
    if not starts:
        return text
    start = starts[-1]
    if len(text) <= _LONGEST_SUBJECT + _END_OF_A_LEAD_IN and _turning_words(" ".join(sentences[:start]), statement):
        return text
    while start and _turning_words(sentences[start - 1], statement):
        start -= 1
    return " ".join(sentences[start:])


def _title(text: str, statement: Statement, *, is_a_heading: bool) -> str:
    # A lead-in's end says what its items are: "It is safe only if:".
    end = _END_OF_A_LEAD_IN if _leads_on(text) and not is_a_heading else 0
    text = without_stamps(text) if is_a_heading else _TICK.sub("", text)
    text = _NUMBERING.sub("", _EMPTY_BRACKETS.sub("", text), count=1)
    text = _COUNTED_PART.sub("", text)
    before, _, aside = text.partition(" (")
    is_too_long = len(text) > _LONGEST_SUBJECT and not end
    if (is_too_long or text.count("(") > text.count(")")) and not _turning_words(aside, statement):
        text = before
    cut = shorten(" ".join(text.split()).rstrip(" :：.,·-–—~✅"), _LONGEST_SUBJECT if end else _LONGEST_TITLE, end)
    return cut.replace(f"\n{ELLIPSIS}", "")


def _dated(text: str, statement: Statement) -> str:
    dated = with_absolute_dates(text, statement.lines[0].time.date())
    return text if dated != text and any(opens_a_routine(line.text) for line in statement.above) else dated
