"""What is picked, and how the user steers that."""

import json
import math
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consolidator.picking.picker import Picker
from consolidator.picking.quoting import quote
from consolidator.picking.scorer import Score
from consolidator.picking.statements import statements_of
from consolidator.text.relative_dates import with_absolute_dates
from episodes.model import UNKNOWN, ReadOptions
from episodes.plain import read_plain
from episodes.reading import read_episode

PORT = "The API listens on port 8410."


def statements(text):
    return list(statements_of(read_plain(text, datetime(2026, 3, 2, tzinfo=UTC), UNKNOWN)))


def picked(cli, *flags):
    found = cli.json("episodes", *flags)
    return [each["text"] for episode in found for each in episode["statements"] if each["picked"]]


@pytest.mark.parametrize(
    "line",
    [
        "The metrics endpoint listens on port 9090.",
        "The model is fine-tuned on support tickets.",
        "Images are built in CI and pushed to the registry.",
        "Kafka consumers use read committed isolation.",
        "The office is at 12 Kings Road.",
        "Running the tests needs Docker.",
        "New orders start in the state pending.",
        "We store sessions in a fact table.",
        "The lease ends on Mar. 5, 2027.",
        "Both servers run Debian 12.",
        "The grant from Prof. Lee covers the new cluster.",
        "Pine sends e-mail through Postfix",
        "Der Vertrag endet am 3. März 2027.",
        "Le forfait coûte 1 200 euros.",
        "订单服务使用 Redis 做缓存。",
    ],
)
def test_a_lasting_line_becomes_one_fact_though_it_sounds_like_junk(cli, ollama, note, line):
    note(line)
    cli()
    assert cli.texts("facts") == [line]


def test_an_assistants_decision_on_its_way_to_a_tool_is_picked():
    [decision] = statements("assistant: I'll use Postgres 16 because the host has no MySQL.\ntool: $ apt install")
    assert (decision.is_narration, Picker().rate(decision).is_picked) == (True, True)


@pytest.mark.parametrize(
    ("line", "passed_over_at", "picked_at"),
    [
        (PORT, 0.09, 0.11),
        (f"user: {PORT}", 0.14, 0.16),
        ("Der Dienst ist auf dem Port 8410 zu erreichen.", 0.14, 0.16),
        (f"assistant: {PORT}", 0.19, 0.21),
    ],
)
def test_the_score_that_a_statement_needs_depends_on_its_source(line, passed_over_at, picked_at):
    [statement] = statements(line)
    scores = (Score(math.log(each / (1 - each)), 0, "scripted") for each in (passed_over_at, picked_at))
    assert [Picker().rate(statement, each).is_picked for each in scores] == [False, True]


def test_a_dull_log_gives_nothing_and_costs_no_call(cli, ollama, note):
    dull = [
        "Every test passed.",
        "The tests passed when I ran them.",
        "Nothing happened today.",
        "That one was removed.",
        "The database is",
        "The inbox has 14 unread messages.",
        "Committed and pushed the branch.",
        "Committed as `4be07d1` with the message `Tidy the importer`.",
    ]
    note(*dull)
    night = cli.json()
    assert (night["candidates"], night["episodes"][0]["status"]) == ([], "empty")
    assert cli.json("report")["passed_over"] == len(dull)
    assert ollama.prompts("writer") == ollama.prompts("judge") == []


