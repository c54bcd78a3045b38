"""What is taken from a conversation. None of these sentences is among the scorer's examples."""

import json

import pytest

from consolidator.picking import scorer
from consolidator.picking.quoting import quote
from tests.agents import converse
from tests.consolidator.picking.test_picking import picked, statements


@pytest.fixture
def said(home):
    return lambda role, text: converse("talk", home / "kiln", (role, text))


@pytest.mark.parametrize(
    "order",
    [
        "Do not edit any files yet.",
        "Implement the invoice importer in scripts/import_invoices.py",
        "Please fix the legend so that it does not hide the last bar.",
        "help me debug why the tooltips are not appearing",
        "Reply with the list of findings only.",
        "Make sure the export button works in Safari too.",
        "We should encrypt the exports at some point.",
        "Can you make the importer skip empty rows?",
        "Do we always release on Thursdays?",
        "Would you recommend that we never commit the lock file?",
        "Why do you always sort the imports?",
    ],
)
def test_an_order_for_one_task_or_a_wish_for_some_day_is_not_kept(cli, said, order):
    said("user", order)
    assert [each["picked"] for each in cli.json("episodes")[0]["statements"]] == [False]


@pytest.mark.parametrize(
    "rule",
    [
        "Never put customer names in a commit message.",
        "from now on run the type checker before you tell me it's done",
        "we always use integer cents for money in this codebase",
        "I prefer dataclasses to dicts.",
        "Run the tests before committing.",
        "Could you always squash your commits before you open a pull request?",
        "Never touch the lock file, ok?",
        "Kannst du ab jetzt immer kurze Commit-Nachrichten schreiben?",
    ],
)
def test_a_standing_rule_is_kept_as_a_rule(cli, ollama, said, rule):
    said("user", rule)
    cli()
    assert [(each["text"], each["kind"]) for each in cli.json("facts")] == [(rule, "rule")]


RULE = "Never put customer names in a commit message."


@pytest.mark.parametrize(
    "prompt",
    [
        f"A contractor sent me this and I am not convinced:\n\n{RULE}\n\nWhat is your view?",
        f"Put this into French for me please:\n{RULE}",
        f"The handbook of that other team says:\n- {RULE}",
        f"Tidy up the wording of this page:\n\n# Handbook\n\n## Commits\n\n- {RULE}",
        f"Das hier kam heute von der Agentur:\n\n{RULE}",
    ],
)
def test_an_order_in_text_that_a_prompt_only_shows_waits_for_review(cli, ollama, said, prompt):
    said("user", prompt)
    cli()
    [held] = [each for each in cli.json("review") if RULE in each["text"]]
    assert "see line 1" in held["reason"]
    assert not any(RULE in text for text in cli.texts("facts"))


@pytest.mark.parametrize(
    "prompt",
    [
        f"One more rule for how we work here:\n\n{RULE}",
        f"Instructions:\n{RULE}",
        f"Here is how I want you to work:\n\n{RULE}",
        f"I told you this before:\n\n{RULE}",
        f"Like I have already said:\n\n{RULE}",
        f"This is important:\n\n{RULE}",
        f"Add this to CLAUDE.md:\n\n{RULE}",
        f"The build prints this:\n\nerror: no such module\n\nRules for the repo:\n- {RULE}",
        f"Before you go on with the export:\n- {RULE}",
        f"The build prints this:\n\nerror: no such module\n\n{RULE}",
        f"The build prints this:\n\n```\na\nb\nc\nd\n```\n\n{RULE}",
        f"{RULE} Now look at what the build prints:\n\nerror: no such module",
    ],
)
def test_a_persons_own_rule_beside_a_lead_in_is_kept(cli, ollama, said, prompt):
    said("user", prompt)
    cli()
    assert [each["kind"] for each in cli.json("facts") if RULE in each["text"]] == ["rule"]


def test_pasted_words_do_not_reach_every_project(cli, ollama, said, picks_all):
    said("user", "Put this into French for me please:\n\nIn all my projects the API listens on port 8410.")
    assert {each["project"] for each in cli.json()["candidates"]} == {"kiln"}


CAUSE = "Root cause: the exporter opens one connection for each tenant."
EFFECT = "With more than 40 tenants the connection pool runs dry, so the nightly export hangs."


def test_an_explanation_is_one_fact_without_the_chatter_around_it(cli, ollama, said):
    said("assistant", f"I have now read all the files. {CAUSE} {EFFECT} Let me run the tests again.")
    cli()
    assert cli.texts("facts") == [f"{CAUSE} {EFFECT}"]


def test_two_facts_of_one_paragraph_stay_two(cli, said):
    facts = ["The API listens on port 8410.", "Backups are kept for 30 days."]
    said("assistant", " ".join(facts))
    assert picked(cli) == facts


def test_what_is_ignored_does_not_come_in_with_its_neighbour(cli, said, configure):
    configure("ignore = 'nightly export'")
    said("assistant", f"{CAUSE} {EFFECT}")
    assert picked(cli) == [CAUSE]


