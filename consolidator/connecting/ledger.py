"""Which files were given a hook, and what it takes to put each back. It holds no copy of them: they can hold keys."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError
from rapidfuzz.distance import Postfix, Prefix

from consolidator.base import paths
from consolidator.base.errors import ConsolidateError


class Original(BaseModel):
    """How a file differed from what is left when the hook is taken out again: by white space or an empty list."""

    digest: str  # of what is left
    start: int
    end: int
    text: str | None  # what stood between the two; None if there was no file

    @classmethod
    def of(cls, original: str | None, left: str) -> "Original":
        if original is None:
            return cls(digest=_digest(left), start=0, end=0, text=None)
        start = Prefix.similarity(original, left)
        tail = Postfix.similarity(original[start:], left[start:])
        return cls(digest=_digest(left), start=start, end=len(left) - tail, text=original[start : len(original) - tail])

    def restore(self, left: str) -> str | None:
        if _digest(left) != self.digest:  # edited since, and the edits stay
            return left
        return None if self.text is None else left[: self.start] + self.text + left[self.end :]


class Record(BaseModel):
    agent: str
    original: Original | None = None
    new_folders: list[Path] = []  # innermost first
    was_there: bool = False  # the hook, just as it is, so `connect` has written nothing


_LEDGER = TypeAdapter(dict[Path, Record])


def records() -> dict[Path, Record]:
    try:
        return _LEDGER.validate_json(_file().read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise ConsolidateError(f"{_file()} is damaged: {cause}. Delete it, and run `consolidate connect`.") from None


def note(file: Path, record: Record | None) -> None:
    kept = {path: each for path, each in (records() | {file: record}).items() if each}
    if kept:
        paths.write_atomically(_file(), _LEDGER.dump_json(kept, indent=2))
    else:
        _file().unlink(missing_ok=True)


def _file() -> Path:
    return paths.data_folder() / "connections.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
