import sqlite3
from contextlib import closing

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from store import projects
from store.database import open_store
from store.tables import Table


def test_the_migrations_build_the_tables(either_store):
    with open_store(either_store) as store, store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_another_programs_database_is_left_alone(cli, tmp_path):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")
    before = path.read_bytes()
    assert "another program's database" in cli.errors("--store", path, status=1)[0]
    assert path.read_bytes() == before


def test_a_repository_joins_its_notes_and_a_namesake_stays_apart(either_store):
    with open_store(either_store) as store, store.writing() as session:
        keys = ["name:kiln", "path:/work/kiln", "path:/forks/kiln", "path:/work/kiln"]
        assert [projects.ensure(session, key, "kiln").name for key in keys] == ["kiln", "kiln", "forks/kiln", "kiln"]
