"""Kills the product at random moments, and fails if anything is lost or doubled.

Usage: PYTHONPATH=. python benchmarks/kills/run.py [KILLS]   (default: 1000)

The story in story.py is told once in peace, and then again and again with kills. A command that is killed is started
again, and each step must end with the rows that it had in peace.
"""

import argparse
import gc
import multiprocessing
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from contents import Contents, DamageError, contents, is_being_written, require_same
from story import FACTS_AT_THE_END, PROSE, STEPS, Home, Step, model

from consolidator.cli.app import consolidate

FORKING = multiprocessing.get_context("fork")  # so that the imports are paid for once
# By kind of step: the share of its time in peace that a kill falls within, and the kills before it is left to finish.
# A night carries on where it was killed, so short spans reach its end too.
SPANS = {"migration": (0.7, 4), "night": (0.6, 8), "decision": (1.0, 2)}


@dataclass(frozen=True)
class InPeace:
    step: Step
    before: Contents
    after: Contents
    export: str
    seconds: float


def serve(parent: Connection) -> None:
    """In a process of its own, since one with threads is not safe to fork."""
    parent.send(model().url)
    signal.pause()


class Trial:
    def __init__(self, home: Home, log: Path) -> None:
        self.home, self.log = home, log
        self.kills: Counter[str] = Counter()
        self.in_a_transaction: Counter[str] = Counter()

    def command(self, arguments: list[str]) -> None:
        with self.log.open("w", buffering=1) as log, redirect_stdout(log), redirect_stderr(log):
            status = consolidate(arguments, standalone_mode=False)
        if status:
            sys.exit(status)

    def is_killed(self, step: Step, arguments: list[str], after: float | None) -> bool:
        process = FORKING.Process(target=self.command, args=(arguments,))
        process.start()
        process.join(after)
        was_writing = False
        if process.is_alive():
            # It is frozen first, so that its locks can be looked at. It never runs again.
            os.kill(process.pid, signal.SIGSTOP)
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            was_writing = is_being_written(self.home.store)
            process.kill()
            process.join()
        if process.exitcode == -signal.SIGKILL:
            self.kills[step.kind] += 1
            self.in_a_transaction[step.kind] += was_writing
        elif process.exitcode:
            raise DamageError(f"It exited with {process.exitcode}:\n{self.log.read_text()}")
        return bool(process.exitcode)

    def warm_up(self) -> None:
        self.home.start_afresh()
        for step in STEPS:
            self.command(self.home.prepare(step))
        gc.freeze()

    def in_peace(self) -> list[InPeace]:
        self.home.start_afresh()
        told = []
        for step in STEPS:
            arguments, before, began = self.home.prepare(step), contents(self.home.store), time.monotonic()
            self.is_killed(step, arguments, after=None)
            seconds = time.monotonic() - began
            told.append(InPeace(step, before, contents(self.home.store), self.home.export.read_text(), seconds))
        facts = {line[2:].rpartition(" [")[0] for line in told[-1].export.splitlines() if line.startswith("- ")}
        if facts != FACTS_AT_THE_END or not told[-1].export.startswith(PROSE):
            raise DamageError(f"Even with no kill, the export is wrong about {facts ^ FACTS_AT_THE_END or PROSE}")
        return told

    def with_kills(self, story: list[InPeace], wanted: int) -> None:
        self.home.start_afresh()
        for peace in story:
            try:
                self._step(peace, wanted)
                require_same(contents(self.home.backup), story[0].before)
            except DamageError as error:
                raise DamageError(f"After {self.kills.total()} kills, in {peace.step}:\n{error}") from None

    def _step(self, peace: InPeace, wanted: int) -> None:
        step, (share, most) = peace.step, SPANS[peace.step.kind]
        arguments, old_export = self.home.prepare(step), self.home.export.read_text()
        for tries in range(most + 1):
            is_spared = tries == most or self.kills.total() >= wanted
            if not self.is_killed(step, arguments, None if is_spared else random.uniform(0, peace.seconds * share)):
                break
            if self.home.export.read_text() not in (old_export, peace.export):
                raise DamageError("The export is neither the old one nor the new one.")
            found = contents(self.home.store)
            if step.kind == "decision" and found == peace.after:
                return  # a person would not give it twice, and the next command brings the export up to date
            if step.kind == "decision":
                require_same(found, peace.before)
        require_same(contents(self.home.store), peace.after)
        if self.home.export.read_text() != peace.export:
            raise DamageError("The export is not up to date.")
        if litter := [each.name for each in self.home.export.parent.iterdir() if each != self.home.export]:
            raise DamageError(f"Files are left beside the export: {litter}")


def main(wanted: int, scratch: Path) -> None:
    home, (ours, theirs) = Home(scratch / "home"), FORKING.Pipe()
    FORKING.Process(target=serve, args=(theirs,), daemon=True).start()
    settings = {"HOME": str(home.folder), "CONSOLIDATE_CONFIG": str(home.config), "OLLAMA_HOST": ours.recv()}
    settings["PATH"] = os.environ.get("PATH", os.defpath)
    os.environ.clear()  # no setting of yours applies
    os.environ.update(settings)
    trial, stories = Trial(home, scratch / "log"), 0
    trial.warm_up()
    story = trial.in_peace()
    while trial.kills.total() < wanted:
        trial.with_kills(story, wanted)
        stories += 1
    for kind, kills in trial.kills.items():
        print(f"{kind:<10}{kills:>6,} kills,{trial.in_a_transaction[kind]:>6,} inside a write transaction")
    if not trial.in_a_transaction.total():
        sys.exit("No kill fell inside a write transaction, so this shows nothing.")
    print(f"{trial.kills.total():,} kills over {stories} tellings of the story lost and doubled nothing.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kills", nargs="?", type=int, default=1000)
    with TemporaryDirectory() as folder:
        try:
            main(parser.parse_args().kills, Path(folder).resolve())
        except DamageError as error:
            sys.exit(str(error))
