"""Every fact in its project, through the command line."""

import json
import shutil
import sqlite3
import unicodedata
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from episodes.remotes import address

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")
PORT, BACKUPS = "The API listens on port 8410.", "Backups go to /srv/cold every night."
REMOTE = "https://dana:hunter2hunter2@example.org/acme/kiln.git"


@pytest.fixture
def write(home):
    folder = home / ".openclaw/workspace/memory"
    folder.mkdir(parents=True)

    def note(text, days_ago=0):
        path = folder / f"{(datetime.now(UTC) - timedelta(days_ago)).date()}.md"
        path.write_text(f"{text}\n")
        return path

    return note


@pytest.fixture
def session(home):
    """Writes a Claude Code transcript. A step is a prompt, or a folder and what the assistant does there."""

    def transcript(name, folder, *steps):
        records = []
        for n, step in enumerate(steps):
            folder, content = (folder, step) if isinstance(step, str) else (step[0], [step[1]])
            role = "user" if isinstance(step, str) else "assistant"
            record = {"type": role, "uuid": f"{name}{n}", "sessionId": name, "cwd": str(folder)}
            records.append(record | {"message": {"role": role, "content": content}})
        path = home / f".claude/projects/p/{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))

    return transcript


def repository(folder, remote=None):
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    (folder / ".git/config").write_text(f'[core]\n[remote "origin"]\n\turl = {remote}\n' if remote else "[core]\n")
    return folder


def call(tool, **arguments):
    return {"type": "tool_use", "id": "t", "name": tool, "input": arguments}


def projects_of(cli, words):
    return sorted(fact["project"] for fact in cli.json("facts") if words in fact["text"])


def id_of(cli, words):
    return next(fact["id"] for fact in cli.json("facts") if words in fact["text"])


def test_a_note_states_its_project_in_many_ways(cli, write):
    forms = [
        "- The API listens on port 8001. [[project/Kiln]]",
        "- [[Projects/Kiln]] keeps its backups for 8002 days.",
        "- The queue holds 8003 jobs at most.\n  project:: [[Kiln]]",
        "project:: [[Kiln]]\n\n- The cache has room for 8004 images.",
        "### 项目：Kiln\n- The worker stops after 8005 seconds.",
    ]
    for days_ago, text in enumerate(forms):
        write(text, days_ago)
    cli()
    assert [set(projects_of(cli, f"800{n}")) for n in range(1, 6)] == [{"Kiln"}] * len(forms)


@pytest.mark.parametrize(
    "top", ["## Project: kiln", "## kiln", "Project: kiln", "project:: [[kiln]]", "---\nprojects: [kiln]\n---"]
)
def test_a_stated_project_outranks_a_ticket_or_a_link_that_a_line_only_mentions(cli, write, top):
    write("- Merged kiln#3.\n- Merged loom#4.", 30)
    bullets = [
        "- Pinned the solver to 8001 because of numpy/numpy#26191.",
        "- The cache holds 8002 rows, as in [[Projects/loom]].",
        "- Same bug as loom#12: the worker needs 8003 MB.",
        "- The 8004 mirrors are listed at https://github.com/acme/loom/wiki",
        "- loom#13 moved the queue to host 9001.",
        "- 10:30 [[Projects/loom]] keeps 9003 backups.",
        "- The cache has room for 9002 images. #project/loom",
    ]
    write("\n".join([top, "", *bullets]))
    cli()
    assert [projects_of(cli, words) for words in ("800", "900")] == [["kiln"] * 4, ["loom"] * 3]


def test_a_ticket_under_a_stated_project_makes_no_name(cli, write):
    write("## Project: kiln\n- numpy needs 8410 MB to build, see numpy/numpy#26191.")
    cli()
    assert [each["name"] for each in cli.json("projects")] == ["kiln"]


