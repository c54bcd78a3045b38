"""An export harms no file and no folder of the user's."""

import shutil
from pathlib import Path

import pytest

from consolidator.base.labels import BLOCK_END, BLOCK_START
from store import projects
from store.database import open_store

FACT = "The port is 8410."


@pytest.fixture(autouse=True)
def fact(cli):
    cli("add", FACT, "--project", "kiln")


def test_a_loop_of_links(cli, ollama, note, configure, tmp_path):
    (loop := tmp_path / "AGENTS.md").symlink_to(loop)
    assert f"Cannot update {loop}" in cli.errors("export", "--into", loop, status=1)[0]
    configure(f"exports = [{{ file = '{loop}' }}, {{ file = '{tmp_path}/other.md' }}]")
    assert f"Cannot update {loop}" in cli.errors(status=1)[0]
    assert FACT in (tmp_path / "other.md").read_text()


def test_a_draft_that_a_kill_left_goes_with_the_next_export(cli, tmp_path, monkeypatch):
    target, backup = tmp_path / "AGENTS[1].md", tmp_path / ".AGENTS[1].md.original"
    backup.touch()
    with monkeypatch.context() as killed:
        killed.setattr(Path, "replace", lambda *_: None)
        killed.setattr(Path, "unlink", lambda *_, **__: None)
        cli("export", "--into", target)
    assert len(list(tmp_path.iterdir())) == 2
    cli("export", "--into", target)
    assert set(tmp_path.iterdir()) == {target, backup}


def test_a_read_only_file(cli, tmp_path):
    (target := tmp_path / "AGENTS.md").write_text("Mine.\n")
    target.chmod(0o444)
    assert "is read-only" in cli.errors("export", "--into", target, status=1)[0]
    assert target.read_text() == "Mine.\n"


def test_a_new_folder_is_made_on_request_and_not_again_by_itself(cli, configure, tmp_path):
    target = tmp_path / "new/folder/AGENTS.md"
    cli("export", "--into", target)
    assert FACT in target.read_text()
    configure(f"exports = [{{ file = '{target}' }}]")
    shutil.rmtree(tmp_path / "new")
    assert "is not there" in cli("add", "The shop uses Redis.", "--project", "kiln").stderr
    assert not (tmp_path / "new").exists()


def test_a_deleted_repository_is_not_made_again(cli, store_file, tmp_path):
    with open_store(str(store_file)) as store, store.writing() as session:
        projects.ensure(session, f"path:{tmp_path}/loom", "loom")
    assert "is not there" in cli.errors("export", "--into", tmp_path / "loom/docs/AGENTS.md", status=1)[0]
    assert not (tmp_path / "loom").exists()


@pytest.mark.parametrize(
    "prose",
    [
        f"All between `{BLOCK_START}` is generated.\n\nMine.\n\nIt ends at `{BLOCK_END}`.\n",
        f"Edit nothing between {BLOCK_START} and {BLOCK_END}\n",
        f"```md\n{BLOCK_START}\nAn example.\n{BLOCK_END}\n```\n",
        "```\nA fence that is never closed.\n",
    ],
)
def test_prose_that_quotes_the_markers_stays(cli, tmp_path, prose):
    (target := tmp_path / "AGENTS.md").write_text(prose)
    cli("export", "--into", target)
    cli("add", "The shop uses Redis.", "--project", "kiln")
    cli("export", "--into", target)
    assert target.read_text() == f"{prose}\n{cli('export').stdout}"


def test_markers_that_may_be_prose_are_refused(cli, tmp_path):
    (target := tmp_path / "AGENTS.md").write_text(prose := f"{BLOCK_START} opens it.\nMine.\n{BLOCK_END} ends it.\n")
    assert "left as it is" in cli.errors("export", "--into", target, status=1)[0]
    assert target.read_text() == prose
