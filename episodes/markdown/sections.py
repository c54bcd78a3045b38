"""A section whose heading names no project is about the one that its body opens with, or keeps naming."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from episodes.markdown.outline import Node
from episodes.model import UNKNOWN, Project


def with_sections(nodes: Sequence[Node], projects: Mapping[int, Project], led: Container[int]) -> list[Project]:
    """`led` are the bullets that begin with a name. A list of those is one to a project, and has no subject."""
    headings = {node.n for node in nodes if node.kind == "heading"}
    section = {node.n: max(headings.intersection([node.n, *node.parents]), default=0) for node in nodes}
    bodies = defaultdict(list)
    for node in nodes:
        if node.block == node.n and node.kind not in ("heading", "rule"):
            bodies[section[node.n]].append(node.n)
    subjects = {
        heading: _subject([projects[n] for n in body])
        for heading, body in bodies.items()
        if heading and not any(n in led for n in body)
    }
    return [subjects.get(section[n], UNKNOWN) if each == UNKNOWN else each for n, each in projects.items()]


def _subject(of_blocks: Sequence[Project]) -> Project:
    named = [each for each in of_blocks if each != UNKNOWN]
    is_kept_to = len(named) > 1 and 2 * len(named) >= len(of_blocks)
    return named[0] if len(set(named)) == 1 and (of_blocks[0] != UNKNOWN or is_kept_to) else UNKNOWN
