"""Cuts an episode's prose into statements, each with what it needs to be understood."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, groupby, pairwise

from consolidator.picking.blocks import LONGEST_JOINED, Block, blocks_of, is_heading, is_prose, is_row, plain
from consolidator.picking.exchanges import Stage, stages_of
from consolidator.picking.framing import supposes
from consolidator.picking.labels import labels_over
from consolidator.picking.parents import Parent, Parents
from consolidator.picking.wrapping import is_left_open
from consolidator.text.language import are_foreign, is_english
from consolidator.text.splitting import leans_on_context
from consolidator.text.tasks import open_task_mark, struck_through
from consolidator.text.words import sentences_of
from episodes.model import Line, Role

_LEAST_WORDS = 4  # a shorter sentence goes with its neighbour
_HEADING_WORDS = 7  # a heading this long says something by itself
_MOST_SENTENCES_AFTER = 8
_LONGEST_WHOLE_ROW = 450  # characters. A later cell may say that the first is over
_ROUTINE_FROM, _OPENING_WORDS = 3, 4
_NUMBER = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")
_QUESTION_MARKS = ("?", "？")
_YES_OR_NO = re.compile(r"\W*(?:yes|yeah|yep|no|nope)[,.!]", re.IGNORECASE)
_AN_ANSWER = re.compile(rf"{_YES_OR_NO.pattern}|\W*(?:a|answer): ", re.IGNORECASE)
_WHOM_TO_ASK = re.compile(r"\? \((?:ask|check|confirm|verify|tbd|tbc)\b[^()]{0,80}\)\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    text: str
    lines: Sequence[Line]  # its own
    above: Sequence[Line] = ()  # headings, a lead-in, a parent bullet or a table's header, outermost first, unwrapped
    lines_above: Sequence[Line] = ()  # those that `above` lies on
    question: Line | None = None  # the other speaker's, which it answers
    before: str = ""  # the sentence before it in its paragraph, or the one that it leans on
    is_narration: bool = False  # an assistant said it on the way to another tool call
    lines_before: Sequence[Line] = ()  # those that `before` lies on
    after: str = ""  # the next sentences of its paragraph, which may take it back
    is_in_an_open_task: bool = False
    stage: Stage = "talk"
    about_to_edit: frozenset[str] = frozenset()  # names of files
    is_routine: bool = False  # that day's notes open many statements with the same words
    is_before_a_fix: bool = False  # it tells of a fault, and the fix follows
    shown_after: Line | None = None  # in a prompt, the lead-in or heading of what may be pasted text
    is_in_a_long_prompt: bool = False
    is_foreign: bool = False  # written in another language than English
    label: str = ""  # of its paragraph or bullet, where an earlier sentence has that. Its lines are among `lines_above`
    message: int = 0  # the number of its message's first line. A note is one message

    @classmethod
    def alone(cls, line: Line) -> "Statement":
        """For a sentence that stands in no log."""
        return cls(line.text, [line], is_foreign=not is_english(line.text))

    @property
    def role(self) -> Role:
        return self.lines[0].role

    @property
    def context(self) -> list[Line]:
        return [*([self.question] if self.question else []), *self.lines_above, *self.lines_before]


def is_a_question(text: str) -> bool:
    return text.rstrip("*_\"”') ").endswith(_QUESTION_MARKS) or bool(_WHOM_TO_ASK.search(text))


def is_an_answer(text: str, to: str) -> bool:
    """One that says nothing without its question: "No, because …"."""
    gives_the_reason = "why" in to.lower() and text.lower().startswith("because")
    return is_a_question(to) and bool(gives_the_reason or _AN_ANSWER.match(text))


def closing_question(line: Line) -> str:
    """Empty if it has none. One sentence may follow it, such as "Let me know."."""
    return next(filter(is_a_question, reversed(sentences_of(plain(line.text))[-2:])), "")


def statements_of(lines: Sequence[Line]) -> Iterator[Statement]:
    statements = list(_in_turns(lines))
    openings = [_opening(each) for each in statements]
    times = Counter(filter(None, openings))
    foreign = are_foreign([each.text for each in statements])
    for statement, opening, is_foreign in zip(statements, openings, foreign, strict=True):
        is_routine = opening is not None and times[opening] >= _ROUTINE_FROM
        yield (
            replace(statement, is_routine=is_routine, is_foreign=is_foreign) if is_routine or is_foreign else statement
        )


def _opening(statement: Statement) -> tuple[date, str] | None:
    """Without its numbers, since a periodic check reports the same with new ones."""
    words = _NUMBER.sub("0", statement.text.lower()).split()[:_OPENING_WORDS]
    return (statement.lines[0].time.date(), " ".join(words)) if statement.role == "note" else None


def _in_turns(lines: Sequence[Line]) -> Iterator[Statement]:
    parents = Parents(lines)
    turns = [list(turn) for _, turn in groupby(lines, lambda line: line.role)]
    question = None
    for turn, following, (stage, files) in zip(turns, [*turns[1:], []], stages_of(turns), strict=False):
        if turn[0].role == "tool":
            continue
        is_narration = turn[0].role == "assistant" and bool(following) and following[0].role == "tool"
        frames_the_turn = question is not None and supposes(closing_question(question))
        for statement in _in_turn(turn, parents):
            yield replace(statement, question=question, is_narration=is_narration, stage=stage, about_to_edit=files)
            question = question if frames_the_turn else None
        question = turn[-1] if turn[0].role != "note" and following and _answers(following[0], turn[-1]) else None


def _answers(reply: Line, line: Line) -> bool:
    """A sentence after a question may answer it or take it back. Then only a yes or a no is about the question."""
    return bool((is_a_question(line.text) or _YES_OR_NO.match(reply.text)) and closing_question(line))


def _in_turn(turn: Sequence[Line], parents: Parents) -> Iterator[Statement]:
    for message in _messages(turn):
        last = None
        parents.begin_a_message()
        for block in blocks_of(message):
            above = parents.of(block)
            if parents.heads_a_table(block.lines[0]):
                continue
            for statement in _in_block(block, above, message[0].n):
                if last and _goes_on_from(last, statement):
                    statement = replace(statement, before=last.text, lines_before=last.lines)
                yield (last := statement)


def _messages(turn: Sequence[Line]) -> list[list[Line]]:
    messages = [[turn[0]]]
    for last, line in pairwise(turn):
        is_new = line.key_stem != last.key_stem if line.offset is not None else line.opens_a_message and line.n > last.n
        if is_new:
            messages.append([])
        messages[-1].append(line)
    return messages


def _goes_on_from(last: Statement, statement: Statement) -> bool:
    """A paragraph that opens with "It" or "This means" is about the one before. A list's items stand side by side."""
    if not statement.before and statement.above == last.above and is_an_answer(statement.text, to=last.text):
        return True
    is_in_one_section = statement.above in (last.above, [each for each in last.above if not is_prose(each)])
    are_paragraphs = all(map(is_prose, (last.lines[0], statement.lines[0]))) and is_in_one_section
    return are_paragraphs and not statement.before and leans_on_context(statement.text)


