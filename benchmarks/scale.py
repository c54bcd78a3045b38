"""Everything but the model, at sizes that years of use would reach. Each time is the best of three.

Usage: python benchmarks/scale.py [start|idle|database|memory|search|store|checks ...] [--cases FILE]
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import timeit
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import made_up
from common import cases_in

from consolidator.base.config import load_settings
from consolidator.intake.backlog import Backlog, Selection
from consolidator.llm import embedding
from consolidator.llm.pool import Models
from consolidator.memory.reconcile.settling import settle_claim
from consolidator.nightly.episode_loop import EpisodeLoop
from consolidator.nightly.outcome import RunOutcome, Watcher
from consolidator.nightly.run import run_job
from consolidator.nightly.run_state import RunState
from consolidator.text.keys import text_key
from consolidator.verify.cases import Case, read_cases
from consolidator.verify.checks.ladder import SENTENCE_CHECKS, climb
from consolidator.verify.evidence import locate_in
from consolidator.verify.passage import Passage
from store import claims, projects, tables
from store.database import open_store
from tests.scripted_ollama import MODEL, ScriptedOllama

PROGRAM = Path(sys.executable).with_name("consolidate")
NOTES_A_NIGHT = 54  # of 30 statements: about what a 3B model on two cores does in the usual `night_minutes`
QUERIES = "zzzz", "worker", "port", "192.0.2.7", "gateway drops connections", "why does the gatway lose its link"


def show(name: str, limit: float, work: Callable[[], object]) -> None:
    seconds = min(timeit.repeat(work, number=1, repeat=3))
    print(f"{name:<44}{seconds:6.2f} s, {seconds / limit:4.0%} of its limit")


def command(*arguments: object) -> Callable[[], object]:
    return lambda: subprocess.check_output(list(map(str, arguments)))


def start(_: Path) -> None:
    show("consolidate --help", 0.3, command(PROGRAM, "--help"))


def checks(cases: Path | None) -> None:
    """Each pass has a new process, so that no claim is met twice."""
    cases_in(cases)
    for name, flag in (("the code checks", "--checks"), ("with the search for evidence", "--ladder")):
        rate = max(float(command(sys.executable, __file__, flag, cases)()) for _ in range(3))
        print(f"{name:<44}{rate:6,.0f} claims a second, {rate / 5000:4.0%} of the aim")


def indexed(path: Path) -> list[tuple[str, Sequence[Passage]]]:
    """As in the job, a window is indexed once for all of its claims."""
    climb("Dana opened a port.", Case(source="a port", claim="-", supported=True).passages(), SENTENCE_CHECKS)  # loads
    cases = read_cases(path)
    passages = {case.source: case.passages() for case in cases}
    return [(case.claim, passages[case.source]) for case in cases]


def checks_alone(path: Path) -> None:
    """Every check meets every claim: none is spared by an earlier drop."""
    located = [locate_in(*each) for each in indexed(path)]
    print(
        len(located) / timeit.timeit(lambda: [check(each) for each in located for check in SENTENCE_CHECKS], number=1)
    )


def whole_ladder(path: Path) -> None:
    cases = indexed(path)
    print(len(cases) / timeit.timeit(lambda: [climb(*each, SENTENCE_CHECKS) for each in cases], number=1))


def idle(folder: Path) -> None:
    made_up.write_notes(folder / "notes", 10_000, lines=3)
    night = command(sys.executable, __file__, "--idle-night", folder / "notes")
    night()  # the first one opens each file
    show("a night with nothing new, 10,000 files", 3, night)


def database(folder: Path) -> None:
    path = folder / "opencode" / "opencode.db"
    made_up.write_opencode_database(path, conversations=5_000, messages=40, reply_bytes=4_400)
    night = command(sys.executable, __file__, "--idle-night", path)
    night()
    show(f"a night beside a database of {path.stat().st_size / 1e9:.2f} GB", 3, night)

    def cold_night() -> None:
        with path.open("rb") as file:
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        night()

    if sys.platform == "linux":
        show("with none of it in the page cache", 3, cold_night)


def idle_night(source: Path) -> None:
    settings, outcome = load_settings(sources=[source]), RunOutcome(dry_run=False)
    with open_store(str(source.with_name("store.db"))) as store, Models(settings) as models:
        EpisodeLoop(Backlog(settings, Selection(), store), RunState(models, outcome, Watcher())).run()
        assert not models.usage() and not outcome.errors


def memory(folder: Path, backlogs: Sequence[int] = (200, 2_000)) -> None:
    """The whole job, with a scripted model in this process. It answers at once, so a limit ends the night."""
    with closing(ScriptedOllama()) as ollama:
        for count in backlogs:
            made_up.write_notes(notes := folder / str(count) / "notes", count, lines=30)
            bare = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH")}
            bare |= {"HOME": str(notes.parent), "OLLAMA_HOST": ollama.url}
            said = subprocess.check_output([sys.executable, __file__, "--night", notes], env=bare, text=True)
            print(f"a night with a backlog of {count:,} notes: {said.strip()}")


def limited_night(notes: Path) -> None:
    settings = load_settings(model=MODEL, search_by_meaning=False)
    outcome = run_job(settings, Selection([notes], limit=NOTES_A_NIGHT), Watcher())
    assert outcome.status == "ok" and outcome.verdicts["keep"], outcome
    print(f"{peak_megabytes():.0f} MB at the peak, with {outcome.verdicts.total():,} candidates")


def peak_megabytes() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, `ru_maxrss` starts at the peak of the parent process.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def large_store(folder: Path) -> None:
    for facts in (10_000, 100_000):
        made_up.fill_store(path := folder / f"{facts}.db", facts)
        print(f"reconciling one candidate at {facts:,} facts: {reconciling_seconds(path) * 1000:.0f} ms")
    os.environ["CONSOLIDATE_STORE"] = str(path)
    searches(path)
    for listing in ("drops", "review", "report"):
        show(listing, 1, command(PROGRAM, listing))
    with subprocess.Popen([PROGRAM, "serve"], stdout=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().strip(), trust_env=False) as client:
                for page in ("", "drops", "review", "facts", "claims/7", *(f"facts?q={query}" for query in QUERIES)):
                    show(f"the page /{page}", 1, lambda page=page: client.get(page).raise_for_status())
        finally:
            server.terminate()
    briefings(path)


def briefings(path: Path) -> None:
    (checkout := path.with_name("project-1")).mkdir()
    context = command(PROGRAM, "context", "--folder", checkout)
    assert b"more did not fit" in context()
    show("context, with a tenth of the facts", 0.5, context)
    with open_store(str(path)) as store, store.writing() as session:
        for other in projects.every(session)[1:]:
            projects.merge(session, other, projects.find(session, "project-1"))
    show("context, with all of them", 0.5, context)


def searches(path: Path) -> None:
    ways = {"false": "by words"} | ({"true": "by meaning too"} if embedding.is_installed() else {})
    for setting, way in ways.items():
        if setting == "true":
            made_up.give_vectors(path)
        os.environ["CONSOLIDATE_SEARCH_BY_MEANING"] = setting
        print(f"Searching {way}:")
        for query in QUERIES:
            show(f"facts {query}", 1, command(PROGRAM, "facts", query, "--store", path))


def search(folder: Path) -> None:
    made_up.fill_store(folder / "store.db", 100_000)
    searches(folder / "store.db")


def reconciling_seconds(path: Path, count: int = 50) -> float:
    chance = random.Random(3)
    with open_store(str(path)) as store:
        with store.writing() as session:
            for text in (made_up.sentence(chance) for _ in range(count)):
                said = {"text": text, "text_key": text_key(text), "said_at": tables.now(), "known_from": tables.now()}
                place = {"episode_id": made_up.NIGHTS, "project_id": 1, "window": 0}
                cited = [tables.CitationRow(source="/new.md", line=1, role="note", quote=text, time=tables.now())]
                session.add(
                    tables.ClaimRow(**said, **place, citations=cited, verdict="keep", reason="", is_settled=False)
                )
            ids = iter(claims.ids_where(session, is_settled=False))
        return timeit.timeit(lambda: settle_claim(store, next(ids), lambda question: None), number=count) / count


PARTS = {
    "start": start,
    "idle": idle,
    "database": database,
    "memory": memory,
    "search": search,
    "store": large_store,
}
IN_A_PROCESS_OF_THEIR_OWN = {
    "--checks": checks_alone,
    "--ladder": whole_ladder,
    "--idle-night": idle_night,
    "--night": limited_night,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} and checks; all by default")
    parser.add_argument("--cases", metavar="FILE", type=Path, help="the labelled claims that `checks` needs")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*PARTS, "checks"}:
        parser.error(f"there is no part called {unknown.pop()}")
    for part in options.parts or [*PARTS, "checks"]:
        if part == "checks":
            checks(options.cases)
        else:
            with TemporaryDirectory() as scratch:
                PARTS[part](Path(scratch))


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in IN_A_PROCESS_OF_THEIR_OWN:
        IN_A_PROCESS_OF_THEIR_OWN[sys.argv[1]](Path(sys.argv[2]))
    else:
        main()
