import os
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from episodes.markdown.outline import outline
from episodes.model import EpisodeError, ReadOptions
from episodes.reading import read_episode
from tests.episodes.files import assert_well_formed, quick, read, said

NOTE = "---\ndate: 2026-03-02\nproject: kiln\n---\n# Café\n\n- Port 8410.\n  - Was 8000.\n"
KNOWN = {"kiln": ["the oven"], "loom": []}


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "note.md"


def test_lines_keep_their_numbers_text_and_parents(path: Path) -> None:
    lines = read(path, NOTE).lines
    assert [(line.n, line.text, line.parents) for line in lines] == [
        (5, "# Café", ()),
        (7, "- Port 8410.", (5,)),
        (8, "- Was 8000.", (5, 7)),
    ]
    assert {(line.role, line.project.key, line.time.day) for line in lines} == {("note", "name:kiln", 2)}


def test_parents_follow_labels_tables_and_fences(path: Path) -> None:
    text = "## A\n```\n# code\n```\n**Rejected:**\n- x\n\nText.\n\n| h |\n|---|\n| v |\n# B"
    parents = {line.text: line.parents for line in read(path, text).lines}
    assert [parents[text] for text in ("# code", "- x", "Text.", "| v |", "# B")] == [(1,), (1, 5), (1,), (1, 10), ()]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("```sh\nmake\n## B\n- x", [1, 2]),
        ("```sh\nmake\n- x", [1, 2]),
        ("```sh\nmake\n10:30 Deployed.", [1, 2]),
        ("```sh\nmake\n\nDeployed.", [1, 2]),
        ("```sh\nmake\n## B\n```sh\n# comment\n```\n- x", [1, 2, 4, 5, 6]),
        ("```sh\nmake\n\n# comment\n- y\n```\n- x", [1, 2, 4, 5, 6]),
        ("````\n```sh\n# comment\n```\n~~~\n````\n- x", [1, 2, 3, 4, 5, 6]),
        ("- ```sh\n  # comment\n  ```\n- x", [1, 2, 3]),
    ],
)
def test_only_a_closed_fence_holds_headings_and_entries(text: str, code: list[int]) -> None:
    assert [node.n for node in outline(enumerate(text.split("\n"), 1)) if node.kind == "code"] == code


def test_a_cut_off_fence_hides_no_later_turn(path: Path) -> None:
    text = "# Session: now\nassistant: ```sh\nmake\nuser: Use port 80.\nassistant: ```\nuser: root\n```"
    assert [role for role, _ in said(read(path, text))[1:]] == ["assistant"] * 2 + ["user"] + ["assistant"] * 3


@pytest.mark.parametrize(
    "saved", [NOTE.encode("utf-8-sig"), NOTE.encode("utf-16"), NOTE.replace("\n", "\r\n"), NOTE.rstrip()]
)
def test_how_a_file_was_saved_changes_nothing(path: Path, saved: str | bytes) -> None:
    assert read(path, saved) == read(path, NOTE)


def test_an_edit_changes_only_its_own_key(path: Path) -> None:
    before = [line.key for line in read(path, "- a\n- b\n- a").lines]
    after = [line.key for line in read(path, "- new\n- a\n- c\n- a").lines]
    assert [key in after for key in before] == [True, False, True]


@pytest.mark.parametrize(
    "top",
    ["+++\nproject = 'kiln'\n+++", "# Title\n\n---\nproject: '[[kiln]]'\n---", "\n---\nproject:\n - The Oven\n---"],
)
def test_front_matter_sets_the_project_and_is_no_line(path: Path, top: str) -> None:
    lines = read(path, f"{top}\nloom is out.", projects=KNOWN).lines
    assert [(line.text, line.project.name) for line in lines if line.text != "# Title"] == [("loom is out.", "kiln")]


