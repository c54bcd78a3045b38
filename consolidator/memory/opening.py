"""Opens an existing store, and tells whether it is the usual one."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy.orm import Session

from consolidator.base.config import Settings, load_settings
from consolidator.base.errors import UsageError
from store import claims
from store.database import Store, open_store, peek_at_store


def existing_store(settings: Settings, *, or_new: bool = False) -> AbstractContextManager[Store]:
    with Store(settings.store_location) as store:
        if not store.exists():
            if not or_new:
                raise UsageError(settings.no_store_yet)
        elif store.is_shared and not store.is_current():
            raise store.older_format()
    return open_store(settings.store_location)


@contextmanager
def reading(settings: Settings) -> Iterator[Session]:
    """Changes nothing, not even an older format."""
    with peek_at_store(settings.store_location) as store:
        if store is None:
            raise UsageError(settings.no_store_yet)
        with store.reading() as session:
            yield session


@contextmanager
def allowing_an_empty_file(named: str, warn: Callable[[str], None]) -> Iterator[None]:
    """For `--store $(mktemp)`. If the usual store is empty, it has lost its facts, and is still refused."""
    with Store(named) as store:
        if store.is_an_empty_file and not _is_the_usual_file(store):
            warn(f"{store.name} is an empty file, and is taken for a new store.")
            store.enter_context(store.taken_for_new())
        yield


def _is_the_usual_file(store: Store) -> bool:
    location = load_settings().store_location
    if location.startswith("postgres") and "://" in location:  # opening it would need its driver
        return False
    with Store(location) as usual:
        return _identity(usual) == _identity(store)


def why_exports_stay(settings: Settings) -> str | None:
    """A trial with `--store` must not empty the files that hold the usual store's facts."""
    if not settings.exports or (usual := load_settings()).exports != settings.exports:
        return None
    with Store(usual.store_location) as theirs, Store(settings.store_location) as ours:
        if _identity(theirs) == _identity(ours) or not (theirs.is_shared or _has_claims(usual)):
            return None
    return f"The exports were left alone: they belong to the store {theirs.name}. To change that, set `store`."


def _identity(store: Store) -> object:
    return store.path.resolve() if store.path else (store.url.host, store.url.port, store.url.database)


def _has_claims(settings: Settings) -> bool:
    with peek_at_store(settings.store_location) as store:
        if store is None:
            return False
        with store.reading() as session:
            return claims.last_id(session) > 0
