"""What a quote stands under."""

from datetime import UTC, datetime, timedelta

import pytest

from consolidator.picking import picker
from consolidator.picking.scorer import Score
from tests.agents import converse, repository


@pytest.mark.parametrize("aside", ["", " (about 40 GB on disk)"])
def test_a_long_lead_in_keeps_its_condition(kept, aside):
    start, end = "Restoring the nightly dump of the seed catalogue", "onto a running replica is safe only when:"
    item = "the replica has been out of the pool for at least ten minutes before"
    assert kept(f"{start}{aside} {end}\n- {item}\n")[-1] == f"{start}{aside} {end} {item}"


def test_a_lead_ins_relative_date_becomes_a_date(kept):
    yesterday = datetime.now(UTC).date() - timedelta(1)
    item = "Clients must send the tenant header with each request"
    assert (
        kept(f"**The API moved to birch yesterday**\n- {item}\n")[-1]
        == f"The API moved to birch on {yesterday}: {item}"
    )


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("# memory/2026-03-02.md", ""),
        ("## backups/2026-03-01.sql", "backups/2026-03-01.sql: "),
        ("## [K-7] Label printer", "[K-7] Label printer: "),
    ],
)
def test_a_title_is_a_subject_unless_it_is_the_notes_own_name(kept, title, subject):
    assert kept(f"{title}\n- Lives on birch\n") == [f"{subject}Lives on birch"]


def test_a_list_ends_the_sentence_that_breaks_off_right_above_it(kept):
    log = "The portal is slow. We do not want to\n1. scrape the portal\n2. cache its pages\n\n- Backups run on birch\n"
    assert kept(log)[-3:] == [
        "We do not want to: scrape the portal",
        "We do not want to: cache its pages",
        "Backups run on birch",
    ]


def test_a_whole_sentence_heads_no_list(kept):
    assert kept("The portal is not ours\n- Backups run on birch\n")[-1] == "Backups run on birch"


def test_a_lead_in_that_is_cut_keeps_its_end(kept):
    rambling = "after a long look at the supplier portal " + "and at its terms and its forms " * 8 + "i dont want to"
    quote = kept(f"{rambling}\n- scrape the portal at night\n")[-1]
    assert quote.endswith("i dont want to: scrape the portal at night")
    assert (quote.count("[…]"), len(quote) < 200) == (1, True)


@pytest.mark.parametrize(
    ("title", "section", "bullet"),
    [
        ("# {}", "## {}", "- "),
        ("{}\n=====", "{}\n--------", "- "),
        ("# {} #", "## {} ##", "* "),
        ("#\u00a0{}", "##\t{}", "-\t"),
    ],
)
def test_a_heading_is_the_subject_however_it_is_written(cli, ollama, note, picks_all, title, section, bullet):
    parts = [
        title.format("Shop in C#"),
        section.format("Rejected ideas"),
        f"{bullet}Keep the carts in Redis",
        section.format("Label printer"),
        f"{bullet}Takes rolls of 60 mm",
        title.format("Greenhouse"),
        "Opens its vents at 28 degrees.",
    ]
    note().write_text("\n\n".join(parts))
    cli()
    assert sorted(each for each in cli.texts("facts") if each.endswith(("degrees.", "mm", "Redis"))) == [
        "Greenhouse: Opens its vents at 28 degrees.",
        "Shop in C# – Label printer: Takes rolls of 60 mm",
        "Shop in C# – Rejected ideas: Keep the carts in Redis",
    ]
    assert cli.json("recheck")["fallen"] == []


@pytest.mark.parametrize("divider", ["---", "----", "-" * 60])
def test_a_line_above_a_divider_is_no_heading(cli, ollama, note, picks_all, divider):
    entries = ["Postgres runs on port 5433", "Rejected the Kafka proposal", "We use RabbitMQ for all queues."]
    note().write_text("".join(f"{entry}\n{divider}\n" for entry in entries))
    cli()
    assert sorted(cli.texts("facts")) == entries


@pytest.mark.parametrize("title", ["Production:\n-----------", "2. Production\n-------------", "Production\n---"])
def test_any_underlined_line_ends_the_section_before_it(cli, ollama, note, picks_all, title):
    note().write_text(f"Staging\n-------\n\n- The cache is off\n\n{title}\n\n- The database listens on port 5432\n")
    cli()
    assert ["Staging" in each for each in cli.texts("facts") if "5432" in each] == [False]


def test_a_pronoun_within_a_sentence_does_not_make_one_fact_of_two(cli, ollama, note, picks_all):
    first = "Staging runs Postgres 15 on the host alder."
    note(f"{first} Production keeps its backups on the NAS in Lisbon.")
    assert cli.json("episodes")[0]["statements"][0]["text"] == first


SESSIONS = "Sessions are stored in Redis on port 6380."