def test_text_between_dividers_is_kept(path: Path) -> None:
    assert ("note", "Decision: use 8410") in said(read(path, "# Title\n---\nDecision: use 8410\n---\n"))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("2026-03-02.md", "---\ndate: 2025-01-01\n---\nx", "03-02 00:00"),
        ("2026/03/02.md", "x", "03-02 00:00"),
        ("20260302.txt", "22:08 UTC - x", "03-02 23:08"),
        ("March 2nd, 2026.md", "## Deploy, 5:02 PM ET\nx", "03-02 23:02"),
        ("a.md", "---\ndate: 2026-03-02T09:00:00Z\n---\n# Since 1 Jan 2025", "03-02 00:00"),
        ("a.md", "# Monday, 2 March 2026\n## ~11:16\n- x at 14:00", "03-02 11:16"),
        ("a.md", "# 2026-03-01 09:00\n# 13/03/2026\nx", "03-13 00:00"),
        ("a.txt", "2026-03-01: x\n2026-03-02 9:00-10:30 y", "03-02 09:00"),
        ("a.md", "# Release 2026.2.21 and 2026-02-31", "04-05 00:00"),
    ],
)
def test_time_of_the_last_line(tmp_path: Path, name: str, text: str, expected: str) -> None:
    read(tmp_path / name, text)
    os.utime(tmp_path / name, (0, datetime(2026, 4, 5, 12, tzinfo=UTC).timestamp()))
    episode = read_episode(tmp_path / name, ReadOptions(timezone=ZoneInfo("Europe/Paris")))
    assert f"{episode.lines[-1].time:%Y-%m-%d %H:%M}" == f"2026-{expected}"


@pytest.mark.parametrize(
    ("text", "order", "month"),
    [
        ("# 03/04/2026\nx\n# 13/04/2026\ny", None, 4),
        ("# 03/04/2026\nx\n# 3/17/2026\ny", None, 3),
        ("- 03.04.2026: x\n- 28.03.2026: y", None, 4),
        ("# 03/04/2026\nx\n# 13/04/2026\ny", "mdy", 3),
    ],
)
def test_a_notes_other_entries_show_the_order_of_day_and_month(path, text, order, month):
    assert read(path, text, date_order=order).lines[0].time.month == month


@pytest.mark.parametrize(
    "rest", ["# 13/04/2026\n# 04/14/2026", "# 13.04.2026", "# 04/04/2026", "The invoice says 04/30/2026."]
)
def test_dates_that_disagree_or_are_of_another_kind_show_no_order(path, rest):
    with pytest.raises(EpisodeError, match="03/04/2026 can be read two ways"):
        read(path, f"# 03/04/2026\nx\n{rest}")


def test_an_ambiguous_date_names_the_setting(path: Path) -> None:
    with pytest.raises(EpisodeError, match="`date_order`"):
        read(path, "# 03/04/2026")
    assert [read(path, "# 03/04/2026", date_order=order).lines[0].time.month for order in ("dmy", "mdy")] == [4, 3]


@pytest.mark.parametrize(
    ("text", "project"),
    [
        ("## kiln - 09:40\n### Deploy\n- moved", "kiln"),
        ("## kiln\n- [x] **loom**: calls kiln\n  - detail", "loom"),
        ("## kiln\n- compared loom with kiln", "kiln"),
        ("Today we fixed\nthe oven at last,\nwhich took long.", "kiln"),
        ("kiln moved.\nloom is out.", "loom"),
        ("- fixed src/loom/app.py", "loom"),
        ("- a heirloom, and kiln-web", "unknown"),
        ("| Project | State |\n|---|---|\n| anvil | live |", "unknown"),
        ("- [ ] anvil#31: rotate logs", "anvil"),
        ("## Project: anvil\n- x", "anvil"),
        ("# Anvil Daily Log — 2026-03-02\n# Later\n- x", "Anvil"),
        ("# Monday, 2 March 2026 — Anvil dev notes\n- x", "Anvil"),
        ("# Daily Work Log\n- x", "unknown"),
        ("# My Daily Log\n## Heartbeat\n- **Root cause**: x\n- PR#12 merged", "unknown"),
    ],
)
def test_project_of_the_last_line(path: Path, text: str, project: str) -> None:
    assert read(path, text, projects=KNOWN).lines[-1].project.name == project


SEEN = {"cli": [], "tmp": [], "test": [], "anvil": [], "git-sync": ["gitsync"], "zorbl": []}


