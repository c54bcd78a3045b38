"""Looks at a store without changing it, so that all recovery is left to the product."""

import os
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

Contents = Counter[tuple]  # rows, each led by its table's name

# How often it was tried, and what the files' signatures were, is no part of what is remembered.
_TABLES_OF_ATTEMPTS = {"runs", "probe_results", "sqlite_sequence"}
_COLUMNS_OF_ATTEMPTS = {"run_id", "signature", "names", "before"}
_RESERVED_BYTE = 0x40000001  # SQLite locks it from the start of a write transaction to its end


class DamageError(Exception):
    """Something was lost, doubled or broken."""


def is_being_written(store: Path) -> bool:
    with store.open("r+b", buffering=0) as file:
        file.seek(_RESERVED_BYTE)
        try:
            os.lockf(file.fileno(), os.F_TEST, 1)
        except (BlockingIOError, PermissionError):
            return True
    return False


def contents(store: Path) -> Contents:
    with TemporaryDirectory() as scratch:
        for file in (store, Path(f"{store}-journal")):
            if file.exists():
                shutil.copy(file, scratch)
        with closing(sqlite3.connect(Path(scratch) / store.name)) as copy:
            faults = [*copy.execute("PRAGMA integrity_check"), *copy.execute("PRAGMA foreign_key_check")]
            if faults != [("ok",)]:
                raise DamageError(f"{store.name} is damaged: {faults}")
            tables = {name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            return Counter((table, *row) for table in tables - _TABLES_OF_ATTEMPTS for row in _rows(copy, table))


def _rows(store: sqlite3.Connection, table: str) -> sqlite3.Cursor:
    """Of a time, only whether it is set. Findings are numbered in the order of the work, which a kill may change."""
    left_out = _COLUMNS_OF_ATTEMPTS | ({"id"} if table == "findings" else set())
    columns = store.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()
    shown = [f'"{name}"' + " IS NOT NULL" * (kind == "DATETIME") for name, kind in columns if name not in left_out]
    # The store's probe writes a row and removes it. One that a kill leaves behind goes a day later.
    only = "name NOT LIKE 'canary:%'" if table == "state" else "true"
    return store.execute(f"SELECT {', '.join(shown)} FROM {table} WHERE {only}")


def require_same(found: Contents, expected: Contents) -> None:
    if found != expected:
        lost, added = list((expected - found).elements()), list((found - expected).elements())
        raise DamageError(f"{len(lost)} rows are missing, and {len(added)} are too many: {lost[:3]}, {added[:3]}")
