"""Judges and reconciles stored candidates that still need a model."""

from collections.abc import Callable, Container, Mapping
from functools import partial
from typing import NoReturn

from consolidator.base.errors import ModelError
from consolidator.base.phrases import count
from consolidator.memory.known_projects import KnownProjects
from consolidator.memory.rechecking import judge_late
from consolidator.memory.reconcile.relation import relate
from consolidator.memory.reconcile.settling import settle_claim
from consolidator.nightly.run_state import RunState
from consolidator.verify.judges.comparing import Pair
from consolidator.verify.judges.panel import UNJUDGED
from store import claims
from store.database import Store

_MOST_FAILED_EARLY = 3  # each may cost a whole timeout, so after these the older candidates wait for the episodes


class FollowUp:
    """One that fails waits for the next run, and holds up no other."""

    def __init__(self, store: Store, known_projects: KnownProjects, state: RunState) -> None:
        self._store, self._known_projects, self._state = store, known_projects, state
        self._failed: set[int] = set()  # not tried again tonight
        self._left_for_the_judge: list[str] = []

    def judge(self) -> set[int]:
        """Returns those that it judged."""
        judged = set()
        for claim_id in self._ids(verdict="review", label=UNJUDGED):
            if self._state.must_stop or not self._state.pipeline.panel.judges:
                break
            if self._attempt(self._judge, claim_id, "judged"):
                judged.add(claim_id)
                self._state.outcome.judged_late += 1
        return judged

    @property
    def awaits_the_judge(self) -> bool:
        return bool(self._left_for_the_judge)

    def settle_by_code(self, texts: Mapping[int, str]) -> None:
        """Settles those of these candidates that need no judge."""
        for claim_id, text in texts.items():
            self._attempt(partial(self._settle_or_leave, text=text), claim_id, "compared with the store")

    def settle(self, just_written: Container[int] = (), *, is_last: bool = False) -> None:
        """Those that were just written become facts even if the night's time is up."""
        self._left_for_the_judge.clear()
        for claim_id in self._ids(is_settled=False):
            if self._state.server_is_down:
                return
            has_its_turn = is_last or len(self._failed) < _MOST_FAILED_EARLY
            if claim_id in just_written or (has_its_turn and not self._state.is_out_of_time):
                self._attempt(self._settle, claim_id, "compared with the store")

    def warn_of_the_unsettled(self) -> None:
        if self._state.server_is_down and (left := self._ids(is_settled=False)):
            waiting = count(len(left), "candidate")
            self._state.warn(f"Not compared with the store, and so not in it until the next run: {waiting}.")

    def _ids(self, **values: object) -> list[int]:
        with self._store.reading() as session:
            return [each for each in claims.ids_where(session, **values) if each not in self._failed]

    def _judge(self, claim_id: int) -> None:
        judge_late(self._store, self._known_projects, claim_id, self._state.pipeline.panel)

    def _settle(self, claim_id: int) -> None:
        settle_claim(self._store, claim_id, self._state.compare)

    def _settle_or_leave(self, claim_id: int, text: str) -> None:
        """One that may bear on a waiting one waits too, since of two rivals the first to be settled stands."""
        try:
            if any(relate(each, text, _leave_for_the_judge) != "unrelated" for each in self._left_for_the_judge):
                self._left_for_the_judge.append(text)
            else:
                settle_claim(self._store, claim_id, _leave_for_the_judge)
        except _NeedsTheJudgeError:
            self._left_for_the_judge.append(text)

    def _attempt(self, work: Callable[[int], None], claim_id: int, done: str) -> bool:
        """False if it failed, or another machine is at it."""
        if not self._store.locks.take(lock := f"claim {claim_id}"):
            return False
        try:
            work(claim_id)
        except ModelError as error:
            self._failed.add(claim_id)
            self._state.count_fault(error)
            self._state.fail(f"Candidate {claim_id} could not be {done}, and waits for the next run. {error}")
        self._store.locks.release(lock)
        return claim_id not in self._failed


class _NeedsTheJudgeError(Exception):
    """Code alone cannot settle this candidate."""


def _leave_for_the_judge(_: Pair) -> NoReturn:
    raise _NeedsTheJudgeError
