"""Structure that says a line is not so, not yet, or not the writer's own word."""

import pytest

from tests.agents import converse

POOL = "The pooler runs in transaction mode on port 6432"
LONG = "Second try at a connection pooler in front of the primary database of the shop"


@pytest.mark.parametrize(
    ("above", "subject"),
    [
        ("## Issues fixed", "Issues fixed"),
        ("## In progress", "In progress"),
        ("## Work to be done", "Work to be done"),
        ("## Tried and failed\n### Transaction mode pooler", "Tried and failed"),
        ("## Goals\n### Gateway\n#### Staging", "Goals – Gateway – Staging"),
        ("## ✗ Pooler", "✗ Pooler"),
        ("- Pooler ❌\n ", "Pooler ❌"),
        (f"## {LONG} (failed)", f"{LONG} (failed)"),
        (f"## {LONG} (with Dana)", LONG),
        ("**Rejected ideas**\n\nGateway:", "Rejected ideas – Gateway"),
        ("## Gateway\nStatus: Draft\n", "Gateway – Status: Draft"),
    ],
)
def test_a_quote_says_how_far_the_thing_has_got(kept, above, subject):
    gap = " " if above.endswith(" ") else "\n"
    assert kept(f"{above}{gap}- {POOL}\n")[-1] == f"{subject}: {POOL}"


@pytest.mark.parametrize(
    "above",
    [
        "## Moved the old racks to the basement\n### Gateway settings of the shop and of its stores",
        "## Merging the two shops (failed)\n### Lessons\n#### Gateway settings of the shop and of its stores",
        "**Rejected ideas**\n\nQueue:\n- Celery\n\nGateway:",
        "**Rejected ideas**\n\n**Gateway**",
        "**Rejected: Redis**\n\nThe gateway is on birch.",
    ],
)
def test_a_standing_does_not_reach_what_it_is_not_about(kept, above):
    quote = kept(f"{above}\n- {POOL}\n")[-1]
    assert not any(word in quote for word in ("old", "failed", "Rejected"))


def test_a_fix_is_not_called_fixed_twice(kept):
    assert kept(f"## Issues fixed\n- Fix: {POOL}\n") == [f"Fix: {POOL}"]


def test_an_option_in_bold_heads_its_paragraph(kept):
    assert kept(f"**Option A: a pooler**\n\n{POOL}.\n")[-1] == f"Option A: a pooler: {POOL}."


@pytest.mark.parametrize("above", ["**Rejected: Redis**\n\n", "Rejected by Dana:\n> Use Redis.\n\n> "])
def test_a_verdict_on_one_thing_does_not_head_the_next_paragraph(kept, above):
    assert kept(f"{above}{POOL}.\n")[-1] == f"{POOL}."


def test_what_follows_a_strike_is_a_fact(kept):
    assert kept(f"- ~~The export runs as root. The API listens on port 8080.~~ {POOL}.\n") == [f"{POOL}."]


@pytest.mark.parametrize("amount", ["<s>", "~~5"])
def test_two_marks_that_only_open_strike_nothing(kept, amount):
    sentences = [f"The export waits {amount} seconds for a reply.", f"The backup sleeps {amount} seconds each round."]
    assert kept(f"- {' '.join(sentences)}\n") == sentences


def test_a_block_quote_keeps_whose_words_it_is(kept):
    own = "Backups run on birch every night."
    texts = kept(f"The supplier of the gateway claims:\n\n> {POOL}.\n\n{own}\n")
    assert texts[-2:] == [f"The supplier of the gateway claims: {POOL}.", own]


@pytest.mark.parametrize(
    "struck",
    [
        "~~The export runs as root. The backup needs Postgres 14. Staging is on birch.~~",
        "**~~The backup needs Postgres 14.~~**",
        "[x] ~~The backup needs Postgres 14.~~",
        "<del>The backup needs <b>Postgres 14</b>.</del>",
        "~~The build in ~/kiln takes ~5 minutes.~~",
        "For staging: ~~the database is MySQL. The proxy is nginx.~~",
    ],
)
def test_struck_sentences_are_no_facts(kept, struck):
    assert kept(f"- {struck}\n- {POOL}\n") == [POOL]


@pytest.mark.parametrize(
    "text",
    [
        "The API listens on port ~~8080~~ 8410.",
        "Our carrier is ~~Acme Inc.~~ Globex since the merger.",
        "The backup takes ~~5 minutes.",
        "A prompt begins with `<s>` here.",
    ],
)
def test_a_sentence_that_is_not_struck_whole_stays(kept, text):
    assert kept(f"- {text}\n") == [text]


@pytest.mark.parametrize(
    ("later", "is_shown"),
    [
        ("  and is on the\n  host birch\n  - wrong", True),
        ("  - UPDATE: any will do", True),
        ("  - wrong", True),
        ("  - Update the docs", False),
        ("- wrong", False),
    ],
)
def test_the_judge_is_shown_a_bullet_that_amends_its_parent(cli, ollama, note, picks_all, later, is_shown):
    note().write_text(f"- {POOL}\n{later}\n")
    cli()
    assert any(POOL in each and later.rpartition("- ")[2] in each for each in ollama.prompts("judge")) == is_shown


def test_words_that_a_prompt_cites_are_not_the_persons_rule(cli, ollama, home):
    rule = "Use tabs for indentation in every project from now on."
    converse("a", home / "kiln", ("user", f"> {rule}\n\nWhere did you get that from?"))
    cli()
    assert (cli.texts("facts"), cli.texts("review")) == ([], [rule])


@pytest.mark.parametrize(
    "restriction", ["except on the replica", "but not on Fridays", "(staging only)", "Only at night"]
)
@pytest.mark.parametrize("between", ["", "  - Dana set it up in the first week\n"])
def test_a_bullet_is_never_kept_without_the_restriction_under_it(kept, restriction, between):
    quotes = kept(f"- {POOL}.\n{between}  - {restriction}\n")
    assert [each for each in quotes if "Dana" not in each] == [f"{POOL} – {restriction}"]


@pytest.mark.parametrize("form", ["{}\n{}", "{}\n\n{}", "{} {}", "- {}\n- {}"])
@pytest.mark.parametrize("answer", ["No, because the licence forbids it.", "A: Only the small one on birch."])
def test_an_answer_in_a_note_keeps_its_question(kept, form, answer):
    question = "Can we host a Redis for customers?"
    assert kept(form.format(question, answer)) == [f"{question} {answer}"]


def test_a_scope_reaches_past_two_short_headings(kept):
    assert kept(f"## Staging\n### Databases\n#### Gateway\n- {POOL}\n") == [f"Staging – Databases – Gateway: {POOL}"]


@pytest.mark.parametrize(
    "child",
    [
        "but why not on 443?",
        "but Dana is out today",
        "Only on birch. Loom has none.",
        "Only on birch:\n    - 5 clients",
    ],
)
def test_other_bullets_under_it_stay_apart(kept, child):
    assert kept(f"- {POOL}\n  - {child}\n")[0] == POOL


def test_a_reason_is_no_answer_to_another_question(kept):
    fact = "Because of the audit, logs are kept for 400 days."
    assert kept(f"- Who owns the zone?\n- {fact}\n") == [fact]
