"""Notes that are copied, overwritten and rearranged."""

import pytest

from consolidator.picking.blocks import plain
from tests.consolidator.intake.test_reading_once import CACHE, OFFICE, PORT, day, read, write

pytestmark = pytest.mark.usefixtures("ollama", "picks_all")
OLD, NEW = PORT.format(8410), PORT.format(9000)


def night(cli, path, *lines):
    write(path, *lines)
    cli()
    return sorted(cli.texts("facts")), cli.texts("review")


def test_a_value_that_is_edited_back_in_a_copy_is_current(cli, vault):
    for days_ago, value in enumerate([OLD, NEW, OLD], -3):
        assert night(cli, vault / f"{day(-days_ago)}.md", f"- {CACHE}", f"- {value}") == ([value, CACHE], [])


def test_a_copy_of_both_values_proposes_neither(cli, vault):
    for days_ago in (2, 1):
        assert night(cli, vault / f"{day(days_ago)}.md", f"- {CACHE}", f"- {OLD}", f"- {NEW}") == ([NEW, CACHE], [])


def test_correcting_the_label_of_an_upper_line_does_not_make_it_the_later_word(cli, vault):
    for label in ("Stagign", "Staging"):
        facts, _ = night(cli, vault / f"{day(1)}.md", f"**{label}**", "", OLD, "", "**Staging**", "", NEW)
    assert [each for each in facts if "port" in each] == [f"Staging: {NEW}"]


@pytest.mark.parametrize("name", [f"{day(1)}.md", "topic.md"])
def test_splitting_a_bullet_brings_no_replaced_value_back(cli, vault, name):
    first = f"{CACHE} The build needs cmake 3.28 or any newer one, and nothing else."
    before = night(cli, vault / name, f"- {first} {OLD}", f"- {NEW}")
    assert NEW in before[0]
    assert night(cli, vault / name, f"- {first}", f"- {OLD}", f"- {NEW}") == before


@pytest.mark.parametrize(
    ("form", "was", "now", "subject"),
    [
        ("## Gateway\nStatus: {}\n\n### Staging\n-", "Proposed", "Accepted", "Gateway – Staging"),
        ("- The proxy on host {}:\n  - Limits:\n    -", "10.0.0.4", "10.0.0.5", "The proxy on host 10.0.0.5 – Limits"),
        ("The {} says:\n\n>", "supplier", "manual", "The manual says"),
    ],
)
def test_an_edit_of_what_a_quote_stands_under_corrects_it(cli, vault, form, was, now, subject):
    path, fact = vault / f"{day(1)}.md", "Requests time out after 30 seconds, however large they are."
    night(cli, path, f"{form.format(was)} {fact}")
    facts, waiting = night(cli, path, f"{form.format(now)} {fact}")
    assert [each for each in facts + waiting if fact in each] == [f"{subject}: {fact}"]
    assert read(cli) == []


def test_a_scratch_note_that_is_begun_anew_keeps_its_facts(cli, vault):
    night(cli, vault / "today.md", f"# {day(1)}", f"- {CACHE}", f"- {OLD}")
    assert night(cli, vault / "today.md", f"# {day(0)}", f"- {OFFICE}", f"- {NEW}") == ([NEW, OFFICE, CACHE], [])
    assert night(cli, vault / "today.md", f"# {day(0)}", f"- {NEW}") == ([NEW, CACHE], [OFFICE])


def test_a_day_that_is_deleted_from_a_journal_takes_its_facts_along(cli, vault):
    today = f"# {day(0)}", f"- {OFFICE}"
    night(cli, vault / "journal.md", f"# {day(1)}", f"- {CACHE}", *today)
    assert night(cli, vault / "journal.md", *today) == ([OFFICE], [CACHE])


@pytest.mark.parametrize(
    ("first", "second", "value", "outcome"),
    [
        ("In progress", "Done", NEW, ([NEW], [])),
        ("In progress", "Done", OLD, ([OLD], [])),
        ("Notes", "Fixed", NEW, ([f"Fixed: {NEW}"], [])),
        ("Done", "In progress", NEW, ([OLD], [f"In progress: {NEW}"])),
        ("Notes", "Issues fixed", OLD, ([OLD], [f"Issues fixed: {OLD}"])),
    ],
)
def test_a_heading_that_only_says_how_far_it_has_got_is_no_other_subject(cli, vault, first, second, value, outcome):
    night(cli, vault / f"{day(2)}.md", f"## {first}", f"- {OLD}")
    assert night(cli, vault / f"{day(1)}.md", f"## {second}", f"- {value}") == outcome