@pytest.mark.parametrize(
    ("top", "project"),
    [
        ("# January Work Log", "unknown"),
        ("# Q1 Work Log", "unknown"),
        ("# Jan 2027 Work Log", "unknown"),
        ("# Summer Dev Journal", "unknown"),
        ("# Year Planner Dev Log", "Year Planner"),
        ("# Mars Rover Work Log", "Mars Rover"),
        ("---\nproject: none\n---", "unknown"),
        ("---\nproject: N/A\n---", "unknown"),
        ('---\nproject: "{{project}}"\n---', "unknown"),
        ("---\nproject: work\n---", "work"),
        ("---\nprojects: [kiln]\n---", "kiln"),
        ("---\nprojects: [kiln, loom]\n---", "unknown"),
        ("---\nprojects: 3\n---", "unknown"),
        ("---\ntags: [project/active]\n---\n# Kiln Dev Log", "Kiln"),
    ],
)
def test_the_top_of_a_note_gives_a_name_but_no_period_or_placeholder(cli, write, top, project):
    write(f"{top}\n- {PORT}")
    cli()
    assert projects_of(cli, "8410") == [project]


@pytest.mark.parametrize("top", ["", "## Today\n"])
def test_a_bold_label_ends_the_project_of_the_one_before(cli, write, top):
    write("- Merged kiln#3.", 30)
    write(f"{top}**kiln**\n- {PORT}\n\n**Home server**\n- {BACKUPS}")
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [["kiln"], ["unknown"]]


@pytest.mark.parametrize(
    "above", ["**Project: kiln**", "Project: kiln", "**kiln**", "**Action**: fixed a bug in kiln."]
)
def test_a_bold_label_under_a_project_is_a_part_of_it(cli, write, above):
    write("- Merged kiln#3.", 30)
    write(f"{above}\n\n**Decisions:**\n- {PORT}")
    cli()
    assert projects_of(cli, "8410") == ["kiln"]


@pytest.mark.parametrize("shown_days_ago", [0, 30])
def test_a_name_that_one_note_shows_counts_in_all(cli, write, shown_days_ago):
    write("- Merged kiln#12 without any trouble.", shown_days_ago)
    mentions = [
        "## kiln PRs\n- The API listens on port 8001.",
        "## kiln PR #28\n- Backups are kept for 8002 days.",
        "## Later\n- kiln: moved the queue to host 8003",
        "- Fixed the listing bug in kiln (issue #8004)",
        "- The 8005 mirrors are listed at https://github.com/acme/kiln/wiki",
        "- The office printer has the number 9001.",
        "## Session\n**Action**: fixed bug 8006 in kiln\n\n**Root cause**: the cache held 8007 entries",
        "\n**Fix**: the worker now stops after 8008 seconds",
        "## Errands\nThe dentist has the extension 9002.",
    ]
    write("\n".join(mentions), 1)
    cli()
    assert projects_of(cli, "800") == ["kiln"] * 8
    assert projects_of(cli, "900") == ["unknown"] * 2


def test_a_recurring_label_is_a_project_unless_it_is_a_person_a_tool_or_an_activity(cli, write):
    for day in (1, 2):
        sections = [
            f"## Zorbl sync\n- We deployed Zorbl to box {day}01.",
            f"## Priya\n- Priya said that room {day}02 is booked for Priya alone.",
            f"## Telegram\n- Alert {day}03 goes to Telegram now.",
            f"## Standup\n- The standup is in hall {day}04 from now on.",
        ]
        write("\n".join(sections), day)
    ideas = "".join(f"| Idea{letter} | Sells {letter} to schools |\n" for letter in "abcdefghijklmnopqrst")
    write(f"| Project | Pitch |\n|---|---|\n{ideas}")
    cli()
    assert [each["name"] for each in cli.json("projects")] == ["Zorbl", "unknown"]


