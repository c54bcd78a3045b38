import os
from pathlib import Path

import pytest

from episodes.discovery import default_sources, find_files
from episodes.model import EpisodeError
from episodes.projects import project_of_folder


def touch(root: Path, *names: str) -> list[Path]:
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return [root / name for name in names]


def test_finds_episodes_in_order_and_skips_the_rest(tmp_path: Path) -> None:
    slug = "claude/projects/-src-kiln"
    wanted = touch(tmp_path, f"{slug}/s1/subagents/agent-1.jsonl", f"{slug}/s1.jsonl", "journal.jsonl", "memory/É.MD")
    touch(tmp_path, "claude/history.jsonl", f"{slug}/memory/a.md", f"{slug}/s1/tool-results/a.txt", "photo.png")
    touch(tmp_path, f"{slug}/s1/subagents/journal.jsonl", f"{slug}/s1/subagents/agent-1.meta.json")
    touch(tmp_path, "memory/dreaming/2026-03-02.md", "memory/.dreams/a.md", "MEMORY.md", "DREAMS.md")
    errors: list[EpisodeError] = []
    assert (list(find_files([tmp_path], errors.append)), errors) == (wanted, [])


def test_repeats_loops_and_pipes_do_no_harm(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    wanted = touch(tmp_path, "any.name", "a.md")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to("self")
    (tmp_path / "b.md").symlink_to("a.md")
    os.mkfifo(tmp_path / "pipe.md")
    monkeypatch.chdir(tmp_path)
    errors: list[EpisodeError] = []
    roots = [Path("gone"), Path("pipe.md"), Path("any.name"), Path(), tmp_path / "a.md"]
    assert list(find_files(roots, errors.append)) == wanted
    assert [str(error).partition(":")[0] for error in errors] == [str(tmp_path / "gone"), str(tmp_path / "pipe.md")]


def test_default_sources_follow_the_environment(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name, folder in [("HOME", "home"), ("CLAUDE_CONFIG_DIR", "claude"), ("XDG_DATA_HOME", "data")]:
        monkeypatch.setenv(name, str(tmp_path / folder))
    assert default_sources() == []
    folders = ["claude/projects", "home/.openclaw/workspace/memory", "data/consolidate/episodes"]
    touch(tmp_path, "home/.claude/projects/a", *(f"{folder}/a" for folder in folders))
    assert default_sources() == [tmp_path / folder for folder in folders]


def test_subfolders_and_worktrees_belong_to_their_repository(tmp_path: Path) -> None:
    touch(tmp_path, "kiln/.git/HEAD", "fix/.git", "other/kiln/.git/HEAD")
    (tmp_path / "fix/.git").write_text(f"gitdir: {tmp_path}/kiln/.git/worktrees/fix\n")
    keys = {project_of_folder(str(tmp_path / folder)).key for folder in ("kiln", "kiln/src/gone", "fix")}
    assert keys == {f"path:{tmp_path}/kiln"}
    assert project_of_folder(str(tmp_path / "other/kiln")).key not in keys


@pytest.mark.parametrize("folder", ["/gone/kiln/.worktrees/a/b", "/gone/kiln/.claude/worktrees/a", r"C:\src\kiln"])
def test_a_folder_that_is_gone_is_told_by_its_path(folder: str) -> None:
    assert project_of_folder(folder).name == "kiln"
