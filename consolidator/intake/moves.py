"""Knows a file that was moved, renamed or restored elsewhere, by the lines that were stored from it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path

from sqlalchemy.orm import Session

from consolidator.intake.revisions import may_be_one_project
from episodes.discovery import is_text
from episodes.model import Line, Project
from store import lines as stored


class Moves:
    def __init__(self, missing: Mapping[Path, int], machine: str | None, name: Callable[[Project], str]) -> None:
        """`missing` are the sources, with their ids, that are no longer where they were."""
        self._machine, self._project_name = machine, name
        self._names = {source_id: path.name for path, source_id in missing.items()}
        # Old transcripts are many and large, and keep their names. So one is loaded only when its name turns up.
        self._unloaded: defaultdict[str | None, list[int]] = defaultdict(list)
        for path, source_id in missing.items():
            self._unloaded[None if is_text(path) else path.name].append(source_id)
        self._holders: defaultdict[str, set[tuple[int, date, str]]] = defaultdict(set)
        self._sizes: dict[int, int] = {}
        self._found: dict[Path, int] = {}

    def may_have_moved(self, transcript: Path) -> bool:
        return transcript.name in self._unloaded

    def former_source(self, session: Session, path: Path, lines: Sequence[Line]) -> int | None:
        """The missing source of which it holds most lines, each on its own day and in its own project."""
        if path not in self._found and lines:
            for source_id, count in self._held(session, path, lines).most_common():
                # Under its old name, half of its lines will do.
                enough = self._sizes.get(source_id, 0) / 2 - (self._names[source_id] == path.name) / 2
                if source_id in self._sizes and count > enough:
                    self._found[path] = source_id
                    del self._sizes[source_id]
                    break
        return self._found.get(path)

    def shares(self, session: Session, path: Path, lines: Sequence[Line]) -> dict[int, float]:
        """For each source that it has lines of, the share of them that it holds."""
        return {each: count / self._sizes[each] for each, count in self._held(session, path, lines).items()}

    def _held(self, session: Session, path: Path, lines: Sequence[Line]) -> Counter[int]:
        if lines:
            self._load(session, None if is_text(path) else path.name, lines[0])
        return Counter(source_id for source_id, _ in {each for line in lines for each in self._holding(line)})

    def _holding(self, line: Line) -> list[tuple[int, str]]:
        text = stored.squeezed(line.text)
        return [
            (source_id, text)
            for source_id, day, project in self._holders.get(text, ())
            if (line.dated_by == "file" or day == line.time.date())
            and may_be_one_project(project, self._project_name(line.project))
        ]

    def _load(self, session: Session, name: str | None, sample: Line) -> None:
        for source_id in self._unloaded.pop(name, ()):
            lines = stored.stored_lines(session, source_id, self._machine)
            telling = [each for each in lines if not each.text.startswith("#")]
            self._sizes[source_id] = len({each.text for each in telling})
            for each in telling:
                self._holders[each.text].add((source_id, each.time.astimezone(sample.time.tzinfo).date(), each.project))