@pytest.mark.parametrize(
    ("name", "files", "text", "project"),
    [
        ("kiln", ["go.mod"], PORT, "kiln"),
        ("kiln", ["go.mod", "SOUL.md"], PORT, "unknown"),
        ("kiln", ["go.mod", "SOUL.md", "src"], PORT, "kiln"),
        ("kiln", ["go.mod", "SOUL.md", "src"], f"Heartbeat\n  - {PORT}", "unknown"),
        ("zorbl-v2", ["SOUL.md"], f"Zorbl is up again.\n- {PORT}", "unknown"),
        ("seed-bank", ["SOUL.md"], f"Seed Bank is up again.\n- {PORT}", "seed-bank"),
        ("kiln", ["go.mod", "HEARTBEAT.md", "MEMORY.md"], PORT, "unknown"),
        ("kiln", ["go.mod", "HEARTBEAT.md"], PORT, "kiln"),
        ("kiln", ["src/Kiln.csproj"], PORT, "kiln"),
        ("kiln", ["backend/pyproject.toml"], PORT, "kiln"),
        ("kiln", ["asm/boot.s", "CHANGELOG.md"], PORT, "kiln"),
        ("kiln", ["docs/passport.pdf"], PORT, "unknown"),
        ("kiln", ["src/build.sh", "projects/loom.md"], PORT, "unknown"),
        ("kiln", ["backend/caching.md"], PORT, "unknown"),
        ("my-notes", ["package.json"], PORT, "unknown"),
        ("my-notes", ["package.json", "src/pages/index.astro"], PORT, "unknown"),
        ("audit-log", ["package.json", "tests/log.test.js"], PORT, "audit-log"),
        ("zorbl-workspace", ["package.json", "src", "tests", "SOUL.md"], PORT, "unknown"),
    ],
)
def test_a_note_in_a_projects_repository_is_about_it(cli, tmp_path, name, files, text, project):
    root = repository(tmp_path / name)
    for each in files:
        (root / each).parent.mkdir(parents=True, exist_ok=True)
        (root / each).touch()
    (root / "log.md").write_text(f"- {text}\n")
    cli("--episodes", root / "log.md")
    assert projects_of(cli, "8410") == [project]


@pytest.mark.parametrize(("top", "before"), [("", "unknown"), ("---\nproject: Zorbl\n---\n", "Zorbl")])
def test_no_line_is_read_again_when_its_repository_turns_out_to_hold_code(cli, tmp_path, top, before):
    note = repository(tmp_path / "zorbl-server") / "log.md"
    note.write_text(f"{top}- {PORT}\n")
    cli("--episodes", note)
    (note.parent / "src").mkdir()
    note.write_text(f"{top}- {PORT}\n- {BACKUPS}\n")
    cli("--episodes", note)
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [[before], ["zorbl-server"]]
    assert cli.json("drops") == []


@pytest.mark.parametrize(
    ("repository_at", "notes_at", "project"),
    [
        ("kiln", "kiln/docs/journal/2026", "kiln"),
        ("kiln", "kiln/journal", "unknown"),
        ("docs/kiln", "docs/kiln/journal", "unknown"),
        ("my-notes", "my-notes/docs/journal", "unknown"),
    ],
)
def test_a_journal_in_a_repositorys_docs_needs_no_manifest(cli, tmp_path, repository_at, notes_at, project):
    repository(tmp_path / repository_at)
    (tmp_path / notes_at).mkdir(parents=True)
    (tmp_path / notes_at / "log.md").write_text(f"- {PORT}\n")
    cli("--episodes", tmp_path / notes_at)
    assert projects_of(cli, "8410") == [project]


@pytest.mark.parametrize(("files", "projects"), [([], {"Plimth", "unknown"}), (["go.mod"], {"kiln"})])
def test_a_doubtful_name_in_a_repository_of_code_is_one_of_its_parts(cli, write, files, projects):
    for day in range(8):
        part = f"## Plimth\n- Rack {day}04 has room for Plimth now." if day < 3 else ""
        workspace = write(f"## Errands\n- The office is in hall {day}07.\n{part}", day).parent.parent
    repository(workspace, REMOTE)
    for each in files:
        (workspace / each).touch()
    cli()
    assert {each["name"] for each in cli.json("projects")} == projects


@pytest.mark.parametrize(
    ("checkout", "worked_in", "project"),
    [("", "loom", "kiln"), ("", "Zorbl", "Zorbl"), (" from ~/code/zorbl", "loom", "Zorbl")],
)
def test_in_a_repository_of_code_another_project_needs_a_checkout(
    cli, write, session, tmp_path, checkout, worked_in, project
):
    for day in range(5):
        text = f"## Zorbl\n- We deployed the Zorbl backend{checkout} to box {day}03.\n- Shipped Zorbl at noon."
        workspace = write(text, day).parent.parent
    (repository(workspace, REMOTE) / "go.mod").touch()
    session("a", repository(tmp_path / worked_in), BACKUPS)
    cli()
    assert set(projects_of(cli, "to box")) == {project}


