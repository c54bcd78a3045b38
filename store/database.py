"""Opens a store, and hands out its transactions."""

import socket
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from store import locks, schema
from store.errors import StoreError, explain

BUSY_SECONDS = 10
_POSTGRES = {"connect_timeout": BUSY_SECONDS, "keepalives_idle": 60, "client_encoding": "utf8"}


class Store(ExitStack):
    """Use `open_store` or `peek_at_store`."""

    def __init__(self, location: str) -> None:
        super().__init__()
        self.url = _url(location)
        self.path = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.name = str(self.path) if self.path else _without_secrets(self.url)
        self.engine = _engine(self.url)
        self.callback(self.engine.dispose)
        self.is_shared = self.path is None
        self.machine = f"{socket.gethostname()}:{Path.home()}" if self.is_shared else None
        self.locks = self.enter_context(locks.AdvisoryLocks(self.engine) if self.is_shared else locks.Locks())

    def reading(self) -> AbstractContextManager[Session]:
        """One snapshot, whatever is written meanwhile."""
        snapshot = {"isolation_level": "REPEATABLE READ"} if self.is_shared else {}
        return self._session(self.engine.execution_options(**snapshot))

    def writing(self) -> AbstractContextManager[Session]:
        """One transaction. Never hold it across a model call."""
        return self._session(self.engine.execution_options(writes=True))

    @contextmanager
    def _session(self, engine: Engine) -> Iterator[Session]:
        with self.explained(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise explain(self.name, error.orig) from error

    def exists(self) -> bool:
        if self.path is None:
            with self.reading() as session:
                return bool(inspect(session.connection()).get_table_names())
        with self._file_errors():
            # The size is read again, since another process may have finished the store meanwhile.
            if self.is_an_empty_file and _is_empty(self.path):
                remedy = "Restore a backup, or delete the file to start afresh."
                raise StoreError(f"The store {self.name} is an empty file (0 bytes), and was left as it is. {remedy}")
            return self.path.exists()

    @property
    def is_an_empty_file(self) -> bool:
        with self._file_errors():
            return self.path is not None and _is_empty(self.path) and not _unfinished_mark(self.path).exists()

    @contextmanager
    def taken_for_new(self) -> Iterator[None]:
        """Meanwhile, an empty file is not refused."""
        mark = _unfinished_mark(Path(self.name))
        with self._file_errors():
            mark.touch(mode=0o600)
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)

    def is_current(self) -> bool:
        with self.reading() as session:
            return schema.is_current(session.connection(), self.name)

    def older_format(self) -> StoreError:
        """Only a run or `health` migrates a shared store, so that a person can choose the moment."""
        return StoreError(f"The store {self.name} has an older format. Run `consolidate` to upgrade it.")

    def bring_up_to_date(self) -> None:
        self.create_file()
        if not self.is_current():
            self.migrate()
        if self.path and (mark := _unfinished_mark(self.path)).exists():
            with self._file_errors():
                mark.unlink(missing_ok=True)

    def create_file(self) -> None:
        if self.path and not self.exists():
            with self._file_errors():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                _unfinished_mark(self.path).touch(mode=0o600)
                self.path.touch(mode=0o600)  # SQLite gives its journal the same mode

    def vacuum(self) -> None:
        """Rewrites the database's files, so that no deleted text is left in them."""
        outside = {"isolation_level": "AUTOCOMMIT"} if self.is_shared else {"outside_a_transaction": True}
        with self.explained(), self.engine.execution_options(**outside).connect() as connection:
            connection.exec_driver_sql("VACUUM FULL" if self.is_shared else "VACUUM")

    def copy_to(self, target: Path) -> None:
        with self._file_errors():
            target.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(str(self.path))) as source, closing(sqlite3.connect(target)) as copy:
                source.backup(copy)
        except sqlite3.Error as error:
            raise explain(self.name, OSError(f"copying it to {target} failed: {error}")) from error

    def migrate(self) -> None:
        with self.explained(), self.engine.execution_options(writes=True, migrates=True).connect() as connection:
            with connection.begin():
                old = schema.version(connection)
                if old and old != schema.latest() and self.path:
                    self.copy_to(self.path.with_name(f"{self.path.name}.format-{old}.bak"))
                schema.upgrade(connection)
            connection.invalidate()  # its foreign keys are off

    @contextmanager
    def _file_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise explain(self.name, error) from error


@contextmanager
def open_store(location: str) -> Iterator[Store]:
    """Creates the store or brings it up to date, with a backup first."""
    with Store(location) as store:
        store.bring_up_to_date()
        yield store


@contextmanager
def peek_at_store(location: str) -> Iterator[Store | None]:
    """For reading: creates nothing and changes nothing. None if there is no store yet."""
    with Store(location) as store:
        if not store.exists():
            yield None
        elif store.is_current():
            yield store
        elif store.path:
            copy = Path(store.enter_context(TemporaryDirectory())) / "store.db"
            store.copy_to(copy)
            yield store.enter_context(open_store(str(copy)))
        else:
            raise store.older_format()


def _is_empty(path: Path) -> bool:
    return path.is_file() and path.stat().st_size == 0


def _unfinished_mark(path: Path) -> Path:
    """It stands beside a new store until that has its tables, and so tells a killed first run from a lost store."""
    return Path(f"{path.resolve()}.new")


def _url(location: str) -> URL:
    is_a_url = "://" in location or location.startswith(("postgres:", "postgresql:"))  # even with a slash missing
    try:
        url = make_url(location) if is_a_url else URL.create("sqlite", database=location)
    except (ArgumentError, ValueError):
        raise StoreError("The `store` setting is neither a path nor a database URL. Correct it.") from None
    if url.get_backend_name() == "sqlite":
        return url.set(database=str(Path(url.database or "").expanduser().absolute()))
    if url.get_backend_name() not in {"postgres", "postgresql"}:
        raise StoreError(f"The store {_without_secrets(url)} is neither SQLite nor PostgreSQL. Correct `store`.")
    return url.set(drivername="postgresql+psycopg")


def _without_secrets(url: URL) -> str:
    return url.set(drivername=url.get_backend_name()).difference_update_query(["password"]).render_as_string()


def _engine(url: URL) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    # With isolation_level None the driver leaves BEGIN to us; it would send none before a read or DDL.
    arguments: dict[str, Any] = {"timeout": BUSY_SECONDS, "isolation_level": None} if is_sqlite else _POSTGRES
    try:
        # Bound values are the user's text, and must stay out of error messages.
        engine = create_engine(url, hide_parameters=True, connect_args=arguments, pool_pre_ping=not is_sqlite)
    except (ArgumentError, ImportError) as error:
        remedy = "Install consolidate again with the `postgres` extra."
        raise StoreError(f"The store {_without_secrets(url)} has no driver ({error}). {remedy}") from None
    event.listen(engine, "begin", _begin_sqlite if is_sqlite else _begin_postgres)
    return engine


def _begin_postgres(connection: Connection) -> None:
    if connection.get_execution_options().get("writes"):
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{BUSY_SECONDS * 6}s'")
        locks.queue_for_writing(connection)


def _begin_sqlite(connection: Connection) -> None:
    options = connection.get_execution_options()
    # A migration rebuilds tables, which foreign keys would turn into deletes.
    connection.exec_driver_sql(f"PRAGMA foreign_keys = {not options.get('migrates')}")
    connection.exec_driver_sql("PRAGMA secure_delete = ON")
    if not options.get("outside_a_transaction"):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
