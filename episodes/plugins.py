"""Readers that other packages offer, in the entry-point group `consolidate.readers`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from episodes.model import EpisodeError, Line, ReadOptions
from episodes.readers import Reader
from episodes.sample import Sample
from episodes.secrets import redact

GROUP = "consolidate.readers"


@cache
def plugins() -> list[Reader]:
    return [_Plugin(entry) for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)]


class _Plugin:
    """Names the plugin in any failure, and masks its lines in case it did not."""

    def __init__(self, entry: EntryPoint) -> None:
        self._entry = entry
        with self._blamed("cannot be loaded"):
            self._reader: Reader = entry.load()
            self.FORMAT = self._reader.FORMAT

    def recognises(self, sample: Sample) -> bool:
        with self._blamed(f"failed on {sample.path}"):
            return self._reader.recognises(sample)

    def read(self, path: Path, options: ReadOptions) -> tuple[Sequence[Line], Sequence[str]]:
        with self._blamed(f"failed on {path}"):
            lines, warnings = self._reader.read(path, options)
            masked = (replace(line, text=" ".join(redact(line.text).split("\n")).strip()) for line in lines)
            return [line for line in masked if line.text], warnings

    @contextmanager
    def _blamed(self, failure: str) -> Iterator[None]:
        try:
            yield
        except EpisodeError:
            raise
        except Exception as error:
            package = self._entry.dist.name if self._entry.dist else self._entry.module
            cause = redact(f"{type(error).__name__}: {error}")
            raise EpisodeError(
                f"The reader plugin `{self._entry.name}` {failure} ({cause}). Update or uninstall {package}."
            ) from error
