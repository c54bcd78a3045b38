"""What all the steps of a run share: its models, its errors, and when it must stop."""

import math
import time
from functools import cached_property

from consolidator.base.errors import ModelError, RefusalError, ReplyError, ServerError
from consolidator.llm.model import Model
from consolidator.llm.pool import Models
from consolidator.nightly.outcome import RunOutcome, Watcher
from consolidator.nightly.probes import models_answer
from consolidator.nightly.window_pipeline import WindowPipeline
from consolidator.verify.judges.calibration import calibrated_comparer, trusted_panel
from consolidator.verify.judges.comparing import Comparer, Opinion, Pair

MOST_SERVER_FAULTS = 3  # in a row, before the rest is left for another night


class RunState:
    def __init__(self, models: Models, outcome: RunOutcome, watcher: Watcher, *, writer: Model | None = None) -> None:
        """`writer` stands in for that of the settings."""
        self.guest_writer = writer
        self.models, self.outcome, self.watcher = models, outcome, watcher
        self._deadline = math.inf if outcome.dry_run else outcome.started + models.settings.night_minutes * 60
        self._server_faults = 0
        self.server_has_failed = False  # at any time in this run

    @cached_property
    def pipeline(self) -> WindowPipeline:
        writer = self.guest_writer or self.models.get(self.models.settings.model)
        return WindowPipeline(writer, trusted_panel(self.models, self.fail))

    @cached_property
    def _comparer(self) -> Comparer | None:
        return calibrated_comparer(self.pipeline.panel, self.warn)

    def compare(self, pair: Pair) -> Opinion | None:
        """No judge is calibrated for this until there is something to ask."""
        return self._comparer(pair) if self._comparer else None

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    @property
    def server_is_down(self) -> bool:
        return self._server_faults >= MOST_SERVER_FAULTS

    @property
    def must_stop(self) -> bool:
        return self.server_is_down or self.is_out_of_time

    def count_fault(self, error: ModelError) -> None:
        """A bad reply is no fault of the server's. Nor is a refusal, on a night when the writer's probe passed."""
        if isinstance(error, ReplyError) or (isinstance(error, RefusalError) and self.outcome.writer_works):
            return
        self.server_has_failed = True
        self._server_faults += MOST_SERVER_FAULTS if isinstance(error, ServerError) else 1
        # If other questions still get answers, these few are stuck, and would end every night at the same place.
        may_be_stuck = self._server_faults == MOST_SERVER_FAULTS and not isinstance(error, ServerError)
        if may_be_stuck and (self.outcome.writer_works or self.outcome.dry_run) and models_answer(self.models):
            self.forgive_faults()

    def forgive_faults(self) -> None:
        self._server_faults = 0

    def fail(self, message: str) -> None:
        self.outcome.errors.append(message)
        self.watcher.failed(message)

    def warn(self, message: str) -> None:
        self.outcome.warnings.append(message)
        self.watcher.warned(message)
