"""In Obsidian and Logseq a page's title is its file's name, and the page seldom repeats it."""

from collections.abc import Sequence
from dataclasses import replace

from consolidator.picking.statements import Statement
from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import tidy
from episodes.dates import first_date
from episodes.markdown.home import is_a_vault
from episodes.model import Episode
from episodes.readers import notes


def under_the_pages_title(statements: Sequence[Statement], episode: Episode) -> Sequence[Statement]:
    """The title is on no line, so one with a value is left out: the gate could not find that in what is cited."""
    if episode.format != notes.FORMAT or not statements or episode.lines[0].text.startswith("# "):
        return statements
    path = episode.source.absolute()
    title = tidy(path.stem)
    if hard_tokens(title) or first_date(title) or not any(map(is_a_vault, path.parents)):
        return statements
    heading = replace(episode.lines[0], n=0, text=f"# {title}", parents=())
    return [replace(each, above=[heading, *each.above]) for each in statements]
