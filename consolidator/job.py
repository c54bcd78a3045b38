"""The job's work: read what is due, check it, and commit it episode by episode. A dry run skips the commits."""

import math
import time
from collections.abc import Sequence
from functools import cached_property

import structlog

from consolidator import pace, when, windows
from consolidator.backlog import Backlog, Due, Plan
from consolidator.errors import ModelError, RefusalError, ReplyError, ServerError
from consolidator.judges.calibration import trusted_panel
from consolidator.models.pool import Models
from consolidator.outcome import EpisodeOutcome, RunOutcome, Watcher
from consolidator.passage import Window
from consolidator.pipeline import Pipeline
from consolidator.rechecking import judge_unjudged
from consolidator.reconcile.settling import settle_all
from consolidator.recording import record_episode
from episodes.model import EpisodeError
from store import positions

MOST_SERVER_FAULTS = 3  # episodes in a row, before the rest are left for another night
log = structlog.get_logger()


class Job:
    def __init__(self, backlog: Backlog, models: Models, outcome: RunOutcome, watcher: Watcher) -> None:
        self.backlog, self.models, self.outcome, self.watcher = backlog, models, outcome, watcher
        self.settings = backlog.settings
        self.store = None if outcome.dry_run else backlog.store
        self.deadline = math.inf if outcome.dry_run else outcome.started + self.settings.night_minutes * 60
        self.server_faults = 0

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.models.get(self.settings.model), trusted_panel(self.models, self.fail))

    def run(self) -> None:
        plan = self._plan()
        try:
            for due in plan.due:
                if self._must_stop():
                    break
                self._commit(due, self._read(due, self.pipeline))
                self._settle()
            if self.store and not self._must_stop():
                catalogue, panel = self.backlog.catalogue, lambda: self.pipeline.panel
                self.outcome.judged_late = judge_unjudged(self.store, catalogue, panel, self._must_stop)
                self._settle()
        except ModelError as error:
            self.fail(str(error))
        if self.outcome.left and time.monotonic() >= self.deadline:
            self._warn(f"The night's {self.settings.night_minutes:g} minutes ran out. What is left stays due.")

    def _settle(self) -> None:
        if self.store and self.server_faults < MOST_SERVER_FAULTS:
            try:
                settle_all(self.store, lambda question: self.pipeline.panel.ask(question))
            except ReplyError as error:
                self.fail(f"New facts could not be compared with the store, and wait for the next run. {error}")

    def fail(self, message: str) -> None:
        self.outcome.errors.append(message)
        self.watcher.failed(message)

    def _warn(self, message: str) -> None:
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
            self._warn(warning)
        if self.store and self.backlog.covers_whole_files:
            with self.store.writing() as session:
                for path, signature in plan.finished.items():
                    positions.mark_read(session, str(path), signature, self.backlog.since)
        return plan

    def _read(self, due: Due, pipeline: Pipeline) -> EpisodeOutcome:
        self.watcher.reading(due.path)
        outcome = EpisodeOutcome(due.path)
        try:
            episode, lines = self.backlog.read(due.path)
            outcome.format, outcome.due_keys = episode.format, {line.key for line in lines}
            for window in windows.windows_of(lines, episode.lines, windows.window_bytes(self.settings.context_tokens)):
                if self._must_stop():
                    outcome.is_whole = False
                    break
                self._read_window(window, pipeline, outcome)
            if not self.store or self.backlog.selection.again:
                self.backlog.take(lines)
            self.server_faults = 0
        except EpisodeError as error:
            outcome.error = str(error)
        except ModelError as error:
            outcome.error = f"{due.path}: {error}"
            if not isinstance(error, RefusalError) or not self.outcome.writer_works:
                self.server_faults += MOST_SERVER_FAULTS if isinstance(error, ServerError) else 1
        return outcome

    def _read_window(self, window: Window, pipeline: Pipeline, outcome: EpisodeOutcome) -> None:
        size, candidates = sum(map(windows.size, window.shown)), []
        try:
            with pace.measured(pipeline.writer, size):
                for candidate in pipeline.candidates(self.backlog.catalogue.passage(window)) if window.shown else ():
                    self.watcher.checked(candidate)
                    candidates.append(candidate)
            if window.shown and not candidates and self.store and not self.outcome.writer_works:
                raise ReplyError(
                    "The writer found nothing, but it missed its probe's canary too. See `consolidate health`."
                )
            outcome.windows.append((window, candidates))
        except ReplyError as error:  # the other windows may still be fine
            outcome.error = f"{outcome.path}: {error}"
        self.outcome.characters += size
        self.watcher.advanced(size)

    def _commit(self, due: Due, episode: EpisodeOutcome) -> None:
        if not (episode.windows or episode.error):
            self.outcome.left -= episode.is_whole  # another file held the same lines, or time ran out
            return
        ids = self._record(due, episode)
        self.outcome.left -= episode.is_whole
        self.outcome.episodes[episode.status] += 1
        self.outcome.verdicts.update(candidate.verdict for candidate in episode.candidates)
        self.watcher.finished(episode, ids)
        log.info("episode", source=str(due.path), status=episode.status, candidates=len(episode.candidates))
        if episode.error:
            self.fail(episode.error)

    def _record(self, due: Due, episode: EpisodeOutcome) -> Sequence[int]:
        if not (self.store and self.outcome.id):
            return ()
        with self.store.writing() as session:
            rows = record_episode(session, self.outcome.id, episode, self.pipeline.writer.identity)
            if not episode.error and episode.is_whole and self.backlog.covers_whole_files:
                positions.mark_read(session, str(due.path), due.signature, self.backlog.since)
            # On a night when the model is at fault, a failure says nothing about the episode.
            if episode.error and self.outcome.writer_works and self.server_faults < MOST_SERVER_FAULTS:
                attempt = self.backlog.attempt(due.signature)
                positions.mark_failed(session, str(due.path), attempt, when.today(self.settings.zone))
            return [row.id for row in rows]