LONG = " ".join(f"Service {n} keeps its records in a table, which is rejected if it has no key." for n in range(9))


@pytest.mark.parametrize(
    ("before", "after", "body", "name"),
    [
        (["Status: Accepted"], ["Status: Superseded"], f"- {CACHE}", "storage.md"),
        (["Status: Accepted"], ["Status: Superseded"], f"- {CACHE}", "old storage.md"),
        (["Status: Accepted"], ["Status: Rejected"], LONG, "storage.md"),
        (["## Status", "Accepted"], ["## Status", "Superseded"], f"- {CACHE}", "storage.md"),
        ([], ["**Status:** Superseded"], f"- {CACHE}", "storage.md"),
    ],
)
def test_a_record_that_is_no_longer_in_force_leaves_no_fact_that_says_it_is(cli, vault, before, after, body, name):
    rest = "## Decision", body, "## Costs", f"- {OFFICE}", f"- {OLD}"
    accepted, _ = night(cli, vault / "storage.md", "# Storage", *before, *rest)
    (vault / "storage.md").unlink()
    ended, waiting = night(cli, vault / name, "# Storage", *after, *rest)
    status = after[-1].split()[-1]
    assert set(accepted).isdisjoint(ended)
    assert [each for each in waiting if not each.endswith("Accepted")] == []
    assert all(status in each for each in ended)
    assert any(OLD in each for each in ended)
    write(vault / name, "# Storage", *after, *rest, "- The build needs cmake.")
    assert read(cli) == [f"{plain(after[-1])} – Costs: The build needs cmake."]


def test_a_forgotten_status_has_no_line_read_again(cli, vault):
    top = "# Storage", "Status: Superseded by the record about the new warehouse system.", "## Decision"
    night(cli, vault / "storage.md", *top, f"- {CACHE}")
    cli("forget", min(each["id"] for each in cli.json("facts")), "--yes")
    night(cli, vault / "storage.md", *top, f"- {CACHE}", f"- {OFFICE}")
    write(vault / "storage.md", *top, f"- {CACHE}", f"- {OFFICE}", f"- {OLD}")
    assert read(cli) == [f"Storage: {OLD}"]


def test_a_status_that_was_too_old_to_read_has_no_line_read_again(cli, vault):
    lines = ["# Storage", "Status: Superseded", "## Decision", f"- {CACHE}"]
    night(cli, path := vault / f"{day(60)}.md", *lines)
    for added in (OFFICE, OLD, "The build needs cmake."):
        write(path, *(lines := [*lines, f"- {added}"]))
        assert [each.rpartition(": ")[2] for each in read(cli)] == [added]


@pytest.mark.parametrize("decision", [["approve"], ["edit", "Dana owns the gateway."]])
def test_an_edit_of_an_approved_facts_line_is_a_proposal(cli, vault, decision):
    night(cli, vault / "team.md", "- The gateway is owned by Dana.")
    cli(decision[0], cli.json("facts")[0]["id"], *decision[1:])
    approved = cli.texts("facts")
    for edited in ("The gateway is owned by Priya.", "The gateway is owned by Sam."):
        assert night(cli, vault / "team.md", f"- {edited}") == (approved, [edited])
    cli("approve", cli.json("review")[0]["id"])
    assert cli.texts("facts") == [edited]


def test_a_sentence_added_beside_an_approved_one_is_no_proposal(cli, vault):
    night(cli, vault / "team.md", f"- {CACHE}")
    cli("approve", cli.json("facts")[0]["id"])
    assert night(cli, vault / "team.md", f"- {CACHE} {OFFICE}") == ([OFFICE, CACHE], [])


def test_a_line_that_was_moved_to_a_topic_note_and_then_updated_revives_no_old_value(cli, vault):
    write(vault / f"{day(3)}.md", f"- {PORT.format(80)}")
    night(cli, vault / f"{day(2)}.md", f"- {CACHE}", f"- {OLD}")
    write(vault / f"{day(2)}.md", f"- {CACHE}")
    assert night(cli, vault / "api.md", f"- {OLD}") == ([OLD, CACHE], [])
    for _ in range(2):
        assert night(cli, vault / "api.md", f"- {NEW}") == ([NEW, CACHE], [OLD])