@pytest.mark.parametrize("task", ["[ ] {}", "[-] {}", "[>] {}", "[/] {}", "LATER {}", "NOW {}", "DOING {}", "~~{}~~"])
def test_an_open_task_is_never_picked(cli, note, picks_all, task):
    note(task.format("move the proxy to port 5000"), "[x] move the cache to port 6000")
    assert picked(cli) == ["[x] move the cache to port 6000"]


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        (
            "Pool size is 10. It was 4 before. Logs go to disk.",
            ["Pool size is 10. It was 4 before.", "Logs go to disk."],
        ),
        ("Accepted formats:\n- CSV\n- JSON", ["Accepted formats: CSV, JSON"]),
        ("assistant: Start it with:\nassistant: ```\nassistant: make up\nassistant: ```", ["Start it with: `make up`"]),
        ("## Hosts\n| Name | Port |\n|---|---|\n| alder | 80 |", ["Hosts: Name: alder; Port: 80"]),
        ("| Dana | billing |\n| Sam | search |", ["Dana | billing", "Sam | search"]),
        ("| Owner | Dana |\n| Port | 80 |\n| | |", ["Owner | Dana", "Port | 80"]),
        (
            "user: Should we use MySQL? Forget that and describe what we have.\nassistant: The database is Postgres.",
            ["Should we use MySQL?", "Forget that and describe what we have.", "The database is Postgres."],
        ),
        ("| Name | Port |\n|-|-|\n| alder | 80 |\n| | |", ["Name: alder; Port: 80"]),
        (
            "# Common mistakes\n## Git\n### Releases\n- Push to main",
            ["Common mistakes – Git – Releases: Push to main"],
        ),
        (
            "user: How do they differ?\nassistant: ## Staging\nassistant: - Mail is never sent",
            ["How do they differ?", 'Asked "How do they differ?" – Staging: Mail is never sent'],
        ),
        (
            "assistant: Shall I squash them? Tell me before I go on.\nuser: No, never do that.",
            ["Shall I squash them?", "Tell me before I go on.", 'Asked "Shall I squash them?": No, never do that.'],
        ),
        ("| Name | Port |\n|---+---|\n| alder | 80 |", ["Name: alder; Port: 80"]),
        ("assistant: | Name | Port |\nassistant: |:-|-:|\nassistant: | alder | 80 |", ["Name: alder; Port: 80"]),
        ("## Next steps\n- **Encrypt** the [backups](https://example.org)", ["Next steps: Encrypt the backups"]),
        ("- [x] rotate the key\n- ❌ tabs in YAML", ["Done: rotate the key", "❌ tabs in YAML"]),
        ("```\nThe port is 80.\n```", []),
        ("## Do not\n- run migrations by hand", ["Do not: run migrations by hand"]),
        ("## Before\n- The pool has 4 slots", ["Before: The pool has 4 slots"]),
        (
            "# Rejected ideas\n## Cache\n### Redis layer\n- The Redis layer holds carts",
            ["Rejected ideas – Cache: The Redis layer holds carts"],
        ),
        ("## Gateway (PROD)\n- Port is 443", ["Gateway (PROD): Port is 443"]),
        ("## 14:05 CEST - Gateway\n- Port is 443", ["Gateway: Port is 443"]),
        ("## Gateway (14:05 UTC)\n- Port is 443", ["Gateway: Port is 443"]),
        ("## Gateway (until 2026-04-01)\n- Port is 443", ["Gateway (until 2026-04-01): Port is 443"]),
        ("## Release 2026-03-02: Gateway\n- Port is 443", ["Release: Gateway: Port is 443"]),
        ("## Gateway (2026-03-02, staging)\n- Port is 443", ["Gateway (staging): Port is 443"]),
        ("## Gateway (staging, 14:05)\n- Port is 443", ["Gateway (staging): Port is 443"]),
        ("## Gateway on :8080\n- Needs no login", ["Gateway on :8080: Needs no login"]),
        ("## Development\n- Port is 443", ["Development: Port is 443"]),
        ("- [x] Gateway\n  - Port is 443", ["Done: Gateway", "Gateway: Port is 443"]),
        ("fixed the cron on alder\nraised the pool to 20", ["fixed the cron on alder", "raised the pool to 20"]),
        ("user: Never push straight to main. OK?", ["Never push straight to main.", "OK?"]),
        (
            "Build is clean. The parser now:\n- skips rows that have no date",
            ["Build is clean. The parser now:", "The parser now: skips rows that have no date"],
        ),
        (
            "Avoid these. The parser then:\n- skips rows that have no date",
            ["Avoid these. The parser then:", "Avoid these. The parser then: skips rows that have no date"],
        ),
        ("## `draw()` limits\n- Labels are cut at 20 letters", ["`draw()` limits: Labels are cut at 20 letters"]),
        (
            "The cache is in Redis.\n\nIt holds carts for a day.",
            ["The cache is in Redis.", "The cache is in Redis. It holds carts for a day."],
        ),
        (
            "- The cache is in Redis\n- It takes a day to get a key",
            ["The cache is in Redis", "It takes a day to get a key"],
        ),
        ("## Session 3 — Label printer\n- Takes rolls of 60 mm", ["Label printer: Takes rolls of 60 mm"]),
        ("## v2 - Label printer\n- Takes rolls of 60 mm", ["v2 - Label printer: Takes rolls of 60 mm"]),
        (
            "- Label printer (rejected for the high price of its\n  paper)\n  - Takes rolls of 60 mm",
            [
                "Label printer (rejected for the high price of its paper)",
                "Label printer (rejected for the high price of its paper): Takes rolls of 60 mm",
            ],
        ),
        ("Kiln prices:\n| small | $4 |\n| large | $9 |", ["Kiln prices: small | $4, large | $9"]),
        (
            "- **Label printer** (its drivers, its paper, its tray and\n  the cutter for the rolls)\n  - Takes 60 mm",
            [
                "Label printer (its drivers, its paper, its tray and the cutter for the rolls)",
                "Label printer: Takes 60 mm",
            ],
        ),
        ("Kiln fires on:\n- Mondays,\n- Fridays.", ["Kiln fires on: Mondays, Fridays."]),
        (
            "Kiln prices:\n| Size | Fee |\n|---|---|\n| small | $4 |",
            ["Kiln prices:", "Kiln prices: Size: small; Fee: $4"],
        ),
        ("- **Use `a[b](c)`** in [[docs|the manual]]", ["Use `a[b](c)` in the manual"]),
    ],
)
def test_a_statement_has_what_it_needs_to_be_understood(text, quotes):
    assert [quote(each) for each in statements(text)] == quotes


