"""Proves that a store is intact and takes writes."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, text

from store import schema
from store.database import Store
from store.errors import StoreError, explain
from store.tables import StateRow, now


def exercise(store: Store) -> str:
    """Returns its format."""
    with store.reading() as session:
        version = schema.version(session.connection())
        if store.path and (damage := session.scalar(text("PRAGMA integrity_check(1)"))) != "ok":
            raise explain(store.name, ValueError(f"it is malformed ({damage})"))
    canary = StateRow(name=f"canary:{secrets.token_hex(8)}", value=now().isoformat())
    with store.writing() as session:
        # A kill can leave one behind. A recent one may belong to a probe that is still running.
        is_stale = StateRow.value.like("____-%") & (StateRow.value < (now() - timedelta(days=1)).isoformat())
        session.execute(delete(StateRow).where(StateRow.name.startswith("canary:"), is_stale))
        session.add(canary)
    with store.writing() as session:
        read_back = session.get(StateRow, canary.name)
        if read_back is None or read_back.value != canary.value:
            raise StoreError(f"The store {store.name} lost a row that was just written. Restore a backup.")
        session.execute(delete(StateRow).where(StateRow.name == canary.name))
    return str(version)
