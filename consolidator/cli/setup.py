"""`consolidate init` and `demo`, which download what is missing."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from consolidator.base import given, paths
from consolidator.base.config import Settings, load_settings
from consolidator.base.config_file import save_settings
from consolidator.base.errors import ModelError
from consolidator.base.model_catalog import TEST_MODEL, one_that_works
from consolidator.base.phrases import count, short
from consolidator.cli import options, output
from consolidator.cli.connect import offer_to_connect
from consolidator.cli.listings import show_drops
from consolidator.cli.note_folders import add_note_folders
from consolidator.cli.output import say
from consolidator.cli.run import run_and_show
from consolidator.intake.backlog import Selection
from consolidator.llm import embedding
from consolidator.llm.pool import Models
from consolidator.llm.setup.provision import provision
from consolidator.nightly.model_trial import Trial, try_models
from consolidator.recall.indexing import uses_meaning
from consolidator.verify.checks.ladder import GATE, climb
from consolidator.verify.judges import nli
from consolidator.verify.source_text import passages_of
from episodes.discovery import default_sources, find_files
from episodes.text import read_text

SAMPLES = Path(__file__).with_name("samples")
PLANTED = "The client's shop is deployed to their VPS at 203.0.113.24."


@click.command("init")
@click.option(
    "--notes",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="Read this folder of notes too, beside the agents' logs; repeatable.",
)
@options.together(options.model, options.judges)
def init_command(notes: Sequence[Path], model: str | None, judges: Sequence[str]) -> None:
    """Write a commented config, find the logs, get Ollama and the model if they are missing, and offer `connect`."""
    settings = load_settings(model=model, judges=judges)
    roots = [*(settings.sources or default_sources()), *add_note_folders(settings, notes)]
    for root in roots:
        files = sum(1 for _ in find_files([root], lambda error: output.show_warning(str(error))))
        say(f"Found {count(files, 'file')} in {short(root)}")
    if not roots:
        say("None of the usual log folders exists. Name yours with `consolidate init --notes PATH`.")
    with _provisioned(settings, try_first=True):
        _get_the_search_model(settings)
        offer_to_connect()
        say("Next: `consolidate --dry-run` shows what a night would keep.")


@click.command("demo")
@options.model
@click.pass_context
def demo_command(ctx: click.Context, model: str | None) -> None:
    """Run the real job on sample episodes, into a store of its own, and show the drop log."""
    store = paths.cache_folder() / "demo.db"
    is_a_trial = model is not None and "model" in load_settings().model_fields_set
    with _provisioned(load_settings(model=model, store=str(store)), save_model=not is_a_trial) as settings:
        store.unlink(missing_ok=True)
        # These belong to real nights.
        settings.heartbeat_url, settings.notify, settings.probes, settings.exports = "", [], [], []
        settings.focus, settings.ignore = [], []
        status = run_and_show(settings, Selection(paths=[SAMPLES]))
    say(("\nThe drop log", "bold underline"))
    show_drops(settings)
    _show_the_gate(settings)
    say(
        f"\nLook further with `consolidate serve --store {short(store)}`,"
        " and try your own logs with `consolidate --dry-run`."
    )
    ctx.exit(status)


def _show_the_gate(settings: Settings) -> None:
    """A writer seldom invents on cue, so the invention is planted. The check is the job's own."""
    planted = climb(PLANTED, passages_of(read_text(SAMPLES / "2026-03-02.md"), strict=settings.strict), GATE)
    say(("\nThe gate, on a planted sentence", "bold underline"))
    say("No model wrote this one. We planted it, with an address that is not in the note:")
    say((f"{planted.verdict:<7}", output.STYLES[planted.verdict]), PLANTED, indent=2)
    say((f"{planted.check}: {planted.reason}", "dim"), indent=9)


@contextmanager
def _provisioned(settings: Settings, *, save_model: bool = True, try_first: bool = False) -> Iterator[Settings]:
    """Saves the server and the model that were chosen, and yields settings that use them."""
    host, program = settings.ollama_host or None, settings.ollama_program
    with provision(host, program, settings.model, output.console(stderr=True)) as chosen:
        for judge in settings.judges:
            _get_judge(judge, chosen.url)
        in_use = settings.model_copy(update={"model": chosen.model, "ollama_host": chosen.url})
        if try_first:
            _try(in_use)
        choices = {"model": chosen.model if save_model else None, "judges": settings.judges or None}
        saved = save_settings(choices | {"ollama_program": chosen.program, "ollama_host": host})
        say(f"Using {chosen.model}. Settings are in {short(saved)}")
        yield in_use


def _try(settings: Settings) -> None:
    """Refuses a newly chosen model that cannot answer, or is of no use in any role. Any other fault is a warning."""
    say(f"Trying {settings.model} with a few calls. On a CPU that can take a minute or two.")
    weak: list[Trial] = []
    with Models(settings) as models:
        for trial in try_models(models):
            who, detail = f"{trial.model} as {trial.role}", trial.answer.detail
            if trial.answer.status == "ok":
                say(f"{who}: {detail}")
            elif trial.answer.status == "warn":
                output.show_warning(f"{who}: {detail}")
            else:
                failure = f"{who} failed its trial. {detail} {_remedy(trial, settings)}"
                if trial.cannot_answer and not _is_saved(trial.model):
                    raise ModelError(f"{failure} {trial.model} was not saved.")
                output.show_warning(failure)
                if trial.answers_badly:
                    weak.append(trial)
    if new := next((each for each in weak if each.model != TEST_MODEL and not _is_saved(each.model)), None):
        if len(weak) > len(settings.judge_names):
            useless = "The trial failed for both writing and judging, so a night would keep nothing."
            raise ModelError(f"{useless} {_remedy(new, settings)} {new.model} was not saved.")
        if sys.stdin.isatty():
            click.confirm("Nights are likely to fail in the same way. Save it all the same?", abort=True)


def _remedy(trial: Trial, settings: Settings) -> str:
    flag = "--judge" if trial.role == "judge" and settings.judges else "--model"
    return f"To change it: `consolidate init {flag} {one_that_works(trial.model)}`."


def _is_saved(model: str) -> bool:
    saved = given.in_file()
    judges = saved.get("judges", [])
    return model in [saved.get("model"), *(map(str.strip, judges.split(",")) if isinstance(judges, str) else judges)]


def _get_the_search_model(settings: Settings) -> None:
    if uses_meaning(settings):
        try:
            embedding.download()
            say(f"Search finds by meaning too, with {embedding.REPOSITORY}.")
        except ModelError as error:
            output.show_warning(f"Search will use words only. {error} Each run tries again.")


def _get_judge(name: str, url: str) -> None:
    if name.startswith(nli.PREFIX):
        nli.download(name, say)
    else:
        with provision(url, None, name, output.console(stderr=True)):
            say(f"The judge {name} is there.")
