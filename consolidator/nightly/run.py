"""One run from start to end: the lock, the probes, the job, the record and the pings."""

import gc
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import date

from consolidator.base import mains_wait, when
from consolidator.base.config import Settings
from consolidator.base.errors import ModelError
from consolidator.base.logging import logger
from consolidator.base.phrases import count
from consolidator.intake.backlog import Backlog, Selection
from consolidator.llm.pool import Models, require_local
from consolidator.memory.decisions import lapse_reviews
from consolidator.memory.locking import store_lock
from consolidator.memory.withdrawing import review_the_unbacked
from consolidator.nightly import probes
from consolidator.nightly.episode_loop import EpisodeLoop
from consolidator.nightly.monitoring import monitored
from consolidator.nightly.outcome import RunOutcome, Watcher
from consolidator.nightly.rehearsal import rehearsing
from consolidator.nightly.run_state import RunState
from consolidator.recall import indexing
from consolidator.recall.export import refresh_exports
from consolidator.schedule import power
from store import positions, runs, tables
from store.database import Store
from store.errors import StoreError


def run_job(
    settings: Settings, selection: Selection, watcher: Watcher, *, dry_run: bool = False, scheduled: bool = False
) -> RunOutcome:
    require_local(settings)
    outcome = RunOutcome(dry_run=dry_run)
    night = when.tonight(settings.zone) if scheduled and not dry_run else None
    with Models(settings, wait_seconds=settings.wait_seconds if scheduled else 0) as models:
        if dry_run:
            if selection.paths or selection.since or selection.until:
                selection = replace(selection, again=True, since=selection.since or when.EARLIEST)
            with rehearsing(settings.store_location) as rehearsal:
                backlog = Backlog(settings, selection, rehearsal.store if rehearsal else None)
                EpisodeLoop(backlog, state := RunState(models, outcome, watcher), rehearsal).run()
                if rehearsal:
                    _review_the_unbacked(rehearsal.store, backlog, state)
            outcome.close(models.usage())
        else:
            _real_run(models, selection, night, outcome, watcher)
    return outcome


def _real_run(models: Models, selection: Selection, night: date | None, outcome: RunOutcome, watcher: Watcher) -> None:
    settings = models.settings
    with (
        monitored(settings, outcome) as started,
        Store(settings.store_location) as store,
        store_lock(store, for_a_run=True),
    ):
        store.bring_up_to_date()
        with store.reading() as session:
            outcome.skipped = night is not None and runs.is_done(session, store.machine, night)
            is_joining = positions.floor(session, None) and not positions.floor(session, store.machine)
        if night is not None:
            _wait_if_on_battery(settings, outcome, watcher)
        if outcome.skipped or outcome.waits_for_mains:
            return
        backlog = Backlog(settings, selection, store)
        started()
        with _recorded(store, backlog.floor, night, outcome, models):
            _probe(store, models, selection, outcome, watcher)
            state = RunState(models, outcome, watcher)
            if is_joining:
                state.warn(f"This machine is new to the store, and starts at {backlog.floor}. For older logs: --since.")
            EpisodeLoop(backlog, state).run()
            _review_the_unbacked(store, backlog, state)
            _lapse_reviews(store, settings, state)
            _update_exports(store, settings, state)
            _update_search(store, settings, state)


def _wait_if_on_battery(settings: Settings, outcome: RunOutcome, watcher: Watcher) -> None:
    outcome.waits_for_mains = not (outcome.skipped or settings.run_on_battery) and power.is_on_battery()
    if not outcome.waits_for_mains:
        mains_wait.end()
    elif (wait := mains_wait.note()).is_long:
        outcome.warnings.append(str(wait))
        watcher.warned(str(wait))


@contextmanager
def _recorded(store: Store, floor: date, night: date | None, outcome: RunOutcome, models: Models) -> Iterator[None]:
    with store.writing() as session:
        positions.set_floor(session, store.machine, floor)
        run_id = outcome.id = runs.start(session, store, night)
    try:
        yield
    except StoreError:
        raise  # the record cannot be written either; the next run closes it
    except BaseException as error:
        outcome.interrupted = isinstance(error, KeyboardInterrupt)
        outcome.errors.append("The run was told to stop." if outcome.interrupted else f"The run crashed: {error!r}")
        # A query that was broken off keeps SQLite's read lock for as long as the traceback holds its cursor.
        traceback.clear_frames(error.__traceback__)
        gc.collect()
        _finish(store, run_id, outcome, models)
        raise
    _finish(store, run_id, outcome, models)


def _finish(store: Store, run_id: int, outcome: RunOutcome, models: Models) -> None:
    outcome.close(models.usage())
    with store.writing() as session:
        runs.finish(session, run_id, outcome.status, asdict(outcome.summary()))
    logger().info(
        "run finished", run=run_id, status=outcome.status, seconds=round(outcome.seconds, 1), **outcome.verdicts
    )


def _review_the_unbacked(store: Store, backlog: Backlog, state: RunState) -> None:
    if not backlog.covers_all_that_is_new or state.outcome.left or state.outcome.episodes["failed"]:
        return  # what is still due may back a fact whose line is gone
    with store.writing() as session:
        sent = review_the_unbacked(session)
    if sent:
        went = "would go" if state.outcome.dry_run else "went"
        state.warn(f"{count(sent, 'fact')} {went} to `consolidate review`, since no note says so any more.")


def _lapse_reviews(store: Store, settings: Settings, state: RunState) -> None:
    with store.writing() as session:
        lapsed = lapse_reviews(session, settings.review_days)
    if lapsed:
        waited = f"{count(lapsed, 'candidate')} lapsed after {settings.review_days} days in review"
        state.warn(f"{waited}. To see what: `consolidate drops --since all`.")


def _update_exports(store: Store, settings: Settings, state: RunState) -> None:
    refreshed = refresh_exports(store, settings)
    for warning in refreshed.warnings:
        state.warn(warning)
    for error in refreshed.errors:
        state.fail(error)


def _update_search(store: Store, settings: Settings, state: RunState) -> None:
    indexing.add_words(store)
    if indexing.uses_meaning(settings):
        try:
            indexing.add_vectors(store, lambda: state.is_out_of_time)
        except ModelError as error:
            state.warn(f"Search cannot find by meaning. {error}")


def _probe(store: Store, models: Models, selection: Selection, outcome: RunOutcome, watcher: Watcher) -> None:
    for result in probes.check_health(models, selection.paths, in_a_run=True):
        if result.name == probes.STORE and result.status == "fail":
            raise StoreError(result.detail)
        outcome.probes.append(result)
        outcome.writer_works |= result.name == probes.WRITER and result.status == "ok"
        watcher.probed(result)
        with store.writing() as session:
            session.add(tables.ProbeResultRow(run_id=outcome.id, **asdict(result)))
