"""From flags to the records that the job and the store take."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from consolidator import when
from consolidator.backlog import Selection
from consolidator.config import Settings
from consolidator.errors import UsageError
from store.database import Store, open_store


def selection_from(
    settings: Settings,
    paths: Sequence[Path] = (),
    since: str | None = None,
    until: str | None = None,
    project: str | None = None,
    limit: int | None = None,
    again: bool = False,
) -> Selection:
    for path in paths:
        try:
            path.expanduser().stat()
        except OSError as error:
            raise UsageError(f"--episodes {path}: {error.strerror}. Name a file or folder that exists.") from None
    first = when.parse_when(since, settings.zone, all_means=when.EARLIEST)
    last = when.parse_when(until, settings.zone, all_means=when.LATEST)
    return Selection(paths, first, last, project, limit, again)


def existing_store(settings: Settings) -> AbstractContextManager[Store]:
    """For a command that changes the store, but has no business creating one."""
    with Store(settings.store_location) as store:
        if not store.exists():
            raise UsageError(settings.no_store_yet)
    return open_store(settings.store_location)
