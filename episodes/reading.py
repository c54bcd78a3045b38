"""One file to one episode."""

from dataclasses import replace
from pathlib import Path

from episodes.limits import MAX_JSONL_BYTES
from episodes.model import Episode, EpisodeError, ReadOptions
from episodes.readers import READERS
from episodes.sample import Sample
from episodes.text import require_readable

NO_FORMAT = "empty"


def read_episode(path: Path, options: ReadOptions) -> Episode:
    """Read a file of any known format, or raise `EpisodeError`."""
    require_readable(path, MAX_JSONL_BYTES)
    sample = Sample.of(path, options.encoding)
    for reader in READERS:
        if reader.recognises(sample):
            lines, warnings = reader.read(path, options)
            episode = Episode(path, reader.FORMAT, lines, tuple(warnings))
            return _warn_if_nothing_read(episode) if sample.text.strip() else episode
    if _is_half_written(sample):
        return Episode(path, NO_FORMAT, (), (f"{path}: its only line is unfinished, and waits for the next run.",))
    known = ", ".join(reader.FORMAT for reader in READERS)
    raise EpisodeError(f"{path}: not in a known format ({known}). Convert it, or move it out of the folders read.")


def _warn_if_nothing_read(episode: Episode) -> Episode:
    if episode.lines or episode.warnings:
        return episode
    warning = f"{episode.source}: has content, but gave no lines when read as {episode.format}."
    return replace(episode, warnings=(warning,))


def _is_half_written(sample: Sample) -> bool:
    return sample.text.startswith("{") and not sample.records and "\n" not in sample.text