@pytest.mark.parametrize(
    ("kept", "project"),
    [
        ("seed-bank/go.mod", "seed-bank"),
        ("seed_bank/.git/config", "seed_bank"),
        ("projects/Seed Bank.md", "Seed Bank"),
        ("seed-bank/photo.jpg", "unknown"),
    ],
)
def test_a_project_that_lies_beside_the_notes_is_known_in_any_spelling(cli, write, kept, project):
    path = write(f"- The API of Seed Bank listens on port 8410.\n- {BACKUPS}").parent.parent / kept
    path.parent.mkdir(parents=True)
    path.touch()
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [[project], ["unknown"]]


def test_an_excluded_folder_beside_the_notes_gives_no_name(cli, write, configure):
    folder = repository(write("- The API of Seed Bank listens on port 8410.").parent.parent / "seed-bank")
    configure(f'exclude_paths = ["{folder}"]')
    cli()
    assert projects_of(cli, "8410") == ["unknown"]


def test_the_parts_of_a_project_go_by_its_name_unless_a_transcript_tells_them_apart(cli, write, session):
    workspace = write(f"## Seed Bank\n- {PORT}\n## seed-bank-api\n- {BACKUPS}\n## seed-bank-web\n- Box 77 is up.")
    session("a", repository(workspace.parent.parent / "seed-bank-web"), "The queue holds 30 jobs at most.")
    repository(workspace.parent.parent / "seed-bank-api")
    cli()
    assert {each["name"]: each["facts"] for each in cli.json("projects")} == {"Seed Bank": 2, "seed-bank-web": 2}


def test_weeks_of_notes_make_no_project_of_a_service_a_passing_topic_or_anothers_repository(cli, write):
    for day in range(12):
        sections = [
            f"## Execution\n- Lane {day}01 is for Execution now.",
            f"## Quorvix\n- Order {day}02 went to Quorvix with the Quorvix API.",
            f"## Zorbl\n- Box {day}03 now runs the Zorbl backend." if day < 4 else "",
            f"## Plimth\n- Rack {day}04 has room for Plimth now." if day < 2 else "",
            f"## blorp-kit\n- Lesson {day}05 is at https://github.com/rival/blorp-kit now." if day < 2 else "",
        ]
        write("\n".join(sections), day)
    cli()
    assert [each["name"] for each in cli.json("projects")] == ["Zorbl", "unknown"]


@pytest.mark.parametrize(
    ("name", "earlier", "project"),
    [
        ("kiln-dashboard", "- We moved Kiln to a new host.", "kiln-dashboard"),
        ("kiln-dashboard", "- We bought a kiln.", "unknown"),
        ("kiln-dashboard", "## Zorbl\n- We moved Kiln, and merged Zorbl#12.", "unknown"),
        ("zorbl-agent", "- We gave Zorbl a new voice.", "unknown"),
        ("claude-setup", "- We asked Claude about it.", "unknown"),
    ],
)
def test_the_main_project_of_a_workspace_goes_without_saying(cli, write, name, earlier, project):
    write(earlier, 1)
    workspace = write(f"- {PORT}\n## Heartbeat\n- {BACKUPS}").parent.parent
    (repository(workspace, f"git@example.org:acme/{name}.git") / "SOUL.md").touch()
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [[project], ["unknown"]]


def test_a_name_is_learned_in_a_script_with_no_spaces(cli, write):
    for day, work in enumerate(["部署", "修复", "上线"]):
        write(
            f"## 青禾商城{work}\n- 青禾商城项目的队列最多有 3{day} 个任务。\n## 今日总结\n- 会议室是 7{day} 号。",
            day,
        )
    cli()
    assert [each["name"] for each in cli.json("projects")] == ["unknown", "青禾商城"]


@pytest.mark.parametrize(("linked", "project"), [("tugboat", "Tugboat"), ("dredger", "unknown")])
def test_a_label_that_keeps_standing_beside_a_link_to_its_repository_is_a_project(cli, write, linked, project):
    for day in range(3):
        write(f"- Tugboat: box {day}07 is up, see https://github.com/harbor/{linked}/pull/{day + 1}", day)
    cli()
    assert set(projects_of(cli, "is up")) == {project}


def test_a_word_before_a_hyphen_and_a_number_is_no_ticket(cli, write):
    write(f"- The post-#270 build is out.\n## post-\n- {PORT}")
    cli()
    assert [each["name"] for each in cli.json("projects")] == ["unknown"]


