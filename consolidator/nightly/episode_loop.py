"""The job's work: read what is due, check it, and commit it episode by episode. A dry run commits to a copy."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.base import when
from consolidator.base.errors import ModelError, ReplyError
from consolidator.base.logging import logger
from consolidator.intake.backlog import Backlog, Due, Plan, Room
from consolidator.intake.rating import Rater
from consolidator.intake.remembering import remember
from consolidator.memory import repositories
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.memory.recording import add_rulings, record_episode
from consolidator.nightly.estimate import Estimate
from consolidator.nightly.follow_up import FollowUp
from consolidator.nightly.parallel import in_order
from consolidator.nightly.placing import Placer
from consolidator.nightly.rehearsal import Rehearsal
from consolidator.nightly.run_state import RunState
from consolidator.nightly.window_pipeline import WindowPipeline
from consolidator.picking.picker import Rating
from consolidator.verify import windows
from consolidator.verify.checks.ladder import Candidate
from consolidator.verify.passage import Passage, Window
from episodes.model import EpisodeError, Project
from store import positions

# Reconciling has its own system text. Each time that it takes a turn, Ollama reads that and the writer's again.
MOST_RECONCILED_TOGETHER = 12  # episodes


@dataclass
class _Reading:
    due: Due
    episode: EpisodeOutcome
    is_begun: bool = False
    is_broken: bool = False  # its other windows are not tried


@dataclass(frozen=True)
class _Step:
    """One window of an episode or, with none, the episode's end."""

    reading: _Reading
    window: Window | None = None
    ratings: Sequence[Rating] = ()  # of its statements
    placer: Placer | None = None


