"""From a window's statements to their checked candidates: pick, write, check, else quote."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from consolidator.base.errors import UnfinishedReplyError
from consolidator.base.phrases import excerpt
from consolidator.llm import prompts
from consolidator.llm.model import Model, yes_or_no
from consolidator.nightly.writer import restate
from consolidator.picking import quoting, titles
from consolidator.picking.blocks import is_row
from consolidator.picking.framing import proposes, supposes
from consolidator.picking.picker import NEAR_MISS, Picker, Rating
from consolidator.picking.statements import Statement
from consolidator.text.keys import text_key
from consolidator.text.splitting import standalone_claims
from consolidator.text.words import tidy
from consolidator.verify.checks import attribution, corrections, fidelity, lasting, outdating, shape
from consolidator.verify.checks.finding import Finding
from consolidator.verify.checks.ladder import QUOTE_CHECKS, SENTENCE_CHECKS, Candidate, check_located
from consolidator.verify.evidence import LocatedClaim, tie_to
from consolidator.verify.judges.panel import Panel
from consolidator.verify.passage import Passage
from consolidator.verify.statement_passage import passage_of

# A longer statement mostly names its subject, and having it copied would be most of a night's time.
LONGEST_RESTATED = 70  # bytes, since a Chinese character says and costs as much as several letters
ON_TOPIC_FROM = 0.5


class WindowPipeline:
    def __init__(self, writer: Model, panel: Panel) -> None:
        self.writer, self.panel = writer, panel

    @property
    def writer_is_trusted(self) -> bool:
        return any(judge.digest == self.writer.identity.digest for judge in self.panel.judges)

    def results(
        self, placed: Callable[[Rating], Passage], ratings: Sequence[Rating], picker: Picker
    ) -> Iterator[list[Candidate]]:
        """For each statement, its candidates: none if it is passed over. `placed` gives its window, in its project."""
        for rating in ratings:
            rating = self._steered(rating, picker)
            candidates = self._candidates(rating, placed(rating)) if rating.is_picked else []
            if not candidates:
                yield []
                continue
            picked, kind, heading = lasting.finding(rating), rating.kind, titles.heading_of(rating.statement)
            yield [replace(each, findings=[picked, *each.findings], kind=kind, heading=heading) for each in candidates]

    def _steered(self, rating: Rating, picker: Picker) -> Rating:
        """Code finds a phrase's own words. Other words for the same subject take a model."""
        if rating.is_final:
            return rating
        is_near = not rating.is_picked and rating.score >= NEAR_MISS
        if is_near and (phrase := self._topic(rating.statement, picker.focus)):
            rating = replace(rating, is_picked=True, reason=f'focus: "{phrase}"')
        if rating.is_picked and self._topic(rating.statement, picker.ignore):
            return replace(rating, is_picked=False)
        return rating

    def _topic(self, statement: Statement, phrases: Sequence[str]) -> str | None:
        for phrase in phrases:
            task = prompts.TOPIC.format(phrase=prompts.inert(phrase))
            prompt = prompts.about([replace(statement.lines[0], text=quoting.quote(statement))], task)
            if (self.panel.ask(yes_or_no("steering", prompt)) or 0) >= ON_TOPIC_FROM:
                return phrase
        return None

    def _candidates(self, rating: Rating, window: Passage) -> list[Candidate]:
        statement = rating.statement
        passage = passage_of(statement, window)
        claim = tie_to(quoting.quote(statement), passage, statement.lines, is_quote=True)
        if doubt := _doubt_about(rating):
            return [check_located(claim, [*QUOTE_CHECKS, self.panel]).noting(doubt)]
        written = self._written(statement, passage) if self._is_restated(statement, claim) else []
        kept = [each.claim.text for each in written if each.verdict == "keep"]
        lacking = fidelity.omission(quoting.own_words(statement), kept) if kept else None
        if kept and not lacking:
            return [each if each.verdict == "keep" else _given_up(each, None) for each in written]
        quote = check_located(claim, [*QUOTE_CHECKS, self.panel])
        refused = [_given_up(each, lacking) for each in written]
        return [*refused, replace(quote, first_written_as=" ".join(each.claim.text for each in written) or None)]

    def _is_restated(self, statement: Statement, quote: LocatedClaim) -> bool:
        if not self.panel.judges:
            return False  # a sentence would wait, and its quote be lost if it were refused later
        if quoting.when_it_held(statement):
            return False  # the quote says when it was said
        if quoting.is_framed_by_the_sentence_before(statement) or proposes(statement.text) or supposes(statement.text):
            return False  # a sentence would lose its frame
        if is_row(statement.lines[0]):
            return False  # its cells would become a sentence each, and none would say whose it is
        # A log "supports" a complaint that it goes on to mend. Only of a quote is it asked whether it still holds.
        return len(statement.text.encode()) <= LONGEST_RESTATED and not corrections.lines_that_may_overturn(quote)

    def _written(self, statement: Statement, passage: Passage) -> list[Candidate]:
        """A copy of the statement, with or without its context, is left to the quote."""
        try:
            reply = restate(self.writer, passage)
        except UnfinishedReplyError as error:  # one statement that makes it loop must not cost the log its facts
            start = excerpt(tidy(error.text)) or "(no words)"
            return [Candidate(tie_to(start, passage, statement.lines), [shape.UNFINISHED])]
        shown = [line.text for line in passage.window.shown]
        run_together = {_bare(" ".join(shown[first:])) for first in range(len(shown) - 1)}
        candidates = []
        for text in dict.fromkeys(standalone_claims(reply)):
            if text_key(text) != text_key(shown[-1]) and _bare(text) not in run_together:
                claim = tie_to(text, passage, statement.lines)
                candidate = _placed(check_located(claim, [*SENTENCE_CHECKS, fidelity.check]), statement)
                if candidate.verdict == "keep":  # after any doubt the quote is used, whatever a judge says
                    candidate = candidate.noting(self.panel(claim))
                candidates.append(replace(candidate, first_written_as=None if text == reply else reply))
        return candidates


def _doubt_about(rating: Rating) -> Finding | None:
    """One that no rewording would lift."""
    if rating.kind == "rule" and rating.statement.shown_after:
        return attribution.pasted_order(rating.statement.shown_after)
    return outdating.finding(rating.later_change) if rating.later_change else None


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _placed(sentence: Candidate, statement: Statement) -> Candidate:
    """With its heading, it is checked again: what is stored must pass as it is stored."""
    text = quoting.under_its_subject(sentence.claim.text, statement)
    if sentence.verdict != "keep" or text == sentence.claim.text:
        return sentence
    placed = check_located(tie_to(text, sentence.claim.passage, statement.lines), SENTENCE_CHECKS)
    return replace(sentence, claim=placed.claim) if placed.verdict == "keep" else placed


def _given_up(sentence: Candidate, lacking: Finding | None) -> Candidate:
    """Nobody need review a doubted sentence, since the source's own words stand in for it."""
    if sentence.verdict == "keep" and lacking:
        return sentence.noting(lacking)
    doubt = sentence.deciding
    if doubt is None or doubt.verdict == "drop":
        return sentence
    return replace(
        sentence, findings=[replace(each, verdict="drop") if each is doubt else each for each in sentence.findings]
    )
