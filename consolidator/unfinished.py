"""Stored candidates that still need a model. One that fails waits for the next run, and holds up no other."""

from collections.abc import Callable, Container

from consolidator.catalogue import Catalogue
from consolidator.checks.judges import UNJUDGED
from consolidator.errors import ModelError
from consolidator.rechecking import judge_late
from consolidator.reconcile.settling import settle_claim
from consolidator.shift import Shift
from store import claims
from store.database import Store


class Unfinished:
    def __init__(self, store: Store, catalogue: Catalogue, shift: Shift) -> None:
        self._store, self._catalogue, self._shift = store, catalogue, shift
        self._failed: set[int] = set()  # not tried again tonight

    def judge(self) -> set[int]:
        """Returns those that it judged."""
        judged = set()
        for claim_id in self._ids(verdict="review", label=UNJUDGED):
            if self._shift.must_stop or not self._shift.pipeline.panel.judges:
                break
            if self._attempt(self._judge, claim_id, "judged"):
                judged.add(claim_id)
                self._shift.outcome.judged_late += 1
        return judged

    def settle(self, just_written: Container[int] = ()) -> None:
        """Those that were just written become facts even if the night's time is up."""
        for claim_id in self._ids(is_settled=False):
            if self._shift.server_is_down:
                return
            if claim_id in just_written or not self._shift.is_out_of_time:
                self._attempt(self._settle, claim_id, "compared with the store")

    def _ids(self, **values: object) -> list[int]:
        with self._store.reading() as session:
            return [each for each in claims.ids_where(session, **values) if each not in self._failed]

    def _judge(self, claim_id: int) -> None:
        judge_late(self._store, self._catalogue, claim_id, self._shift.pipeline.panel)

    def _settle(self, claim_id: int) -> None:
        # The panel is not made until there is something to ask.
        settle_claim(self._store, claim_id, lambda question: self._shift.pipeline.panel.ask(question))

    def _attempt(self, work: Callable[[int], None], claim_id: int, done: str) -> bool:
        """False if it failed, or another machine is at it."""
        if not self._store.locks.take(lock := f"claim {claim_id}"):
            return False
        try:
            work(claim_id)
        except ModelError as error:
            self._failed.add(claim_id)
            self._shift.count_fault(error)
            self._shift.fail(f"Candidate {claim_id} could not be {done}, and waits for the next run. {error}")
        self._store.locks.release(lock)
        return claim_id not in self._failed
