"""Do public notes get their projects with no settings? Picked statements stand in for facts, so none is written.

Usage: python benchmarks/projects.py FOLDER [--tune] [--model]
FOLDER holds a clone of each repository of logs/projects.jsonl (with --tune, of logs/projects-tune.jsonl) as OWNER/NAME.
A log's `projects` gives, for each project, its spellings and the ranges of its lines (model-labelled). Names are
learned from the whole folder that a log lies in, as on a real night. With --model, the model is asked too.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from common import listed_logs, require_saved

from consolidator.base.config import Settings, load_settings
from consolidator.intake.backlog import Backlog, Selection
from consolidator.intake.rating import Rater
from consolidator.llm.model import Model
from consolidator.llm.pool import Models
from consolidator.nightly.placing import Placer
from episodes.markdown.candidates import squashed
from episodes.markdown.home import home_of
from episodes.model import UNKNOWN, Project


def placed(settings: Settings, paths: list[Path], model: Model | None) -> Iterator[tuple[Path, int, Project]]:
    backlog = Backlog(settings, Selection(paths=sorted({path.parent for path in paths})), None)
    for due in (each for each in backlog.plan().due if each.path in paths):
        episode, lines = backlog.read(due.path)
        placer = Placer(backlog.known_projects, episode.lines)
        for line, ratings in Rater(settings, backlog.known_projects, None).ratings(lines, episode.lines).items():
            for rating in (each for each in ratings if each.is_picked):
                yield due.path, rating.statement.lines[0].n, placer.project_of(rating, line.project, model)


def outcome(log: dict, n: int, project: Project) -> str:
    for spellings, ranges in log["projects"].items():
        if any(first <= n <= last for first, last in ranges):
            is_right = squashed(project.name) in map(squashed, spellings.split("|"))
            return "right" if is_right else "unknown" if project == UNKNOWN else "wrong"
    return "of no project, left" if project == UNKNOWN else "of no project, filed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--model", action="store_true")
    options = parser.parse_args()
    settings = load_settings()
    model = Models(settings).get(settings.model) if options.model else None
    labels = listed_logs("projects-tune" if options.tune else "projects")
    listed = {options.folder.resolve() / log["repo"] / log["path"]: log for log in labels}
    require_saved(listed)
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for repo, group in groupby(listed, lambda path: listed[path]["repo"]):
        paths = list(group)
        counts = Counter(outcome(listed[path], n, project) for path, n, project in placed(settings, paths, model))
        home = home_of(paths[0].parent)
        place = "in a repository of code" if home and home.holds_code else "elsewhere"
        print(repo, place, dict(sorted(counts.items())), flush=True)
        for name in ("all", place):
            totals[name] += counts + Counter(authors=1)
    for name, total in totals.items():
        belonging = total["right"] + total["wrong"] + total["unknown"]
        shares = (f"{total[each] / max(belonging, 1):.0%} {each}" for each in ("right", "wrong"))
        print(f"{name}: {dict(sorted(total.items()))}. Of {belonging} in a project: {', '.join(shares)}")


if __name__ == "__main__":
    main()