def test_a_line_that_is_only_touched_does_not_give_way_to_an_undated_one(cli, vault):
    night(cli, vault / f"{day(2)}.md", f"- {NEW}")
    write(vault / "api.md", f"- {OLD}")
    assert night(cli, vault / f"{day(2)}.md", f"- {NEW} {CACHE}") == ([NEW, CACHE], [OLD])


def test_a_line_that_is_moved_and_updated_on_one_day_is_current(cli, vault):
    night(cli, vault / "inbox.md", f"- {CACHE}", f"- {OLD}")
    write(vault / "inbox.md", f"- {CACHE}")
    for _ in range(2):
        assert night(cli, vault / "api.md", f"- {NEW}") == ([NEW, CACHE], [OLD])


def test_a_project_that_is_put_in_the_front_matter_takes_the_notes_facts(cli, vault):
    (vault / "topic.md").write_text(f"- {CACHE}\n")
    cli()
    [fact] = cli.json("facts")
    assert fact["project"] == "unknown"
    cli("edit", fact["id"], reworded := "Carts are cached in Redis.")
    assert night(cli, vault / "topic.md", f"- {CACHE}") == ([reworded], [])
    assert [each["project"] for each in cli.json("facts")] == ["kiln"]


def test_a_moved_fact_does_not_come_back_when_its_line_is_read_again(cli, vault):
    night(cli, vault / f"{day(1)}.md", f"- {CACHE}")
    [fact] = cli.json("facts")
    for decision, project in [(["move", fact["id"], "--to", "loom"], "loom"), (["undo", fact["id"]], "kiln")]:
        cli(*decision)
        for _ in range(2):
            cli("--again")
            assert [each["project"] for each in cli.json("facts")] == [project]


def test_a_note_that_gets_a_project_does_not_outrank_a_dated_one(cli, vault):
    (vault / "topic.md").write_text(f"- {OLD}\n")
    night(cli, vault / f"{day(3)}.md", f"- {NEW}")
    assert night(cli, vault / "topic.md", f"- {OLD}") == ([NEW], [OLD])


def test_a_note_that_gets_a_project_leaves_another_note_its_fact(cli, vault):
    for name in ("a.md", "b.md"):
        (vault / name).write_text(f"- {CACHE}\n")
    cli()
    for name, project, filed in [("a.md", "loom", ["loom", "unknown"]), ("b.md", "kiln", ["kiln", "loom"])]:
        write(vault / name, f"- {CACHE}", project=project)
        cli()
        assert sorted(each["project"] for each in cli.json("facts")) == filed


def test_a_rejected_proposal_does_not_take_over_through_its_repeat(cli, vault):
    night(cli, vault / f"{day(2)}.md", f"- {CACHE}", f"- {NEW}")
    write(vault / "a.md", f"- {OLD}")
    night(cli, vault / "b.md", f"- {OLD}")
    cli("reject", cli.json("review")[0]["id"])
    assert night(cli, vault / f"{day(2)}.md", f"- {CACHE}") == ([CACHE], [NEW])


def test_a_correction_beside_an_approved_sentence_is_no_proposal_against_it(cli, vault):
    night(cli, vault / "team.md", f"- {CACHE} {OLD}")
    cli("approve", cli.json("facts", "Redis")[0]["id"])
    assert night(cli, vault / "team.md", f"- {NEW}") == ([NEW, CACHE], [])


@pytest.mark.parametrize(("why", "after"), [("false", ([OLD], [])), ("stale", ([OLD], [])), ("junk", ([], [OLD]))])
def test_a_proposal_takes_over_from_a_rejected_rival_until_that_is_undone(cli, vault, why, after):
    night(cli, vault / f"{day(2)}.md", f"- {NEW}")
    before = night(cli, vault / "topic.md", f"- {OLD}")
    assert before == ([NEW], [OLD])
    [rival] = cli.json("facts")
    assert ("is now active" in cli("reject", rival["id"], "--as", why).stdout) == (why != "junk")
    assert (cli.texts("facts"), cli.texts("review")) == after
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == after
    cli("undo", rival["id"])
    assert (cli.texts("facts"), cli.texts("review")) == before


def test_undoing_a_rejection_that_a_proposal_followed_revives_no_older_value(cli, vault):
    night(cli, vault / f"{day(3)}.md", f"- {PORT.format(7000)}")
    night(cli, vault / f"{day(2)}.md", f"- {NEW}")
    night(cli, vault / "topic.md", f"- {OLD}")
    [rival] = cli.json("facts")
    cli("reject", rival["id"])
    cli("undo", rival["id"])
    assert (cli.texts("facts"), cli.texts("review")) == ([NEW], [OLD])


