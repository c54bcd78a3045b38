"""What code decides about two facts, what it asks of a judge, and how far it trusts the answer."""

from dataclasses import replace

import pytest

from consolidator.memory.reconcile.relation import relate
from consolidator.verify.judges.comparing import Opinion
from tests.scripted_ollama import finished

SAME, CHANGED, DIFFERENT = Opinion(1, 0), Opinion(0, 1), Opinion(0, 0)
HEADING = "Label printer rollout – Warehouse network settings"
BOTH_TRUE = [
    ("Plan A costs $10 a month.", "Plan B costs $25 a month."),
    ("The timeout before login is 30 seconds.", "The timeout after login is 600 seconds."),
    ("The user quota is 5 GB.", "The quota is 500 GB."),
    ("Backups must be encrypted.", "Backups may be encrypted."),
    ("Data is copied from the primary to the replica.", "Data is copied to the primary from the replica."),
    ("Redis 用于保存登录会话。", "Redis 的内存告警发到运维群。"),
    ("The app needs DATABASE_URL.", "The app needs REDIS_URL."),
    ("The app needs the variable DATABASE_URL.", "The app needs the variable REDIS_URL."),
    ("The build requires `cmake`.", "The build requires `ninja`."),
    ("Logging is disabled in worker.py.", "Logging is disabled in cron.py."),
    ("The office is closed on 2027-02-01.", "The office is closed on 2027-03-08."),
    ("The kiln log is mailed to Noor.", "The kiln log is mailed to Noor as one zipped weekly attachment."),
    ("Kiln: the API listens on port 8080", "Loom: the API listens on port 9090"),
]
CHANGES = [
    ("订单服务使用 Redis 做缓存。", "订单服务不再使用 Redis 做缓存。"),
    ("服务监听端口 8080。", "服务现在监听端口 9090。"),
    ("The default branch is master.", "The default branch is now main."),
    ("The frontend uses npm.", "The frontend switched from npm to pnpm."),
    ("The artifact bucket is public.", "The artifact bucket is now private."),
    ("The docs will be moved to the wiki.", "The docs were moved to the wiki."),
    (f"{HEADING}: the queue is public", f"{HEADING}: the queue is now private"),
]
MAY_BE_CHANGES = [
    ("The database is MySQL.", "The database is Postgres."),
    ("The standup is on Monday.", "The standup is on Tuesday."),
    ("Dana is the tech lead.", "Sam is the tech lead."),
    (f"{HEADING}: the spooler listens on port 631", "Tuesday's debugging: the spooler listens on port 9100"),
]
REWORDED_CHANGES = [
    ("The kiln inspection is on Fridays.", "We have the kiln inspected every Wednesday."),
    ("Glaze orders: at most 40 kg", "One order of glaze can be up to 65 kg."),
    ("The database is MySQL.", "We migrated the database to Postgres last week because of replication lag."),
    ("Las facturas se envían los lunes.", "Envío de cada factura: el jueves."),
]
DOUBTFUL_CHANGE = "Datenbank: MySQL", "Die Datenbank ist jetzt Postgres."


@pytest.mark.parametrize("pair", BOTH_TRUE)
def test_no_judge_can_retire_or_merge_what_reads_as_two_facts(pair):
    assert relate(*pair, lambda _: DIFFERENT) == "unrelated"
    for opinion in (SAME, CHANGED, None):
        assert relate(*pair, lambda _, opinion=opinion: opinion) in {"unrelated", "unclear"}


@pytest.mark.parametrize(
    ("frame", "values"),
    [
        ("The build requires Python {}.", ["3.11", "3.12"]),
        ("Upload limit: {} MB per file.", [10, 20]),
        ("The API listens on port {} with no TLS.", [8410, 9000]),
        ("The API is available on port {}.", [8410, 9000]),
        ("The image is based on Debian {}.", [11, 12]),
        ("Backups are stored in {}.", ["/srv/a", "/srv/b"]),
        ("The API is running on {}.", ["10.0.0.1", "10.0.0.2"]),
        ("The launch is on {}.", ["2027-02-01", "2027-03-08"]),
        ("The launch is scheduled for {}.", ["2027-02-01", "2027-03-08"]),
        ("Deploys are frozen until {}.", ["24 December", "31 December"]),
        ("The limit is {}.", ["10MB", "25MB"]),
        ("The API is listening on {}.", [8410, 9000]),
        ("The dashboard is available at {}.", ["https://a.example.org", "https://b.example.org"]),
        ("The config is loaded from {}.", ["/etc/a.toml", "/etc/b.toml"]),
        ("When it is ready, the certificate expires on {}.", ["2027-02-01", "2027-03-08"]),
        ("There is a limit of {}.", ["10MB", "25MB"]),
        ("Backups are kept for {} days.", [30, 90]),
        ("The log file is set to `{}`.", ["audit.log", "debug.log"]),
        ("Access is limited to {}.", ["10.0.0.5", "10.0.0.9"]),
        ("The database is Postgres {}.", [15, 16]),
        ("The entry point is the file `{}`.", ["main.py", "cli.py"]),
    ],
)
def test_code_alone_supersedes_where_there_is_room_for_one_value(frame, values):
    assert relate(*map(frame.format, values), lambda _: DIFFERENT) == "changed"


