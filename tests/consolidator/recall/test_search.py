import sqlite3
from contextlib import closing

import pytest

from consolidator.recall.search import find_facts
from consolidator.verify.checks import vocabulary
from store.claims import Filter
from store.database import open_store

GATEWAY = "The gateway has a timeout of 30 seconds."
GATE = "The gate of the yard is locked at any time."
FERRY = "The ferry to Föhr is booked at ferry.example.com."
FOH = "The FOH desk is listed at example.com."
VERSIONS = "The shop pins glaze v0.4.2.", "The loom needs yarn v0.4.", "The mill runs grain v0.41."
CACHE = "The shop keeps sessions in Memcached."
WORDY = f"{CACHE} Who calls that venerable?"  # one line, of which the question gives no fact
REDIS = "The queue runs on Redis."
OLD, NEW = "The API listens on port 7100.", "The API listens on port 7250."
NOT_ALL = "No fact has all the words."


@pytest.fixture(params=["indexed", "not yet indexed"])
def index(request, monkeypatch):
    """What came after the last run is found just the same."""
    if request.param != "indexed":
        monkeypatch.setattr("consolidator.recall.indexing.add_words", lambda store: None)


def test_a_start_finds_longer_words_after_the_whole_word(learn, found, index, either_store):
    learn(GATE, GATEWAY, FOH, FERRY, *VERSIONS, "The backup starts at 03:00.")
    assert found("gate") == found("time") == ([GATE, GATEWAY], [])
    assert found("foh") == ([FOH, FERRY], [])
    assert found("v0.4") == ([VERSIONS[1], VERSIONS[0]], [])
    assert sorted(found("example.com")[0]) == [FOH, FERRY]
    assert found("locks")[0] == [GATE]
    assert found("ateway")[0] == [GATEWAY]


def test_digits_are_exact(learn, found):
    near, exact = "The mirror is at 192.0.2.71.", "The printer is at 192.0.2.7."
    learn(near, exact, OLD, "The upload limit is 25MB.")
    assert found("192.0.2.7") == ([exact], [])
    assert found("710") == found("7101") == found("2.0.2.7") == ([], [])
    assert found("25 MB")[0] == found("25")[0] == ["The upload limit is 25MB."]


def test_a_setting_is_found_in_prose_too(learn, found):
    facts = ["The importer's mode is dry-run on Sundays.", "The exporter starts with mode=dry-run."]
    learn(*facts)
    assert sorted(found("mode=dry-run")[0]) == sorted(facts)


def test_a_typo_finds_the_near_word_and_says_so(learn, found, index, either_store):
    learn(GATEWAY, CACHE, REDIS, FERRY)
    assert found("gatway") == ([GATEWAY], ['"gatway" was read as "gateway".'])
    assert found("Memcahced") == ([CACHE], ['"memcahced" was read as "memcached".'])
    assert found("queue tedis") == ([REDIS], ['"tedis" was read as "redis".'])
    assert found("merry queue") == ([REDIS], [NOT_ALL])  # an English word is taken as meant


def test_the_quick_look_at_the_dictionary_agrees_with_loading_it():
    loaded = vocabulary._dictionary()
    words = [*sorted(loaded)[::5_000], "gatway", "ateway", "london", "föhr", "x" * 300]
    assert [word in vocabulary._unloaded() for word in words] == [word in loaded for word in words]


def test_a_partial_match_says_so(cli, learn, found):
    learn(FERRY, REDIS, CACHE)
    texts, remarks = found("ferry redis")
    assert (sorted(texts), remarks) == ([FERRY, REDIS], [NOT_ALL])
    assert cli("facts", "ferry", "redis").stdout.startswith(f"{NOT_ALL}\n")
    assert found("queue redis") == ([REDIS], [])


def test_an_old_value_leads_to_the_one_that_replaced_it(cli, learn, found, index):
    other = "The mail relay has port 2525."
    learn(OLD, other)
    learn("The API listens on port 7200.")
    learn(NEW)
    told = f"7100 was replaced by 7250, in fact {cli.json('facts', '7250')[0]['id']}."
    assert found("port 7100") == ([NEW, other], [NOT_ALL, told])
    assert found("7100") == ([NEW], [told])
    assert found("api port") == ([NEW], [])
    assert found("7100", "--as-of", "2026-01-01") == ([OLD], [])
    assert found("7100", "--retired") == ([OLD, NEW], [told])


def test_an_old_word_leads_to_the_fact_that_replaced_it(learn, found):
    learn(REDIS)
    learn(moved := "The queue now runs on Valkey.")
    assert found("redis") == ([moved], ['A fact with "redis" was replaced by fact 2.'])