@pytest.mark.parametrize(
    ("body", "project"),
    [
        ("- We moved Zorbl to a new host.\n- {}", "Zorbl"),
        ("- {}\n- We moved Zorbl to a new host.\n- The logs of Zorbl are kept there.", "Zorbl"),
        ("- {}\n- We moved Zorbl to a new host.", "unknown"),
        ("- Zorbl: moved to a new host\n- {}", "unknown"),
        ("- We moved Zorbl to a new host.\n- We left Plimth where it is.\n- {}", "unknown"),
    ],
)
def test_a_section_is_about_the_project_that_it_opens_with_or_keeps_naming(cli, write, body, project):
    write("- Merged Zorbl#12.\n- Merged Plimth#3.", 30)
    write(f"## Migration\n{body.format(PORT)}\n## Later\n- {BACKUPS}")
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [[project], ["unknown"]]


def test_a_name_that_is_learned_later_has_no_line_read_again(cli, write):
    write(text := "## Zorbl\n- We moved Plimth to box 41.\n## Errands\n- The office is in hall 7.")
    write("- Merged Plimth#3.", 30)
    cli()
    assert projects_of(cli, "41.") == ["Plimth"]
    before = cli.json("facts")
    write("- Merged Zorbl#12.", 31)
    write(f"{text}\n## Later\n- {BACKUPS}")
    cli()
    assert [each for each in cli.json("facts") if "/srv/cold" not in each["text"]] == before


def test_the_possible_names_of_an_earlier_release_still_count_and_nothing_is_read_again(cli, write, store_file):
    write(f"- {PORT}", 1)
    gone = write("- Merged Zorbl#12.", 30)
    cli()
    gone.unlink()
    earlier = {"signature": "1:2", "stated": ["Zorbl"], "headed": {"Loom": ["2026-03-02"]}, "housed": ["Loom"]}
    with closing(sqlite3.connect(store_file)) as database, database:
        database.execute("update sources set names = ?", [json.dumps(earlier | {"days": ["2026-03-02"]})])
    cli()
    assert cli.json("report")["episodes"] == []
    write(f"## Zorbl\n- {BACKUPS}")
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [["unknown"], ["Zorbl"]]


def test_the_store_keeps_the_possible_names_of_the_latest_days_and_no_prose(cli, write, store_file, monkeypatch):
    monkeypatch.setattr("consolidator.memory.name_survey._MOST_PAGES", 2)
    for days_ago in (30, 33, 32, 31, 34):
        write(f"## Heading{days_ago}\n- The door opens to `Sesame`.", days_ago)
    cli()
    with closing(sqlite3.connect(store_file)) as database:
        kept = " ".join(names for (names,) in database.execute("select names from sources"))
    assert [word in kept for word in ("Heading30", "Heading31", "Heading33", "Heading34", "Sesame")] == [1, 1, 0, 0, 0]


def test_a_night_with_nothing_new_opens_no_file_and_a_bad_one_is_reported_once(cli, write, monkeypatch):
    write(f"- kiln#12: {PORT}")
    bad = write("x", 1)
    bad.write_bytes(b"caf\xe9 au lait\n")
    assert len(cli.errors(status=1)) == 1
    monkeypatch.setattr("consolidator.memory.name_survey.evidence_in", lambda *_: pytest.fail("opened"))
    monkeypatch.setattr("consolidator.memory.known_projects.learned_from", lambda *_: pytest.fail("weighed"))
    bad.unlink()
    cli()


def test_the_model_chooses_among_the_names_of_the_section(cli, write, ollama):
    write(f"## Today\n- kiln#12 is merged at last.\n- {PORT}\n- {BACKUPS}\n## Other\n- The office is in hall 7.")
    ollama.which_project = lambda statement, names: names[0] if "port" in statement else "loom"
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold", "hall")] == [["kiln"], ["unknown"], ["unknown"]]
    assert len(ollama.prompts("project")) == 2
    cli("recheck")


@pytest.mark.parametrize(
    "url",
    [
        REMOTE,
        "git@Example.org:acme/kiln",
        "ssh://git@example.org:22/acme/kiln/",
        "https://a:b/c@example.org/acme/kiln?t=1",
    ],
)
def test_a_remote_has_one_spelling(url):
    assert address(url) == "example.org/acme/kiln"


