"""The job. A dry run is the same code without the commits."""

import time
from collections.abc import Sequence
from functools import cached_property

import structlog

from consolidator import pace, windows
from consolidator.backlog import Backlog, Due, Plan, Selection
from consolidator.config import Settings
from consolidator.errors import ModelError, ReplyError, ServerError
from consolidator.judges.calibration import trusted_panel
from consolidator.models.pool import Models
from consolidator.outcome import EpisodeOutcome, RunOutcome, Watcher
from consolidator.passage import Window
from consolidator.pipeline import Pipeline
from consolidator.rechecking import judge_unjudged
from consolidator.recording import record_episode
from episodes.model import EpisodeError
from store import positions, runs
from store.database import Store, open_store, peek_at_store

log = structlog.get_logger()


def run_job(settings: Settings, selection: Selection, watcher: Watcher, *, dry_run: bool = False) -> RunOutcome:
    opener = peek_at_store if dry_run else open_store
    with opener(settings.store_location) as store, Models(settings) as models:
        backlog = Backlog(settings, selection, store)
        return _Job(backlog, models, None if dry_run else store, watcher).run()


class _Job:
    def __init__(self, backlog: Backlog, models: Models, store: Store | None, watcher: Watcher) -> None:
        self.backlog, self.models, self.store, self.watcher = backlog, models, store, watcher
        self.settings = backlog.settings
        self.outcome = RunOutcome(dry_run=store is None)
        self.server_is_gone = False

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.models.get(self.settings.model), trusted_panel(self.models, self._fail))

    def run(self) -> RunOutcome:
        started = time.monotonic()
        if self.store:
            with self.store.writing() as session:
                positions.set_floor_once(session, self.backlog.floor)
                self.outcome.id = runs.start(session)
        self._consolidate(self._plan())
        self._judge_the_waiting()
        self.outcome.usage, self.outcome.seconds = self.models.usage(), time.monotonic() - started
        if self.store and self.outcome.id:
            with self.store.writing() as session:
                runs.finish(session, self.outcome.id, self.outcome.status, self.outcome.summary())
        return self.outcome

    def _plan(self) -> Plan:
        plan = self.backlog.plan()
        self.watcher.planned(plan, pace.estimate(self.settings.model, sum(due.size for due in plan.due)))
        for error in plan.errors:
            self._fail(error)
        for warning in plan.warnings:
            self.outcome.warnings.append(warning)
            self.watcher.warned(warning)
        if self.store and self.backlog.covers_whole_files:
            with self.store.writing() as session:
                for path, signature in plan.finished.items():
                    positions.mark_read(session, str(path), signature, self.backlog.since)
        return plan

    def _consolidate(self, plan: Plan) -> None:
        self.outcome.left = len(plan.due) + plan.beyond_limit
        for due in plan.due:
            try:
                _ = self.pipeline
            except ModelError as error:
                self._fail(str(error))
                self.server_is_gone = True
                return
            episode = self._read(due)
            self._commit(due, episode)
            if self.server_is_gone:
                return

    def _judge_the_waiting(self) -> None:
        if self.store and not self.server_is_gone:
            try:
                self.outcome.judged_late = judge_unjudged(
                    self.store, self.backlog.catalogue, lambda: self.pipeline.panel
                )
            except ModelError as error:
                self._fail(str(error))

    def _read(self, due: Due) -> EpisodeOutcome:
        self.watcher.reading(due.path)
        outcome = EpisodeOutcome(due.path)
        try:
            episode, lines = self.backlog.read(due.path)
            outcome.format, outcome.due_keys = episode.format, {line.key for line in lines}
            for window in windows.windows_of(lines, episode.lines, windows.window_bytes(self.settings.context_tokens)):
                self._read_window(window, outcome)
            if not self.store or self.backlog.selection.again:
                self.backlog.take(lines)
        except EpisodeError as error:
            outcome.error = str(error)
        except ModelError as error:
            outcome.error = f"{due.path}: {error}"
            self.server_is_gone = isinstance(error, ServerError)
        return outcome

    def _read_window(self, window: Window, outcome: EpisodeOutcome) -> None:
        passage = self.backlog.catalogue.passage(window)
        size, candidates = sum(map(windows.size, window.shown)), []
        try:
            with pace.measured(self.pipeline.writer, size):
                for candidate in self.pipeline.candidates(passage) if window.shown else ():
                    self.watcher.checked(candidate)
                    candidates.append(candidate)
            outcome.windows.append((window, candidates))
        except ReplyError as error:  # the other windows may still be fine
            outcome.error = f"{outcome.path}: {error}"
        self.watcher.advanced(size)

    def _commit(self, due: Due, episode: EpisodeOutcome) -> None:
        ids: Sequence[int] = ()
        if self.store and self.outcome.id:
            with self.store.writing() as session:
                rows = record_episode(session, self.outcome.id, episode, self.pipeline.writer.identity)
                ids = [row.id for row in rows]
                if not episode.error and self.backlog.covers_whole_files:
                    positions.mark_read(session, str(due.path), due.signature, self.backlog.since)
        self.outcome.left -= 1
        self.outcome.episodes[episode.status] += 1
        self.outcome.verdicts.update(candidate.verdict for candidate in episode.candidates)
        self.watcher.finished(episode, ids)
        log.info("episode", source=str(due.path), status=episode.status, candidates=len(episode.candidates))
        if episode.error:
            self._fail(episode.error)

    def _fail(self, message: str) -> None:
        self.outcome.errors.append(message)
        self.watcher.failed(message)