@pytest.mark.parametrize(
    ("frame", "values"),
    [
        ("There is a race condition in `{}`.", ["sync.py", "cache.py"]),
        ("There is a script `{}`.", ["sync.py", "cache.py"]),
        ("The API is rate limited on {}.", ["/login", "/search"]),
        ("Secrets are masked in `{}`.", ["audit.log", "debug.log"]),
        ("Deploys are frozen on {}.", ["24 December", "31 December"]),
        ("The cluster is tested with Postgres {}.", [15, 16]),
        ("Logins are blocked from {}.", ["10.0.0.5", "10.0.0.9"]),
        ("The image is missing `{}`.", ["libssl", "libffi"]),
    ],
)
def test_a_state_that_can_hold_for_many_values_is_put_to_the_judge_and_retires_nothing(frame, values):
    older, newer = map(frame.format, values)
    assert relate(older, newer, lambda _: DIFFERENT) == "unrelated"
    assert relate(older, newer, lambda _: CHANGED) == "unclear"


@pytest.mark.parametrize("pair", CHANGES)
def test_a_change_in_other_words_takes_a_trusted_judge(pair):
    assert relate(*pair, lambda _: CHANGED) == "changed"
    for opinion in (DIFFERENT, Opinion(0, 1, is_trusted=False), None):
        assert relate(*pair, lambda _, opinion=opinion: opinion) in {"unrelated", "unclear"}


@pytest.mark.parametrize("pair", MAY_BE_CHANGES)
def test_another_value_with_no_word_of_a_change_is_a_proposal(pair):
    assert relate(*pair, lambda _: CHANGED) == "unclear"


def test_a_faint_doubt_is_enough_where_only_the_name_of_a_value_differs():
    assert relate(*MAY_BE_CHANGES[0], lambda _: Opinion(0, 0.1)) == "unclear"
    assert relate("The build needs cmake.", "The build needs ninja.", lambda _: Opinion(0, 0.1)) == "unrelated"


@pytest.mark.parametrize("pair", REWORDED_CHANGES)
def test_some_doubt_is_enough_where_the_trained_model_sees_two_values_for_one_thing(pair):
    assert relate(*pair, lambda _: Opinion(0, 0.29)) == "unclear"
    assert relate(*pair, lambda _: CHANGED) == "unclear"
    assert relate(*pair, lambda _: DIFFERENT) == "unrelated"


@pytest.mark.parametrize(
    "pair",
    [
        ("Glaze orders are approved by Noor.", "Clay orders are approved by Ines."),
        ("The kiln report is sent on Mondays.", "The kiln report is written in German."),
    ],
)
def test_some_doubt_holds_no_lookalike_back(pair):
    assert relate(*pair, lambda _: Opinion(0, 0.29)) == "unrelated"


def test_a_change_in_few_of_the_same_words_waits_for_review(cli, ollama, night):
    ollama.compare, ollama.related_as = lambda *_: 0.3, lambda *_: "Changed"
    older, newer = REWORDED_CHANGES[-1]
    night(0, older)
    night(1, newer)
    assert (cli.texts("facts"), cli.texts("review")) == ([older], [newer])


@pytest.mark.parametrize(("chance", "is_held"), [(0.99, True), (0.9, False)])
def test_a_doubtful_change_waits_if_it_surely_answers_the_older_facts_question(cli, ollama, night, chance, is_held):
    ollama.compare, ollama.related_as = lambda *_: 0.3, lambda *_: "Changed"
    ollama.question_of = lambda _: "Which database is used?\nIt is MySQL."
    ollama.answers = lambda **_: chance
    older, newer = DOUBTFUL_CHANGE
    night(0, older)
    night(1, newer)
    assert cli.texts("review") == ([newer] if is_held else [])
    assert older in cli.texts("facts")
    assert ollama.prompts("question") == [f"Note: {older}"]
    assert ollama.prompts("answer") == [f"Question: Which database is used?\nNote: {newer}"]


@pytest.mark.parametrize(("at", "reply"), [("question", " "), ("answer", "Ja")])
def test_a_judge_that_cannot_be_questioned_leaves_the_pair_to_a_person(cli, ollama, night, at, reply):
    ollama.compare, ollama.related_as = lambda *_: 0.3, lambda *_: "Changed"
    ollama.fault = lambda http, stage, request: stage == at and http.reply(finished(reply))
    for day, fact in enumerate(DOUBTFUL_CHANGE):
        night(day, fact)
    assert (*cli.texts("facts"), *cli.texts("review")) == DOUBTFUL_CHANGE


