"""Opens a store, and hands out its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from store import schema
from store.errors import StoreError, explain

BUSY_SECONDS = 10


class Store(ExitStack):
    """Use `open_store` or `peek_at_store`."""

    def __init__(self, location: str) -> None:
        super().__init__()
        self.url = _url(location)
        self.path = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.name = str(self.path) if self.path else self.url.render_as_string()
        self.engine = _engine(self.url)
        self.callback(self.engine.dispose)

    def reading(self) -> AbstractContextManager[Session]:
        return self._session(self.engine)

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
        with self._file_errors():
            return self.path is None or self.path.exists()

    def is_current(self) -> bool:
        with self.explained(), self.engine.connect() as connection:
            return schema.is_current(connection, self.name)

    def create_file(self) -> None:
        if self.path and not self.exists():
            with self._file_errors():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # SQLite gives its journal the same mode

    def lock_file(self, elsewhere: Path) -> Path:
        return self.path.resolve().with_name(f"{self.path.name}.lock") if self.path else elsewhere / "run.lock"

    def vacuum(self) -> None:
        """Rewrites the file, so that no deleted text is left in it."""
        with self.explained(), self.engine.connect().execution_options(outside_a_transaction=True) as connection:
            if self.path:
                connection.exec_driver_sql("VACUUM")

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
        store.create_file()
        if not store.is_current():
            store.migrate()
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
            with store.explained(), store.engine.connect() as connection:
                if schema.version(connection):
                    raise StoreError(f"The store {store.name} has an older format. Run `consolidate` to upgrade it.")
            yield None


def _url(location: str) -> URL:
    try:
        url = make_url(location) if "://" in location else URL.create("sqlite", database=location)
    except (ArgumentError, ValueError):
        raise StoreError("The `store` setting is neither a path nor a database URL. Correct it.") from None
    if url.get_backend_name() == "sqlite":
        return url.set(database=str(Path(url.database or "").expanduser().absolute()))
    return url.set(drivername="postgresql+psycopg") if url.drivername in {"postgres", "postgresql"} else url


def _engine(url: URL) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    # With isolation_level None the driver leaves BEGIN to us; it would send none before a read or DDL.
    arguments: dict[str, Any] = {"timeout": BUSY_SECONDS, "isolation_level": None} if is_sqlite else {}
    try:
        # Bound values are the user's text, and must stay out of error messages.
        engine = create_engine(url, hide_parameters=True, connect_args=arguments, pool_pre_ping=not is_sqlite)
    except (ArgumentError, ImportError) as error:
        raise StoreError(f"The store {url.render_as_string()} has no driver ({error}). Install one.") from None
    if is_sqlite:
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _begin_sqlite(connection: Connection) -> None:
    options = connection.get_execution_options()
    # A migration rebuilds tables, which foreign keys would turn into deletes.
    connection.exec_driver_sql(f"PRAGMA foreign_keys = {not options.get('migrates')}")
    connection.exec_driver_sql("PRAGMA secure_delete = ON")
    if not options.get("outside_a_transaction"):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
