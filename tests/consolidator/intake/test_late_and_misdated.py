"""Dates in the names of notes, and what is written into a note long after its day."""

import os

import pytest

from tests.consolidator.intake.test_reading_once import CACHE, OFFICE, PORT, day, read, write

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")


@pytest.fixture
def vault(tmp_path, monkeypatch):
    (folder := tmp_path / "vault").mkdir()
    monkeypatch.setenv("CONSOLIDATE_SOURCES", str(folder))
    return folder


def days_of(cli, folder):
    return {os.path.basename(each["source"]): each["date"] for each in cli.json("episodes", "--episodes", folder)}


@pytest.mark.parametrize(
    "name",
    [
        *("Postmortem of the 2024-03-01 outage", "postmortem-of-the-2024-03-01-outage", "Log since 1 March 2024"),
        *("Analyse des 01.03.2024 Ausfalls", "关于2024年3月1日故障的复盘", "Notes on the outage of 2024-03-01"),
    ],
)
def test_a_date_that_a_name_mentions_dates_nothing(cli, vault, name):
    write(vault / f"{day(1)}.md", f"- {CACHE}")
    cli()
    write(vault / f"{name}.md", f"- {OFFICE}")
    assert days_of(cli, vault) == {f"{name}.md": str(day(0))}
    assert read(cli) == [OFFICE]


def test_a_date_that_labels_a_name_dates_the_note(cli, vault):
    names = ["{} outage", "Kiln sync {}", "kiln-{}-deploy", "Kiln - {} - deploy", "Kiln ({}) deploy", "Week of {}"]
    names += ["Meeting {} with Dana", "notes_for_{}", "Notes from {}", "Kiln {}T0930", "Kiln {} Friday", "add-on {}"]
    for name in names:
        write(vault / f"{name.format('2024-03-01')}.md", f"- Saved as {name}.")
    assert days_of(cli, vault) == {f"{name.format('2024-03-01')}.md": "2024-03-01" for name in names}


def test_a_note_that_was_dated_by_a_mention_is_not_read_again(cli, vault, monkeypatch):
    path = write(vault / f"Postmortem of the {day(3)} outage.md", "## Cause", f"- {CACHE}")
    with monkeypatch.context() as earlier:
        earlier.setattr("episodes.markdown.timeline.name_mentions_its_date", lambda name: False)
        cli()
    path.write_text(f"{path.read_text()}- {OFFICE}\n")
    assert (read(cli), cli.texts("facts"), cli.texts("review")) == ([OFFICE], [OFFICE, CACHE], [])


@pytest.mark.parametrize(("sibling", "expected"), [("25-03-2026", "2026-04-03"), ("03-25-2026 sync", "2026-03-04")])
def test_the_notes_beside_one_show_the_order_of_day_and_month(cli, vault, sibling, expected):
    write(vault / "03-04-2026.md", "# 03-04-2026", f"- {CACHE}")
    write(vault / f"{sibling}.md", f"- {OFFICE}")
    assert days_of(cli, vault)["03-04-2026.md"] == expected


@pytest.mark.parametrize("others", [["25-03-2026.md", "03-26-2026.md"], ["25.03.2026.md"], ["25-03-2026.pdf"]])
def test_names_that_disagree_or_are_of_another_kind_show_no_order(cli, vault, others):
    for name in ("03-04-2026.md", *others):
        write(vault / name, f"- {CACHE}")
    assert "can be read two ways" in cli.errors(status=1)[0]