def test_clones_and_moved_folders_are_one_project(cli, session, tmp_path, store_file):
    session("a", repository(tmp_path / "work/kiln", REMOTE), PORT)
    cli()
    shutil.move(tmp_path / "work", tmp_path / "moved")
    session("b", tmp_path / "work/kiln", "The queue holds 30 jobs at most.")
    session("c", repository(tmp_path / "second", "git@example.org:acme/kiln.git"), BACKUPS)
    session("d", repository(tmp_path / "other/kiln", "git@example.org:rival/kiln.git"), "The cache holds 9 images.")
    cli()
    assert {each["name"]: each["facts"] for each in cli.json("projects")} == {"kiln": 3, "rival/kiln": 1}
    assert "hunter2" not in "".join(sqlite3.connect(store_file).iterdump())


@pytest.mark.parametrize(
    ("one", "other", "facts"),
    [
        ("ssh://git@ssh.github.com:443/acme/kiln.git", "https://github.com/acme/kiln/", [2]),
        ("git@ssh.dev.azure.com:v3/acme/web/kiln", "https://acme@dev.azure.com/acme/web/_git/kiln", [2]),
        ("git@github-work:acme/kiln.git", "https://github.com/acme/kiln.git", [2]),
        ("https://gitlab.com/acme/kiln.git", "git@gitlab.com-work:acme/kiln.git", [2]),
        ("git@github.example.org:acme/kiln.git", "https://github.com/acme/kiln.git", [1, 1]),
        ("git@acme-gitlab.com:infra/kiln.git", "git@rival-gitlab.com:infra/kiln.git", [1, 1]),
        ("git@gitlab-acme:infra/kiln.git", "git@gitlab-rival:infra/kiln.git", [1, 1]),
        ("git@github-work:rival/kiln.git", "https://github.com/acme/kiln.git", [1, 1]),
    ],
)
def test_a_forges_addresses_for_one_repository_are_one_project(cli, session, tmp_path, one, other, facts):
    session("a", repository(tmp_path / "kiln", one), PORT)
    session("b", repository(tmp_path / "second", other), BACKUPS)
    cli()
    assert [each["facts"] for each in cli.json("projects")] == facts


def test_projects_known_by_their_paths_join_up_and_nothing_is_read_again(cli, session, tmp_path, ollama):
    one, other = repository(tmp_path / "kiln"), repository(tmp_path / "copy")
    session("a", one, PORT)
    session("b", other, BACKUPS)
    cli()
    (one / ".aider.chat.history.md").write_text(
        f"# aider chat started at {datetime.now(UTC):%Y-%m-%d %H:%M:%S}\n\n#### The queue holds 30 jobs at most.\n"
    )
    cli()
    repository(one, "https://github.com/acme/kiln")
    repository(other, "git@github-work:acme/kiln")
    with (one / ".aider.chat.history.md").open("a") as history:
        history.write("\n")
    cli()
    assert [each["facts"] for each in cli.json("projects")] == [3]
    assert cli.json("report")["episodes"] == []


def test_each_part_of_a_transcript_goes_to_its_repository(cli, session, tmp_path):
    kiln, loom = repository(tmp_path / "code/kiln"), repository(tmp_path / "code/loom")
    session("a", kiln.parent, PORT, (kiln.parent, call("Bash", command="cd loom && ls")), BACKUPS)
    session(
        "b",
        kiln,
        "The queue holds 30 jobs at most.",
        (kiln, call("Read", file_path=f"{loom}/a.py")),
        "The cache holds 90 images.",
        (kiln, call("Edit", file_path=f"{loom}/a.py")),
        "The worker stops after 70 seconds.",
    )
    cli()
    found = [projects_of(cli, words) for words in ("8410", "/srv/cold", "30", "90", "70")]
    assert found == [["loom"], ["loom"], ["kiln"], ["loom"], ["kiln"]]


def test_an_edit_elsewhere_leaves_earlier_turns_where_they_are(cli, session, tmp_path):
    edit = call("Edit", file_path=f"{repository(tmp_path / 'loom')}/a.py")
    session("a", "/gone/kiln", PORT, ("/gone/kiln", call("Bash", command="ls")), BACKUPS, ("/gone/kiln", edit))
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [["kiln"], ["loom"]]