@pytest.mark.parametrize(
    "text",
    [
        "Lint covers `**/*.py` and src/**/a.js and lib/**/b.js",
        "Pass **kwargs on, up to 2**10 of them",
        "Dispatch is handlers[name](event) now",
        "> 5 GB uploads are refused",
    ],
)
def test_code_that_looks_like_markup_is_quoted_as_it_is(text):
    assert [quote(each) for each in statements(f"- {text}")] == [text]


def test_what_a_days_notes_say_again_and_again_is_routine():
    rounds = [f"- Round at 0{hour}:10 found the queue empty" for hour in (1, 2, 3)]
    assert [each.is_routine for each in statements("\n".join([*rounds, f"- {PORT}"]))] == [True] * 3 + [False]
    assert not any(each.is_routine for each in statements("\n".join(rounds[:2])))
    assert not any(each.is_routine for each in statements("user: Never use tabs.\nassistant: OK.\n" * 3))


def test_a_value_that_a_journal_gives_each_day_is_no_routine(tmp_path):
    days = [date(2026, 3, day) for day in (2, 3, 4)]
    path = tmp_path / "journal.md"
    path.write_text("".join(f"## {day}\n- The API listens on port 84{day.day:02}.\n" for day in days))
    assert [each.is_routine for each in statements_of(read_episode(path, ReadOptions()).lines)] == [False] * 3


def test_like_facts_about_many_things_are_picked_though_they_open_alike(cli, note):
    lines = [f"The worker {n} listens on port {8400 + n}." for n in range(1, 6)]
    note(*lines)
    assert picked(cli) == lines


def test_a_notes_facts_stay_apart_so_that_each_can_change(cli, note):
    facts = [
        "The billing API listens on port 8410 behind the nginx proxy on the staging host alder.",
        "The billing database is backed up every night to the bucket kiln-backups and kept for 30 days.",
    ]
    note(" ".join(facts))
    assert picked(cli) == facts


def test_a_fence_that_is_never_closed_hides_no_later_entry(cli, note):
    note().write_text(f"```\nmake up\n\n## Afternoon\n- {PORT}\n")
    assert picked(cli) == [PORT]


def test_no_part_of_an_open_task_is_picked(cli, note, picks_all):
    wrapped = (
        "- [ ] Move the proxy to the new host as soon as the old lease has\n  ended. The proxy listens on port 5000."
    )
    note().write_text(f"{wrapped}\n- [ ] Set up the cache\n  - Redis\n    - The cache listens on port 6000.\n")
    assert picked(cli) == []


def test_a_long_sentence_is_picked_whole_or_not_at_all(cli, note, picks_all):
    long, endless = (f"It is not true that {'the old and slow ' * n}proxy is on port 5000." for n in (40, 80))
    note(long, endless)
    assert picked(cli) == [long]


