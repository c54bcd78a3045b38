"""Rates the statements of the lines that are due, by the scorer, the user's phrases and the user's decisions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from consolidator.base.config import ALL_PROJECTS, Phrases, Settings
from consolidator.intake.looking import Look
from consolidator.intake.read_back import read_back
from consolidator.memory import state
from consolidator.memory.known_projects import KnownProjects
from consolidator.picking import scorer
from consolidator.picking.blocks import plain
from consolidator.picking.explanations import with_explanations_joined
from consolidator.picking.lessons import Lesson
from consolidator.picking.picker import Picker, Rating
from consolidator.picking.repairs import with_faults_and_fixes_joined
from consolidator.picking.retellings import with_later_tellings_preferred
from consolidator.picking.statements import Statement, statements_of
from consolidator.text.words import sentences_of, stems_of
from consolidator.verify import windows
from episodes.model import Line, Project
from store import claims
from store.database import Store
from store.tables import ClaimRow

MOST_LESSONS = 500


class Rater:
    def __init__(self, settings: Settings, known: KnownProjects, store: Store | None) -> None:
        self._settings, self._known, self._store = settings, known, store
        self._lessons: list[Lesson] = []
        if store:
            with store.reading() as session:
                self._lessons = [_lesson(row) for row in claims.taught(session, MOST_LESSONS)]

    def picker(self, project: Project) -> Picker:
        focus, ignore = (list(self._phrases(each, project)) for each in (self._settings.focus, self._settings.ignore))
        return Picker(focus, ignore, self._lessons)

    def ratings(self, due: Sequence[Line], episode: Sequence[Line]) -> dict[Line, list[Rating]]:
        """By each statement's last due line, in the pieces that windows hold."""
        limit = windows.piece_bytes(windows.window_bytes(self._settings.context_tokens))
        numbers = {line.n for line in due}
        pickers = {project: self.picker(project) for project in {line.project for line in due}}
        every = statements_of([piece for line in episode for piece in windows.pieces(line, limit)])
        statements = [each for each in every if any(line.n in numbers for line in each.lines)]
        echoes = self._read_back(statements, episode)

        def last_due(statement: Statement) -> Line:
            return next(line for line in reversed(statement.lines) if line.n in numbers)

        rated = (
            Rating(statement, 0, False, "an echo of a fact that it was given", is_final=True)
            if at in echoes
            else pickers[last_due(statement).project].rate(statement, score)
            for at, (statement, score) in enumerate(zip(statements, scorer.scores(statements), strict=True))
        )
        found = defaultdict(list)
        for rating in with_later_tellings_preferred(with_faults_and_fixes_joined(with_explanations_joined(rated))):
            found[last_due(rating.statement)].append(rating)
        return dict(found)

    def picked_in(self, look: Look) -> int:
        return sum(each.is_picked for some in self.ratings(look.due, look.episode.lines).values() for each in some)

    def _read_back(self, statements: Sequence[Statement], episode: Sequence[Line]) -> set[int]:
        if self._store is None:
            return set()
        with self._store.reading() as session:
            return read_back(session, statements, episode, self._known)

    def _phrases(self, setting: Phrases, project: Project) -> Iterator[str]:
        for name, phrases in (setting if isinstance(setting, dict) else {ALL_PROJECTS: setting}).items():
            if name == ALL_PROJECTS or self._known.is_called(project, name):
                yield from phrases


def _lesson(row: ClaimRow) -> Lesson:
    """The scorer meets logs and not facts, so it learns from the sentence that the claim was made from."""
    said = stems_of(row.text)
    sentences = [sentence for each in row.citations for sentence in sentences_of(plain(each.quote))]
    source = max(sentences, key=lambda sentence: len(said & stems_of(sentence)), default=row.text)
    return Lesson.about(source, is_wanted=row.label == state.APPROVED)
