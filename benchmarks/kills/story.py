"""What is killed: a store of the first format is migrated, and then goes through three nights with decisions."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.scripted_ollama import MODEL, ScriptedOllama

FIRST_FORMAT = Path(__file__).parents[2] / "tests/store/format-0001.sql"
PROSE = "# For agents\n\nA person wrote this line.\n"
_TODAY = datetime.now(UTC).date()

REDIS, BACKUPS, QUEUE = "The shop caches carts in Redis.", "Backups go to /srv/cold.", "The queue runs on RabbitMQ."
MAIL, ZONE, INVOICES = "Mail is sent through port 2525.", "The tests need TZ=UTC.", "Invoices are kept in /srv/bills."
LIMIT, WORKER = "The upload limit is {}MB.", "Worker {} listens on port 90{}."


@dataclass(frozen=True)
class Step:
    kind: str  # migration, night or decision
    arguments: tuple[str, ...] = ()  # the text of a claim stands for its id, unless it is new
    notes: dict[tuple[int, str], list[str]] = field(default_factory=dict)  # by age in days and project


def _decision(*arguments: str) -> Step:
    return Step("decision", arguments)


STEPS = [
    Step("migration", ("--limit", "0")),
    Step(
        "night",
        notes={
            (5, "kiln"): [LIMIT.format(10), "The shop uses Postgres.", MAIL, "Thanks, that works!"],
            (5, "loom"): [WORKER.format(1, 11), QUEUE],
            (4, "kiln"): [LIMIT.format(20), REDIS, "The API listens on port 9191."],
            (4, "loom"): [WORKER.format(2, 12), BACKUPS],
        },
    ),
    _decision("approve", QUEUE),
    _decision("reject", REDIS, BACKUPS),
    _decision("add", INVOICES, "--project", "kiln"),
    Step(
        "night",
        notes={
            (4, "loom"): [WORKER.format(2, 22), BACKUPS],  # corrected
            (3, "kiln"): [LIMIT.format(30), REDIS, ZONE],
            (3, "loom"): [WORKER.format(3, 13), QUEUE],
        },
    ),
    _decision("undo", BACKUPS),
    _decision("edit", ZONE, "The tests of kiln need TZ=UTC."),
    Step(
        "night",
        notes={
            (5, "loom"): [QUEUE],  # a line is deleted
            (3, "kiln"): [LIMIT.format(30), REDIS, ZONE, "The proxy listens on port 8443."],  # one is added
            (2, "kiln"): [LIMIT.format(40), "The shop uses Postgres."],
        },
    ),
]
FACTS_AT_THE_END = {
    *(BACKUPS, QUEUE, MAIL, INVOICES, LIMIT.format(40), WORKER.format(2, 22), WORKER.format(3, 13)),
    *("The shop uses Postgres.", "The API listens on port 9191.", "The proxy listens on port 8443."),
    "The tests of kiln need TZ=UTC.",
}


def model() -> ScriptedOllama:
    """It invents one value, and doubts one claim."""
    ollama = ScriptedOllama()
    ollama.restates({MAIL: "Mail is sent through port 587."})
    ollama.judge = lambda claim, model: 0.6 if claim == QUEUE else 0.99
    return ollama


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder, self.store, self.export = folder, folder / "store.db", folder / "exported/AGENTS.md"
        self.backup = folder / "store.db.format-0001.bak"
        self.config = folder / "config.toml"

    def start_afresh(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.export.parent.mkdir(parents=True)
        self.export.write_text(PROSE)
        (self.folder / "notes").mkdir()
        self.config.write_text(
            f"model = '{MODEL}'\nstore = '{self.store}'\nsources = ['{self.folder}/notes']\ntimezone = 'UTC'\n"
            f"search_by_meaning = false\nexports = [{{file = '{self.export}'}}]\n"
        )
        with closing(sqlite3.connect(self.store)) as store:
            store.executescript(FIRST_FORMAT.read_text())

    def prepare(self, step: Step) -> list[str]:
        """Writes its notes, and returns its command."""
        for (age, project), lines in step.notes.items():
            note = self.folder / f"notes/{_TODAY - timedelta(age)}-{project}.md"
            note.write_text(f"---\nproject: {project}\n---\n" + "".join(f"- {line}\n" for line in lines))
        with closing(sqlite3.connect(self.store)) as store:
            ids = dict(store.execute("SELECT text, min(id) FROM claims GROUP BY text"))
        return [str(ids.get(each, each)) for each in step.arguments]
