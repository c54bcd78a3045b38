"""The job's work: read what is due, check it, and commit it episode by episode. A dry run skips the commits."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import structlog

from consolidator import pace, when, windows
from consolidator.backlog import Backlog, Due, Plan
from consolidator.checks.ladder import Candidate
from consolidator.errors import ModelError, RefusalError, ReplyError, ServerError
from consolidator.judges.calibration import trusted_panel
from consolidator.lookahead import in_order
from consolidator.models.pool import Models
from consolidator.outcome import EpisodeOutcome, RunOutcome, Watcher
from consolidator.passage import Passage, Window
from consolidator.pipeline import Pipeline
from consolidator.rechecking import judge_unjudged
from consolidator.reconcile.settling import settle_all
from consolidator.recording import record_episode
from episodes.model import EpisodeError
from store import positions

MOST_SERVER_FAULTS = 3  # episodes in a row, before the rest are left for another night
_NO_CANARY = "The writer found nothing, but it missed its probe's canary too. See `consolidate health`."
log = structlog.get_logger()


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
    passage: Passage | None = None  # None if the model is shown nothing


class Job:
    def __init__(self, backlog: Backlog, models: Models, outcome: RunOutcome, watcher: Watcher) -> None:
        self.backlog, self.models, self.outcome, self.watcher = backlog, models, outcome, watcher
        self.settings = backlog.settings
        self.store = None if outcome.dry_run else backlog.store
        self.deadline = math.inf if outcome.dry_run else outcome.started + self.settings.night_minutes * 60
        self.server_faults = 0
        self.unsettled: set[int] = set()  # not tried again tonight

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.models.get(self.settings.model), trusted_panel(self.models, self.fail))

    def run(self) -> None:
        plan = self._plan()
        try:
            # What another machine held is tried once more: that machine may have died since.
            held_elsewhere = self._work_on(self._work_on(plan.due))
            self.outcome.left -= len(held_elsewhere)
            if self.store and not self._must_stop():
                catalogue, panel = self.backlog.catalogue, lambda: self.pipeline.panel
                self.outcome.judged_late = judge_unjudged(self.store, catalogue, panel, self._must_stop)
                self._settle()
        except ModelError as error:
            self.fail(str(error))
        if self.outcome.left and time.monotonic() >= self.deadline:
            self.warn(f"The night's {self.settings.night_minutes:g} minutes ran out. What is left stays due.")

    def fail(self, message: str) -> None:
        self.outcome.errors.append(message)
        self.watcher.failed(message)

    def warn(self, message: str) -> None:
        self.outcome.warnings.append(message)
        self.watcher.warned(message)

    def _must_stop(self) -> bool:
        return self.server_faults >= MOST_SERVER_FAULTS or time.monotonic() >= self.deadline

    def _plan(self) -> Plan:
        plan = self.backlog.plan()
        self.outcome.left = len(plan.due) + plan.beyond_limit
        self.watcher.planned(plan, pace.estimate(self.settings.model, sum(due.size for due in plan.due)))
        for error in plan.errors:
            self.fail(error)
        for warning in plan.warnings:
            self.warn(warning)
        if self.store and plan.finished and self.backlog.covers_whole_files:
            with self.store.writing() as session:
                for path, signature in plan.finished.items():
                    positions.mark_read(session, str(path), signature, self.backlog.since)
        return plan

    def _work_on(self, dues: Sequence[Due]) -> list[Due]:
        """Returns those that another machine is working on."""
        held_elsewhere: list[Due] = []
        if not dues or self._must_stop():
            return held_elsewhere
        steps = (step for due in self._claimed(dues, held_elsewhere) for step in self._steps(due))
        for step, candidates in in_order(steps, partial(self._candidates, self.pipeline), self.settings.parallel):
            if step.window is None:
                self._finish(step.reading)
            elif not step.reading.is_broken:
                self._take_window(step.reading, step.window, candidates)
        return held_elsewhere

    def _claimed(self, dues: Iterable[Due], held_elsewhere: list[Due]) -> Iterator[Due]:
        for due in dues:
            if self._must_stop():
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
            for window in outcome.planned:
                if reading.is_broken or self._must_stop():
                    outcome.is_whole = reading.is_broken
                    break
                yield _Step(reading, window, self.backlog.catalogue.passage(window) if window.shown else None)
        yield _Step(reading)

    def _candidates(self, pipeline: Pipeline, step: _Step) -> Iterator[Candidate]:
        """The only part that may run in another thread."""
        if step.passage and not step.reading.is_broken:
            if self.settings.parallel > 1 and self._must_stop():
                raise _StoppedError
            yield from pipeline.candidates(step.passage)

    def _take_window(self, reading: _Reading, window: Window, checked: Iterable[Candidate]) -> None:
        if not reading.is_begun:
            reading.is_begun = True
            self.watcher.reading(reading.due.path)
        episode, size, candidates = reading.episode, sum(map(windows.size, window.shown)), []
        try:
            with pace.measured(self.pipeline.writer, size):
                for candidate in checked:
                    self.watcher.checked(candidate)
                    candidates.append(candidate)
            if window.shown and not candidates and self.store and not self.outcome.writer_works:
                raise ReplyError(_NO_CANARY)
            episode.windows.append((window, candidates))
        except _StoppedError:
            episode.is_whole = False
            return
        except ModelError as error:
            episode.error = f"{episode.path}: {error}"
            if not isinstance(error, ReplyError):  # after one bad reply, the other windows may still be fine
                reading.is_broken = True
                self._count_fault(error)
        self.outcome.characters += size
        self.watcher.advanced(size)

    def _count_fault(self, error: ModelError) -> None:
        if not isinstance(error, RefusalError) or not self.outcome.writer_works:
            self.server_faults += MOST_SERVER_FAULTS if isinstance(error, ServerError) else 1

    def _finish(self, reading: _Reading) -> None:
        due, episode = reading.due, reading.episode
        if episode.windows and not reading.is_broken:
            self.server_faults = 0
        if episode.windows or episode.error:  # with neither, another file held the same lines, or time ran out
            if not reading.is_begun:
                self.watcher.reading(due.path)
            self._report(episode, self._record(due, episode))
        self.outcome.left -= episode.is_whole
        if self.store:
            self.store.locks.release(str(due.path))
            if not self.backlog.selection.again:
                self.backlog.taken -= episode.due_keys  # now the store knows
            self._settle()

    def _record(self, due: Due, episode: EpisodeOutcome) -> Sequence[int]:
        if not (self.store and self.outcome.id):
            return ()
        with self.store.writing() as session:
            self.store.locks.confirm()
            rows = record_episode(session, self.outcome.id, episode, self.pipeline.writer.identity)
            if not episode.error and episode.is_whole and self.backlog.covers_whole_files:
                positions.mark_read(session, str(due.path), due.signature, self.backlog.since)
            # On a night when the model is at fault, a failure says nothing about the episode.
            if episode.error and self.outcome.writer_works and self.server_faults < MOST_SERVER_FAULTS:
                attempt = self.backlog.attempt(due.signature)
                positions.mark_failed(session, str(due.path), attempt, when.today(self.settings.zone))
            return [row.id for row in rows]

    def _report(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        self.outcome.episodes[episode.status] += 1
        self.outcome.verdicts.update(candidate.verdict for candidate in episode.candidates)
        self.watcher.finished(episode, ids)
        log.info("episode", source=str(episode.path), status=episode.status, candidates=len(episode.candidates))
        if episode.error:
            self.fail(episode.error)

    def _settle(self) -> None:
        if self.store and self.server_faults < MOST_SERVER_FAULTS:
            failed = settle_all(self.store, lambda question: self.pipeline.panel.ask(question), self.unsettled)
            self.unsettled |= failed.keys()
            for claim_id, error in failed.items():
                self.fail(
                    f"Candidate {claim_id} could not be compared with the store, and waits for the next run. {error}"
                )


class _StoppedError(Exception):
    """The run had to stop while this window waited for its turn."""