class EpisodeLoop:
    def __init__(self, backlog: Backlog, state: RunState, rehearsal: Rehearsal | None = None) -> None:
        self.backlog, self.state, self.outcome, self.watcher = backlog, state, state.outcome, state.watcher
        self.settings = backlog.settings
        self.rater = Rater(self.settings, backlog.known_projects, backlog.store)
        self.rehearsal = rehearsal
        self.store = rehearsal.store if rehearsal else None if self.outcome.dry_run else backlog.store
        self.estimate = Estimate(state, reconciles=self.store is not None)
        self.run_id = rehearsal.run_id if rehearsal else self.outcome.id
        self.follow_up = FollowUp(self.store, backlog.known_projects, state) if self.store else None
        self._unreported: list[tuple[EpisodeOutcome, Sequence[int]]] = []  # with their candidates' ids

    def run(self) -> None:
        plan = self.backlog.plan(self._room())
        self.estimate.expect(plan.due)
        self.outcome.estimated_seconds = self.estimate.total()
        self.watcher.planned(plan, self.outcome.estimated_seconds)
        self._adopt(plan)
        try:
            # What another machine held is tried once more: that machine may have died since.
            held_elsewhere = self._work_on(self._work_through(plan))
            self.outcome.left -= len(held_elsewhere)
            if not self.state.guest_writer:
                self.estimate.remember()
            if self.follow_up and not self.rehearsal:
                self.follow_up.settle(just_written=self.follow_up.judge(), is_last=True)
                self.follow_up.warn_of_the_unsettled()
        except ModelError as error:
            self.state.fail(str(error))
        finally:
            for warning in self.backlog.drift():
                self.state.warn(warning)
            self._report_all()
        if self.outcome.left and self.state.is_out_of_time:
            self.state.warn(f"The night's {self.settings.night_minutes:g} minutes ran out. What is left stays due.")

    def _room(self) -> Room:
        return Room(self.estimate.room(), self.rater.picked_in)

    def _work_through(self, plan: Plan) -> list[Due]:
        """Plans on for as long as the night is quicker than expected. Returns what another machine is working on."""
        held_elsewhere = self._work_on(plan.due)
        while self.backlog.has_more and not self.state.must_stop:
            self.outcome.left -= plan.later
            plan = self.backlog.plan_more(self._room())
            self.estimate.expect(plan.due)
            self.watcher.planned_more(plan)
            self._adopt(plan)
            held_elsewhere += self._work_on(plan.due)
        return held_elsewhere

    def _adopt(self, plan: Plan) -> None:
        self.outcome.left += len(plan.due) + plan.later
        self.outcome.unopened = plan.unopened
        self.outcome.skipped_lines.update(plan.skipped)
        for error in plan.errors:
            self.state.fail(error)
        for warning in plan.warnings:
            self.state.warn(warning)
        if self.store:
            remember(self.store, self.backlog, plan)

    def _mark_failed(self, session: Session, path: Path, attempt: str) -> None:
        positions.mark_failed(session, str(path), attempt, when.today(self.settings.zone))

    def _work_on(self, dues: Sequence[Due]) -> list[Due]:
        """Returns those that another machine is working on."""
        held_elsewhere: list[Due] = []
        if not dues or self.state.must_stop:
            return held_elsewhere
        steps = (step for due in self._claimed(dues, held_elsewhere) for step in self._steps(due))
        for step, results in in_order(steps, partial(self._results, self.state.pipeline), self.settings.parallel):
            if step.window is None:
                self._finish(step.reading)
            elif not step.reading.is_broken:
                self._take_window(step.reading, step.window, results)
                self.estimate.advance(step.reading.due, sum(rating.is_picked for rating in step.ratings))
                self.watcher.estimated(self.estimate.total(), self.estimate.left())
        self._reconcile()
        return held_elsewhere

    def _claimed(self, dues: Iterable[Due], held_elsewhere: list[Due]) -> Iterator[Due]:
        for due in dues:
            if self.state.must_stop:
                return
            if self.store is None or self.store.locks.take(str(due.path)):
                yield due
            else:
                held_elsewhere.append(due)

    def _steps(self, due: Due) -> Iterator[_Step]:
        reading = _Reading(due, outcome := EpisodeOutcome(due.path))
        try:
            episode, lines = self.backlog.read(due.path)
        except EpisodeError as error:
            outcome.error = str(error)
        else:
            outcome.format, outcome.due_keys = episode.format, {line.key for line in lines}
            self.backlog.taken |= outcome.due_keys
            limit = windows.window_bytes(self.settings.context_tokens)
            outcome.planned = list(windows.windows_of(lines, episode.lines, limit))
            ratings = self.rater.ratings(lines, episode.lines)
            placer = Placer(self.backlog.known_projects, episode.lines)
            for window in outcome.planned:
                if reading.is_broken or self.state.must_stop:
                    outcome.is_whole = reading.is_broken
                    break
                own = (line for line in window.lines if line.project == window.project)
                yield _Step(reading, window, [rating for line in own for rating in ratings.pop(line, ())], placer)
        yield _Step(reading)

    def _results(self, pipeline: WindowPipeline, step: _Step) -> Iterator[list[Candidate]]:
        """The only part that may run in another thread."""
        if (window := step.window) and (placer := step.placer) and step.ratings and not step.reading.is_broken:
            if self.settings.parallel > 1 and self.state.must_stop:
                raise _StoppedError
            # A model that is not trusted to judge is not trusted to file.
            model = pipeline.writer if pipeline.writer_is_trusted else None

            @cache
            def passage(project: Project) -> Passage:
                return self.backlog.known_projects.passage(replace(window, project=project))

            def placed(rating: Rating) -> Passage:
                return passage(placer.project_of(rating, window.project, model))

            yield from pipeline.results(placed, step.ratings, self.rater.picker(window.project))

    def _take_window(self, reading: _Reading, window: Window, results: Iterable[list[Candidate]]) -> None:
        if not reading.is_begun:
            reading.is_begun = True
            self.watcher.reading(reading.due.path)
        episode, size = reading.episode, sum(windows.size(line) for line in window.lines if line.role != "tool")
        candidates: list[Candidate] = []
        passed_over = 0
        try:
            for of_a_statement in results:
                for candidate in of_a_statement:
                    self.watcher.checked(candidate)
                candidates += of_a_statement
                passed_over += not of_a_statement
            episode.windows.append((window, candidates))
            self.outcome.passed_over += passed_over
        except _StoppedError:
            episode.is_whole = False
            return
        except ModelError as error:
            episode.error = f"{episode.path}: {error}"
            reading.is_broken = not isinstance(error, ReplyError)  # after one bad reply, other windows may be fine
            self.state.count_fault(error)
        self.outcome.characters += size
        self.watcher.advanced(size)

    def _finish(self, reading: _Reading) -> None:
        due, episode = reading.due, reading.episode
        if episode.windows and not reading.is_broken:
            self.state.forgive_faults()
        has_news = episode.windows or episode.error  # with neither, another file held its lines, or time ran out
        ids = self._record(due, episode) if has_news else ()
        if episode.is_whole:
            self.outcome.left -= 1
            if episode.windows and not episode.error:
                self.estimate.answered(due)
        if self.store:
            self.store.locks.release(str(due.path))
            if not self.backlog.selection.again:
                self.backlog.taken -= episode.due_keys  # now the store knows
        if not has_news:
            return
        if not reading.is_begun:
            self.watcher.reading(due.path)
        self._announce(episode)
        self._unreported.append((episode, ids))
        # A dry run tells what each episode would change, so it cannot go on to the next one first.
        if self.follow_up and not self.rehearsal:
            self.follow_up.settle_by_code(dict(zip(ids, (each.claim.text for each in episode.candidates), strict=True)))
            if self.follow_up.awaits_the_judge and len(self._unreported) < MOST_RECONCILED_TOGETHER:
                return
        self._reconcile()

    def _reconcile(self) -> None:
        if self.follow_up and self._unreported:
            self.follow_up.settle(just_written={each for _, ids in self._unreported for each in ids})
        self._report_all()

    def _record(self, due: Due, episode: EpisodeOutcome) -> Sequence[int]:
        if not (self.store and self.run_id):
            return ()
        with self.store.writing() as session:
            self.store.locks.confirm()
            repositories.link(session, (window.project for window, _ in episode.windows))
            rows = record_episode(session, self.run_id, episode, self.state.pipeline.writer.identity)
            if not episode.error and episode.is_whole and self.backlog.covers_whole_files:
                positions.mark_read(session, str(due.path), due.signature, self.backlog.since)
            # On a night when the model is at fault, a failure says nothing about the episode.
            if episode.error and self.outcome.writer_works and not self.state.server_is_down:
                self._mark_failed(session, due.path, self.backlog.attempt(due.signature))
            return [row.id for row in rows]

    def _report_all(self) -> None:
        while self._unreported:
            episode, ids = self._unreported.pop(0)
            if self.store:
                with self.store.reading() as session:
                    add_rulings(session, episode, ids)
            if self.rehearsal:
                self.watcher.compared(self.rehearsal.changes(ids))
            self.outcome.verdicts.update(candidate.verdict for candidate in episode.candidates)
            self.watcher.finished(episode, () if self.rehearsal else ids)

    def _announce(self, episode: EpisodeOutcome) -> None:
        self.outcome.episodes[episode.status] += 1
        self.watcher.checked_all(episode)
        logger().info("episode", source=str(episode.path), status=episode.status, candidates=len(episode.candidates))
        if episode.error:
            self.state.fail(episode.error)


class _StoppedError(Exception):
    """The run had to stop while this window waited for its turn."""