def test_a_projects_name_finds_its_facts(cli, learn, found):
    spelled = "The queue sends orders to the ferry."
    learn(CACHE, OLD, project="ferry-desk")
    learn(spelled, "The mill listens on port 9000.")
    assert set(found("ferry-desk")[0]) == {CACHE, OLD}
    assert found("ferry") == ([spelled, OLD, CACHE], [])
    assert found("ferry-desk port") == ([OLD], [])
    cli("projects", "rename", "kiln", "oven2")
    assert found("oven2 port") == (["The mill listens on port 9000."], [])


def test_either_apostrophe_finds_both(cli, learn, found):
    learn(CACHE, REDIS, GATE)
    mine = ["I've moved Sam's desk, so don't knock.", "I’ve sold Sam’s lathe, so don’t ask."]
    for claim_id, text in enumerate(mine, 1):
        cli("edit", claim_id, text)
    for typed in ("I've", "don't", "Sam's"):
        assert found(typed) == found(typed.replace("'", "’")) == (mine[::-1], [])


def test_quotes_are_searched_after_the_facts(learn, found, index):
    learn(own := "The venerable mill starts at boot.")
    learn(WORDY)
    assert found("venerable") == ([own, CACHE], [])


def test_the_quote_of_a_repeat_finds_its_fact(learn, found, index):
    learn(CACHE)
    learn(WORDY)
    assert found("venerable") == ([CACHE], [])


def test_drops_and_retired_facts_are_found_only_when_asked_for(cli, learn, found, ollama, either_store):
    ollama.judge = lambda claim, model: 0.01 if "Memcached" in claim else 0.99
    learn(CACHE, REDIS, GATE)
    cli("reject", cli.json("facts", "redis")[0]["id"])
    for query in ("memcached", "memcahced", "redis", "reddis", "edis"):
        assert found(query) == ([], [])
    assert set(found("memcached", "--drops")[0]) == {CACHE}
    assert found("redis", "--retired") == ([REDIS], [])
    assert found("redis", "--drops") == found("memcached", "--retired") == ([], [])
    assert found("--retired")[0] == [REDIS, GATE]
    assert f"[retracted] {REDIS}" in cli("facts", "redis", "--retired").stdout
    assert f"[dropped] {CACHE}" in cli("facts", "memcached", "--drops").stdout


@pytest.mark.parametrize("flags", [(), ("--drops", "--retired")])
def test_nothing_of_another_project_shows(learn, found, index, flags):
    learn(GATEWAY, OLD, project="ferry")
    learn(NEW, project="ferry")
    learn(REDIS)
    for query in ("gateway", "gatway", "gate", "ateway", "7100", "7250", "ferry"):
        assert found(query, *flags)[0]
        assert found(query, "--project", "kiln", *flags) == ([], [])


def test_within_a_project_the_quotes_of_everywhere_are_not_searched(learn, found):
    learn(WORDY, project="everywhere")
    assert found("venerable")[0] == found("memcached", "--project", "everywhere")[0] == [CACHE]
    assert found("venerable", "--project", "everywhere") == ([], [])


def test_an_archived_project_is_not_searched(cli, learn, found):
    learn(OLD)
    learn(NEW)
    cli("archive", "kiln")
    assert found("port 7100", "--retired", "--drops") == ([], [])


def test_odd_queries_are_only_text(cli, learn, found, either_store):
    learn(share := "The disk is 90% full → add one.", chinese := "数据库每天备份一次。", GATE)
    assert found("%")[0] == found("→")[0] == [share]
    assert found("备份")[0] == found("库")[0] == [chinese]
    for query in ("zzzz", "_", "\\", "'; DROP TABLE claims; --x", "\U0010ffff" * 3):
        assert cli("facts", query).stdout == "No fact matches.\n"
    assert found("gate " * 200) == ([GATE], ["Only the first 500 characters were searched for."])


def test_pages_follow_one_another_and_a_cut_list_says_so(learn, found, store_file, monkeypatch):
    learn(GATEWAY, GATE, "The gatekeeper of the mill is Sam.")
    with open_store(str(store_file)) as store, store.reading() as session:
        pages = [find_facts(session, "gate", Filter(limit=1, offset=n)) for n in range(4)]
    assert [row.text for page in pages for row in page] == found("gate")[0]
    monkeypatch.setattr("consolidator.recall.search.MOST_RESULTS", 2)
    assert found("gate")[1] == ["These are the best 2 of 3."]


def test_a_run_indexes_what_is_new_and_forgetting_takes_it_out(cli, learn, store_file):
    def words():
        with closing(sqlite3.connect(store_file)) as database:
            return {word for (word,) in database.execute("SELECT word FROM words")}

    learn(CACHE)
    learn(REDIS)
    assert {"memcached", "redis"} <= words()
    cli("forget", 1, "--yes")
    assert words() == {"queue", "runs", "redis"}
