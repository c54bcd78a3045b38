"""Every line is read once, whatever a person does to their notes."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from episodes.keys import ContentKeys

PORT, CACHE, OFFICE = "The API listens on port {}.", "The shop caches carts in Redis.", "The office is in Ghent."

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")


def day(days_ago):
    return (datetime.now(UTC) - timedelta(days_ago)).date()


def read(cli, *flags):
    return sorted(each["text"] for each in cli.json(*flags)["candidates"])


def sql(store_file, statement, *values):
    with closing(sqlite3.connect(store_file)) as database, database:
        return database.execute(statement, values).fetchall()


def write(path, *lines, project="kiln"):
    path.write_text(f"---\nproject: {project}\n---\n" + "".join(f"{line}\n" for line in lines))
    return path


@pytest.mark.parametrize("name", [f"{day(60)}.md", "topic.md"])
def test_a_line_added_to_an_old_note_is_due_and_its_old_lines_are_on_record(cli, vault, name):
    long_ago = (datetime.now(UTC) - timedelta(60)).timestamp()
    os.utime(path := write(vault / name, f"- {CACHE}"), (long_ago, long_ago))
    assert read(cli) == []
    assert cli.json("report")["skipped_lines"] == {"too old": 1}
    assert "1 too old" in cli("report").stdout
    write(path, f"- {CACHE}", f"- {OFFICE}")
    assert read(cli) == [OFFICE]
    [skipped] = cli.json("episodes", "--skipped", "--lines")
    assert skipped == {"source": str(path), "reason": "too old", "count": 1, "lines": {"4": f"- {CACHE}"}}
    assert read(cli, "--since", "all") == [CACHE]


def test_a_note_named_for_today_is_read_whatever_its_modification_time(cli, note):
    os.utime(note(CACHE), (0, 0))
    assert read(cli) == [CACHE]


def test_looking_far_back_once_does_not_make_old_notes_due(cli, note):
    note(CACHE, days_ago=60)
    note(OFFICE, days_ago=50)
    assert (read(cli, "--since", "all", "--limit", 1), read(cli)) == ([OFFICE], [])


def test_what_is_excluded_is_counted_and_never_shown(cli, note, configure):
    note(CACHE, project="moss")
    private = note(OFFICE, suffix="-private")
    configure(f"exclude_projects = ['moss']\nexclude_paths = ['{private}']")
    cli()
    assert cli.json("report")["skipped_lines"] == {"excluded": 1, "excluded file": 1}
    printed = cli("episodes", "--skipped", "--lines").stdout
    assert ("excluded  1 line" in printed, "Redis" in printed, "Ghent" in printed) == (True, False, False)


def test_a_night_with_the_clock_ahead_does_no_lasting_harm(cli, ollama, note, store_file):
    note(CACHE, days_ago=1)
    ollama.judge = lambda claim, model: 0.1
    cli()
    sql(store_file, "UPDATE claims SET queued_at = '2020-01-01 00:00:00.000000'")
    cli()
    assert cli.texts("review") == []
    sql(store_file, "UPDATE decisions SET made_at = ?", f"{day(-365)} 02:00:00.000000")
    sql(store_file, "UPDATE state SET value = ? WHERE name = 'floor'", str(day(-358)))
    note(OFFICE)
    assert (read(cli), cli.texts("review")) == ([OFFICE], [OFFICE, CACHE])


def test_the_same_sentence_on_another_day_or_for_another_project_is_another_line(cli, vault):
    entries = []
    for days_ago, project, port in ((3, "kiln", 8410), (2, "kiln", 9000), (1, "kiln", 8410), (1, "loom", 8410)):
        entries.insert(0, f"## {day(days_ago)}\n### Project: {project}\n- {PORT.format(port)}\n")
        (vault / "journal.md").write_text("".join(entries))
        [new] = cli.json()["candidates"]
        assert (new["project"], new["text"].endswith(PORT.format(port))) == (project, True)
    assert sorted((each["project"], each["text"][-5:]) for each in cli.json("facts")) == [
        ("kiln", "8410."),
        ("loom", "8410."),
    ]


def test_a_value_that_is_edited_in_place_is_replaced(cli, note):
    for port in (8410, 9000, 8410):
        note(PORT.format(port), CACHE)
        cli()
        assert cli.texts("facts") == [PORT.format(port), CACHE]
    assert cli.texts("review") == []
    assert {each["label"] for each in cli.json("drops", "--since", "all")} == {"corrected"}


def test_a_correction_replaces_and_a_deletion_goes_to_review(cli, note):
    note(OFFICE, PORT.format(8140), CACHE)
    cli()
    note(PORT.format(8410), CACHE)
    assert "1 fact went to `consolidate review`" in cli.json()["run"]["warnings"][0]
    assert (cli.texts("facts"), cli.texts("review")) == ([PORT.format(8410), CACHE], [OFFICE])
    cli("undo", cli.json("review")[0]["id"])
    cli()
    assert OFFICE in cli.texts("facts")


def test_an_edited_heading_corrects_the_facts_under_it(cli, vault):
    for heading in ("Ferry importer", "Harbour exporter"):
        write(vault / f"{day(0)}.md", f"## {heading}", "- Needs a lock file")
        cli()
        assert cli.texts("facts") == [f"{heading}: Needs a lock file"]


@pytest.mark.parametrize("backing", ["another note", "an approval", "the file is deleted", "the file is emptied"])
def test_a_fact_that_something_backs_outlives_its_line(cli, note, backing):
    path = note(OFFICE, CACHE, days_ago=1)
    [office, _] = cli.json()["candidates"]
    note(CACHE, days_ago=1)
    {
        "another note": lambda: note(OFFICE),
        "an approval": lambda: cli("approve", office["id"]),
        "the file is deleted": path.unlink,
        "the file is emptied": lambda: path.write_text(""),
    }[backing]()
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == ([OFFICE, CACHE], [])


@pytest.mark.parametrize("how", ["folder", "file", "copy"])
@pytest.mark.parametrize("name", [f"{day(1)}.md", "topic.md", "log.jsonl"])
def test_a_moved_file_is_not_read_again_and_can_be_forgotten(cli, vault, monkeypatch, store_file, how, name):
    write(vault / name, f"- {CACHE}", f"- {OFFICE}")
    if name.endswith("jsonl"):
        (vault / name).write_text("".join(json.dumps({"text": each}) + "\n" for each in (CACHE, OFFICE)))
    cli()
    if how == "copy":
        moved = shutil.copytree(vault, vault.parent.with_name("restored"), copy_function=shutil.copyfile) / name
        monkeypatch.setenv("CONSOLIDATE_SOURCES", str(moved.parent))
    elif how == "file" and name.endswith("md"):
        moved = (vault / name).rename(vault / name.replace(".md", " shop.md"))
    else:
        moved = vault.rename(vault.with_name("days")) / name
    assert (read(cli), sql(store_file, "SELECT count(*) FROM lines")) == ([], [(2,)])
    assert {each["source"] for fact in cli.json("facts") for each in fact["citations"]} == {str(moved)}
    cli("forget", "--episode", moved, "--yes")
    assert (read(cli), cli.texts("facts")) == ([], [])


def test_a_deleted_note_is_not_taken_for_another_days(cli, note):
    path = note(CACHE, days_ago=2)
    cli()
    path.unlink()
    note(CACHE)
    assert read(cli) == [CACHE]


def test_a_line_whose_project_becomes_known_is_not_read_again(cli, vault, configure):
    (vault / f"{day(0)}.md").write_text(f"## Moss\n- {CACHE}\n")
    cli()
    configure("projects = { moss = [] }")
    (vault / f"{day(0)}.md").write_text(f"## Moss\n- {CACHE}\n- {OFFICE}\n")
    assert read(cli) == [OFFICE]


def test_no_line_that_format_0001_had_read_is_read_again(cli, vault, store_file):
    long = " ".join(f"The shelf number {n} holds the spare parts of a different pump." for n in range(30))
    lines = [f"## {day(1)}", f"- {CACHE}", f"- {long}", f"## {day(0)}", f"- {CACHE}"]
    path = write(vault / "journal.md", *lines)
    cli()
    facts, keys = cli.json("facts"), ContentKeys(path.resolve())
    for n, text in enumerate(lines, 4):  # that format's keys, and a day that it may have read otherwise
        sql(store_file, "UPDATE lines SET key = ?, time = '2020-01-01 00:00:00.000000' WHERE n = ?", keys.next(text), n)
    sql(store_file, "UPDATE sources SET signature = 'old', first_look_from = NULL, too_old = NULL")
    assert (read(cli), cli.json("facts")) == ([], facts)


def test_forgetting_takes_the_earlier_revisions_of_a_line(cli, note, store_file):
    for name in ("Zebulon Quist", "Zebulon Quisp", "Zebulon Quisk"):
        note(f"The lawyer for all contracts is {name}.", CACHE)
        cli()
    cli("forget", cli.json("facts", "lawyer")[0]["id"], "--yes")
    assert (b"Zebulon" in store_file.read_bytes(), cli.texts("facts")) == (False, [CACHE])


def test_a_value_added_to_a_note_that_was_begun_long_ago_is_no_history(cli, vault):
    top = f"---\nproject: kiln\ndate: {day(60)}\n---\n- {CACHE}\n"
    (path := vault / "setup.md").write_text(top)
    write(vault / f"{day(3)}.md", f"- {PORT.format(7001)}")
    cli()
    path.write_text(f"{top}- {PORT.format(7002)}\n")
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == ([PORT.format(7001)], [PORT.format(7002)])
    vault.rename(vault.with_name("renamed"))
    assert read(cli) == []


def test_since_goes_by_the_day_on_which_a_line_was_added(cli, vault):
    top = f"---\nproject: kiln\ndate: {day(60)}\n---\n- {CACHE}\n"
    (path := vault / "setup.md").write_text(top)
    cli()
    path.write_text(f"{top}- {OFFICE}\n")
    assert read(cli, "--since", "2d") == [OFFICE]


@pytest.mark.parametrize(("days_ago", "facts", "waiting"), [(0, [7001], [7002]), (1, [7001], [])])
def test_a_note_named_for_tomorrow_was_written_no_later_than_it_was_read(cli, note, days_ago, facts, waiting):
    note(PORT.format(7001), days_ago=-1)
    cli()
    note(PORT.format(7002), days_ago=days_ago)
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == ([*map(PORT.format, facts)], [*map(PORT.format, waiting)])


def test_an_old_line_keeps_its_day_when_it_is_read_late_or_corrected(cli, vault):
    text = f"---\nproject: kiln\ndate: {day(60)}\n---\n- {CACHE}\n- {PORT.format(7000)}\n"
    (vault / "setup.md").write_text(text)
    write(vault / f"{day(3)}.md", f"- {PORT.format(7001)}")
    cli()
    assert read(cli, "--since", day(90)) == [PORT.format(7000), CACHE]
    (vault / "setup.md").write_text(text.replace("7000", "7009"))
    assert read(cli) == [PORT.format(7009)]
    assert (cli.texts("facts"), cli.texts("review")) == ([PORT.format(7001), CACHE], [])


def test_an_added_line_that_brings_its_own_old_date_keeps_it(cli, vault):
    write(path := vault / "setup.md", f"- {CACHE}")
    write(vault / f"{day(3)}.md", f"- {PORT.format(7001)}")
    cli()
    write(path, f"- {CACHE}", f"## {day(20)}", f"- {PORT.format(7000)}")
    assert read(cli) == [PORT.format(7000)]
    assert (cli.texts("facts"), cli.texts("review")) == ([PORT.format(7001), CACHE], [])


def test_a_correction_moves_no_other_fact_of_its_line(cli, vault):
    write(path := vault / f"{day(0)}.md", f"- {OFFICE} {PORT.format(7010)}")
    cli("move", next(each["id"] for each in cli.json()["candidates"] if "7010" in each["text"]), "--to", "ferry")
    write(path, f"- {OFFICE} {PORT.format(7001)}")
    cli()
    assert {each["text"]: each["project"] for each in cli.json("facts")} == {OFFICE: "kiln", PORT.format(7001): "ferry"}


def test_a_fact_that_was_moved_stays_there_through_corrections(cli, vault):
    write(path := vault / f"{day(0)}.md", f"- {PORT.format(7010)}")
    cli("move", cli.json()["candidates"][0]["id"], "--to", "ferry")
    for line, port in [("-", 7001), ("*", 7001), ("*", 7002)]:
        write(path, f"{line} {PORT.format(port)}")
        cli()
        assert [(each["project"], each["text"]) for each in cli.json("facts")] == [("ferry", PORT.format(port))]
    write(path, f"* {PORT.format(7002)}", project="loom")
    cli()
    assert [each["project"] for each in cli.json("facts")] == ["loom"]


def test_ticking_a_forgotten_task_does_not_bring_it_back(cli, note):
    note("[x] Call Zebulon Quist about the lease", days_ago=1)
    cli("forget", cli.json()["candidates"][0]["id"], "--yes")
    note("DONE Call Zebulon Quist about the lease", days_ago=1)
    assert read(cli) == []


@pytest.mark.parametrize("stamp", ["", " ✅ 2026-03-02", "  [completion:: 2026-03-02]"])
def test_a_task_that_was_forgotten_while_open_stays_so_when_ticked(cli, note, stamp):
    path = note("[ ] Call Zebulon Quist about the lease")
    cli()
    cli("forget", "--episode", path, "--yes")
    note(f"[x] Call Zebulon Quist about the lease{stamp}")
    assert read(cli) == []


@pytest.mark.parametrize("how", ["excluded", "forgotten"])
def test_no_name_is_learned_from_what_must_not_be_read(cli, vault, configure, store_file, how):
    path = write(vault / f"{day(0)}.md", "- Zorblax: we deployed Zorblax to the new host", project="moss")
    if how == "excluded":
        configure("exclude_projects = ['moss']")
    else:
        cli()
        cli("forget", "--episode", path, "--yes")
    cli()
    assert b"Zorblax" not in store_file.read_bytes()


def test_forgetting_a_project_takes_the_line_of_a_fact_that_was_moved_there(cli, note, store_file):
    note(OFFICE, CACHE)
    cli("move", cli.json()["candidates"][0]["id"], "--to", "moss")
    cli("forget", "--project", "moss", "--yes")
    assert (b"Ghent" in store_file.read_bytes(), cli.texts("facts")) == (False, [CACHE])


def test_a_short_forgotten_line_stays_so_under_another_heading(cli, vault):
    path = write(vault / "topic.md", "## Office", "- Door code is 4821")
    cli("forget", cli.json()["candidates"][0]["id"], "--yes")
    write(path, "## Workshop", "- Door code is 4821")
    assert read(cli) == []


def test_mending_a_typo_beside_an_old_value_does_not_make_it_current(cli, note):
    for office in ("The ofice is in Ghent.", OFFICE):
        note(f"{PORT.format(8410)} {office}", PORT.format(9000))
        cli()
    assert cli.texts("facts") == [PORT.format(9000), OFFICE]


def test_lines_that_change_places_between_headings_are_corrected(cli, vault):
    for one, other in ((8080, 9090), (9090, 8080)):
        write(vault / "hosts.md", "## Alder", f"- Listens on port {one}", "## Birch", f"- Listens on port {other}")
        cli()
    assert cli.texts("facts") == ["Alder: Listens on port 9090", "Birch: Listens on port 8080"]


def test_correcting_a_notes_project_takes_its_facts_along(cli, note):
    for project in ("kiln", "loom"):
        note(CACHE, project=project)
        cli()
    assert [(each["project"], each["text"]) for each in cli.json("facts")] == [("loom", CACHE)]


def test_another_projects_note_from_the_same_template_is_no_moved_file(cli, vault):
    path = write(vault / "kiln.md", f"- {CACHE}", f"- {OFFICE}", f"- {PORT.format(8410)}")
    cli()
    path.unlink()
    write(vault / "loom.md", f"- {CACHE}", f"- {OFFICE}", f"- {PORT.format(9000)}", project="loom")
    cli()
    assert sorted(each["project"] for each in cli.json("facts")) == ["kiln"] * 3 + ["loom"] * 3


def test_a_fact_that_format_0001_dated_in_the_future_gives_way(cli, vault, store_file):
    path = write(vault / "2062-12-20.md", f"- {PORT.format(8080)}")
    cli()
    sql(store_file, "UPDATE lines SET key = ?", ContentKeys(path.resolve()).next(f"- {PORT.format(8080)}"))
    sql(store_file, "UPDATE claims SET said_at = '2062-12-20 00:00:00.000000', dated_by = 'clock'")
    sql(store_file, "UPDATE sources SET signature = 'old'")
    write(vault / f"{day(0)}.md", f"- {PORT.format(9090)}")
    assert (read(cli), cli.texts("facts")) == ([PORT.format(9090)], [PORT.format(9090)])


def test_an_edited_line_keeps_its_fact_until_it_has_been_read(cli, note):
    note(PORT.format(9000), days_ago=1)
    cli()
    note(f"{PORT.format(9000)} {CACHE}", days_ago=1)
    note(OFFICE)
    cli("--limit", 1)
    assert cli.texts("facts") == [PORT.format(9000), OFFICE]


def test_forgetting_takes_the_short_line_that_a_long_one_grew_from(cli, note, store_file):
    for rest in ("", ", who handles all of our supplier contracts and the lease of the workshop"):
        note(f"The lawyer is Zebulon Quist{rest}.")
        cli()
    cli("forget", cli.json("facts")[0]["id"], "--yes")
    assert b"Zebulon" not in store_file.read_bytes()


def test_a_line_that_another_machine_read_under_format_0001_is_not_read_again(cli, vault, postgres):
    path = write(vault / f"{day(0)}.md", f"- {CACHE}")
    cli("--store", postgres)
    with psycopg.connect(postgres) as database:
        database.execute("UPDATE lines SET key = %s", [ContentKeys(path.resolve()).next(f"- {CACHE}")])
        database.execute("UPDATE runs SET machine = 'elsewhere'")
        database.execute("UPDATE sources SET signature = 'old'")
    assert read(cli, "--store", postgres) == []


@pytest.mark.parametrize(
    "text",
    [
        f"- Profile a cell with %%time\n- {OFFICE}\n- Hide its output with %%capture\n",
        f"---\nDate: {day(1)}\n- {OFFICE}\n\n---\nDate: {day(2)}\n- {CACHE}\n",
    ],
)
def test_what_only_looks_like_a_comment_or_front_matter_is_read(cli, vault, text):
    (vault / "journal.md").write_text(text)
    assert any(each.endswith(OFFICE) for each in read(cli))


def test_an_edited_heading_corrects_the_facts_further_down_once(cli, vault):
    for heading in ("Staging", "Production"):
        path = write(vault / f"{day(0)}.md", f"## {heading}", "### Mailer", "- Needs a lock file")
        cli()
    assert (cli.texts("facts"), cli.texts("review")) == (["Production – Mailer: Needs a lock file"], [])
    path.write_text(path.read_text() + "\n")
    assert read(cli) == []


@pytest.mark.parametrize("headings", [("# Shop", "# Store"), ("## Open: 3", "## Open: 4")])
def test_a_new_title_or_count_has_nothing_further_down_read_again(cli, vault, headings):
    for heading in headings:
        write(vault / f"{day(0)}.md", heading, "### Mailer", "- Needs a lock file")
        found = read(cli)
    assert found == []


def test_ticking_a_task_makes_all_below_it_due(cli, vault):
    for box in " x":
        write(vault / f"{day(0)}.md", f"- [{box}] Move the shop", "  - Storage", f"    - {CACHE}")
        found = read(cli)
        assert any(each.endswith(CACHE) for each in found) == (box == "x")


def test_a_line_added_under_a_forgotten_never_keeps_it(cli, vault, store_file):
    path = write(vault / "rules.md", "## Never", "- Call Zebulon Quist at home")
    cli()
    cli("forget", "--episode", path, "--yes")
    write(path, "## Never", "- Call Zebulon Quist at home", "- Deploy from a laptop")
    assert (read(cli), b"Zebulon" in store_file.read_bytes()) == (["Never: Deploy from a laptop"], False)


def test_giving_old_lines_their_date_does_not_make_them_due(cli, vault):
    long_ago = (datetime.now(UTC) - timedelta(60)).timestamp()
    os.utime(path := write(vault / "journal.md", f"- {CACHE}"), (long_ago, long_ago))
    cli()
    write(path, f"## {day(0)}", f"- {OFFICE}", f"## {day(60)}", f"- {CACHE}")
    assert read(cli) == [OFFICE]


def test_a_dry_run_tells_of_a_deleted_line(cli, note):
    note(OFFICE, CACHE)
    cli()
    note(CACHE)
    assert "1 fact would go to `consolidate review`" in cli.json("--dry-run")["run"]["warnings"][0]
    assert cli.texts("facts") == [OFFICE, CACHE]


def test_an_old_line_that_was_read_is_read_again_when_its_heading_is_mended(cli, vault):
    for heading, flags in (("## Jurnal", ("--since", "60d")), ("## Journal", ())):
        write(vault / "shop.md", heading, f"### {day(40)}", f"- {CACHE}")
        cli(*flags)
    assert (cli.texts("facts"), cli.texts("review")) == ([CACHE], [])


def test_a_forgotten_heading_that_names_something_stays_forgotten(cli, vault, store_file):
    path = write(vault / "calls.md", "## Plans for Zebulon Quist", f"- {OFFICE}")
    cli()
    cli("forget", "--episode", path, "--yes")
    path.write_text(f"{path.read_text()}- {CACHE}\n")
    assert (read(cli), b"Zebulon" in store_file.read_bytes()) == ([CACHE], False)


def test_a_comment_ends_right_before_a_word(cli, vault):
    write(vault / "shop.md", "%%", "Zebulon is leaving.", f"%%{OFFICE}")
    assert read(cli) == [OFFICE]