def _in_block(block: Block, parents: Sequence[Parent], message: int) -> Iterator[Statement]:
    first, above = block.lines[0], [each.whole for each in parents]
    lines_above = [line for each in parents for line in each.lines]
    is_open = any(open_task_mark(line.text) for line in (first, *above))
    is_one_row = is_row(first) and len(block.text) <= _LONGEST_WHOLE_ROW and not is_a_question(block.text)
    sentences = [block.text] if is_one_row else _sentences(block.text)
    lines, struck = list(_lines_of_each(sentences, block)), struck_through(sentences)
    for at, (sentence, label) in enumerate(zip(sentences, labels_over(sentences, block), strict=True)):
        is_a_title = is_heading(first) and len(sentence.split()) < _HEADING_WORDS
        if _LETTER.search(sentence) and not is_a_title:
            yield Statement(
                sentence,
                lines[at],
                above,
                [*lines_above, *lines[label.at]] if label else lines_above,
                before=sentences[at - 1] if at else "",
                lines_before=lines[at - 1] if at else (),
                after=" ".join(sentences[at + 1 : at + 1 + _MOST_SENTENCES_AFTER]),
                is_in_an_open_task=is_open or at in struck,
                label=label.text if label else "",
                message=message,
            )


def _sentences(text: str) -> list[str]:
    """A sentence that cannot stand alone stays with the one before."""
    found: list[str] = []
    for sentence in sentences_of(text):
        states_something = not (is_a_question(sentence) or sentence.endswith(":"))
        leans = states_something and (leans_on_context(sentence) or _is_a_scrap(sentence))
        belongs = found and (leans or _is_unfinished(found[-1]))
        if belongs and len(found[-1]) + len(sentence) < LONGEST_JOINED:
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def _is_a_scrap(sentence: str) -> bool:
    return sentence.isascii() and len(sentence.split()) < _LEAST_WORDS


def _is_unfinished(sentence: str) -> bool:
    return _is_a_scrap(sentence) or is_left_open(sentence)


def _lines_of_each(sentences: Sequence[str], block: Block) -> Iterator[list[Line]]:
    """Those lines of a wrapped paragraph that each sentence lies on."""
    texts = [plain(line.text) for line in block.lines] if len(block.lines) > 1 else []
    # Spaces and bold marks are not counted, since joining lines and sentences changes them.
    ends = list(accumulate(map(_letters, texts)))
    is_wrapped = ends[-1:] == [_letters(block.text)]
    start = 0
    for sentence in sentences:
        end = start + _letters(sentence)
        yield block.lines[bisect_right(ends, start) : bisect_left(ends, end) + 1] if is_wrapped else block.lines
        start = end


def _letters(text: str) -> int:
    return len(text) - text.count(" ") - text.count("*")
