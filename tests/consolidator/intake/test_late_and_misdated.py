"""Dates in the names of notes, and what is written into a note long after its day."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.consolidator.intake.test_reading_once import CACHE, OFFICE, PORT, day, read, write

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")


def days_of(cli, folder):
    return {Path(each["source"]).name: each["date"] for each in cli.json("episodes", "--episodes", folder)}


@pytest.mark.parametrize(
    "name",
    ["Postmortem of the 2024-03-01 outage", "postmortem-of-the-2024-03-01-outage", "Log since 1 March 2024"],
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
    names += ["Plan for {}", "Call with Dana on {}", "Status as of {}", "Kiln {} standup", "周会 {} 纪要", "Breathe {}"]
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


def yearless(days_ago):
    return f"## {day(days_ago):%b} {day(days_ago).day}"


@pytest.mark.parametrize("step", [1, -1])
def test_a_journal_without_years_revives_nothing_when_it_is_a_year_old(cli, vault, step):
    said = {367: PORT.format(8410), 300: CACHE, 230: PORT.format(9000), 120: "x", 9: "x"}
    entries = [f"{yearless(days_ago)}\n- {text}" for days_ago, text in said.items()]
    then = (datetime.now(UTC) - timedelta(9)).timestamp()
    os.utime(write(vault / "journal.md", *entries[::step]), (then, then))
    cli("--since", "all")
    write(vault / "journal.md", *[*entries, f"{yearless(0)}\n- {OFFICE}"][::step])
    assert read(cli) == [OFFICE]
    assert [text for text in cli.texts("facts") if "port" in text] == [PORT.format(9000)]


@pytest.mark.parametrize(
    "form",
    [
        *("{0} {0:%a}", "{0:%a %d %b}", "{0:%a, %b %d %Y}", "{0} ({0:%a})", "{0:%a} {0} 09:00", "Mittwoch, {0}"),
        *("Mi, {0}", "{0} (水)", "{0:%b %d '%y}", "{0:%Y. %m. %d.}", "{0:%Y%m%d}"),
        "{0.day}. {0:%B}",
    ],
)
def test_a_days_heading_is_no_subject(cli, vault, form):
    ports = {2: 9000, 5: 8410}
    write(vault / "journal.md", *(f"## {form.format(day(ago))}\n- {PORT.format(ports[ago])}" for ago in ports))
    cli()
    assert cli.texts("facts") == [PORT.format(9000)]


@pytest.mark.parametrize(("days", "line"), [((5, 365), 6), ((365, 5), 4), ((372, 365, 300, 5), None), ((365,), None)])
def test_last_years_number_in_todays_heading_gets_a_warning(cli, vault, days, line):
    write(vault / "journal.md", *(f"## {day(days_ago)}\n- {CACHE}" for days_ago in days))
    cli()
    report = " ".join(cli("report").stdout.split())
    assert f"journal.md: line {line} is dated {day(365)}" in report if line else "is dated" not in report


def begun_long_ago(vault, *lines, days_ago=60):
    text = "".join(f"- {line}\n" for line in lines)
    (vault / "setup.md").write_text(f"---\nproject: kiln\ndate: {day(days_ago)}\n---\n{text}")


def test_a_value_that_stays_when_its_notes_date_is_moved_on_retires_no_newer_one(cli, vault):
    begun_long_ago(vault, PORT.format(7000), CACHE, days_ago=5)
    write(vault / f"{day(3)}.md", f"- {PORT.format(7001)}")
    cli()
    for days_ago in (1, 0):
        begun_long_ago(vault, PORT.format(7000), CACHE, days_ago=days_ago)
        cli()
        assert (set(cli.texts("facts")), cli.texts("review")) == ({PORT.format(7001), CACHE}, [])
    write(vault / f"{day(0)}.md", f"- {PORT.format(7001)}")
    cli()
    assert sorted(cli.texts("facts")) == [PORT.format(7001), CACHE]


def test_a_note_is_read_once_its_wrong_year_is_corrected(cli, vault):
    for days_ago, expected in ((365, []), (0, [CACHE])):
        begun_long_ago(vault, CACHE, days_ago=days_ago)
        assert read(cli) == expected


def test_a_value_under_another_days_heading_is_said_again(cli, vault):
    write(vault / f"{day(3)}.md", "## Servers", f"- {PORT.format(7001)}")
    for days_ago in (5, 0):
        write(vault / "today.md", f"# {day(days_ago)}", "## Servers", f"- {PORT.format(7000)}")
        cli()
    assert cli.texts("facts") == [f"Servers: {PORT.format(7000)}"]


def test_a_value_that_was_added_late_is_no_history_once_it_is_corrected(cli, vault):
    begun_long_ago(vault, CACHE)
    write(vault / f"{day(3)}.md", f"- {PORT.format(7001)}")
    cli()
    for port in (7020, 7200, 7002):
        begun_long_ago(vault, CACHE, PORT.format(port))
        cli()
        assert (cli.texts("facts"), cli.texts("review")) == ([PORT.format(7001)], [PORT.format(port)])


@pytest.mark.parametrize("days_ago", [5, 60])
def test_since_reads_what_was_added_since_to_an_earlier_days_note(cli, note, days_ago):
    lines = [CACHE]
    note(*lines, days_ago=days_ago)
    cli()
    for added in (OFFICE, PORT.format(8410)):
        lines.append(added)
        note(*lines, days_ago=days_ago)
        assert read(cli, "--since", "2d") == [added]


def test_since_leaves_out_what_was_there_or_added_before_it(cli, note):
    note(CACHE, days_ago=6)
    cli()
    then = (datetime.now(UTC) - timedelta(5)).timestamp()
    os.utime(note(CACHE, OFFICE, days_ago=6), (then, then))
    note(PORT.format(8410), days_ago=5)
    assert (read(cli, "--since", "2d"), read(cli)) == ([], [PORT.format(8410), OFFICE])
