"""Uses the store, and checks that there is room to go on."""

import shutil
from collections.abc import Callable
from pathlib import Path

from healthchecks.probe import Answer

LOW_SPACE_BYTES = 500_000_000


def probe_store(exercise: Callable[[], tuple[str, Path | None]]) -> Answer:
    """`exercise` raises if the store is unusable. It returns the store's format, and its file if it has one."""
    version, file = exercise()
    done = f"Wrote, read back and removed a row; format {version}"
    if file is None:
        return Answer("ok", f"{done}.")
    free = shutil.disk_usage(file).free
    if free < LOW_SPACE_BYTES:
        return Answer("warn", f"Only {free // 10**6} MB are free beside {file}. Free some space.")
    return Answer("ok", f"{done}, intact, {free / 1e9:.0f} GB free.")
