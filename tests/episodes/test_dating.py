"""Which day a line gets, and what that rests on."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from episodes.model import ReadOptions
from episodes.reading import read_episode
from tests.episodes.files import jsonl, read

TODAY = datetime.now(UTC).date()
OLD, AHEAD = TODAY - timedelta(days=60), TODAY + timedelta(days=30)
NEWS = "The API moved to port 8410."
CHANGED = datetime(2026, 4, 5, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"---\ndate: {OLD}\n---\n- Begun.\n## {TODAY}\n- {NEWS}"),
        (f"{OLD}.md", f"- Begun.\n## {TODAY}\n- {NEWS}"),
        (f"{OLD}.md", f"- Begun.\n## {TODAY:%A} {TODAY.day} {TODAY:%B}\n- {NEWS}"),
        ("a.md", f"## {OLD}\n- Begun.\n## {TODAY:%b} {TODAY.day}\n- {NEWS}"),
        ("a.md", f"## {OLD}\n```sh\nmake\n\n## {TODAY}\n- {NEWS}"),
        ("a.md", f"## {OLD}\n```sh\nmake\n\n## {TODAY}\n- {NEWS}\n```\nmake\n```"),
        ("a.md", f"# Log since {OLD}\n- {OLD}: Begun.\n- {TODAY}: {NEWS}"),
        ("a.md", f"## Kickoff {OLD}\n- {NEWS}"),
        ("a.md", f"## Contract signed 1 June 2024\n- {NEWS}"),
        (f"{TODAY}.md", f"### Postmortem of the {OLD} outage\n- {NEWS}"),
        (f"{AHEAD}.md", f"- {NEWS}"),
        ("a.md", f"## {AHEAD}\n- {NEWS}"),
        ("a.jsonl", jsonl({"text": NEWS, "time": f"{AHEAD}T09:00:00Z"})),
        ("a.jsonl", jsonl({"role": "user", "content": NEWS, "timestamp": f"{AHEAD}T09:00:00Z"})),
    ],
)
def test_todays_entry_is_read_and_dated_today(cli, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    [episode] = cli.json("episodes", "--episodes", tmp_path, "--since", "7d")
    assert [line["time"][:10] for line in episode["lines"] if NEWS in line["text"]] == [str(TODAY)]


def test_a_modification_time_in_the_future_is_not_believed(cli, tmp_path):
    (tmp_path / "a.md").write_text(NEWS)
    os.utime(tmp_path / "a.md", (0, datetime.now(UTC).timestamp() + 1e8))
    assert cli.json("episodes", "--episodes", tmp_path)[0]["date"] == str(TODAY)


def test_folders_spell_a_date_in_many_ways(cli, tmp_path):
    for name in ("2026/03-March/02", "2026/March/02", "2026/03/02-Monday", "2026-03/02", "2026/2026-03/2", "2026/3/2"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.md").write_text(f"Saved as {name}.")
    assert [each["date"] for each in cli.json("episodes", "--episodes", tmp_path)] == ["2026-03-02"] * 6


def dating(path, text):
    read(path, text)
    os.utime(path, (0, CHANGED.timestamp()))
    line = read_episode(path, ReadOptions()).lines[-1]
    return (
        "file" if line.dated_by == "file" else f"{line.time:%F %R}" if line.dated_by == "clock" else f"{line.time:%F}"
    )


@pytest.mark.parametrize(
    "heading",
    [
        *("2026-03-02", "Monday 2026-03-02 — notes", "Daily log: 2026-03-02", "Daily Log 2026-03-02", "📅 2026-03-02"),
        *("Notes for Monday, March 2nd, 2026", "[[2026-03-02]]", "2026-03-02 standup", "Kiln (2026-03-02)", "3月2日"),
        *("Monday 2 March", "Mar 2", "**2nd of March** - kiln", "2026年3月2日 周一", "Tagebuch – 2026-03-02"),
        *("2. März", "lundi 2 mars", "2. Mär. 2026", "Mar 2 '26", "2026. 3. 2."),
    ],
)
def test_a_days_heading(tmp_path, heading):
    assert dating(tmp_path / "a.md", f"## {heading}\n### Deploy\n- x") == "2026-03-02"


@pytest.mark.parametrize(
    "heading",
    [
        *("Kickoff 2026-03-02", "Log since 2026-03-02", "Postmortem of the [[2026-03-02]] 14:00 outage", "March 2026"),
        *("Signed on Monday, 2 March 2026", "Plan for 2 March", "May 5 ideas", "Due 03/04/2026", "30 February"),
        *("Week of 2026-03-02", "2026-W10", "1/4", "20.10.24", "Frist am 2. März", "4 out", "Thursday"),
    ],
)
def test_a_heading_that_mentions_a_date(tmp_path, heading):
    assert dating(tmp_path / "a.md", f"## {heading}\n- x") == "file"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "## 2026-03-02\n- x\n## Ideas\n- y", "file"),
        ("a.md", "# 2026-03-02\n## 2026-03-03\n## Ideas\n- y", "2026-03-02"),
        ("a.md", "## 2026-03-02\n### Outage (2026-01-05 14:00)\n- y", "2026-03-02"),
        ("a.md", "## Heartbeat 2026-03-02 02:40 UTC\n- x", "2026-03-02 02:40"),
        ("a.md", "## 2026-03-02 09:00\n## 2026-03-03\n- x", "2026-03-03"),
        ("a.md", "- 2026-03-02T09:30Z moved\n  - detail", "2026-03-02 09:30"),
        ("a.md", "- 2026-03-02: moved\n- other", "file"),
        ("a.md", "- Mar 2: moved", "2026-03-02"),
        ("a.md", "| Day | What |\n|---|---|\n| 2026-03-02 | moved |", "2026-03-02"),
        ("a.md", "## 2026-03-02\n| Day | What |", "2026-03-02"),
        ("a.md", "1. March 2026: the launch", "file"),
        ("a.md", "# 2026-03-02\n## 14:00 Review of the 2026-01-05 09:00 outage\n- x", "2026-03-02 14:00"),
        ("a.txt", "1 March 2026: begun\n2 March 2026: moved\nand more\n\nand yet more", "2026-03-02"),
        ("a.md", "09:00 moved", "file"),
        ("a.txt", "2 March 2026\n\nmoved\n\n- and more", "2026-03-02"),
        ("a.txt", "1 March 2026: begun\n2 March 2026: moved", "2026-03-02"),
        ("a.md", "# A\n2026-03-02: moved\n# B\nx", "file"),
        ("a.md", "# 2023\n## 30 December\n- x", "2023-12-30"),
        ("a.md", "## 2023-12-30\n## 2 January\n- x", "2024-01-02"),
        ("a.md", "## Sunday 2 March\n- x", "2025-03-02"),
        ("2024-03-02.md", "# March 2\n- x", "2024-03-02"),
        ("2026-03-02.md", "# 2026-03-01\n- x", "2026-03-01"),
        ("2026-03-02.md", "# 02/03/2026\n- 04/05/2026 is the launch", "2026-03-02"),
        ("2026-03-02.md", "- 2026-01-05: the outage began", "2026-03-02"),
        ("2026-03-02.md", "- 2026-05-01: launch", "2026-03-02"),
        ("2026-03-02.md", "```\n## 2026-01-05\n```\n- x", "2026-03-02"),
        ("2026-03-02 Monday.md", "- 2026-01-05: the outage began", "2026-03-02"),
        ("Review 2026-03-02.md", "2026-01-05: the outage began\n\nx", "2026-03-02"),
        ("2026-03-06 next week.md", "## Monday\n- x", "2026-03-06"),
        ("Review 2026-03-02.md", "## Outage (2026-01-05)\n- x", "2026-03-02"),
        ("Week of 2026-03-02.md", "## Monday\n## Thursday\n### Deploy\n- x", "2026-03-05"),
        ("Week of 2026-03-01.md", "## Thu: deploy\n- x", "2026-03-05"),
        ("Week ending 2026-03-08.md", "## Thursday\n- x", "2026-03-05"),
        ("Week of 2026-03-02.md", "## Friday deploys\n- x", "2026-03-02"),
        ("Week of 2026-04-05.md", "## Friday\n- x", "2026-04-05"),
        ("2026-W10.md", "## Thursday\n- x", "2026-03-05"),
        ("2026-03-02.md", "## Thursday\n- x", "2026-03-02"),
        ("2026-03-04.md", "## Week of 2026-03-02\n- x", "2026-03-04"),
        ("2026/ideas/02.md", "x", "file"),
        ("a.md", "# Session: 2026-03-02 21:55:04 UTC\nuser: hi\nassistant: # 2026-03-03\nx", "2026-03-02 21:55"),
        ("a.jsonl", jsonl({"text": "x"}), "file"),
        ("2026-03-02.jsonl", jsonl({"text": "x"}), "2026-03-02"),
        ("a.jsonl", jsonl({"text": "x", "time": "2026-03-02"}), "2026-03-02"),
        ("a.jsonl", jsonl({"text": "x", "time": "2026-03-02T00:00Z"}), "2026-03-02 00:00"),
    ],
)
def test_the_last_line(tmp_path, name, text, expected):
    assert dating(tmp_path / name, text) == expected


@pytest.mark.parametrize(
    "form",
    [
        *("- ## 2026-03-{}", "* 2026-03-{} Fri", "=== 2026-03-{} ===", "## 3/{}/26", "## {}. März 2026"),
        *("## vendredi {} mars 2026", "## {} de marzo de 2026", "## {} Марта 2026"),
    ],
)
def test_a_journals_days_in_other_forms(tmp_path, form):
    assert dating(tmp_path / "a.md", f"{form.format(20)}\n- x\n\n{form.format(13)}\n- y\n- z") == "2026-03-13"


@pytest.mark.parametrize(
    ("top", "days"),
    [
        ("", "2025-04-02 2025-06-10 2025-12-30 2026-04-04"),
        ("", "2026-04-04 2025-12-30 2025-06-10 2025-04-02"),
        ("", "2024-09-01 2025-03-01 2025-09-01 2026-03-01"),
        ("", "2025-12-01 2026-02-01 2026-04-04 2025-05-20"),  # the last may be a plan, and moves no other
        ("# Journal 2025", "2026-04-04 2025-12-30"),
        ("# Journal 2025", "2025-09-10 2026-04-04"),
        ("# Journal 2025", "2025-01-10 2025-02-01 2025-09-03 2025-10-01"),
        ("# Journal 2025", "2025-01-10 2025-09-03"),
        ("# Journal 2025", "2025-04-01 2025-12-01"),
        ("", "2025-04-05 2025-09-02 2025-12-09 2026-03-30"),
        ("# Journal 2023", "2023-04-04 2023-12-30"),
        ("---\ndate: 2025-04-20\n---", "2026-04-04"),
        ("---\ndate: 2024-03-08\n---", "2024-03-04 2024-03-08"),
    ],
)
def test_the_years_of_a_journal_that_states_none(tmp_path, top, days):
    headings = [f"## {datetime.fromisoformat(day):%b %d}" for day in days.split()]
    read(path := tmp_path / "a.md", "\n".join([top, *headings]))
    os.utime(path, (0, CHANGED.timestamp()))
    lines = read_episode(path, ReadOptions()).lines
    assert [f"{line.time:%F}" for line in lines if line.text in headings] == days.split()


def test_each_sections_entries_have_their_own_order(tmp_path):
    text = "# Kiln\n## Dec 1\n## Apr 1\n# Loom\n## Nov 1\n## Feb 1"
    read(path := tmp_path / "a.md", text)
    os.utime(path, (0, CHANGED.timestamp()))
    assert f"{read_episode(path, ReadOptions()).lines[2].time:%F}" == "2026-04-01"


def test_a_dated_bullet_with_words_or_children_dates_no_other(tmp_path):
    for above in ("- 2026-03-13: moved", "- 2026-03-13\n  - moved", "- 2026-03-13: 81.5", "- 2026-03-13\n- x\n# Hosts"):
        assert dating(tmp_path / "a.md", f"{above}\n- z") == "file"


@pytest.mark.parametrize(
    ("first", "second", "time"),
    [
        ("11:30", "2:15", "14:15"),
        ("23:10", "00:40", "23:10"),
        ("14:00", "09:00", "09:00"),
        ("11:30", "7:45", "07:45"),
        ("4:00:00 PM", "2:15:30 PM", "14:15"),
        ("11:30", "2:15 am", "02:15"),
    ],
)
def test_a_clock_that_seems_to_go_back(tmp_path, first, second, time):
    assert dating(tmp_path / "2026-03-02.md", f"## {first}\n- x\n## {second}\n- y") == f"2026-03-02 {time}"


def test_a_short_year_is_no_reason_to_refuse_a_note(tmp_path):
    assert dating(tmp_path / "a.md", "## 3/4/25\n- x") == "file"
    assert dating(tmp_path / "a.md", "## 3/14/25\n- x\n## 3/4/25\n- y") == "2025-03-04"
