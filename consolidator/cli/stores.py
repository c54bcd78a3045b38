"""Opens the store for a command."""

from contextlib import AbstractContextManager

from consolidator.config import Settings
from consolidator.errors import UsageError
from store.database import Store, open_store


def existing_store(settings: Settings) -> AbstractContextManager[Store]:
    """For a command that changes the store, but has no business creating one."""
    with Store(settings.store_location) as store:
        if not store.exists():
            raise UsageError(settings.no_store_yet)
    return open_store(settings.store_location)
