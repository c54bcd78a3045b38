"""`consolidate uninstall`."""

import glob
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from consolidator.base import mains_wait, paths
from consolidator.base.config import Settings, load_settings
from consolidator.base.errors import ConsolidateError, LockedError, UsageError
from consolidator.base.phrases import count, short
from consolidator.cli.output import say, show_error
from consolidator.connecting import connections
from consolidator.memory.locking import store_lock
from consolidator.recall.marked_block import block_span
from consolidator.schedule import daemon, launchd, systemd
from store.database import Store

# By name, since the store is in the same folder, and on macOS so are the settings.
_IN_THE_DATA_FOLDER = {
    "models": "the model for search by meaning",
    "baselines": "the baselines of `eval`",
    "page": "the links of `serve`",
    "daemon.program": "the daemon's record",
    "daemon.lock": "the daemon's lock",
}


@dataclass(frozen=True)
class Removal:
    what: str
    remove: Callable[[], None]


@click.command("uninstall")
@click.option("--dry-run", is_flag=True, help="List what would be removed, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option(
    "--block-in", multiple=True, type=click.Path(path_type=Path, exists=True), help="A file that `export --into` wrote."
)
@click.option("--delete-store", type=click.Path(path_type=Path), help="Delete the store too. Give its path.")
@click.pass_context
def uninstall_command(
    ctx: click.Context, dry_run: bool, yes: bool, block_in: Sequence[Path], delete_store: Path | None
) -> None:
    """Remove the schedule, hooks, export blocks, the embedded Ollama, its models and the caches.

    The settings stay, and so does the store unless --delete-store names it.
    """
    settings, faults = load_settings(), list[str]()
    with Store(settings.store_location) as store, ExitStack() as held:
        last = _store(store, delete_store) if delete_store else []
        exported = dict.fromkeys(
            Path(os.path.realpath(each)) for each in (*(each.file for each in settings.exports), *block_in)
        )
        removals = [*_schedules(), *_hooks(faults), *_blocks(list(exported), faults), *_files(settings, store), *last]
        for removal in removals:
            say(f"{'Would remove' if dry_run else 'To remove:'} {removal.what}")
        if not (removals or faults):
            say("There is nothing to remove.")
        _say_what_stays(store, keeps_store=not delete_store)
        if removals and not dry_run:
            if not yes:
                click.confirm(f"Remove {count(len(removals), 'item')}?", abort=True)
            if (running := daemon.state()) and not running.fault:
                raise LockedError("`consolidate daemon` is running. Stop it first.")
            if store.path and store.path.exists():
                held.enter_context(store_lock(store))  # a run would put the blocks and the caches back
            say(f"Removed {count(_remove(removals, faults), 'item')}.")
    for fault in faults:
        show_error(fault)
    ctx.exit(1 if faults else 0)


def _remove(removals: Sequence[Removal], faults: list[str]) -> int:
    """One that fails holds up no other."""
    removed = 0
    for removal in removals:
        try:
            removal.remove()
            removed += 1
        except (ConsolidateError, OSError) as error:
            faults.append(f"Cannot remove {removal.what}: {error}")
    return removed


def _say_what_stays(store: Store, *, keeps_store: bool) -> None:
    if keeps_store and store.is_shared:
        say(f"The store {store.name} stays.")
    elif keeps_store and store.path and store.path.exists():
        say(f"The store stays. To delete it too: --delete-store {short(store.path)}")
    if paths.config_file().exists():
        say(f"Your settings stay, in {short(paths.config_file())}.")
    say(
        "Your own Ollama, its models and Hugging Face's cache stay. The program goes with `pipx uninstall consolidate`."
    )


def _schedules() -> Iterator[Removal]:
    for manager in (systemd, launchd):
        if files := manager.installed():
            yield Removal(f"the schedule: {', '.join(map(short, files))}", manager.uninstall)


def _hooks(faults: list[str]) -> Iterator[Removal]:
    for connection in connections.connected():
        try:
            change = connections.plan_disconnecting(connection)
        except connections.AgentFileError as error:
            faults.append(str(error))
            continue
        if change.remark:
            say(change.remark)
        else:
            what = f"{connection.agent.title}'s hook in {short(connection.file)}"
            yield Removal(what if change.is_needed else f"the record of {what}", partial(connections.apply, change))


def _blocks(files: Sequence[Path], faults: list[str]) -> Iterator[Removal]:
    for file in files:
        try:
            if file.exists() and _without_block(file) != file.read_bytes():
                yield Removal(f"the block of facts in {short(file)}", partial(_remove_block, file))
        except ConsolidateError as error:
            faults.append(str(error))
        except OSError as error:
            faults.append(f"{file} was left as it is: {error.strerror}.")


def _without_block(file: Path) -> bytes:
    content = file.read_bytes()
    if not (span := block_span(file, content)):
        return content
    before, after = content[: span[0]], re.sub(rb"\A\r?\n", b"", content[span[1] :])
    if not after:
        before = re.sub(rb"(?<=\n)\r?\n\Z", b"", before)  # the empty line that came with the block
    return before + after


def _remove_block(file: Path) -> None:
    if not file.stat().st_mode & stat.S_IWUSR:
        raise ConsolidateError("the file is read-only.")
    paths.write_atomically(file, _without_block(file))


def _files(settings: Settings, store: Store) -> Iterator[Removal]:
    found = {paths.data_folder() / name: what for name, what in _IN_THE_DATA_FOLDER.items()}
    found |= dict.fromkeys((mains_wait.file(), daemon.looks_file()), "the schedule's record")
    found[launchd.log_file().parent] = "the LaunchAgent's logs"
    for path in sorted(paths.cache_folder().glob("*")):
        found[path] = "the embedded Ollama and its models" if path.name == "ollama" else "a cache"
    # The user may have put these among our files.
    theirs = [paths.config_file(), *settings.sources, *settings.extra_sources]
    theirs += _store_files(store.path) if store.path else []
    theirs += [Path(models)] if (models := os.environ.get("OLLAMA_MODELS")) else []
    for path, what in found.items():
        if any(each.resolve().is_relative_to(path.resolve()) for each in theirs):
            say(f"{short(path)} stays: it holds your store, settings, logs or models.")
        elif os.path.lexists(path):
            yield Removal(f"{what}: {short(path)}", partial(_delete, path))


def _store(store: Store, named: Path) -> list[Removal]:
    if store.path is None:
        raise UsageError(f"The store {store.name} is a database that others may share. Drop it with its own tools.")
    if os.path.realpath(named.expanduser()) != os.path.realpath(store.path):
        raise UsageError(f"{named} is not the store, which is {store.path}. Nothing was removed.")
    if not store.path.exists():
        return []
    files = _store_files(store.path)

    def delete() -> None:
        for file in files:
            _delete(file)

    return [Removal(f"the store, with every fact and its backups: {short(store.path)}", delete)]


def _store_files(path: Path) -> list[Path]:
    backups = path.parent.glob(f"{glob.escape(path.name)}.format-*.bak")
    return [*backups, *(Path(f"{path.resolve()}{end}") for end in ("", "-wal", "-shm", "-journal", ".lock")), path]


def _delete(path: Path) -> None:
    """A link goes, and what it points to stays."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
    if path.parent in (paths.cache_folder(), paths.data_folder()):
        with suppress(OSError):  # it is not empty yet
            path.parent.rmdir()