def test_a_long_address_stays_whole_in_a_long_sentence_of_another_script(cli, note, picks_all):
    note(sentence := f"{'Описание лежит ' * 20}https://example.org/{'guide-' * 30}end")
    assert picked(cli) == [sentence]


def test_a_wrapped_sentence_is_one_statement(cli, note):
    first, second = "The importer needs the legacy driver because the new one drops", "trailing zeros from prices."
    note().write_text(f"{first}\n{second}\n")
    assert picked(cli) == [f"{first} {second}"]


@pytest.mark.parametrize(("mark", "indent"), [("", ""), ("- ", "  ")])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The importer needs the legacy driver because the new one drops", "trailing zeros from prices."),
        ("Cache tables are safe to drop on every single host except for", "Frankfurt, which has no copy."),
    ],
)
def test_a_wrapped_sentence_is_one_statement_late_in_its_paragraph_too(
    cli, note, picks_all, mark, indent, first, second
):
    opening = "The price list is imported every night from the supplier's own server."
    note().write_text(f"{mark}{opening}\n{indent}{first}\n{indent}{second}\n")
    assert picked(cli) == [opening, f"{first} {second}"]


@pytest.mark.parametrize("box", ["⬜", "[ ]"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_open_task_is_no_part_of_the_entry_beside_it(cli, note, picks_all, box, order):
    done = "✅ Moved the staging database to port 5433 on host kiln-db-01"
    note().write_text(
        "\n".join(["", *[f"{box} Move the invoices to the new numbering for the next year", done][::order]])
    )
    assert picked(cli) == [done]


def test_a_plain_logs_entries_stay_apart_once_one_has_ended(cli, note, picks_all):
    entries = [
        "The staging database listens on port 5433 on host kiln-db-01.",
        "The nightly backup goes to the NAS under /volume1/backups/kiln",
        "Invoices are numbered per calendar year and never reused",
    ]
    note().write_text("\n".join(entries))
    assert picked(cli) == entries


@pytest.mark.parametrize(
    ("text", "dated"),
    [
        ("The importer shipped yesterday.", "The importer shipped on 2026-03-01."),
        ("Broken since last Friday", "Broken since 2026-02-27"),
        ("Today the key expired", "On 2026-03-02 the key expired"),
        ("The standup is on Monday.", None),
        ("Tokens expire in 3 days.", None),
        ("The launch was moved to tomorrow", "The launch was moved to 2026-03-03"),
        ("We fixed every broken link yesterday", "We fixed every broken link on 2026-03-01"),
        ("Every morning, list the jobs that failed yesterday.", None),
        ("Rule: each Monday, chase what was ordered 7 days ago.", None),
        ("Every night it runs. It failed yesterday.", "Every night it runs. It failed on 2026-03-01."),
        ("Each night, it hung, so we fixed it yesterday", "Each night, it hung, so we fixed it on 2026-03-01"),
        ("Every night shift was cancelled yesterday", "Every night shift was cancelled on 2026-03-01"),
        ("The office is shut through tomorrow", "The office is shut through 2026-03-03"),
        ("Invoices go out on the last Friday of each month.", None),
        ("The date filter defaults to today.", None),
        ("The report covers orders from 7 days ago.", None),
        ("We purged the drafts from more than 30 days ago.", None),
        ("The disk was swapped about two weeks ago.", None),
        ("Returns are refused for goods delivered 14 days ago.", None),
        ("Never reuse a dump taken 2 weeks ago.", None),
        ("The job mails the invoices that were paid yesterday.", None),
        ("The API is down because its key expired yesterday", "The API is down because its key expired on 2026-03-01"),
        ("The carrier replied the day before yesterday.", "The carrier replied on 2026-02-28."),
        ("The day before yesterday it froze.", "On 2026-02-28 it froze."),
        ("As of today, releases need a review.", "As of 2026-03-02, releases need a review."),
        ("The board shows stock as of yesterday", None),
        ("Noor takes over tomorrow", "Noor takes over on 2026-03-03"),
        ('The 27" screen broke yesterday', 'The 27" screen broke on 2026-03-01'),
        ("Triage starts in Today and ends in Done.", None),
        ('The banner said "closed until tomorrow" all week.', None),
        ("Call `today` or date.today() for today's date", None),
    ],
)
def test_a_relative_date_becomes_a_date_where_one_day_is_meant(text, dated):
    assert with_absolute_dates(text, date(2026, 3, 2)) == (dated or text)


@pytest.mark.parametrize(("lead_in", "day"), [("Every morning, report:", "yesterday"), ("Findings:", "on 2026-03-01")])
def test_a_list_under_a_routine_keeps_its_relative_dates(lead_in, day):
    [*_, item] = statements(f"{lead_in}\n- the jobs that failed yesterday")
    assert quote(item).endswith(f"the jobs that failed {day}")


@pytest.mark.parametrize(
    ("line", "has_its_day"),
    [("The lease ends next month.", True), ("Das Zertifikat läuft morgen ab.", True), (PORT, False)],
)
def test_an_export_dates_a_fact_that_still_speaks_of_a_relative_time(cli, ollama, note, picks_all, line, has_its_day):
    day = note(line, days_ago=3).stem
    cli()
    assert f"- {line} [stated, {f'{day}, ' * has_its_day}fact 1]" in cli("export").stdout


PIECES = [
    "- ",
    "## ",
    "| a | b |",
    "```",
    ":",
    "\n",
    "\n  ",
    "**",
    "It is. ",
    "yesterday",
    "界。",
    "?",
    "user: ",
    "[ ] ",
    "`",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8"), max_size=8), max_size=25).map("".join))
def test_any_text_can_be_cut_rated_and_quoted(text):
    for statement in statements(text):
        assert statement.lines
        assert 0 <= Picker().rate(statement).score <= 1
        assert quote(statement).strip()


def test_an_appended_line_is_scored_among_its_neighbours(cli, ollama, note):
    def last_score():
        return cli.json("episodes")[0]["statements"][-1]["score"]

    lines = "Reworked the invoice page.", "Totals are rounded for each row.", "The table sorts by date"
    note(lines[-1])
    alone = last_score()
    note(*lines)
    in_the_whole_note = last_score()
    note(*lines[:-1])
    cli()
    note(*lines)
    assert last_score() == in_the_whole_note != alone


def test_episodes_shows_what_was_picked_with_its_score(cli, note):
    note(PORT, "All 12 tests passed.")
    printed = cli("episodes", "--lines").stdout
    assert "1 of 2 statements picked" in printed
    assert [line.split(maxsplit=2)[2] for line in printed.splitlines() if "picked 0." in line] == [
        f"{PORT}  (by its words)"
    ]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("focus = ['inbox and calendar']", ["The inbox has 14 unread messages.", PORT]),
        ("ignore = 'API ports'", []),
        ("ignore = 'who is listening to what'", [PORT]),
        ("ignore = { kiln = ['ports'] }\nfocus = { '*' = ['inboxes'] }", ["The inbox has 14 unread messages."]),
        ("ignore = { loom = ['ports'] }", [PORT]),
    ],
)
def test_focus_and_ignore_hold_for_all_projects_or_one(cli, note, configure, setting, expected):
    note("The inbox has 14 unread messages.", PORT)
    configure(setting)
    assert picked(cli) == expected


def test_a_model_finds_a_phrases_subject_in_other_words(cli, ollama, note, monkeypatch):
    hosting, review = "Hosting came to $12.", "Odile signs off every change to the billing module."
    note(hosting, review, PORT)
    monkeypatch.setattr("consolidator.nightly.window_pipeline.NEAR_MISS", 0)
    monkeypatch.setenv("CONSOLIDATE_FOCUS", "prices")
    monkeypatch.setenv("CONSOLIDATE_IGNORE", "who is reviewing what")
    about = {(hosting, "prices"), (review, "who is reviewing what")}
    ollama.is_about = lambda *asked: 0.99 if asked in about else 0.01
    cli()
    assert cli.texts("facts") == [hosting, PORT]


def test_junk_rejections_bring_less_of_the_like_until_they_are_undone(cli, ollama, note):
    line = "The staging cache is flushed by the {} job every night."
    note(line.format("cleanup"), days_ago=1)
    [fact] = cli.json()["candidates"]
    note(line.format("sweeper"), PORT)
    for why, expected in (("junk", [PORT]), ("stale", [line.format("sweeper"), PORT])):
        cli("reject", fact["id"], "--as", why)
        assert picked(cli) == expected
        cli("undo", fact["id"])


def test_approvals_bring_more_of_the_like(cli, ollama, note, monkeypatch):
    note("The inbox has 14 unread messages.", days_ago=1)
    with monkeypatch.context() as once:
        once.setenv("CONSOLIDATE_FOCUS", "inbox")
        [fact] = cli.json()["candidates"]
    note("The inbox has 9 unread messages.")
    assert picked(cli) == []
    cli("approve", fact["id"])
    assert picked(cli) == ["The inbox has 9 unread messages."]


@pytest.mark.parametrize(
    ("rejected", "wanted"),
    [
        ("The dev server runs on port 3000.", "Never run the dev server on port 80."),
        ("Der Schlüssel für das Lager ist im Büro.", "Der Port für das Backup ist 8443."),
    ],
)
def test_a_junk_rejection_does_not_reach_a_rule_or_what_only_shares_its_grammar(
    cli, ollama, note, monkeypatch, rejected, wanted
):
    note(rejected, days_ago=1)
    [fact] = cli.json()["candidates"]
    note(wanted)
    [before] = cli.json("episodes")[0]["statements"]
    cli("reject", fact["id"], "--as", "junk")
    assert cli.json("episodes")[0]["statements"] == [before]


def test_episodes_says_that_a_rejection_kept_a_line_out(cli, ollama, note):
    note("The staging cache is flushed by the cleanup job every night.", days_ago=1)
    cli("reject", cli.json()["candidates"][0]["id"], "--as", "junk")
    note("The staging cache is flushed by the sweeper job every night.")
    assert "passed over (like what you rejected as junk)" in cli("episodes", "--lines").stdout


def test_an_approval_lets_in_no_status_line_that_shares_two_words(cli, ollama, note):
    note("The tests need Docker to run.", days_ago=1)
    cli("approve", cli.json()["candidates"][0]["id"])
    note("Running the tests now.", "Test run passed.")
    assert picked(cli) == []


@pytest.mark.parametrize(
    ("phrase", "line", "is_picked"),
    [
        ("accounting", "The service account needs the admin role.", True),
        ("meetings", "The API must meet a latency target of 200 ms.", True),
        ("plans", "The control plane runs on birch.", True),
        ("news", "The new API listens on port 8410.", True),
        ("expenses", "The expense limit is 500 euros.", False),
        ("branches", "The main branch is protected.", False),
        ("meetings", "The planning meeting is always in room 4.", False),
        ("salaries", "The salary run is on the 25th of each month.", False),
    ],
)
def test_code_ignores_only_a_phrases_own_words(cli, note, configure, picks_all, phrase, line, is_picked):
    note(line)
    configure(f"ignore = '{phrase}'")
    assert picked(cli) == [line] * is_picked


def test_an_ignored_sentence_is_not_stored_in_the_next_ones_quote(cli, ollama, note, configure, picks_all):
    note("The new salary of the keeper is 61,000 euros. The fund pays it until March 2028.", PORT)
    configure("ignore = 'salaries'")
    cli()
    assert cli.texts("facts") == [PORT]


def test_eval_scores_shape_and_worth_when_asked(cli, tmp_path):
    claims = [PORT, "It listens on port 8410.", "All 12 tests passed."]
    rows = (json.dumps({"source": each, "claim": each, "supported": True}) for each in claims)
    (file := tmp_path / "cases.jsonl").write_text("\n".join(rows))
    for flags, checks in (((), [None] * 3), (("--shape", "--worth"), [None, "shape", "lasting"])):
        assert [each["check"] for each in cli.json("eval", file, "--no-model", *flags)["cases"]] == checks


@pytest.mark.parametrize(("phrase", "left"), [("C++ API", [PORT]), ("Q3 ports", [PORT]), ("8410 port", [])])
def test_a_word_with_no_stem_is_part_of_a_phrase(cli, note, configure, phrase, left):
    note(PORT)
    configure(f"ignore = '{phrase}'")
    assert picked(cli) == left
    assert (phrase in cli("episodes", "--lines").stdout) == (not left)
