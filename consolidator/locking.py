"""One run at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import filelock

from consolidator import paths
from consolidator.config import Settings
from consolidator.errors import LockedError
from store.database import Store
from store.errors import StoreError


@contextmanager
def run_lock(settings: Settings) -> Iterator[None]:
    """The kernel holds it, so it frees itself however the run ends."""
    with Store(settings.store_location) as store:
        store.create_file()
        lock = filelock.FileLock(store.lock_file(paths.data_folder()), blocking=False, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise LockedError(f"Another run is using {store.name}. Wait for it to end.") from None
    except OSError as error:
        raise StoreError(f"Cannot lock {lock.lock_file}: {error.strerror}. Make its folder writable.") from None
    try:
        yield
    finally:
        lock.release()
