"""`projects add` refiles a fact where a new line in its place would go."""

from datetime import UTC, datetime, timedelta

import pytest

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")
PORT, BACKUPS = "The API listens on port 8410.", "Backups go to /srv/cold every night."


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("CONSOLIDATE_SOURCES", str(tmp_path / "notes"))

    def note(name, text, days_ago=0):
        path = tmp_path / "notes" / name.format((datetime.now(UTC) - timedelta(days_ago)).date())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
        return path

    return note


def project_of(cli, words):
    [project] = {each["project"] for each in cli.json("facts") if words in each["text"]}
    return project


@pytest.mark.parametrize(
    ("name", "file", "form", "project"),
    [
        ("Kiln", "{}.md", "## Moving off Kiln\n- {}", "Kiln"),
        ("Kiln", "{}.md", "## Kiln vs Loom\n- {}", "Kiln"),
        ("Kiln", "{}.md", "## Kiln\n### Staging\n#### Gateway\n##### Limits\n- {}", "Kiln"),
        ("Kiln", "{}.md", "## Hosts\nWe deployed Kiln today.\n\n{}", "Kiln"),
        ("Dashboard", "{}.md", "## Why my dashboard is slow\n- {}", "unknown"),
        ("seed-bank", "{}.md", "## Seed bank\n- {}", "seed-bank"),
        ("Kiln", "Kiln {}.md", "- {}", "Kiln"),
        ("Kiln", "kiln/{}.md", "- {}", "Kiln"),
        ("Kiln", "kiln/Archive/{}.md", "- {}", "unknown"),
    ],
)
def test_refiling_and_filing_agree(cli, write, name, file, form, project):
    write(file, form.format(PORT), 1)
    cli()
    assert project_of(cli, "8410") == "unknown"
    cli("projects", "add", name)
    write(file, form.format(BACKUPS))
    cli()
    assert (project_of(cli, "8410"), project_of(cli, "/srv/cold")) == (project, project)


@pytest.mark.parametrize(("file", "text"), [("Kiln.md", f"- {PORT}"), ("{}.md", f"## Kiln\n- {PORT}")])
def test_a_fact_is_refiled_though_its_note_is_gone(cli, write, file, text):
    path = write(file, text)
    cli()
    path.unlink()
    cli("projects", "add", "Kiln")
    assert project_of(cli, "8410") == "Kiln"


def test_a_note_that_can_no_longer_be_read_is_named(cli, write):
    path = write("{}.md", f"## Kiln\n- {PORT}")
    cli()
    path.write_bytes(b"caf\xe9 \xff\n")
    assert path.name in cli("projects", "add", "Kiln").stderr
    assert project_of(cli, "8410") == "Kiln"


def test_a_name_that_the_settings_list_as_an_alias_refiles_too(cli, write, configure):
    write("{}.md", f"## Kiln\n- {PORT}")
    cli()
    configure('[projects]\nOven = ["Kiln"]')
    assert "Moved 1 fact" in cli("projects", "add", "Kiln").stdout


def test_a_refiled_fact_stays_when_its_note_grows(cli, write):
    write("Kiln.md", f"- {PORT}")
    cli()
    cli("projects", "add", "Kiln")
    write("Kiln.md", f"- {BACKUPS}\n- {PORT}")
    assert [each["text"] for each in cli.json()["candidates"]] == [BACKUPS]
    assert [each["project"] for each in cli.json("facts")] == ["Kiln", "Kiln"]


@pytest.mark.parametrize(
    ("file", "names"),
    [
        *(("Kiln.md", ["Kiln"]), ("kiln/log.md", ["kiln"]), ("Seed bank/log.md", ["Seed bank"])),
        *(("daily/journal.md", []), ("Inbox/todo.md", []), ("2026/December/Untitled.md", [])),
    ],
)
def test_report_suggests_the_name_of_a_note_or_its_folder(cli, write, file, names):
    today = datetime.now(UTC).date()
    write(file, f"## {today - timedelta(1)}\n- {PORT}\n## {today}\n- {BACKUPS}")
    cli()
    assert [each["name"] for each in cli.json("report")["suggested_projects"]] == names
    for name in names:
        assert "Moved 2 facts" in cli("projects", "add", name).stdout