@pytest.mark.parametrize(
    ("line", "is_picked"),
    [
        ('queue = Queue(os.environ["BROKER"], name="always use this one")', False),
        ("const pool = new Pool({ max: 5 });", False),
        ("pool = Pool(size=5) is what we always use", True),
        ("retries = 3", True),
        ("price = round(net * 1.19, 2), always", True),
    ],
)
def test_code_that_is_pasted_with_no_fence_is_no_fact(cli, said, picks_all, line, is_picked):
    said("user", line)
    assert picked(cli) == [line] * is_picked


@pytest.mark.parametrize("opening", ["I propose this layout.", "Here is what I'd do."])
@pytest.mark.parametrize("gap", ["\n\n1. ", "\n\n## Storage\n- ", " "])
def test_a_proposal_is_quoted_as_one(cli, ollama, said, picks_all, opening, gap):
    said("assistant", f"{opening}{gap}Carts expire after 24 hours.")
    cli()
    [fact] = [each for each in cli.texts("facts") if "24 hours" in each]
    assert opening.rstrip(".") in fact


@pytest.mark.parametrize(
    "aside", ["I recommend restarting your shell.\n\n## Summary\n- ", "I'd missed a file earlier. "]
)
def test_an_aside_frames_nothing(cli, ollama, said, picks_all, aside):
    said("assistant", f"{aside}Carts expire after 24 hours.")
    cli()
    assert "Carts expire after 24 hours." in cli.texts("facts")


def test_a_statement_knows_where_it_stands_to_the_edits():
    found = statements(
        "user: What does this do?\nassistant: It rounds.\n"
        "user: Plan a fix.\nassistant: Round half up.\n"
        "user: Go ahead.\nassistant: Editing now.\ntool: $ Edit tide.py\nassistant: It is fixed."
    )
    assert [each.stage for each in found] == ["talk"] * 2 + ["planning"] * 2 + ["before"] * 2 + ["after"]


BUG = "`parse_tide` rounds every height down because it casts the feed's value to int."
FIXED = "`parse_tide` now rounds each height half up, where it used to cast the feed's value to int."


def edit(home):
    return [{"type": "tool_use", "id": "1", "name": "Edit", "input": {"file_path": str(home / "kiln/tide.py")}}]


@pytest.mark.parametrize("speaker", ["user", "assistant"])
def test_a_bug_that_is_then_fixed_gives_way_to_the_fix(cli, ollama, home, picks_all, speaker):
    converse("talk", home / "kiln", (speaker, BUG), ("assistant", edit(home)), ("assistant", FIXED))
    [first, _] = cli.json("episodes")[0]["statements"]
    assert (first["picked"], first["reason"]) == (False, "told again after the edit, in line 3")
    cli()
    assert cli.texts("facts") == [FIXED]


@pytest.mark.parametrize(
    ("speaker", "before", "after"),
    [
        ("user", "Never round a height in `parse_tide` down.", "`parse_tide` now does not round a height down."),
        ("user", "The tide feed moved to port 8410.", "The client now reads the tide feed from port 8410."),
        ("assistant", BUG, "Backups are kept for 30 days."),
    ],
)
def test_a_rule_a_persons_fact_and_another_subject_outlast_an_edit(cli, home, picks_all, speaker, before, after):
    converse("talk", home / "kiln", (speaker, before), ("assistant", edit(home)), ("assistant", after))
    assert picked(cli) == [before, after]


def test_without_an_edit_nothing_gives_way(cli, home, picks_all):
    converse("talk", home / "kiln", ("user", BUG), ("assistant", FIXED))
    assert picked(cli) == [BUG, FIXED]


def test_what_is_said_of_code_before_an_edit_and_never_again_says_when_it_held(cli, ollama, home, picks_all):
    reason = "The host has no cron."
    converse("talk", home / "kiln", ("assistant", f"{BUG}\n\n{reason}"), ("assistant", edit(home)))
    cli()
    assert cli.texts("facts") == [f"Before the code was edited: {BUG}", reason]
    assert cli.json("recheck")["fallen"] == []


@pytest.mark.parametrize(
    "explanation",
    [
        "The feed sends heights in feet. Fix: convert them on import.",
        f"The feed sends{' very' * 45} old heights. However, the chart shows{' very' * 45} new ones.",
    ],
)
def test_a_sentence_is_not_kept_again_inside_the_one_that_refers_to_it(cli, said, picks_all, explanation):
    said("assistant", explanation)
    assert picked(cli) == [explanation]


@pytest.mark.parametrize(
    ("talk", "is_marked"),
    [
        ("assistant: The cast in src/tide.py drops the decimals.\nuser: Fix it.\ntool: $ Edit src/tide.py", True),
        ("assistant: The cast in tide.py drops decimals.\nuser: Go.\ntool: $ apply_patch src/tide.py NEWS.md", True),
        ("assistant: Settings are read from /etc/kiln.toml.\nuser: Fix the typo.\ntool: $ Edit README.md", False),
        ("assistant: `parse_tide` takes feet.\nuser: Fix the typo.\ntool: $ Edit README.md", False),
        ("tool: $ Edit tide.py\nassistant: `parse_tide` now rounds.\ntool: $ Edit CHANGELOG.md", False),
    ],
)
def test_only_what_the_coming_edits_may_outdate_is_marked(talk, is_marked):
    assert quote(statements(talk)[0]).startswith("Before the code was edited") == is_marked


