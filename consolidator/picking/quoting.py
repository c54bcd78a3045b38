"""A statement's own words as a fact: under their subject, and with relative dates as dates."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from consolidator.picking.blocks import LONGEST_JOINED, cells_of, is_row, plain
from consolidator.picking.framing import WORDS_OF_A_SCOPE, proposes, standing_words, supposes
from consolidator.picking.statements import Statement, closing_question, is_an_answer
from consolidator.picking.titles import (
    LONGEST_SUBJECT,
    SECTION_WORDS,
    TICK,
    dated,
    readings_of,
    titles_above,
    turning_words_in,
)
from consolidator.text.splitting import leans_on_context
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import stems_of
from episodes.model import Line
from episodes.text import shorten

_LONGEST_LEANING = 600  # with the sentence that "This prevents …" means nothing without
_LONGEST_QUESTION = 160
_MOST_SUBJECTS = 2
_SHORT_WORDS = 20
_FILE_NAME = re.compile(r"[\w.-]*\w")
_PRONOUN = re.compile(r"\b(?:it|its|this|these|they|them|both|same)\b", re.IGNORECASE)
# A label such as "Fix:", or a verb. A gloss makes "the" of the pronoun "das".
_NO_SUBJECT = re.compile(r"\w+:|(?:\w{3,}ed|(?:the )?(?:has|is|was)|needs?|now)\b", re.IGNORECASE)
_CONTRAST = re.compile(r"\b(?:instead|now)\b", re.IGNORECASE)
_PLEASANTRY = re.compile(r"^(?:good|great|ok|okay|thanks|perfect|done|nice|excellent)[.!] +", re.IGNORECASE)


def quote(statement: Statement) -> str:
    words = own_words(statement)
    if takes_the_sentence_before(statement):
        words = f"{dated(statement.before, statement)} {words}"
        statement = replace(statement, label="") if statement.label in statement.before else statement
    question = statement.question if len(words) < _LONGEST_QUESTION else None
    asked = f'Asked "{question_in(question)}"' if question else None
    subject = " – ".join(filter(None, [when_it_held(statement), asked, *subjects(statement)]))
    return f"{subject}: {words}" if subject else words


def borrowed_sentences(statement: Statement) -> Iterator[str]:
    """Those of its neighbours that its quote holds too."""
    if statement.question and len(own_words(statement)) < _LONGEST_QUESTION:
        yield question_in(statement.question)
    if takes_the_sentence_before(statement):
        yield statement.before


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
    named = _names(titles[-1]) - SECTION_WORDS if titles else set()
    has_its_subject = not named or opens_with_a_name or len(named & _names(sentence)) * 2 > len(named)
    is_framed = all(turning_words_in(title, statement) <= turning_words_in(sentence, statement) for title in titles)
    is_framed = is_framed and not any(_adds_a_standing(title, sentence) for title in titles)
    return sentence if has_its_subject and is_framed else f"{' – '.join(titles)}: {sentence}"


def own_words(statement: Statement) -> str:
    """A table's row gets the names of its columns."""
    text = dated(_PLEASANTRY.sub("", TICK.sub("Done: ", statement.text)), statement)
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


def is_framed_by_the_sentence_before(statement: Statement) -> bool:
    """Without that, it may say what is not so. What follows "Rejected: Redis." may be rejected too, or chosen."""
    before = statement.before
    follows_a_turning_label = statement.label in before and bool(turning_words_in(statement.label, statement))
    is_proposed = statement.role == "assistant" and proposes(before)
    return follows_a_turning_label or is_proposed or supposes(before) or is_an_answer(statement.text, to=before)


def _label_as_a_subject(statement: Statement) -> list[str]:
    """Not one that may be what the statement is set against."""
    if not statement.label:
        return []
    label = dated(statement.label, statement)
    if not _names(label) - SECTION_WORDS - _names(statement.text) or turning_words_in(label, statement):
        return []
    return [] if any(map(_CONTRAST.search, readings_of(statement.text, statement))) else [label]


def takes_the_sentence_before(statement: Statement) -> bool:
    longest = _LONGEST_LEANING if leans_on_context(statement.text) else LONGEST_JOINED
    return needs_the_sentence_before(statement) and len(statement.before) + len(own_words(statement)) < longest


def needs_the_sentence_before(statement: Statement) -> bool:
    if not statement.before:
        return False
    if is_framed_by_the_sentence_before(statement):
        return True
    readings = readings_of(statement.text, statement)
    return lacks_its_subject(statement) or any(_is_short(text) and _PRONOUN.search(text) for text in readings)


def lacks_its_subject(statement: Statement) -> bool:
    readings = readings_of(statement.text, statement)
    return any(leans_on_context(text) or (_is_short(text) and _NO_SUBJECT.match(text)) for text in readings)


def _is_short(text: str) -> bool:
    return len(text.split()) < _SHORT_WORDS


def question_in(line: Line) -> str:
    return shorten(closing_question(line), _LONGEST_QUESTION)


def subjects(statement: Statement) -> list[str]:
    """The headings and the label that a statement cannot do without, outermost first."""
    titles = list(titles_above(statement))
    naming = _nearest_that_name_more(titles, statement)
    said = f"{when_it_held(statement) or ''} {statement.text}"
    # Further up, a tag such as "(failed)" is about the whole task, and not about the lessons that it gave.
    standing = [
        title for at, title in enumerate(titles) if _adds_a_standing(title, said, with_tags=at < _MOST_SUBJECTS)
    ]
    framing = [title for title in titles if turning_words_in(title, statement) or proposes(title)]
    needed = (title for title in reversed(titles) if title in naming + standing + framing)
    return list(dict.fromkeys([*needed, *_label_as_a_subject(statement)]))


def _adds_a_standing(title: str, text: str, *, with_tags: bool = True) -> bool:
    words = standing_words(title, with_tags=with_tags)
    return any(word not in text.lower() and stems_of(word).isdisjoint(stems_of(text)) for word in words)


def _nearest_that_name_more(titles: Iterable[str], statement: Statement) -> list[str]:
    said, is_named = _names(statement.text), False
    found: list[str] = []
    known = SECTION_WORDS | stems_of(statement.lines[0].project.name)
    for title in titles:
        named = _names(title) - known
        # "Configuration" or "Gotchas" does not say of what.
        if found and len(found[0].split()) > WORDS_OF_A_SCOPE and len(f"{found[0]} {title}") > LONGEST_SUBJECT:
            break
        must_be_a_scope = is_named or len(found) == _MOST_SUBJECTS
        if named and not named <= said and (not must_be_a_scope or _is_a_scope(title, statement)):
            found.append(title)
        if len(found) >= _MOST_SUBJECTS + _are_all_short(found):  # short ones leave room for one more
            break
        is_named = is_named or (len(named) > 1 and named <= said)
    return found


def _are_all_short(titles: Iterable[str]) -> bool:
    return all(len(title.split()) <= WORDS_OF_A_SCOPE for title in titles)


def _is_a_scope(title: str, statement: Statement) -> bool:
    """Above one that the statement repeats, a short heading still says where or whether it holds: "Staging"."""
    is_the_notes_title = any(line.text.startswith("# ") and title in line.text for line in statement.above)
    return len(title.split()) <= WORDS_OF_A_SCOPE and not is_the_notes_title


def _names(text: str) -> set[str]:
    """An address or a version has no stem, and can be all of a heading."""
    return stems_of(text) | {each.text for each in hard_tokens(text) if each.kind in ("address", "version")}