def test_a_question_that_rambles_on_holds_no_fact_up(cli, ollama, night):
    ollama.compare, ollama.related_as = lambda *_: 0.3, lambda *_: "Changed"
    cut_off = finished("Which of the", done_reason="length")
    ollama.fault = lambda http, stage, request: stage == "question" and http.reply(cut_off)
    for day, fact in enumerate(DOUBTFUL_CHANGE):
        night(day, fact)
    assert (len(ollama.prompts("answer")), set(cli.texts("facts"))) == (1, set(DOUBTFUL_CHANGE))


@pytest.mark.parametrize(
    ("opinion", "relation"),
    [(Opinion(0, 0.001), "unrelated"), (Opinion(0, 0.8), "unclear"), (Opinion(0, 0.3, is_trusted=False), "unrelated")],
)
def test_no_question_is_written_for_a_clear_pair_or_by_a_judge_that_failed_calibration(opinion, relation):
    opinion = replace(opinion, answer_one_question=lambda: pytest.fail("asked"))
    assert relate(*DOUBTFUL_CHANGE, lambda _: opinion) == relation


@pytest.mark.parametrize(("detail", "relation"), [("", "unclear"), (", with one nightly dump" * 4, "unrelated")])
def test_no_question_is_written_for_a_long_fact(monkeypatch, detail, relation):
    monkeypatch.setattr("consolidator.memory.reconcile.rivalry.rivalry", lambda *_: 0.3)
    opinion = Opinion(0, 0.3, answer_one_question=lambda: 1)
    assert (
        relate(f"The shop database is MySQL{detail}.", "The shop database is Postgres.", lambda _: opinion) == relation
    )


def test_a_shared_heading_neither_makes_a_likeness_nor_hides_one():
    def never(pair):
        raise AssertionError(pair)

    port = f"{HEADING}: the spooler listens on port"
    assert relate(f"{port} 631", f"{HEADING}: labels are printed in colour", never) == "unrelated"
    assert relate(f"{port} 631", f"{port} 9100", never) == "changed"


@pytest.mark.parametrize("pair", [CHANGES[1], CHANGES[3], CHANGES[5]])
def test_a_night_retires_what_the_judge_calls_changed(cli, ollama, night, pair):
    ollama.compare, ollama.related_as = lambda *_: 0.99, lambda *_: "Changed"
    night(0, pair[0])
    night(1, pair[1])
    assert (cli.texts("facts"), len(ollama.prompts("reconcile"))) == ([pair[1]], 1)


def test_five_wordings_of_one_decision_are_one_fact(cli, ollama, night):
    ollama.compare, ollama.related_as = lambda *_: 0.99, lambda *_: "Same"
    night(
        0,
        "We decided to store sessions in Postgres.",
        "Sessions are stored in Postgres.",
        "Postgres is the session store.",
        "The team chose Postgres for keeping sessions.",
        "Session data lives in the Postgres database.",
    )
    [fact] = cli.json("facts")
    assert len(fact["citations"]) == 5


def test_a_value_is_found_behind_many_facts_that_share_its_words(cli, night):
    night(0, "The API listens on port 8080.")
    night(1, *(f"Worker {n} of the API listens on its own port." for n in range(2, 132)))
    night(2, "The API listens on port 9090.")
    facts = cli.texts("facts")
    assert (len(facts), [text for text in facts if text.startswith("The")]) == (131, ["The API listens on port 9090."])


def test_like_facts_that_the_judge_has_no_turn_for_hold_no_change_back(cli, ollama, night):
    others = [f"The {kind} gateway listens on port {5000 + n}." for n, kind in enumerate(["chat", "mail", "photo"])]
    ollama.compare = lambda older, newer: 0.99 if "7001" in older and "7002" in newer else 0.001
    ollama.related_as = lambda *_: "Changed"
    night(0, *others, "The gateway listens on port 7001.")
    night(1, changed := "The gateway now listens on port 7002.")
    assert (cli.texts("facts"), cli.texts("review")) == (sorted([*others, changed]), [])


def test_a_judge_is_calibrated_once_and_only_when_there_is_something_to_ask(ollama, night):
    night(0, "The bucket is public.", "The office is in Ghent.")
    assert ollama.prompts("pair-decoy") == []
    night(1, "The bucket is now private.")
    night(2, "The office is now in Lille.")
    assert len(ollama.prompts("pair-decoy")) == 8


def test_a_judge_that_fails_on_pairs_only_makes_proposals(cli, ollama, night):
    ollama.compare, ollama.compare_decoy = lambda *_: 0.99, lambda answer: "same"
    old = ["Odile maintains the billing module.", "The bucket is public."]
    new = ["The billing module is maintained by Odile.", "The bucket is now private."]
    night(0, *old)
    night(1, *new)
    assert (cli.texts("facts"), cli.texts("review")) == (old, new)
    assert any("only makes proposals" in warning for warning in cli.json("report")["warnings"])


def test_a_judge_that_is_not_sure_holds_nothing_back_by_itself():
    pair = "Glaze recipes are stored in grams.", "Glaze recipes are now displayed in ounces."
    assert [relate(*pair, lambda _, p=p: Opinion(0, p)) for p in (0.6, 0.95)] == ["unrelated", "unclear"]
