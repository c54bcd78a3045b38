"""What one file shows about the names of projects. Of a transcript, only the start is read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from episodes.encodings import encoding_of
from episodes.jsonl import mapping, string
from episodes.markdown.candidates import page_of
from episodes.markdown.home import Home, home_of, mention_of
from episodes.markdown.outline import outline
from episodes.model import UNKNOWN, Line, Project, ReadOptions
from episodes.projects import ProjectNames, project_of_folder
from episodes.readers import aider, cline, copilot, cursor, pi, vscode
from episodes.readers.claude_code.prompts import is_observers_folder
from episodes.readers.gemini.project import find_project
from episodes.reading import read_episode
from episodes.sample import Sample
from episodes.secrets import redact
from episodes.status import Status

Readable = Callable[[Path, Sequence[Line]], Sequence[Line]]  # a note's lines, less those that must never be read
_LATEST_DAYS = 60  # of a journal, which is gone through again whenever it grows


@dataclass
class Evidence:
    projects: list[Project] = field(default_factory=list)  # worked in, or stated outright
    pages: dict[str, str] = field(default_factory=dict)  # the possible names of each of its latest days
    days: list[str] = field(default_factory=list)  # of a note
    home: Home | None = None  # the repository that a note lies in
    home_named_on: list[str] = field(default_factory=list)


def evidence_in(path: Path, status: Status, options: ReadOptions, readable: Readable, after: str) -> Evidence:
    """With no learned names in `options`, it holds for as long as the file does. Raises `EpisodeError`.

    Only days later than `after` get a page.
    """
    if status.folder is not None:  # a conversation in a database
        return Evidence(_distinct(iter([project_of_folder(status.folder)])))
    sample = Sample.of(path, encoding_of(path, options.encodings, options.encoding))
    if sample.is_json:
        return Evidence(_distinct(_in_first_records(sample)))
    if aider.recognises(sample):
        return Evidence(_distinct(iter([aider.project_by_place(path)])))
    lines = readable(path, read_episode(path, options).lines)
    evidence = Evidence(_distinct(line.project for line in lines), _pages(path, lines, after), _days(lines))
    if home := home_of(path.absolute().parent):
        mention = mention_of(home.project.name)
        evidence.home = home
        evidence.home_named_on = _days(line for line in lines if mention.search(line.text))
    return evidence


def _pages(path: Path, lines: Sequence[Line], after: str) -> dict[str, str]:
    days = {line.n: day for line in lines if (day := line.time.date().isoformat()) > after}
    remote = project_of_folder(str(path.absolute().parent)).key.partition("remote:")[2] if days else ""
    owner = PurePosixPath(remote).parent.name
    by_day = defaultdict(list)
    for node in outline((line.n, line.text) for line in lines if line.n in days):
        by_day[days[node.n]].append(node)
    return {day: page_of(by_day[day], owner) for day in sorted(by_day)[-_LATEST_DAYS:]}


def _days(lines: Iterable[Line]) -> list[str]:
    return sorted({line.time.date().isoformat() for line in lines})


def _in_first_records(sample: Sample) -> Iterator[Project]:
    for reader in (pi, cline, copilot, vscode, cursor):  # these have their own ways to name a folder
        if reader.recognises(sample):
            yield reader.first_project(sample)
            return
    resolve = ProjectNames({}).resolve
    for record in sample.records:
        fields = mapping(record.get("payload")) or record
        if folder := string(fields.get("cwd")):
            if not is_observers_folder(folder):
                yield project_of_folder(folder, string(mapping(fields.get("git")).get("repository_url")))
            return  # later ones drift into subfolders
        if folder_hash := string(record.get("projectHash")):
            yield find_project(sample.path, folder_hash, ())
            return
        yield resolve(redact(string(record.get("project"))))


def _distinct(projects: Iterator[Project]) -> list[Project]:
    return [project for project in dict.fromkeys(projects) if project != UNKNOWN]
