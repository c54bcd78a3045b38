"""Runs a probe within its time limit. One that could not run has failed."""

import queue
import threading
import time

from healthchecks.probe import Answer, Probe, Result


def run_probe(probe: Probe) -> Result:
    answers: queue.SimpleQueue[Answer] = queue.SimpleQueue()
    started = time.monotonic()
    # A daemon thread, so that a probe stuck on a dead mount cannot keep the process alive.
    threading.Thread(target=lambda: answers.put(_answer(probe)), daemon=True).start()
    try:
        answer = answers.get(timeout=probe.seconds)
    except queue.Empty:
        answer = Answer("fail", f"Timed out after {probe.seconds:g} s. Find what hangs, or raise the time limit.")
    return Result(probe.name, answer.status, answer.detail, round(time.monotonic() - started, 2))


def _answer(probe: Probe) -> Answer:
    try:
        return probe.run()
    except Exception as error:  # noqa: BLE001 - whatever went wrong is the probe's finding
        return Answer("fail", str(error) or type(error).__name__)
