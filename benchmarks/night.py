"""The whole job on about 30,000 characters of real logs: what it keeps, and its time against one reading of them.

FOLDER holds each log of logs/night.jsonl under the name in its `file`.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from common import listed_logs, require_saved
from key_facts import LABELS, key_rows, print_score

from consolidator.base.config import Settings, load_settings
from consolidator.intake.backlog import Selection
from consolidator.llm import prompts
from consolidator.llm.pool import Models
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.nightly.outcome import RunOutcome, Watcher
from consolidator.nightly.run import run_job
from consolidator.verify.checks.ladder import GATE, Candidate, climb
from consolidator.verify.judges.calibration import trusted_panel
from consolidator.verify.source_text import passages_of
from episodes.model import Line, ReadOptions
from episodes.reading import read_episode


class Tally(Watcher):
    def __init__(self, files: dict[Path, str]) -> None:
        self.files = files
        self.kept: dict[str, list[str]] = {}

    def checked(self, candidate: Candidate) -> None:
        print(f"{candidate.verdict:<7}{candidate.claim.text}\n         {candidate.reason}", flush=True)

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        kept = [each.claim.text for each in episode.candidates if each.verdict == "keep"]
        self.kept[self.files[episode.path]] = kept
        print(f"{self.files[episode.path]}: {episode.status} at {time.strftime('%X')}")

    def failed(self, message: str) -> None:
        print(f"FAILED {message}")


def words_of(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.role != "tool"]


def read_once(settings: Settings, logs: dict[str, Sequence[Line]]) -> tuple[float, int]:
    """Seconds and tokens, with the model loaded and the judge calibrated. A file is one prompt, if it fits."""
    options = {"num_ctx": settings.context_tokens, "num_predict": 1}
    request = {"model": settings.model, "raw": True, "options": options}
    longest = 2 * settings.context_tokens  # characters
    with Models(settings) as models:
        trusted_panel(models, print)
        replies = [
            models.server.generate(request | {"prompt": text[start : start + longest]})
            for text in ("\n".join(line.text for line in words_of(lines)) for lines in logs.values())
            for start in range(0, len(text), longest)
        ]
    return sum(each.prompt_eval_duration for each in replies) / 1e9, sum(each.prompt_eval_count for each in replies)


def print_speed(outcome: RunOutcome, reading_seconds: float, reading_tokens: int) -> None:
    rate = reading_tokens / reading_seconds
    print(f"One reading: {reading_tokens:,} tokens in {reading_seconds:.0f} s ({rate:.1f} a second)")
    print(f"{'stage':<24}{'calls':>6}{'read':>8}{'reused':>8}{'written':>8}{'seconds':>8}")
    for stage, used in outcome.usage.items():
        # Ollama counts cached tokens as read, so the split is estimated from the time that prompts took.
        read = min(used.prompt_tokens, round(used.reading_seconds * rate))
        numbers = (read, used.prompt_tokens - read, used.written_tokens, round(used.seconds))
        print(f"{stage:<24}{used.calls:>6}" + "".join(f"{number:>8,}" for number in numbers))
    outside = 1 - sum(used.seconds for used in outcome.usage.values()) / outcome.seconds
    print(f"The job: {outcome.seconds:.0f} s, {outcome.seconds / reading_seconds:.2f} readings, {outside:.1%} outside")


def print_kept(rows: list[dict], kept: dict[str, list[str]], logs: dict[str, Sequence[Line]]) -> None:
    if rows:
        print_score(rows, kept)
    stopped = 0
    for file, texts in kept.items():
        source = "\n".join(map(prompts.spoken, logs[file]))
        first = logs[file][0]
        project = " ".join({line.project.name for line in logs[file]})
        passages = passages_of(source, day=first.time.date(), project=project)
        for text in texts:
            if (candidate := climb(text, passages, GATE)).verdict == "drop":
                stopped += 1
                print(f"  not in the source: {text}\n    {candidate.reason}")
    print(f"  {sum(map(len, kept.values()))} kept in all, {stopped} with a token or name that the source lacks")


def run_mem0(python: str, settings: Settings, logs: dict[str, Sequence[Line]]) -> dict:
    sessions = {
        file: [{"role": "assistant" if line.role == "assistant" else "user", "content": line.text} for line in words]
        for file, words in zip(logs, map(words_of, logs.values()), strict=True)
    }
    job = json.dumps({"model": settings.model, "host": settings.ollama_host, "sessions": sessions})
    return json.loads(subprocess.check_output([python, Path(__file__).with_name("mem0_night.py")], input=job.encode()))


def logs_in(folder: Path, parts: Sequence[str]) -> dict[Path, str]:
    chosen = (log for log in listed_logs("night") if any(part in log["file"] for part in parts or [""]))
    logs = {folder.absolute() / log["file"]: log for log in chosen}
    require_saved(logs)
    return {path: log["file"] for path, log in logs.items()}


def main(options: argparse.Namespace, folder: str) -> None:
    files = logs_in(options.folder, options.parts)
    rows = [row for row in key_rows(options.labels) if row["file"] in files.values()]
    logs = {name: read_episode(path, ReadOptions()).lines for path, name in files.items()}
    print(f"{sum(len(line.text) + 1 for lines in logs.values() for line in words_of(lines)):,} characters")
    os.environ["XDG_CACHE_HOME"] = options.cache or folder
    settings = load_settings(store=f"{folder}/store.db")
    reading = None if options.untimed else read_once(settings, logs)
    tally = Tally(files)
    outcome = run_job(settings, Selection(paths=list(files)), tally)
    print(f"consolidate: {dict(outcome.verdicts)}")
    print_kept(rows, tally.kept, logs)
    if any(used.cached for used in outcome.usage.values()):
        print("Some replies came from the cache, so the job's time says nothing.")
    elif reading:
        print_speed(outcome, *reading)
    if options.mem0:
        other = run_mem0(options.mem0, settings, logs)
        print(f"mem0ai {other['version']}: {other['seconds']:.0f} s")
        print_kept(rows, other["kept"], logs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog=LABELS, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("parts", nargs="*", help="only the files whose names hold one of these")
    parser.add_argument("--labels", metavar="FILE", type=Path, help="score what is kept against these")
    parser.add_argument("--cache", help="keep model replies in this folder, to tune the checks without waiting")
    parser.add_argument("--untimed", action="store_true", help="skip the plain reading")
    parser.add_argument("--mem0", metavar="PYTHON", help="the Python of an environment that has mem0ai")
    with TemporaryDirectory() as scratch:
        main(parser.parse_args(), scratch)
