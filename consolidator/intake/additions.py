"""A note on one topic often has one date, of when it was begun. What is added weeks later is not of that day."""

from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import timedelta

from episodes.dates import date_in_name, modified, moment
from episodes.model import Episode, Line, ReadOptions
from episodes.readers import notes

_STILL_OF_ITS_DAY = timedelta(days=7)


def redated(episode: Episode, added: Container[int], options: ReadOptions) -> Sequence[Line]:
    """Its lines. The file's last change dates those with the numbers `added`, which retires no fact by itself."""
    days = {line.time.date() for line in episode.lines if line.dated_by != "file"}
    if episode.format != notes.FORMAT or len(days) != 1 or date_in_name(episode.source, options):
        return episode.lines
    changed = modified(episode.source, options.timezone).date()
    if changed - min(days) <= _STILL_OF_ITS_DAY:
        return episode.lines
    time = moment(changed, None, options.timezone)
    return [
        replace(line, time=time, dated_by="file", time_as_written=line.time) if line.n in added else line
        for line in episode.lines
    ]
