"""What goes with a forgotten fact, and what stays."""

import json

import pytest

ROWS = "| Customer account | Contact person |\n|---|---|\n| Moss Ltd | Zebulon Quist |\n| Fern Inc | Odile Marsh |"
GONE, STAYS = "The lawyer for all contracts is Zebulon Quist.", "Odile Marsh signs off every invoice over $500."
QUESTION = "Who looks after the paperwork of the Moss account?"


@pytest.fixture
def read(cli, ollama, picks_all, tmp_path):
    def run(text, name="2026-01-01.md"):
        (path := tmp_path / name).write_text(text)
        cli("--episodes", path, "--again")

    return run


def talk(*messages):
    roles = ["assistant", "user"] * len(messages)
    return "".join(
        json.dumps({"role": role, "text": text, "project": "kiln"}) + "\n"
        for role, text in zip(roles, messages, strict=False)
    )


def forget(cli, word):
    [fact] = [each for each in cli.json("facts") + cli.json("review") if word in each["text"]]
    cli("forget", fact["id"], "--yes")


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        f"People on the Moss account:\n- {GONE}\n- {STAYS}",
        f"- The Moss account is run from Ghent.\n  - {GONE}\n  - {STAYS}",
        f"## Moss account\n- {GONE}\n- {STAYS}",
    ],
    ids=["table", "lead-in", "parent", "heading"],
)
def test_the_facts_beside_it_stay(cli, read, store_file, text):
    read(text)
    others = [each for each in cli.texts("facts") if "Zebulon" not in each]
    forget(cli, "Zebulon")
    assert cli.texts("facts") == others != []
    read(text)
    assert cli.texts("facts") == others
    assert b"zebulon" not in store_file.read_bytes().lower()


def test_the_rows_beside_an_edited_one_stay(cli, read):
    read(ROWS)
    cli("edit", cli.json("facts", "Zebulon")[0]["id"], "The contact person of that customer account is Zebulon.")
    forget(cli, "Zebulon")
    assert cli.texts("facts") == ["Customer account: Fern Inc; Contact person: Odile Marsh"]


def test_another_answer_to_its_question_stays(cli, read, store_file):
    read(talk(QUESTION, GONE), "one.jsonl")
    read(talk(QUESTION, STAYS), "other.jsonl")
    forget(cli, "Zebulon")
    assert cli.texts("facts") + cli.texts("review") == [f'Asked "{QUESTION}": {STAYS}']
    assert b"zebulon" not in store_file.read_bytes().lower()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Zebulon Quist has the keys to these rooms:\n- the attic\n- the cellar", "note.md"),
        ("Zebulon Quist, who has an office next to the station, is the\nlawyer for all contracts.", "note.md"),
        (talk("Is Zebulon Quist the lawyer for all contracts?", "Yes, for all of the contracts."), "talk.jsonl"),
    ],
    ids=["list", "wrapped", "question"],
)
def test_its_words_go_from_all_its_lines(cli, read, store_file, text, name):
    read(text, name)
    forget(cli, "Zebulon")
    assert b"zebulon" not in store_file.read_bytes().lower()


def test_facts_that_quote_it_as_their_subject_go_too(cli, read, store_file):
    read(f"- {GONE}\n  - Invoices are due within 14 days.\n- {STAYS}")
    cli("forget", next(each["id"] for each in cli.json("facts") if each["text"] == GONE), "--yes")
    assert cli.texts("facts") == [STAYS]
    assert b"zebulon" not in store_file.read_bytes().lower()


@pytest.mark.parametrize(
    ("line", "masked_then"),
    [
        ("The password for Zebulon's staging database is Tr0ub4dor77x today.", None),
        ("Zebulon's API key is sha256-hashed in the users table.", "Zebulon's API key is [secret] in the users table."),
        ("Zebulon's report breaks if you pass `result$res`.", "Zebulon's report breaks if you pass `[secret]`."),
    ],
)
def test_a_line_stays_forgotten_when_it_is_masked_differently(cli, read, store_file, monkeypatch, line, masked_then):
    with monkeypatch.context() as then:
        then.setattr("episodes.secrets._secrets", lambda *_: [])
        read(f"- {masked_then or line}\n- {STAYS}")
        forget(cli, "Zebulon")
    read(f"- {line}\n- {STAYS}")
    assert b"zebulon" not in store_file.read_bytes().lower()


@pytest.mark.parametrize("pair", [("Database: MySQL", "Database: Postgres"), ("数据库是MySQL。", "数据库是Postgres。")])
def test_a_fact_of_few_words_is_gone_from_the_reason_that_named_it(cli, ollama, night, pair):
    ollama.compare, ollama.related_as = lambda *_: 0.99, lambda *_: "Changed"
    [older], [newer] = night(0, pair[0]), night(1, pair[1])
    assert "MySQL" in cli("why", newer).stdout
    cli("forget", older, "--yes")
    assert "MySQL" not in cli("why", newer).stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ROWS, ROWS.replace("Ltd |", "Ltd      |")),
        (f"- {GONE}", f"1. {GONE}"),
        (f"- {GONE}", f"- {GONE.replace('Zebulon Quist', '[[Zebulon Quist]]')}"),
        (f"- {GONE}", f"- **{GONE}**"),
    ],
    ids=["aligned", "numbered", "linked", "bold"],
)
def test_a_line_stays_forgotten_in_other_markup(cli, read, store_file, before, after):
    read(before)
    forget(cli, "Zebulon")
    read(after)
    assert b"zebulon" not in store_file.read_bytes().lower()


def test_a_forgotten_line_is_read_once_its_sign_is_put_right(cli, read):
    read("The freezer is kept at 18 degrees.")
    forget(cli, "freezer")
    read("The freezer is kept at -18 degrees.")
    assert cli.texts("facts") == ["The freezer is kept at -18 degrees."]


def test_a_row_takes_along_what_it_was_before_its_table_had_another_column(cli, read, store_file):
    read("| Lawyer | Fee |\n|---|---|\n| Zebulon | 400 |")
    read("| Lawyer | Where | Fee |\n|---|---|---|\n| Zebulon | Ask for him at the front desk | 400 |")
    assert cli.texts("review") == []
    forget(cli, "Zebulon")
    assert b"zebulon" not in store_file.read_bytes().lower()


@pytest.mark.parametrize("is_said_twice", [False, True])
def test_a_proposal_waits_only_while_a_log_backs_its_rival(cli, night, tmp_path, is_said_twice):
    old, new = "The API listens on port 8410.", "The API listens on port 9000."
    [fact] = night(0, old)
    if is_said_twice:
        night(1, old)
    cli("approve", fact)
    night(2, new)
    assert cli.texts("review") == [new]
    cli("forget", "--episode", tmp_path / "kiln/2026-01-01.md", "--yes")
    assert (cli.texts("facts"), cli.texts("review")) == (([old], [new]) if is_said_twice else ([new], []))
    if is_said_twice:
        cli("approve", cli.json("review")[0]["id"])
        assert cli.texts("facts") == [new]


def test_only_the_latest_proposal_takes_over_from_a_forgotten_fact(cli, night):
    [fact] = night(0, "The API listens on port 8410.")
    cli("approve", fact)
    night(1, "The API listens on port 9000.")
    night(2, "The API listens on port 9100.")
    cli("forget", fact, "--yes")
    assert cli.texts("facts") == ["The API listens on port 9100."]