@pytest.mark.parametrize(
    ("text", "project"),
    [
        *((text, "cli") for text in ("## cli\n- x", "## 09:40 - CLI\n- x", "- cli now prints JSON", "CLI: fixed")),
        *((text, "cli") for text in ("- [x] **CLI**: fixed", "- merged cli#12", "- cloned acme/cli.", "- see [[cli]]")),
        *((text, "cli") for text in ("- fixed it #cli", "| a | b |\n|---|---|\n| live | cli |")),
        ("## Work on anvil\n- x", "anvil"),
        ("- Anvil moved", "anvil"),
        *((text, "Kiln") for text in ("- the cli prints JSON", "- wrote /tmp/a and src/cli", "- Test suite is green")),
        *((text, "Kiln") for text in ("## Fix the CLI flags\n- x", "- ported from git-sync", "Anvil was heavy.")),
        *(
            (text, "Kiln")
            for text in ("- cli#12 merged\n- the cli is slow", "- see acme/cli/main.go", "- tmp/a is gone")
        ),
    ],
)
def test_a_learned_name_takes_a_line_only_from_a_telling_position(path: Path, text: str, project: str) -> None:
    assert read(path, f"# Kiln Daily Log\n{text}", seen_projects=SEEN).lines[-1].project.name == project


@pytest.mark.parametrize(
    ("text", "project"),
    [
        ("We released git-sync today.", "git-sync"),
        ("- we released gitsync", "git-sync"),
        ("- we released Zorbl", "zorbl"),
        ("- we fixed the CLI, then the cli", "unknown"),
        ("- we bought an Anvil", "unknown"),
    ],
)
def test_a_learned_name_that_is_no_word_counts_in_running_text(path: Path, text: str, project: str) -> None:
    assert read(path, text, seen_projects=SEEN).lines[-1].project.name == project


def test_a_configured_name_counts_anywhere_though_it_was_also_learned(path: Path) -> None:
    episode = read(path, "# Kiln Daily Log\n- the cli is slow", projects={"cli": []}, seen_projects=SEEN)
    assert episode.lines[-1].project.name == "cli"


def test_derived_and_private_text_is_not_read(path: Path) -> None:
    derived = "## REM Sleep\n<!-- openclaw:dreaming:rem:start -->\n- echo\n<!-- openclaw:dreaming:rem:end -->"
    episode = read(path, f"a\n{derived}\n<private>\nb\n</private>\nc\n<private>d")
    assert [(line.n, line.text) for line in episode.lines] == [(1, "a"), (9, "c")]
    assert "never closed" in episode.warnings[0]


def test_an_unfilled_template_is_no_episode(path: Path) -> None:
    episode = read(path, "# {{date}}\n- [ ] Plan the day")
    assert (episode.lines, len(episode.warnings)) == ([], 1)


def test_a_note_that_quotes_json_is_a_note(path: Path) -> None:
    assert read(path, 'Send:\n```\n{"text": "hello"}\n```\n').format == "notes"


DUMP = """\
# Session: 2026-03-02 09:40:00 UTC

- **Session Key**: agent:main

user: [Mon 2026-03-02 09:00 UTC] [System Message] A job ended.

Tell the user.
assistant: NO_REPLY
user: System: [09:01] Exec completed

Conversation info (untrusted metadata):
```json
{"message_id": "7"}
```

Which account?
assistant: This one:
```yaml
user: root
```
HEARTBEAT_OK
"""


def test_a_session_dump_has_roles_and_no_notices(path: Path) -> None:
    episode = read(path, DUMP)
    reply = [("assistant", text) for text in ("This one:", "```yaml", "user: root", "```")]
    assert said(episode)[1:] == [("user", "Which account?"), *reply]
    assert (episode.lines[1].n, episode.lines[1].time) == (16, datetime(2026, 3, 2, 9, 40, tzinfo=UTC))


PIECES = ["\n", "\n", "\n", "# ", "- ", "  ", "```", "---", "===", "|", "kiln", "2026-03-02", "9:40", ":", "user: "]


@quick
@given(
    st.sampled_from(["Notes\n", "# Session: now\nassistant: hello\n"]),
    st.lists(st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=4), min_size=20),
)
def test_any_text_gives_well_formed_lines(path: Path, start: str, pieces: list[str]) -> None:
    assert_well_formed(read(path, start + "".join(pieces), projects=KNOWN, date_order="dmy"))
