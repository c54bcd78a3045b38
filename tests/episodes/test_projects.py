import subprocess

import pytest

from episodes.projects import project_of_folder


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True)


def test_a_repository_its_subfolders_and_its_worktrees_are_one(tmp_path):
    kiln, namesake = tmp_path / "work/kiln", tmp_path / "forks/kiln"
    for repository in (kiln, namesake):
        git("init", repository)
    git("-C", kiln, "commit", "--allow-empty", "-m", "Start")
    git("-C", kiln, "worktree", "add", tmp_path / "hotfix")
    (kiln / "api").mkdir()
    assert len({project_of_folder(str(each)) for each in (kiln, kiln / "api", tmp_path / "hotfix")}) == 1
    assert project_of_folder(str(namesake)) != project_of_folder(str(kiln))


def test_a_removed_workspace_of_conductor_names_its_repository():
    assert project_of_folder("/gone/conductor/workspaces/kiln/oslo/api").name == "kiln"


@pytest.mark.parametrize("folder", ["/gone/kiln/.worktrees/fix", "/gone/kiln/.claude/worktrees/fix/api", "/gone/kiln/"])
def test_a_worktree_that_is_gone_is_known_by_its_path(folder):
    assert project_of_folder(folder) == project_of_folder("/gone/kiln")


@pytest.mark.parametrize("folder", ["", "/", "/tmp", "/home/someone"])
def test_some_folders_are_no_project(folder):
    assert project_of_folder(folder).name == "unknown"
