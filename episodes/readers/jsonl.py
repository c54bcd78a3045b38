"""Our own format, for any program to append to: one object a line, with `text`, and `role`, `time`, `project`."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import get_args

from episodes.dates import any_timestamp, date_in_name, is_future, modified, moment
from episodes.jsonl import Record, Records
from episodes.keys import ContentKeys
from episodes.model import DatedBy, Line, ReadOptions, Role
from episodes.projects import ProjectNames
from episodes.sample import Sample
from episodes.secrets import redact
from episodes.transcript import message_nodes

FORMAT = "jsonl"


def recognises(sample: Sample) -> bool:
    records = () if sample.is_document else sample.records
    return any(isinstance(record.get("text"), str) and "content" not in record for record in records)


def read(path: Path, options: ReadOptions) -> tuple[list[Line], list[str]]:
    records = Records(path, options.encoding)
    keys = ContentKeys(path.resolve())
    resolve = cache(ProjectNames(options.all_projects).resolve)
    lines: list[Line] = []
    for number, record, (time, dated_by) in _valid(records, path, options):
        role: Role = record.get("role") or "note"
        project = resolve(redact(record.get("project") or ""))
        # A record of several lines pushes the numbers after it up, until the file's own catch up again.
        first = max(number, lines[-1].n + 1) if lines else number
        for node in message_nodes(record["text"], first, capped=role == "tool"):
            key = keys.next(role, record.get("time"), node.text)
            line = Line(node.n, role, node.text, time, project, key, node.parents, dated_by=dated_by)
            opens_a_prompt = role == "user" and (not lines or lines[-1].n < first)
            lines.append(replace(line, opens_a_message=True) if opens_a_prompt else line)
    return lines, records.warnings()


def _valid(
    records: Records, path: Path, options: ReadOptions
) -> Iterator[tuple[int, Record, tuple[datetime, DatedBy]]]:
    file_time = cache(lambda: _file_time(path, options))
    for number, record in records:
        written = record.get("time")
        time = any_timestamp(written, options.timezone)
        if problem := _problem(record):
            records.skip(number, problem)
        elif time is None and written is not None:
            records.skip(number, "`time` must be ISO 8601 (2026-03-02T09:00:00Z) or seconds since 1970")
        elif time is None or is_future(time.date(), options.timezone):
            yield number, record, file_time()
        else:
            is_a_day = isinstance(written, str) and len(written) <= len("2026-03-02")
            yield number, record, (time, "day" if is_a_day else "clock")


def _problem(record: Record) -> str | None:
    if not isinstance(record.get("text"), str):
        return "`text` must be a string"
    if record.get("role") not in (None, *get_args(Role)):
        return f"`role` must be one of {', '.join(get_args(Role))}"
    if not isinstance(record.get("project"), str | None):
        return "`project` must be a name or a folder's path"
    return None


def _file_time(path: Path, options: ReadOptions) -> tuple[datetime, DatedBy]:
    day = date_in_name(path, options)
    return (moment(day, None, options.timezone), "day") if day else (modified(path, options.timezone), "file")
