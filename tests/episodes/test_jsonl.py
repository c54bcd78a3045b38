from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.episodes.files import assert_well_formed, jsonl, quick, read, said

A, B = '{"text": "a"}', '{"text": "b"}'


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "2026-03-01.log"


def test_fields_and_their_defaults(path: Path) -> None:
    full = {"text": "b", "role": "user", "time": "2026-03-02T10:00:00+01:00", "project": "oven"}
    content = jsonl({"text": "a"}) + "\n" + jsonl(full, {"text": "c", "time": 1772442000, "project": "/gone/loom"})
    lines = read(path, content, projects={"kiln": ["oven"]}).lines
    assert [(line.n, line.role, line.time, line.project.key) for line in lines] == [
        (1, "note", datetime(2026, 3, 1, tzinfo=UTC), "name:unknown"),
        (3, "user", datetime(2026, 3, 2, 9, tzinfo=UTC), "name:kiln"),
        (4, "note", datetime(2026, 3, 2, 9, tzinfo=UTC), "path:/gone/loom"),
    ]


def test_a_name_is_one_project_in_any_letter_case_or_unicode_form(path: Path) -> None:
    names = "Caf\u00e9", "CAF\u00c9", "Cafe\u0301"
    lines = read(path, jsonl(*({"text": "a", "project": name} for name in names))).lines
    assert len(lines) == 3
    assert len({line.project for line in lines}) == 1


@pytest.mark.parametrize(
    "content",
    [f"{A}{B}\n", f"{A}\r\n{B}", f"{A}\n{B}\n".encode("utf-16"), f'{A}\n{B}\n{{"text": "é'.encode("utf-8-sig")[:-1]],
)
def test_joined_resaved_and_half_written_files_read_cleanly(path: Path, content: str | bytes) -> None:
    episode = read(path, content)
    assert (said(episode), episode.warnings) == ([("note", "a"), ("note", "b")], ())


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": ', "not valid JSON"),
        (b"[" * 5000, "not valid JSON"),
        (b"7", "not a JSON object"),
        (b'{"text": "caf\xe9"}', "`encoding`"),
        (b'{"text": 7}', "`text`"),
        (b'{"text": "x", "role": "boss"}', "`role`"),
        (b'{"text": "x", "time": "noon"}', "`time`"),
        (b'{"text": "x", "project": []}', "`project`"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_skipped_and_reported(path: Path, bad: bytes, cause: str) -> None:
    episode = read(path, b"\n".join([A.encode(), bad, B.encode()]))
    assert [line.n for line in episode.lines] == [1, 3]
    assert ["line 2" in warning and cause in warning for warning in episode.warnings] == [True]


def test_a_line_past_the_limit_is_skipped(path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("episodes.jsonl.MAX_RECORD_CHARS", 100_000)
    episode = read(path, jsonl({"text": "a" * 90_000}, {"text": "b" * 300_000}, {"text": "c"}))
    assert [len(line.text) for line in episode.lines] == [90_000, 1]
    assert "limit" in episode.warnings[0]


def test_unicode_line_separators_and_lone_surrogates_split_no_record(path: Path) -> None:
    assert said(read(path, '{"text": "a\u2028b\\ud83d"}\n')) == [("note", "a b")]


@quick
@given(st.lists(st.fixed_dictionaries({"text": st.text(), "role": st.sampled_from(["note", "tool"])}), min_size=2))
def test_growth_changes_no_earlier_line(path: Path, records: list[dict[str, str]]) -> None:
    before, after = read(path, jsonl(*records[:-1])), read(path, jsonl(*records))
    assert_well_formed(after)
    assert after.lines[: len(before.lines)] == before.lines