@pytest.mark.parametrize(
    ("above", "subject"),
    [
        ("## 192.0.2.5\n- ", "192.0.2.5"),
        ("## v2\n- ", "v2"),
        ("Staging\n\n- ", "Staging"),
        ("Staging:\n\n", "Staging"),
        ("NEVER DO THIS\n\n", "NEVER DO THIS"),
        ("What we must never do:\n\n", "What we must never do"),
        ("**Rejected ideas**\n\n", "Rejected ideas"),
        ("- ## Rejected ideas\n- Carts are kept in a cookie\n- ", "Rejected ideas"),
        ("## Icebox\n### Redis port\n- ", "Icebox"),
        ("## Out of scope\n### Redis port\n- ", "Out of scope"),
        ("# Notes\n## Status\nRejected\n## Decision\n", "Rejected"),
        ("# Notes\nStatus: Superseded\n\n## Decision\n", "Status: Superseded"),
    ],
)
def test_what_says_where_or_whether_it_holds_stays_with_a_quote(kept, above, subject):
    assert kept(f"{above}{SESSIONS}\n")[-1] == f"{subject}: {SESSIONS}"


@pytest.mark.parametrize(
    "above",
    [
        "Fixed the login\n\n",
        "Fixed the login\n\n- ",
        "- Old cluster\n\n  Scrap heap\n\n- ",
        "# Notes\n- Status: rejected by the app store\n\n## Notes\n- ",
        "**All tests pass.**\n\n",
        "Why this matters:\n\n",
        "Staging:\n\nCarts are kept in a cookie there.\n\n",
        "This will fail:\n```\nmake\nmake all\nmake test\n```\n",
        "- ## Rejected ideas\n  - Carts are kept in a cookie\n- ",
        "# Workshop diary\n## Redis port\n- ",
        "# Notes\n## Status\nAccepted\n## Decision\n",
        "## Carts\nStatus: Rejected\n## Notes\n",
    ],
)
def test_a_label_reaches_no_further_than_what_it_heads(kept, above):
    assert kept(f"{above}{SESSIONS}\n")[-1] == SESSIONS


def test_a_proposal_stays_one_under_its_own_headings(cli, ollama, home, picks_all):
    reply = f"Here is what I propose:\n\n## Redis port\n\n- {SESSIONS}"
    converse("a", repository(home / "kiln"), ("user", "Where do sessions go?"), ("assistant", reply))
    assert cli.json()["candidates"][-1]["text"] == f"Here is what I propose: {SESSIONS}"


def test_a_row_with_an_empty_cell_keeps_the_names_of_its_columns(kept):
    table = "| Task | Done | Owner |\n|---|---|---|\n| Pin the compiler | | Ines |\n"
    assert kept(table) == ["Task: Pin the compiler; Owner: Ines"]


@pytest.mark.parametrize(
    "form",
    [
        "-\t[ ] {}",
        "- **TODO** {}",
        "- Todo: {}",
        "- 待办：{}",
        "> [!todo]\n> {}",
        "- ~~{}~~ (wrong)",
        "- {}? (ask Ines)",
    ],
)
def test_an_open_task_or_question_is_no_fact_however_it_is_marked(kept, form):
    assert kept(form.format(SESSIONS[:-1])) == []


@pytest.mark.parametrize(
    "line", ["The report only lists parcels shipped today.", "The feed of Chemistry Today needs a key."]
)
def test_today_stays_where_it_is_no_one_day(kept, line):
    assert kept(f"- {line}\n") == [line]


@pytest.mark.parametrize("line", ["The backups of both databases failed", "The sales reports failed"])
def test_yesterday_becomes_a_date_after_a_plural_subject(kept, line):
    assert kept(f"- {line} yesterday.\n") == [f"{line} on {datetime.now(UTC).date() - timedelta(1)}."]


@pytest.mark.parametrize("start", ["[TODO.md](TODO.md) lists", "**TODO comments** name"])
def test_a_line_about_tasks_is_none(kept, start):
    assert len(kept(f"- {start} the owner of each step.\n")) == 1


@pytest.mark.parametrize(("heading", "kept_facts"), [("After lunch", 1), ("Lunch", 0), ("Post-surgery", 0)])
def test_a_heading_that_only_says_when_is_not_ignored_for_its_words(kept, configure, ollama, heading, kept_facts):
    configure("ignore = ['lunch', 'surgery']")
    assert len(kept(f"## {heading}\n- Lives on birch\n")) == kept_facts


MOVED, TONER = "Moved to the back office for good.", "Spare toner sits in the grey cabinet."


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (f"- **Label printer.** {MOVED} {TONER}", "Label printer: "),
        (f"- ✅ **Label printer** — {MOVED} {TONER}", "Label printer: "),
        (f"**Label printer:** {MOVED} {TONER}", "Label printer: "),
        (f"- Label printer: {MOVED} {TONER}", "Label printer: "),
        (f"## Ground floor\n- **Printer PX-40:** {MOVED} {TONER}", "Ground floor – Printer PX-40: "),
        (f"- **Rejected:** {MOVED} {TONER}", f"Rejected: {MOVED} "),
        (f"- **Scanner:** {MOVED} **Label printer:** {MOVED} {TONER}", "Label printer: "),
        (f"- **Scanner:** {MOVED} Elsewhere: the lift is back in use. {TONER}", ""),
        (f"- **Never** unplug the label printer. {TONER}", ""),
        (f"- **Rejected:** {MOVED} Nobody would walk that far. {TONER}", ""),
        (f"- **Summary:** {MOVED} {TONER}", ""),
        (f"- **Toner:** {MOVED} {TONER}", ""),
    ],
)
def test_a_label_holds_for_the_later_sentences_of_its_bullet(kept, text, subject):
    assert kept(f"{text}\n")[-1] == f"{subject}{TONER}"


