"""Plans the change to each agent's file, and makes it."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from consolidator.base import paths
from consolidator.base.errors import ConsolidateError
from consolidator.base.phrases import short
from consolidator.connecting import ledger
from consolidator.connecting.agents import AGENTS, Agent
from consolidator.connecting.command import HookCommand
from consolidator.connecting.hook_files import JsonHooks
from consolidator.connecting.ledger import Original, Record
from episodes.projects import is_in_repository

MOST_BYTES = 1_000_000


class AgentFileError(ConsolidateError):
    """One agent's file cannot be used. The other agents can still be done."""


@dataclass(frozen=True)
class Connection:
    agent: Agent
    file: Path

    def text(self) -> str | None:
        with self.faults_named():
            if not self.file.exists():
                return None
            if not self.file.is_file():
                raise ValueError("it is not a file")
            if self.file.stat().st_size > MOST_BYTES:
                raise ValueError(f"it is larger than {MOST_BYTES:,} bytes")
            return self.file.read_bytes().decode()

    def command(self) -> str | None:
        with self.faults_named():
            return self.agent.hooks.command_in(self.text() or "")

    @contextmanager
    def faults_named(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", None) or error
            raise AgentFileError(f"{self.agent.title}: {short(self.file)} was left as it is: {cause}.") from None


@dataclass(frozen=True)
class Change:
    connection: Connection
    before: str | None  # None: no file
    after: str | None
    record: Record | None
    remark: str = ""  # why a hook stays

    @property
    def is_needed(self) -> bool:
        return self.before != self.after


def known(names: Collection[str] = ()) -> list[Connection]:
    """Of these agents, or of all: where today's environment has their files, and where `connect` wrote before."""
    recorded = [(record.agent, file) for file, record in ledger.records().items()]
    usual = [(agent.name, agent.file()) for agent in AGENTS.values()]
    places = {os.path.realpath(file): (name, file) for name, file in usual + recorded}
    return [Connection(AGENTS[name], file) for name, file in places.values() if name in (names or AGENTS)]


def connected(names: Collection[str] = ()) -> list[Connection]:
    """Those that have our hook, or were given it."""
    return [each for each in known(names) if each.file in ledger.records() or _mentions_us(each)]


def any_connected() -> bool:
    """True also if that cannot be told, so that whoever then asks for them meets the fault and reports it."""
    try:
        return bool(connected())
    except (ConsolidateError, OSError):
        return True


def to_connect(names: Collection[str] = ()) -> list[Connection]:
    """An agent that is named need not be installed yet. A hook in a folder that is not in use today is kept current."""
    return [
        each
        for each in known(names)
        if _mentions_us(each)
        or (os.path.realpath(each.file) == os.path.realpath(each.agent.file()) and (names or each.agent.is_installed()))
    ]


def plan_connecting(connection: Connection, command: HookCommand, *, even_in_a_repository: bool = False) -> Change:
    agent, file, before = connection.agent, connection.file, connection.text()
    with connection.faults_named():
        after = agent.hooks.with_hook(before or "", command.for_agent(agent.name))
        if agent.hooks.command_in(before or ""):
            record = ledger.records().get(file) or Record(agent=agent.name, was_there=True)
            was_there = record.was_there and after == before and isinstance(agent.hooks, JsonHooks)
            return Change(connection, before, after, record.model_copy(update={"was_there": was_there}))
        if is_in_repository(file.resolve().parent) and not even_in_a_repository:
            raise ValueError(
                f"{short(file.resolve())} is in a repository. To change it all the same,"
                f" run `consolidate connect {agent.name}`"
            )
        original = Original.of(before, agent.hooks.without_hook(after))
        new_folders = [folder for folder in file.parents if not folder.exists()]
    return Change(connection, before, after, Record(agent=agent.name, original=original, new_folders=new_folders))


def plan_disconnecting(connection: Connection, *, even_the_users: bool = False) -> Change:
    before, record = connection.text(), ledger.records().get(connection.file)
    with connection.faults_named():
        left = connection.agent.hooks.without_hook(before or "")
    if left == (before or ""):
        return Change(connection, before, before, None)
    if record and record.was_there and not even_the_users:
        remark = (
            f"{connection.agent.title}'s hook in {short(connection.file)} stays, since `connect` did not write it."
            f" To remove it too: `consolidate connect --undo {connection.agent.name}`"
        )
        return Change(connection, before, before, record, remark)
    return Change(
        connection, before, record.original.restore(left) if record and record.original else left or None, None
    )


def apply(change: Change) -> None:
    connection, file = change.connection, change.connection.file
    earlier = ledger.records().get(file)
    if change.is_needed:
        with connection.faults_named():
            if connection.text() != change.before:
                raise ValueError("something else has just changed it. Run this again")
            _write(file, change.after)
    if change.record != earlier:
        ledger.note(file, change.record)
    if earlier and not change.record:
        for folder in earlier.new_folders:
            with suppress(OSError):  # it holds the agent's own files by now
                folder.rmdir()


def _mentions_us(connection: Connection) -> bool:
    """Also true of a broken file that may hold our hook, so that it is reported. Any other is not our concern."""
    try:
        return connection.command() is not None
    except AgentFileError:
        with suppress(AgentFileError):
            return f" context --hook {connection.agent.name}" in (connection.text() or "")
        return False


def _write(file: Path, text: str | None) -> None:
    if file.exists() and not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise ValueError("it is read-only")
    if text is None:
        file.resolve().unlink()
    elif file.exists() and (file.stat().st_nlink > 1 or file.stat().st_uid != os.geteuid()):
        file.write_bytes(text.encode())  # a new file in its place would lose the other name, or the owner
    else:
        paths.write_atomically(file, text.encode())