def test_only_a_persons_words_hold_everywhere_and_every_export_has_them(cli, session, tmp_path):
    reply = {"type": "text", "text": "In all my projects, the linter runs before the tests."}
    kiln = repository(tmp_path / "kiln")
    session("a", kiln, f"{PORT} In all my projects, never force-push to main.", (kiln, reply))
    cli()
    assert [projects_of(cli, words) for words in ("8410", "force-push", "linter")] == [
        ["kiln"],
        ["everywhere"],
        ["kiln"],
    ]
    assert "force-push" in cli("export", "--project", "kiln").stdout


def test_a_move_is_reconciled_and_can_be_undone(cli, note):
    note("The API listens on port 8000.", days_ago=3, project="loom")
    note("The API listens on port 7000.", days_ago=2)
    note(PORT, days_ago=1)
    note(PORT)
    cli()
    before, moved = cli.json("facts"), id_of(cli, "8410")
    cli("move", moved, "--to", "loom")
    assert [projects_of(cli, port) for port in ("8410", "8000", "7000")] == [["loom"], [], ["kiln"]]
    assert cli.texts("facts", "8410", "--project", "loom") == [PORT]
    cli()
    cli("undo", moved)
    assert [(each["id"], each["project"]) for each in cli.json("facts")] == [(e["id"], e["project"]) for e in before]


def test_undoing_a_move_cuts_the_ties_that_a_run_made_since(cli, note):
    note(PORT, days_ago=2)
    cli()
    cli("move", moved := id_of(cli, "8410"), "--to", "loom")
    note(PORT, project="loom")
    cli()
    cli("undo", moved)
    assert projects_of(cli, "8410") == ["kiln", "loom"]


def test_report_suggests_a_recurring_heading_and_one_command_accepts_it(cli, write):
    write(f"### Kiln\n- {PORT}\n### Morning\n- The office is in hall 7.", 2)
    write(f"### Kiln\n- {BACKUPS}\n### Morning\n- The lift holds 9 people.", 1)
    cli()
    assert cli.json("report")["suggested_projects"] == [{"name": "Kiln", "facts": 2, "days": 2}]
    assert "projects add" in cli("report").stdout
    cli("projects", "add", "Kiln")
    write("### Kiln\n- The queue holds 30 jobs at most.")
    cli()
    assert {each["name"]: each["facts"] for each in cli.json("projects")} == {"Kiln": 3, "unknown": 2}


def test_exclude_paths_holds_through_a_link_and_in_the_other_unicode_form(cli, session, configure, tmp_path):
    secret, cafe = repository(tmp_path / "real/secret", REMOTE), tmp_path / unicodedata.normalize("NFD", "café")
    (tmp_path / "link").symlink_to(tmp_path / "real")
    session("a", secret, PORT)
    session("b", repository(cafe), BACKUPS)
    configure(f'exclude_paths = ["{tmp_path}/link/secret", "{tmp_path}/{unicodedata.normalize("NFC", "café")}"]')
    cli()
    assert cli.json("facts") == []


def test_a_transcript_that_codex_imported_is_not_news(cli, session, home):
    session("a", "/src/kiln", PORT)
    payloads = [
        ("session_meta", {"id": "s", "cwd": "/src/kiln"}),
        ("event_msg", {"type": "task_started", "turn_id": "external-import-turn-1"}),
        ("event_msg", {"type": "user_message", "message": "The API listens on port 8000."}),
        ("event_msg", {"type": "task_started", "turn_id": "own"}),
        ("event_msg", {"type": "user_message", "message": BACKUPS}),
    ]
    (home / ".codex/sessions").mkdir(parents=True)
    lines = (json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in payloads)
    (home / ".codex/sessions/rollout.jsonl").write_text("".join(lines))
    cli()
    assert cli.texts("facts") == sorted([PORT, BACKUPS])


@pytest.mark.parametrize(
    "rule",
    ["Unlike in all my projects, never run pnpm here.", "I use npm in all my projects, but this one needs pnpm."],
)
def test_an_exception_to_all_projects_stays_in_its_own(cli, session, tmp_path, rule):
    session("a", repository(tmp_path / "kiln"), rule)
    cli()
    assert projects_of(cli, "pnpm") == ["kiln"]