@pytest.mark.parametrize("now", [[], ["  - Dana set that up in the first week"]])
def test_a_bullet_outlives_the_restriction_under_it(cli, vault, now):
    path = vault / f"{day(1)}.md"
    night(cli, path, f"- {OLD}", "  - except on the replica")
    facts, waiting = night(cli, path, f"- {OLD}", *now)
    assert (facts[0], [each for each in facts + waiting if "except" in each]) == (OLD, [])


def test_a_restriction_that_is_added_later_corrects_its_bullet(cli, vault):
    night(cli, path := vault / f"{day(1)}.md", f"- {OLD}")
    assert night(cli, path, f"- {OLD}", "  - except on birch") == ([f"{OLD[:-1]} – except on birch"], [])
    assert read(cli) == []


def test_a_short_list_has_one_fact_however_its_items_come_and_go(cli, vault):
    lead_in = "The supported regions are:"
    for items in (["Ghent", "Oslo", "Porto"], ["Ghent", "Oslo"], ["Ghent", "Oslo", "Porto"]):
        found = night(cli, vault / f"{day(1)}.md", lead_in, *(f"- {each}" for each in items))
        assert found == ([f"{lead_in} {', '.join(items)}"], [])


@pytest.mark.parametrize("archive", ["journal-old.md", "archive/journal.md", "a.md"])
@pytest.mark.parametrize("entry", [[], [f"## {day(0)}", f"- {OFFICE}"]], ids=["empty", "begun"])
def test_a_journal_is_followed_when_a_new_one_takes_its_name(cli, vault, archive, entry):
    journal, archived = vault / "journal.md", vault / archive
    entries = "# Journal", f"## {day(30)}", f"- {CACHE}", f"## {day(2)}"
    write(journal, *entries, f"- {OLD}")
    cli("--since", "all")
    archived.parent.mkdir(exist_ok=True)
    journal.rename(archived)
    write(journal, "# Journal", *entry)
    assert read(cli, "--dry-run") == read(cli) == [OFFICE] * bool(entry)
    assert (cli.texts("review"), read(cli)) == ([], [])
    assert night(cli, archived, *entries, f"- {NEW}") == ([NEW, *[OFFICE] * bool(entry), CACHE], [])
    assert night(cli, journal, "# Journal", f"## {day(0)}") == ([NEW, CACHE], [OFFICE] * bool(entry))


def test_a_journal_that_goes_on_beside_its_copy_stays_where_it_is(cli, vault):
    entry = f"## {day(2)}", f"- {CACHE}", f"- {OLD}"
    night(cli, vault / "journal.md", *entry)
    write(vault / "copy.md", *entry)
    write(vault / "journal.md", *entry, f"## {day(0)}", f"- {OFFICE}")
    sources = {each["text"]: each["citations"][0]["source"] for each in cli.json()["candidates"]}
    assert sources == {CACHE: str(vault / "copy.md"), OLD: str(vault / "copy.md"), OFFICE: str(vault / "journal.md")}


def test_a_note_that_loses_most_of_its_lines_to_a_new_one_keeps_the_rest(cli, vault):
    night(cli, vault / "inbox.md", f"- {CACHE}", f"- {OLD}", f"- {OFFICE}")
    write(vault / "shop.md", f"- {CACHE}", f"- {OLD}")
    assert night(cli, vault / "inbox.md", f"- {OFFICE}") == ([OLD, OFFICE, CACHE], [])


def test_a_line_under_an_old_day_is_due_though_the_rest_has_moved_out(cli, vault):
    old, recent = (f"## {day(20)}", f"- {CACHE}"), (f"## {day(3)}", f"- {OLD}")
    night(cli, vault / "journal.md", *old, *recent)
    write(vault / "api.md", *recent)
    assert night(cli, vault / "journal.md", *old, f"- {OFFICE}") == ([OLD, OFFICE], [])


def test_an_archive_stays_too_old_when_the_journal_is_appended_to_it(cli, vault):
    old, recent = (f"## {day(400)}", f"- {CACHE}"), (f"## {day(3)}", f"- {OLD}")
    write(vault / "archive.md", *old)
    night(cli, vault / "journal.md", *recent)
    write(vault / "archive.md", *old, *recent)
    assert night(cli, vault / "journal.md", f"## {day(0)}", f"- {OFFICE}") == ([OLD, OFFICE], [])