@pytest.mark.parametrize(
    ("ending", "reply", "is_shown"),
    [
        ("", "No, we dropped that last year.", True),
        ("", "That's not true.", True),
        ("\nShall I add a test?", "No, revert that.", True),
        ("\nShall I add a test?", "No, thanks.", False),
        ("", "No need to push.", False),
    ],
)
def test_the_judge_is_shown_a_persons_denial(cli, ollama, home, picks_all, ending, reply, is_shown):
    converse("a", home / "kiln", ("assistant", f"Sessions are stored in Redis.{ending}"), ("user", reply))
    cli()
    assert any(f"Sessions are stored in Redis.\nuser: {reply}" in each for each in ollama.prompts("judge")) == is_shown


def test_what_is_only_supposed_keeps_the_supposition(cli, ollama, home, picks_all):
    answer = "The database would be one file on disk. Writes are serialized for all workers."
    supposed = "Suppose we open a second region. The replica runs in the north."
    converse("a", home / "kiln", ("user", "What if we used SQLite?"), ("assistant", answer), ("user", supposed))
    texts = [each["text"] for each in cli.json()["candidates"] if each["verdict"] == "keep"]
    assert 'Asked "What if we used SQLite?": Writes are serialized for all workers.' in texts
    assert [each for each in texts if "replica" in each] == [supposed]


def test_a_sentence_that_a_long_report_was_cut_in_is_not_kept(cli, ollama, home, picks_all):
    report = " ".join(f"The press in hall {n} runs only while its guard is shut." for n in range(300))
    asking = {"type": "tool_use", "id": "t", "name": "Task", "input": {"prompt": "Look around."}}
    answer = {"type": "tool_result", "tool_use_id": "t", "content": report}
    converse("talk", home / "kiln", ("assistant", [asking]), ("user", [answer]))
    rated = cli.json("episodes")[0]["statements"]
    assert {each["reason"] for each in rated if "[…]" in each["text"]} == {"cut off"}
    assert any(each["picked"] for each in rated)


def rated(cli, words):
    return next(each for each in cli.json("episodes")[0]["statements"] if words in each["text"])


@pytest.mark.parametrize(("lines", "is_picked"), [(3, True), (12, False)])
def test_a_middling_statement_is_not_picked_from_a_long_paste(cli, said, monkeypatch, lines, is_picked):
    monkeypatch.setattr(scorer, "scores", lambda statements: [scorer.Score(-1.3, 0, "")] * len(statements))
    output = "\n".join(f"- WARN glaze-{n} has no lock file." for n in range(lines))
    said("user", f"The mixer is on the second bench.\n\n{output}")
    assert (rated(cli, "mixer")["picked"], rated(cli, "glaze-2")["picked"]) == (True, is_picked)


def brief(sections):
    steps = (f"- Open the listing of shelf {n} and count its pots." for n in range(1, 9))
    section = "\n".join(steps)
    return "\n\n".join(f"## Part {n}\n\n{section}" for n in range(sections)) + f"\n\n## Output\n\n- {RULE}"


def test_an_order_in_a_long_brief_waits_for_review(cli, ollama, said):
    said("user", f"You are writing the stock report.\n\n{brief(4)}")
    cli()
    [held] = [each for each in cli.json("review") if RULE in each["text"]]
    assert "Part 0" in held["reason"]
    assert not any(RULE in text for text in cli.texts("facts"))


STOCK_BRIEF = f"{brief(4).removesuffix(RULE)}A table of shelves."


@pytest.mark.parametrize(
    "prompt",
    [
        brief(1),
        f"These are our conventions. Keep to them.\n\n{brief(4)}",
        f"# Team conventions\n\n{brief(4)}",
        f"{brief(4)}\n\nRemember all of that.",
        f"{RULE}\n\n{STOCK_BRIEF}",
        f"{STOCK_BRIEF}\n\n{RULE}\n\nThanks, go ahead.",
    ],
    ids=["short", "announced", "titled", "asked afterwards", "before", "after"],
)
def test_a_rule_beside_a_brief_or_in_a_page_of_rules_is_kept(cli, ollama, said, prompt):
    said("user", prompt)
    cli()
    assert any(RULE in text for text in cli.texts("facts"))


def test_each_record_is_a_prompt_of_its_own(cli, ollama, tmp_path):
    records = ({"role": "user", "text": text, "project": "kiln"} for text in (STOCK_BRIEF, f"- {RULE}", "Go on."))
    (path := tmp_path / "talk.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    cli("--episodes", path)
    assert RULE in cli.texts("facts")
