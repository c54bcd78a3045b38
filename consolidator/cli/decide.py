"""`consolidate approve` and `reject`."""

from collections.abc import Callable, Sequence

import click
from sqlalchemy.orm import Session

from consolidator import decisions, views
from consolidator.cli import options, output
from consolidator.cli.arguments import existing_store
from consolidator.cli.output import say
from consolidator.config import load_settings
from store.tables import Claim

deciding = options.together(options.claim_ids, options.store, options.as_json)


@click.command("approve")
@deciding
def approve_command(claim_ids: Sequence[int], store: str | None, as_json: bool) -> None:
    """Make each ID a fact, whether it waits for review, was dropped or was retracted."""
    _decide(decisions.approve, "Approved", claim_ids, store, as_json)


@click.command("reject")
@deciding
def reject_command(claim_ids: Sequence[int], store: str | None, as_json: bool) -> None:
    """Drop each ID. A fact is retracted, not deleted."""
    _decide(decisions.reject, "Rejected", claim_ids, store, as_json)


def _decide(
    action: Callable[[Session, Claim], None], done: str, ids: Sequence[int], store: str | None, as_json: bool
) -> None:
    with existing_store(load_settings(store=store)) as opened, opened.writing() as session:
        rows = [decisions.claim_with_id(session, claim_id) for claim_id in dict.fromkeys(ids)]
        for row in rows:
            action(session, row)
        decided = [views.claim(row) for row in rows]
    if as_json:
        output.print_json(decided)
    for each in () if as_json else decided:
        say(f"{done} ", (f"{each['id']}  ", "cyan"), each["text"])
