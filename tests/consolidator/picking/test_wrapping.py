"""A note that is broken at a margin says what the unbroken one says."""

import textwrap

import pytest

from consolidator.picking.quoting import quote
from consolidator.picking.statements import statements_of
from episodes.model import ReadOptions
from episodes.reading import read_episode

NOTE = """\
## Importer

The supplier's feed is never read twice in one night (reason: the supplier bills each read), and the importer does not \
retry on Sundays because the Hamburg office is closed. A failed run is **picked up by hand on Monday morning** by \
whoever is on call, with the same settings as before.

- **Price lists** from the old supplier, which come as spreadsheets with merged cells, are not accepted any more in:
  - the staging importer on the host alder, where the old parser was removed together with its fixtures
- The cache is safe to drop on every host that has a second copy of the catalogue, and so not on Frankfurt or Lisbon, \
where `catalogue rebuild --all` takes six hours: the images are fetched again.

These ideas for making the nightly import faster on the two small hosts were all looked at and in the end rejected:

- reading the feed in parallel from several workers, one for each of the supplier's regional servers
"""
CHAT = "# Session: 2026-03-02 09:00:00 UTC\n\n- **Session Key**: main\n\nuser: how do I start it?\nassistant: {}\n"


def statements(tmp_path, text):
    path = tmp_path / "2026-03-02.md"
    path.write_text(text)
    return list(statements_of(read_episode(path, ReadOptions()).lines))


def wrapped(text, width):
    def hanging(line):
        return " " * (len(line) - len(line.lstrip("- ")))

    lines = text.splitlines()
    return "\n".join(
        textwrap.fill(line, width, subsequent_indent=hanging(line), break_on_hyphens=False) for line in lines
    )


@pytest.mark.parametrize("width", range(60, 111, 2))
def test_the_quotes_are_the_same_at_any_width(tmp_path, width):
    whole = [quote(each) for each in statements(tmp_path, NOTE)]
    assert [quote(each) for each in statements(tmp_path, wrapped(NOTE, width))] == whole


def test_a_fact_cites_each_line_of_a_wrapped_parent_as_it_is_written(cli, ollama, note, picks_all):
    lines = ["- Label printer, rejected for the very high price of its", "  Zebra 60 paper", "  - Takes two rolls"]
    note().write_text("\n".join(lines))
    cli()
    [fact] = [each for each in cli.json("facts") if "rolls" in each["text"]]
    assert fact["text"] == "Label printer, rejected for the very high price of its Zebra 60 paper: Takes two rolls"
    assert [each["quote"] for each in fact["citations"]] == [line.strip() for line in lines]


@pytest.mark.parametrize("entry", ["**Cloned to**: the folder kiln", "Owner: the platform team", "14:05 restarted it"])
def test_an_entry_under_a_full_line_stays_apart(tmp_path, entry):
    full = "**Repository**: the importer and its fixtures, on the main branch only"
    found = statements(tmp_path, f"{wrapped(NOTE, 72)}\n\n{full}\n{entry}\n---\n")
    assert [each.text for each in found[-2:]] == [full.replace("**", ""), entry.replace("**", "")]


@pytest.mark.parametrize(
    ("reply", "texts"),
    [
        ("Start it with:\n```\nmake up\n```", ["Start it with: `make up`"]),
        ("It takes these formats:\n- CSV\n- JSON", ["It takes these formats: CSV, JSON"]),
        ("Here it is.\n```\nmake up\nassistant: The port is 8080 there.", ["Here it is.", "The port is 8080 there."]),
        ("Here is the script.\n```\nThe port is 80.\nThe host is alder.\n```", ["Here is the script."]),
    ],
)
def test_a_reply_in_a_saved_chat_is_read_as_one_message(tmp_path, reply, texts):
    found = statements(tmp_path, CHAT.format(reply))
    assert [each.text for each in found if each.role == "assistant"] == texts


@pytest.mark.parametrize(
    "entries",
    [
        [
            f"{host}: runs Postgres 15 with nightly backups and two replicas"
            for host in ("alder", "birch", "fir", "oak")
        ],
        [
            "Turned the nightly backup of the staging database back on",
            "**Production** has no backup at all since March",
        ],
        ["Checked which feature flags the new checkout page depends on", "production: all flags are off since March"],
        ["The nightly import failed again on the staging host alder :(", "14:05 Restarted the queue and it works :)"],
    ],
)
def test_the_entries_of_a_plain_log_stay_apart(tmp_path, entries):
    assert [each.text for each in statements(tmp_path, "\n".join(entries))] == [e.replace("**", "") for e in entries]


@pytest.mark.parametrize("title", ["**Production**", "Production\n----------"])
def test_a_title_under_a_full_line_stays_the_subject(tmp_path, title):
    full = "Rejected the plan to move the importer to the new host in Frankfurt"
    found = statements(tmp_path, f"{wrapped(NOTE, 72)}\n\n{full}\n{title}\n- The database listens on port 5432")
    assert quote(found[-1]).endswith("Production: The database listens on port 5432")
    assert "Frankfurt" not in quote(found[-1])


def test_two_messages_of_a_saved_chat_stay_apart(tmp_path):
    said = ["Turned the nightly backup of the staging database back on", "production has no backup at all"]
    found = statements(tmp_path, CHAT.format("\nassistant: ".join(said)))
    assert [each.text for each in found if each.role == "assistant"] == said
