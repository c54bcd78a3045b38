"""Rates the statements of the lines that are due, by the scorer, the user's phrases and the user's decisions."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from consolidator.base.config import ALL_PROJECTS, Phrases, Settings
from consolidator.intake.looking import Look
from consolidator.intake.read_back import read_back
from consolidator.memory import state
from consolidator.memory.known_projects import KnownProjects
from consolidator.picking import scorer
from consolidator.picking.blocks import plain
from consolidator.picking.explanations import with_explanations_joined
from consolidator.picking.lead_ins import with_lead_ins_completed
from consolidator.picking.lessons import Lesson
from consolidator.picking.long_prompts import with_long_prompts_marked
from consolidator.picking.outdating import with_later_changes_noted
from consolidator.picking.pastes import with_pastes_marked
from consolidator.picking.picker import Picker, Rating
from consolidator.picking.repairs import with_fixed_faults_marked
from consolidator.picking.retellings import with_later_tellings_preferred
from consolidator.picking.statements import Statement, statements_of
from consolidator.text.words import sentences_of, stems_of
from consolidator.verify import windows
from episodes.model import Line, Project
from store import claims
from store.database import Store
from store.tables import ClaimRow

MOST_LESSONS = 500
_NEIGHBOURS = 4  # on each side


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
        numbers, found = {line.n for line in due}, defaultdict(list)
        for rating in with_later_changes_noted(self._rated(due, episode)):
            found[_last_due(rating.statement, numbers)].append(rating)
        return dict(found)

    def picked_in(self, look: Look) -> int:
        return sum(each.is_picked for each in self._rated(look.due, look.episode.lines))

    def _rated(self, due: Sequence[Line], episode: Sequence[Line]) -> list[Rating]:
        limit = windows.piece_bytes(windows.window_bytes(self._settings.context_tokens))
        numbers = {line.n for line in due}
        pickers = {project: self.picker(project) for project in {line.project for line in due}}
        pieces = [piece for line in episode for piece in windows.pieces(line, limit)]
        every = with_long_prompts_marked(with_pastes_marked(with_fixed_faults_marked(list(statements_of(pieces)))))
        positions = [at for at, each in enumerate(every) if any(line.n in numbers for line in each.lines)]
        statements = [every[at] for at in positions]
        echoes = self._read_back(statements, episode)
        rated = (
            Rating(statement, 0, False, "an echo of a fact that it was given", is_final=True)
            if at in echoes
            else pickers[_last_due(statement, numbers).project].rate(statement, score)
            for at, (statement, score) in enumerate(zip(statements, _scores_at(positions, every), strict=True))
        )
        return with_lead_ins_completed(with_later_tellings_preferred(with_explanations_joined(rated)))

    def _read_back(self, statements: Sequence[Statement], episode: Sequence[Line]) -> set[int]:
        if self._store is None:
            return set()
        with self._store.reading() as session:
            return read_back(session, statements, episode, self._known)

    def _phrases(self, setting: Phrases, project: Project) -> Iterator[str]:
        for name, phrases in (setting if isinstance(setting, dict) else {ALL_PROJECTS: setting}).items():
            if name == ALL_PROJECTS or self._known.is_called(project, name):
                yield from phrases


def _last_due(statement: Statement, due: Container[int]) -> Line:
    return next(line for line in reversed(statement.lines) if line.n in due)


def _scores_at(positions: Sequence[int], every: Sequence[Statement]) -> list[scorer.Score]:
    """A line that is appended or corrected is scored among its neighbours, though those were read before."""
    around = (range(max(at - _NEIGHBOURS, 0), min(at + _NEIGHBOURS + 1, len(every))) for at in positions)
    near = sorted({at for some in around for at in some})
    scores = dict(zip(near, scorer.scores([every[at] for at in near]), strict=True))
    return [scores[at] for at in positions]


def _lesson(row: ClaimRow) -> Lesson:
    """The scorer meets logs and not facts, so it learns from the sentence that the claim was made from."""
    said = stems_of(row.text)
    sentences = [sentence for each in row.citations for sentence in sentences_of(plain(each.quote))]
    source = max(sentences, key=lambda sentence: len(said & stems_of(sentence)), default=row.text)
    return Lesson.about(source, is_wanted=row.label == state.APPROVED, is_a_rule=row.kind == "rule")
