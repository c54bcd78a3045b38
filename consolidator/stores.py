"""Opens a store for those that have no business creating one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy.orm import Session

from consolidator.config import Settings
from consolidator.errors import UsageError
from store.database import Store, open_store, peek_at_store


def existing_store(settings: Settings) -> AbstractContextManager[Store]:
    with Store(settings.store_location) as store:
        if not store.exists():
            raise UsageError(settings.no_store_yet)
        if store.is_shared and not store.is_current():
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
