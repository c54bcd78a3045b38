"""How long a run will take: from the last run on this machine, corrected by this one as it goes."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated

from pydantic import Field

from consolidator.base.fingerprint import fingerprint
from consolidator.intake.backlog import Due
from consolidator.llm.cache import Cache
from consolidator.nightly.probes import WRITER
from consolidator.nightly.run_state import RunState
from consolidator.verify.decoys import decoys, pair_decoys, quote_decoys

_Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_WEIGHT_OF_THE_PAST = 5  # statements: once a run has done this many, its own pace counts for half
_RECONCILING_SHARE = 1 / 6  # of a statement's time, at a rough guess
_MOST_LOADING_SHARE = 0.1  # of a run that has no probes, if its pace is to be believed


@dataclass(frozen=True)
class Pace:
    seconds_a_statement: _Seconds  # that is picked: no other costs a call
    loading_seconds: _Seconds
    is_calibrated: bool


# Guesses for a 3B model on two cores, until this machine has figures of its own.
_FIRST_GUESS = Pace(seconds_a_statement=10, loading_seconds=10, is_calibrated=False)
_SECONDS_A_DECOY = 2


class Estimate:
    """Begins when the probes are done."""

    def __init__(self, state: RunState, *, reconciles: bool) -> None:
        self._state, self._models, self._outcome = state, state.models, state.outcome
        self._reconciles = reconciles
        settings = state.models.settings
        self._cache = Cache("pace")
        self._key = fingerprint("by statements", settings.model, settings.judge_names, settings.parallel)
        self._past = self._cache.get(self._key, Pace) or _FIRST_GUESS
        self._began, self._probing_before = time.monotonic(), self._probing_seconds()
        self._has_work = False
        self._owed: dict[Due, float] = {}  # the share of its cost that cached replies will not spare
        self._ahead = 0.0  # picked statements, each counted by that share
        self._done = 0
        self._paid_for = 0.0  # those that the reply cache did not answer for
        self._calls_so_far = self._calls()

    def room(self) -> float:
        """The picked statements that the rest of the night has time for."""
        return self._state.seconds_left / max(self._seconds_a_statement(), 1e-6)

    def expect(self, dues: Sequence[Due]) -> None:
        if not self._has_work:  # planning is not the model's time
            self._began = time.monotonic()
        self._has_work |= bool(dues)
        for due in dues:
            self._owed[due] = self._share_owed(due)
            self._ahead += due.picked * self._owed[due]

    def total(self) -> float:
        """From the start of the run to its end."""
        return time.monotonic() - self._outcome.started + self.left()

    def left(self) -> float:
        reading = max(self._ahead, 0) * self._seconds_a_statement()
        warming_up = self._warming_up() if self._has_work and not self._outcome.characters else 0
        return min(reading + warming_up, self._state.seconds_left)

    def advance(self, due: Due, picked: int) -> None:
        calls, cached = self._calls()
        new_calls, new_cached = calls - self._calls_so_far[0], cached - self._calls_so_far[1]
        self._calls_so_far = calls, cached
        self._done += picked
        self._ahead -= picked * self._owed[due]
        self._paid_for += picked * new_calls / (new_calls + new_cached) if new_cached else picked

    def answered(self, due: Due) -> None:
        """Its replies are cached now. The mark lies among them, so that it goes when they do."""
        if due.picked and self._owed[due] and self._state.pipeline.panel.judges and not self._state.guest_writer:
            self._models.cache.put(self._mark(due), self._reconciles)

    def remember(self) -> None:
        """A run in which the server failed, or that the cache answered, says nothing about the model."""
        if self._state.server_has_failed or not self._calls()[0] or self._paid_for * 2 <= self._done:
            return
        # The first guess is no evidence, and gives way wholly.
        is_first = self._past is _FIRST_GUESS
        is_short = self._past.loading_seconds > self._reading_seconds() * _MOST_LOADING_SHARE
        if is_short and not (is_first or self._outcome.probes):
            return
        pace = self._reading_seconds() / self._paid_for if is_first else self._seconds_a_statement()
        learned = replace(self._past, seconds_a_statement=pace, is_calibrated=True)
        # The writer's probe is the call that loads the model.
        if probe := next((each for each in self._outcome.probes if each.name == WRITER), None):
            learned = replace(learned, loading_seconds=probe.seconds)
        self._cache.put(self._key, asdict(learned))

    def _share_owed(self, due: Due) -> float:
        was_reconciled = self._models.cache.get(self._mark(due), bool)
        if was_reconciled is None or self._state.guest_writer:
            return 1
        return _RECONCILING_SHARE if self._reconciles and not was_reconciled else 0

    def _mark(self, due: Due) -> str:
        return fingerprint(self._key, ascii(due.path), due.signature, due.size, due.picked)

    def _warming_up(self) -> float:
        loading = 0 if self._outcome.probes or not self._ahead else self._past.loading_seconds
        if self._past.is_calibrated:
            return loading
        questions = len(decoys() + quote_decoys()) * len(self._models.settings.judge_names) + len(pair_decoys())
        return loading + questions * _SECONDS_A_DECOY

    def _seconds_a_statement(self) -> float:
        if not self._paid_for:
            return self._past.seconds_a_statement
        seconds = self._past.seconds_a_statement * _WEIGHT_OF_THE_PAST + self._reading_seconds()
        return seconds / (_WEIGHT_OF_THE_PAST + self._paid_for)

    def _reading_seconds(self) -> float:
        """With reconciling and storing, and without calibration, which the next run will not need."""
        return max(time.monotonic() - self._began - (self._probing_seconds() - self._probing_before), 0)

    def _probing_seconds(self) -> float:
        return sum(used.seconds for name, used in self._models.usage().items() if name.startswith("probe:"))

    def _calls(self) -> tuple[int, int]:
        """On episodes: those that were made, and those that the cache answered."""
        usage = [used for name, used in self._models.usage().items() if not name.startswith("probe:")]
        return sum(used.calls for used in usage), sum(used.cached for used in usage)