def test_a_summary_of_work_in_two_repositories_is_filed_by_its_headings(cli, session, tmp_path):
    kiln, loom = (repository(tmp_path / name) for name in ("kiln", "loom"))
    edits = [(kiln, call("Edit", file_path=f"{each}/a.py")) for each in (kiln, loom)]
    session("a", kiln, "Go on.", *edits, (kiln, {"type": "text", "text": f"## kiln\n{PORT}\n## loom\n{BACKUPS}"}))
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [["kiln"], ["loom"]]


def test_an_agents_own_memory_is_no_other_project(cli, session, tmp_path):
    kiln, own = (repository(tmp_path / name) for name in ("kiln", ".claude"))
    session("a", kiln, PORT, (kiln, call("Write", file_path=f"{own}/MEMORY.md")))
    cli()
    assert projects_of(cli, "8410") == ["kiln"]


def test_a_label_of_two_words_is_suggested_whole_and_accepted_in_any_spelling(cli, write):
    write(f"- Seed bank: {PORT}", 2)
    write(f"- Seed bank: {BACKUPS}", 1)
    cli()
    assert [each["name"] for each in cli.json("report")["suggested_projects"]] == ["Seed bank"]
    cli("projects", "add", "seed-bank")
    assert {each["project"] for each in cli.json("facts")} == {"seed-bank"}


def test_a_heading_that_two_repositories_answer_to_moves_nothing(cli, session, tmp_path):
    ours, theirs = (repository(tmp_path / each / "kiln", f"https://example.org/{each}/kiln") for each in ("a", "b"))
    steps = [
        step
        for folder, fact in ((ours, PORT), (theirs, BACKUPS))
        for step in ((folder, call("Edit", file_path="a.py")), (folder, {"type": "text", "text": f"## kiln\n{fact}"}))
    ]
    session("a", ours, "Go on.", *steps)
    cli()
    assert [projects_of(cli, words) for words in ("8410", "/srv/cold")] == [["kiln"], ["b/kiln"]]


@pytest.mark.parametrize(("opening", "project"), [("", "kiln"), ("Clone loom next door. ", "loom")])
def test_what_a_prompt_says_of_this_repository_stays_unless_it_names_another(cli, session, tmp_path, opening, project):
    kiln, loom = (repository(tmp_path / name) for name in ("kiln", "loom"))
    session(
        "a", kiln, f"{opening}Never use yarn in this repo.\n\n{PORT}", (kiln, call("Edit", file_path=f"{loom}/a.py"))
    )
    cli()
    assert [projects_of(cli, words) for words in ("yarn", "8410")] == [[project], ["loom"]]


@pytest.mark.parametrize(
    ("rule", "project"),
    [
        ("Never give guests write access to all projects.", "kiln"),
        ("Never add a guests file to any repo.", "everywhere"),
        ("Never invite guests, and that applies to all projects.", "everywhere"),
    ],
)
def test_projects_that_are_the_object_of_a_rule_are_not_its_scope(cli, session, tmp_path, rule, project):
    session("a", repository(tmp_path / "kiln"), rule)
    cli()
    assert projects_of(cli, "guests") == [project]


@pytest.mark.parametrize(
    ("worked_in", "name", "project"),
    [
        ("kiln", "Kiln.md", "kiln"),
        ("kiln", "Projects/Kiln/Ports.md", "kiln"),
        ("kiln", "Kiln/Archive/Ports.md", "unknown"),
        ("kiln", "Kiln rivals.md", "unknown"),
        ("notes", "notes/Ports.md", "unknown"),
    ],
)
def test_a_note_that_is_named_after_a_known_project_is_about_it(cli, session, home, tmp_path, worked_in, name, project):
    session("a", repository(tmp_path / worked_in), BACKUPS)
    (note := tmp_path / "shelf" / name).parent.mkdir(parents=True)
    note.write_text(f"- {PORT}\n")
    cli("--episodes", home / ".claude", "--episodes", tmp_path / "shelf")
    assert projects_of(cli, "8410") == [project]


def test_a_name_above_changing_subheadings_is_suggested_and_accepted(cli, write):
    write(f"## Kiln\n### Gateway\n- {PORT}", 2)
    write(f"## Kiln\n### Cold storage\n- {BACKUPS}", 1)
    cli()
    assert [each["name"] for each in cli.json("report")["suggested_projects"]] == ["Kiln"]
    cli("projects", "add", "Kiln")
    assert {each["project"] for each in cli.json("facts")} == {"Kiln"}
