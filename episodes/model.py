"""What every reader produces."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Literal

from episodes.drift import Census

DateOrder = Literal["dmy", "mdy"]
Role = Literal["note", "user", "assistant", "tool"]
# What a line's time rests on: a time of day, a day alone (which is the whole day), or only the file's last change.
DatedBy = Literal["clock", "day", "file"]


class EpisodeError(Exception):
    """A file cannot be read. The message names the file, the cause and the remedy."""


def folded(name: str) -> str:
    """Equal for two spellings of a project's name. macOS and an editor may write "é" in different ways."""
    return unicodedata.normalize("NFKC", name).casefold()


@dataclass(frozen=True, slots=True)
class Project:
    """`key` tells two projects with one name apart.

    It is `remote:github.com/acme/kiln`, or `path:/src/kiln` with no remote, or `name:kiln` when only a name is known.
    """

    key: str
    name: str = field(compare=False)  # `Kiln` and `kiln` are one project
    folder: str = ""  # of this checkout

    @property
    def folder_key(self) -> str:
        """The key that it has with no remote. Line keys use this one, so that a new remote changes none."""
        return f"path:{self.folder}" if self.folder else self.key

    @classmethod
    def named(cls, name: str) -> "Project":
        return cls(f"name:{folded(name)}", name)


UNKNOWN = Project.named("unknown")
EVERYWHERE = Project.named("everywhere")


@dataclass(frozen=True, slots=True)
class Line:
    """One line of an episode: never blank, with no line break, and with secrets already masked."""

    n: int
    role: Role
    text: str
    time: datetime  # aware, in the user's time zone
    project: Project
    key_stem: str  # the line's key, or the part of it that a message's lines share
    # Numbers of the lines that this one cannot be understood without: headings, a parent bullet, a table's header.
    parents: tuple[int, ...] = ()
    offset: int | None = None  # in its message
    dated_by: DatedBy = "clock"
    opens_a_message: bool = False  # for a chat whose lines have no `offset`
    time_as_written: datetime | None = None  # where `time` was corrected. A later run knows the line by this one

    @property
    def key(self) -> str:
        """Survives the file growing, being edited elsewhere or being replayed in another file.

        The store remembers keys, and that is how a line is read only once.
        """
        return self.key_stem if self.offset is None else f"{self.key_stem}{self.offset}"


@dataclass(frozen=True, slots=True)
class Episode:
    source: Path
    format: str
    lines: Sequence[Line]
    # What a person should hear about: bad lines that were skipped, or content that gave no lines.
    warnings: Sequence[str] = ()
    census: Census | None = None  # how much of it the reader knew, if it keeps count

    @property
    def is_work(self) -> bool:
        return self.census is None or self.census.is_work


@dataclass(frozen=True, slots=True)
class ReadOptions:
    timezone: tzinfo = UTC
    encoding: str = "utf-8"  # for files without a byte order mark
    date_order: DateOrder | None = None
    projects: Mapping[str, Sequence[str]] = field(default_factory=dict)  # known names, each with its aliases
    # The same for names that were only learned from logs. Such a name may be any word, so notes ask more of a mention.
    seen_projects: Mapping[str, Sequence[str]] = field(default_factory=dict)
    encodings: Mapping[Path, str] = field(default_factory=dict)  # files and folders that have one of their own
    named_projects: Sequence[str] = ()  # those of `seen_projects` that notes have shown to be projects
    main_homes: Sequence[str] = ()  # the folders of repositories whose notes are mostly about them

    @property
    def all_projects(self) -> Mapping[str, Sequence[str]]:
        """For a name that a log states outright."""
        names = {**self.seen_projects, **self.projects}
        return {name: [*self.seen_projects.get(name, ()), *self.projects.get(name, ())] for name in names}
