"""A note's text, ready to be turned into lines, and the step that does so."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from episodes.dates import modified
from episodes.keys import with_note_keys
from episodes.markdown.front_matter import find_front_matter
from episodes.markdown.hidden import without_hidden
from episodes.markdown.home import at_home
from episodes.markdown.outline import Node
from episodes.markdown.timeline import note_times
from episodes.markdown.topics import note_projects
from episodes.markdown.years import slips_of_the_year
from episodes.model import Line, ReadOptions, Role
from episodes.secrets import has_unclosed_private, redact
from episodes.text import clean, read_text

_DERIVED_MARK = re.compile(r"<!-- *openclaw:dreaming:\w+:(start|end) *-->")
_DERIVED_HEADING = re.compile(r"#+ +(?:Light|REM) Sleep\s*")


@dataclass(frozen=True, slots=True)
class Note:
    path: Path
    fields: Mapping[str, str]  # of the front matter
    numbered: Sequence[tuple[int, str]]  # masked; what is not to be read is blank
    warnings: list[str]  # `lines` adds to them

    @classmethod
    def load(cls, path: Path, options: ReadOptions) -> "Note":
        text = clean(read_text(path, options.encoding))
        warnings = []
        if has_unclosed_private(text):
            warnings.append(f"{path}: a <private> tag is never closed, so nothing after it was read.")
        lines = redact(text).split("\n")
        front_matter = find_front_matter(lines)
        hidden = {*front_matter.lines, *_derived(lines)}
        body = ["" if index in hidden else line for index, line in enumerate(lines)]
        numbered = list(enumerate(without_hidden(body, front_matter.fields), start=1))
        return cls(path, front_matter.fields, numbered, warnings)

    def lines(
        self, nodes: Sequence[Node], roles: Mapping[int, Role], options: ReadOptions, *, at_one_time: bool = False
    ) -> list[Line]:
        """Give each node its time, project and key. One that has no entry in `roles` is a `note`."""
        times = list(note_times(nodes[:1] if at_one_time else nodes, self.path, self.fields, options))
        times *= len(nodes) if at_one_time else 1
        projects = at_home(self.path, nodes, note_projects(self.path, nodes, self.fields, options), options.main_homes)
        lines = [
            Line(node.n, roles.get(node.n, "note"), node.text, time, project, "", node.parents, dated_by=dated_by)
            for node, (time, dated_by), project in zip(nodes, times, projects, strict=True)
        ]
        for slip in slips_of_the_year(lines, modified(self.path, options.timezone).date()):
            self.warnings.append(
                f"{self.path}: line {slip.n} is dated {slip.time:%Y-%m-%d}, a year before the entries beside it, "
                "so newer values win over its own. Correct the year if it is a slip."
            )
        return with_note_keys(lines, self.path)


def _derived(lines: Sequence[str]) -> set[int]:
    """Blocks that an agent derives from other notes and rewrites in place, with the headings above them."""
    hidden: set[int] = set()
    inside = False
    above = 0
    for index, line in enumerate(lines):
        marks = _DERIVED_MARK.findall(line)
        if "start" in marks and _DERIVED_HEADING.fullmatch(lines[above]):
            hidden.add(above)
        if marks or inside:
            hidden.add(index)
        inside = marks[-1] == "start" if marks else inside
        above = index if line.strip() else above
    return hidden
