"""The whole job on public logs, beside the scorer with quoting alone: what each keeps, and how long the job takes.

Usage: python benchmarks/unseen.py PART FOLDER OUTPUT
PART is `tune` or `final`. FOLDER holds each log of logs/PART.jsonl as OWNER/NAME/PATH. OUTPUT gets every candidate
with its cited lines, for labelling. `--score LABELS` counts those labels instead.
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from common import listed_logs, require_saved
from key_facts import matches
from night import print_speed, read_once

from consolidator.base.config import Settings, load_settings
from consolidator.intake.backlog import Backlog, Selection
from consolidator.intake.rating import Rater
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.nightly.outcome import Watcher
from consolidator.nightly.run import run_job
from consolidator.picking.quoting import quote
from consolidator.picking.statements import Statement
from consolidator.recall import views


class Recorder(Watcher):
    def __init__(self) -> None:
        self.rows: list[dict] = []

    def finished(self, episode: EpisodeOutcome, ids: Sequence[int]) -> None:
        for each in views.candidates(episode, ids):
            said = {"text": each.text, "verdict": each.verdict, "reason": each.reason, "quoted": each.quoted}
            self.rows.append({"by": "job", "log": str(episode.path), "lines": [c.line for c in each.citations], **said})

    def failed(self, message: str) -> None:
        print(f"FAILED {message}")


def logs_of(part: str, folder: Path, only: Sequence[str] = ()) -> dict[Path, dict]:
    logs = {folder.absolute() / log["repo"] / log["path"]: log for log in listed_logs(part)}
    logs = {path: log for path, log in logs.items() if not only or any(each in str(path) for each in only)}
    require_saved(logs)
    return logs


def picked_in(settings: Settings, backlog: Backlog, path: Path) -> list[Statement]:
    episode, lines = backlog.read(path)
    ratings = Rater(settings, backlog.known_projects, None).ratings(lines, episode.lines)
    return [each.statement for some in ratings.values() for each in some if each.is_picked]


def quoted_alone(settings: Settings, backlog: Backlog, path: Path) -> Iterator[dict]:
    for statement in picked_in(settings, backlog, path):
        cited = [line.n for line in (*statement.context, *statement.lines)]
        yield {"by": "scorer", "log": str(path), "lines": cited, "text": quote(statement), "verdict": "keep"}


def print_wanted(logs: dict[Path, dict], rows: Sequence[dict]) -> None:
    for by in ("job", "scorer"):
        own = [row for row in rows if row["by"] == by]
        found = [
            any(matches(wanted, row["text"]) for row in own if row["verdict"] == "keep" and row["log"] == str(path))
            for path, log in logs.items()
            for wanted in log["wanted"]
        ]
        print(f"{by}: {dict(Counter(row['verdict'] for row in own))}; {sum(found)} of {len(found)} wanted facts")


def print_labels(path: Path) -> None:
    labels = [json.loads(line) for line in path.read_text().splitlines()]
    for by, verdict in sorted({(each["by"], each["verdict"]) for each in labels}):
        rows = [each for each in labels if (each["by"], each["verdict"]) == (by, verdict)]
        counts = {name: sum(each[name] for each in rows) for name in ("false", "supported", "worth", "clear")}
        both = sum(each["worth"] and each["clear"] for each in rows)
        print(f"{by}, {verdict}: {len(rows)}; {counts}; both worth and clear: {both}")


def main(options: argparse.Namespace, scratch: str) -> None:
    logs = logs_of(options.part, options.folder, options.only)
    os.environ["XDG_CACHE_HOME"] = options.cache or scratch
    settings, selection = load_settings(store=f"{scratch}/store.db"), Selection(paths=list(logs))
    backlog = Backlog(settings, selection, None)
    baseline = [row for path in logs for row in quoted_alone(settings, backlog, path)]
    reading = None if options.untimed else read_once(settings, {str(path): backlog.read(path)[1] for path in logs})
    outcome = run_job(settings, selection, recorder := Recorder())
    options.output.write_text("".join(json.dumps(row) + "\n" for row in recorder.rows + baseline))
    print_wanted(logs, recorder.rows + baseline)
    print(f"{sum(used.cached for used in outcome.usage.values())} replies came from the cache")
    if reading:
        print_speed(outcome, *reading)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["tune", "final"], nargs="?")
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("output", type=Path, nargs="?")
    parser.add_argument("--only", nargs="*", help="only the logs whose paths hold one of these")
    parser.add_argument("--cache", help="keep model replies in this folder, to tune the checks without waiting")
    parser.add_argument("--untimed", action="store_true", help="skip the plain reading")
    parser.add_argument("--score", type=Path, metavar="LABELS")
    if (given := parser.parse_args()).score:
        print_labels(given.score)
    elif given.output is None:
        parser.error("give PART, FOLDER and OUTPUT")
    else:
        with TemporaryDirectory() as folder:
            main(given, folder)
