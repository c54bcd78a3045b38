"""What only looks like our own output is read."""

import pytest

from tests.episodes.files import jsonl

PORT = "The API listens on port 8410."
FACT = "Port 8410 is the port on which the API listens for all of the requests."
GUESS = "The shop is deployed on 203.0.113.24 behind the proxy of the client."


def due(cli, tmp_path, role, text):
    (tmp_path / "a.jsonl").write_text(jsonl({"role": role, "project": "kiln", "text": text}))
    return [line["text"] for each in cli.json("episodes", "--episodes", tmp_path) for line in each["lines"]]


def test_a_stored_sentence_is_an_echo_only_when_an_agent_reads_a_fact_back(cli, ollama, note, picks_all, tmp_path):
    note(PORT, "Deployed the shop behind the proxy of the client.", days_ago=1)
    ollama.write = lambda statement: FACT if statement == PORT else GUESS
    cli()
    [fact] = [text for text in cli.texts("facts") if "8410" in text]
    assert GUESS in cli.texts("drops")
    with_news = f"{fact} Backups now go to /srv/cold."
    for role in ("user", "note"):
        assert due(cli, tmp_path, role, f"{fact}\n{GUESS}\n{with_news}") == [fact, GUESS, with_news]
    assert due(cli, tmp_path, "assistant", f"{GUESS}\n{with_news}") == [GUESS, with_news]


@pytest.mark.parametrize("role", ["user", "assistant"])
@pytest.mark.parametrize("text", ["config.py:12  holds the database URL", "shape  is (3, 4) after the reshape"])
def test_a_line_in_columns_is_not_our_listing(cli, tmp_path, role, text):
    assert due(cli, tmp_path, role, text) == [text]


def test_a_listings_citation_is_known_without_the_store(cli, tmp_path):
    listing = f'7  kiln  {GUESS}\nhard-tokens: invented: "203.0.113.24"\n2026-03-02.md:4  Deployed the shop.'
    assert not [text for text in due(cli, tmp_path, "user", listing) if "Deployed" in text]


@pytest.mark.parametrize("runs", [1, 2])
def test_a_pasted_report_is_an_echo_from_its_first_line_to_its_last(cli, ollama, note, picks_all, tmp_path, runs):
    note(PORT)
    for _ in range(runs):
        cli()
    before, after = "The office is in Ghent.", "Backups now go to /srv/cold."
    assert due(cli, tmp_path, "note", f"{before}\n{cli('report').stdout}\n{after}") == [before, after]
