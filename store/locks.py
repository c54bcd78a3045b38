"""PostgreSQL's advisory locks, which hand out the work when several machines share a store."""

import hashlib
from contextlib import ExitStack
from functools import cached_property

from sqlalchemy import Connection, Engine, func, select, text

RUNS = "runs"  # every run shares it, and what must not overlap a run takes it alone
WRITES = "writes"
# Without these, the locks of a machine that lost power would be held for two hours.
_KEEPALIVE = "SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6"


def lock_id(name: str) -> int:
    digest = hashlib.sha256(f"consolidate {name}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], signed=True)


def queue_for_writing(connection: Connection) -> None:
    """Write transactions are short, and take turns, as they do in SQLite."""
    connection.execute(select(func.pg_advisory_xact_lock(lock_id(WRITES))))


class Locks(ExitStack):
    """For SQLite, where one run holds a file lock, and so every lock is free."""

    def take(self, name: str, *, shared: bool = False) -> bool:
        return True

    def release(self, name: str) -> None: ...

    def confirm(self) -> None:
        """Raises if the locks were lost, since another machine may have taken the work."""


class AdvisoryLocks(Locks):
    """They belong to one connection, so the server frees them however the process ends."""

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine

    @cached_property
    def _connection(self) -> Connection:
        connection = self.enter_context(self._engine.execution_options(isolation_level="AUTOCOMMIT").connect())
        self.callback(connection.invalidate)  # back in the pool, it would keep its locks
        connection.exec_driver_sql(_KEEPALIVE)
        return connection

    def take(self, name: str, *, shared: bool = False) -> bool:
        attempt = func.pg_try_advisory_lock_shared if shared else func.pg_try_advisory_lock
        return bool(self._connection.scalar(select(attempt(lock_id(name)))))

    def release(self, name: str) -> None:
        self._connection.execute(select(func.pg_advisory_unlock(lock_id(name))))

    def confirm(self) -> None:
        self._connection.execute(text("SELECT 1"))
