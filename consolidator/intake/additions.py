"""A note on one topic often has one date, of when it was begun. What is added weeks later is not of that day."""

from collections.abc import Set
from dataclasses import replace
from datetime import date, timedelta

from episodes.dates import modified, moment
from episodes.markdown.timeline import day_in_path
from episodes.model import Episode, Line, ReadOptions
from episodes.readers import notes

_STILL_OF_ITS_DAY = timedelta(days=7)


def redated(episode: Episode, added: Set[int], options: ReadOptions) -> dict[int, Line]:
    """Of the lines with the numbers `added`, those that the file's last change dates better. That is weak evidence."""
    if not added or not (begun := day_begun(episode, options)):
        return {}
    dated = [line for line in episode.lines if line.dated_by != "file"]
    changed = modified(episode.source, options.timezone).date()
    if added >= {line.n for line in dated} or changed - begun <= _STILL_OF_ITS_DAY:
        return {}
    time = moment(changed, None, options.timezone)
    late = (line for line in dated if line.n in added)
    return {line.n: replace(line, time=time, dated_by="file", time_as_written=line.time) for line in late}


def day_begun(episode: Episode, options: ReadOptions) -> date | None:
    """The only day that a note states, if it is not named for one."""
    if episode.format != notes.FORMAT or day_in_path(episode.source, options):
        return None
    days = {line.time.date() for line in episode.lines if line.dated_by != "file"}
    return days.pop() if len(days) == 1 else None
