"""Where the product keeps its files."""

import glob
import os
import tempfile
from pathlib import Path

import platformdirs

APP = "consolidate"
_DRAFT = f".{APP}-draft"


def config_file() -> Path:
    return Path(os.environ.get("CONSOLIDATE_CONFIG") or platformdirs.user_config_path(APP) / "config.toml")


def data_folder() -> Path:
    return platformdirs.user_data_path(APP)


def cache_folder() -> Path:
    return platformdirs.user_cache_path(APP)


def remove_drafts(path: Path) -> None:
    """Those that a kill left in the middle of `write_atomically`. Nobody may be writing the file meanwhile."""
    folder, name = os.path.split(os.path.realpath(path))
    for draft in Path(folder).glob(f".{glob.escape(name)}.*{_DRAFT}"):
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one. A new file is for its owner alone; an old one keeps its mode."""
    path = path.resolve()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=_DRAFT)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