def test_what_has_taken_the_place_of_a_labelled_thing_does_not_stand_under_it(kept):
    text = "We print labels at the bench now."
    assert kept(f"- Old setup: Labels came from the front desk. {text}\n")[-1] == text


def test_an_ignored_label_takes_its_sentences_along(kept, configure):
    configure("ignore = 'salary'")
    assert kept(f"- **Salary talks:** {MOVED} {TONER}\n") == []


def test_a_row_that_ends_in_a_question_keeps_what_it_states(kept):
    assert TONER in kept(f"| Thing | Notes |\n|---|---|\n| Printer | {TONER} Should we order some more of it? |\n")[0]


def test_a_wrapped_bullets_label_is_cited(cli, kept):
    kept(f"- **Printer PX-40:** {MOVED} Nobody has to cross the yard for\n  a label any more. {TONER}\n")
    [fact] = [each for each in cli.json("facts") if TONER in each["text"]]
    assert fact["text"] == f"Printer PX-40: {TONER}"
    assert "PX-40" in fact["citations"][0]["quote"]


def test_a_row_is_quoted_whole_with_its_last_cell(kept):
    table = f"| # | Thing | Notes | State |\n|---|---|---|---|\n| 3 | `tray\\|feed` | {MOVED} {TONER} | given up |\n"
    assert kept(table) == [f"Thing: `tray|feed`; Notes: {MOVED} {TONER[:-1]}; State: given up"]


def test_a_piece_of_a_long_row_has_the_rows_name(kept):
    table = f"| # | Thing | Notes |\n|---|---|---|\n| 3 | Label printer | {f'{MOVED} ' * 14}{TONER} |\n"
    assert kept(table)[-1] == f"Label printer: {TONER}"


@pytest.mark.parametrize(
    ("heading", "subject"),
    [
        ("Printer check at 09:30", "Printer check"),
        ("Printer check (done ~09:30 UTC)", "Printer check (done)"),
        ("Printer — 2026-03-02 · Ground floor", "Printer — Ground floor"),
        ("Druckerprüfung vom 2026-03-02", "Druckerprüfung"),
        ("打印机（2026-03-02）", "打印机"),
        ("Printer jams at 09:30 on Mondays", "Printer jams at 09:30 on Mondays"),
        ("Printer on loan until 2026-03-09", "Printer on loan until 2026-03-09"),
        ("The label printer on the ground floor is on loan from the bindery, and only for small runs",) * 2,
    ],
)
def test_a_heading_loses_its_stamp_and_nothing_else(kept, heading, subject):
    assert kept(f"## {heading}\n- {TONER}\n")[-1] == f"{subject}: {TONER}"


def test_what_stands_far_under_a_plan_says_so(kept):
    assert kept(f"## Plan\n### Ground floor\n#### Label printer\n- {TONER}\n")[-1].startswith("Plan – ")


LEAD_IN = "The label printer jams whenever these two things are true:"
ITEMS = [
    "the roll that was put in last is more than half used up",
    "nobody has cleaned the cutter since the last roll change",
]


def test_a_lead_in_is_no_fact_beside_the_items_that_are_quoted_under_it(kept):
    assert kept("\n- ".join([LEAD_IN, *ITEMS])) == [f"{LEAD_IN} {item}" for item in ITEMS]


def test_a_lead_in_that_is_picked_alone_takes_its_list_along(cli, ollama, home, monkeypatch):
    def scores(statements):
        return [Score(9 if each.text == LEAD_IN else -9, 0, "scripted") for each in statements]

    monkeypatch.setitem(picker.PICKED_FROM, "assistant", 0.5)
    monkeypatch.setattr("consolidator.picking.scorer.scores", scores)
    converse("talk", home / "kiln", ("assistant", "\n- ".join([LEAD_IN, *ITEMS])))
    cli()
    assert cli.texts("facts") == [f"{LEAD_IN} {'; '.join(ITEMS)}"]


def test_a_short_heading_keeps_the_long_one_that_says_of_what(kept):
    topic = "Moving the label printer from the loading bay to the back office"
    assert kept(f"## {topic}\n### Gotchas\n- {TONER}\n")[-1] == f"{topic} – Gotchas: {TONER}"


def test_a_corrected_label_corrects_the_sentences_on_its_later_lines(cli, ollama, note, picks_all):
    for label in ("Staging printer", "Production printer"):
        note().write_text(f"- **{label}:** {MOVED} Nobody has to cross the yard for\n  a label any more. {TONER}\n")
        cli()
    assert [text for text in cli.texts("facts") if TONER in text] == [f"Production printer: {TONER}"]
