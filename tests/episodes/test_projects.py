import json
import shutil
import subprocess

import pytest

from episodes.projects import project_of_folder
from tests.agents import converse, repository

PORT, OFFICE = "The API listens on port 8410.", "The office is in Ghent."


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True)


def talk_on(branch, folder, prompt):
    log = converse(branch.replace("/", "-") or "talk", folder, ("user", prompt))
    log.write_text(json.dumps(json.loads(log.read_text()) | {"gitBranch": branch}) + "\n")


def test_a_repository_its_subfolders_and_its_worktrees_are_one(tmp_path):
    kiln, namesake = tmp_path / "work/kiln", tmp_path / "forks/kiln"
    for each in (kiln, namesake):
        git("init", each)
    git("-C", kiln, "commit", "--allow-empty", "-m", "Start")
    git("-C", kiln, "worktree", "add", tmp_path / "hotfix")
    (kiln / "api").mkdir()
    assert len({project_of_folder(str(each)) for each in (kiln, kiln / "api", tmp_path / "hotfix")}) == 1
    assert project_of_folder(str(namesake)) != project_of_folder(str(kiln))


@pytest.mark.parametrize(
    ("folder", "branch", "name"),
    [
        ("seed-bank-fix", "fix", "seed-bank"),
        ("seed-bank-fix/api", "bug/fix", "seed-bank"),
        ("seed-bank.bug-fix", "bug/fix", "seed-bank"),
        ("seed-bank-fix", "seed-bank-fix", "seed-bank"),
        ("seed-bank-website", "main", "seed-bank-website"),
        ("seed-bank-website", "", "seed-bank-website"),
        ("seed-bank-docs", "docs", "seed-bank-docs"),  # it is still there, and no worktree
        ("loom-fix", "fix", "loom-fix"),
    ],
)
def test_a_removed_worktree_beside_its_repository_is_known_by_its_branch(cli, tmp_path, folder, branch, name):
    for each in ("seed", "seed-bank"):
        git("init", tmp_path / each)
    (tmp_path / "seed-bank-docs").mkdir()
    talk_on(branch, tmp_path / folder, PORT)
    assert [each["projects"] for each in cli.json("episodes")] == [[name]]


@pytest.mark.usefixtures("ollama", "picks_all")
@pytest.mark.parametrize("order", [1, -1])
def test_a_removed_worktree_and_its_repository_share_their_facts(cli, home, order):
    kiln = repository(home / "kiln", "git@example.org:acme/kiln.git")
    for talk in [("fix", home / "kiln-fix", PORT), ("main", kiln, OFFICE)][::order]:
        talk_on(*talk)
        cli()
    assert cli.texts("facts", "--project", "kiln") == [PORT, OFFICE]


@pytest.mark.usefixtures("ollama", "picks_all")
def test_a_repository_that_is_known_is_no_worktree_once_it_is_deleted(cli, home):
    repository(home / "kiln")
    talk_on("main", docs := repository(home / "kiln-docs"), OFFICE)
    cli()
    shutil.rmtree(docs)
    talk_on("docs", docs, PORT)
    cli()
    assert cli.texts("facts", "--project", "kiln-docs") == [PORT, OFFICE]


@pytest.mark.usefixtures("ollama", "picks_all")
@pytest.mark.parametrize("setting", ["exclude_projects = ['{}']", "exclude_paths = ['~/{}']"])
@pytest.mark.parametrize("name", ["kiln", "kiln-fix"])
def test_a_removed_worktree_is_left_out_by_its_own_name_and_by_its_repositorys(cli, home, configure, setting, name):
    configure(setting.format(name))
    repository(home / "kiln")
    talk_on("fix", home / "kiln-fix", PORT)
    cli()
    assert cli.texts("facts") == []


def test_a_removed_workspace_of_conductor_names_its_repository():
    assert project_of_folder("/gone/conductor/workspaces/kiln/oslo/api").name == "kiln"


@pytest.mark.parametrize("folder", ["/gone/kiln/.worktrees/fix", "/gone/kiln/.claude/worktrees/fix/api", "/gone/kiln/"])
def test_a_worktree_that_is_gone_is_known_by_its_path(folder):
    assert project_of_folder(folder) == project_of_folder("/gone/kiln")


@pytest.mark.parametrize("folder", ["", "/", "/tmp", "/home/someone"])
def test_some_folders_are_no_project(folder):
    assert project_of_folder(folder).name == "unknown"
