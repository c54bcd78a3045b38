from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.episodes.files import assert_well_formed, jsonl, quick, read, said

Record = dict[str, Any]
ids = count()


def record(kind: str, **fields: Any) -> Record:
    common = {"uuid": f"u{next(ids)}", "sessionId": "s1", "timestamp": "2026-03-02T09:00:00.000Z", "cwd": "/gone/kiln"}
    return {"type": kind, **common, **fields}


def user(content: object, **fields: Any) -> Record:
    return record("user", message={"role": "user", "content": content}, **fields)


def assistant(*blocks: object, **fields: Any) -> Record:
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return record("assistant", message={"id": "m1", "role": "assistant", "content": content}, **fields)


def tool(name: str, output: object, **arguments: str) -> list[Record]:
    call = assistant({"type": "tool_use", "id": "t1", "name": name, "input": arguments})
    return [call, user([{"type": "tool_result", "tool_use_id": "t1", "content": output}])]


def queue(operation: str, content: str | None = None) -> Record:
    time = f"2026-03-02T09:00:00.{next(ids):06}Z"
    return {"type": "queue-operation", "operation": operation, "content": content, "sessionId": "s1", "timestamp": time}


def queued(prompt: str, mode: str = "prompt") -> Record:
    return record("attachment", attachment={"type": "queued_command", "commandMode": mode, "prompt": prompt})


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "session.jsonl"


def test_a_conversation(path: Path) -> None:
    late = assistant({"type": "thinking", "thinking": "Hm."}, "Done.", cwd="/gone/b", timestamp="2026-03-03T01:00:00Z")
    records = [{"type": "summary", "summary": "A title"}, user("Move it.\n\nTo 8410.")]
    records += [*tool("Bash", "PORT=8000", command="cd app\ngrep PORT *"), late]
    lines = read(path, jsonl(*records)).lines
    assert [(line.n, line.role, line.text, line.parents) for line in lines] == [
        (1, "user", "Move it.", ()),
        (2, "user", "To 8410.", ()),
        (3, "tool", "$ cd app ⏎ grep PORT *", ()),
        (4, "tool", "PORT=8000", (3,)),
        (5, "assistant", "Done.", ()),
    ]
    assert {(line.project.key, line.project.name) for line in lines} == {("path:/gone/kiln", "kiln")}
    assert lines[-1].time == datetime(2026, 3, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "noise",
    [
        *(user("x", **{flag: True}) for flag in ("isMeta", "isCompactSummary", "isSidechain")),
        user("x", origin={"kind": "task"}),
        user("x", promptSource="system"),
        user("[Request interrupted by user]"),
        user("<command-name>/exit</command-name><command-args></command-args>"),
        user("<system-reminder>never closed"),
        assistant("x", isApiErrorMessage=True),
        record("assistant", message={"model": "<synthetic>", "content": "x"}),
        record("progress", message={"content": "x"}),
        queued("x", mode="task-notification"),
        queue("enqueue", "<task-notification>x</task-notification>"),
        tool("Bash", "<persisted-output>x")[1],
        {"type": "summary", "summary": "x", "leafUuid": "u1"},
    ],
)
def test_what_nobody_said_gives_a_warning_and_no_line(path: Path, noise: Record) -> None:
    episode = read(path, jsonl(noise))
    assert (episode.format, episode.lines, len(episode.warnings)) == ("claude-code", [], 1)


REFUSED = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse 8411."
ANSWERED = 'User has answered your questions: "Which port?"="8411", "TLS?"="No". You can now continue.'


@pytest.mark.parametrize(
    ("records", "typed"),
    [
        ([user("a <ide_selection>x\ny</ide_selection>b")], ["a b"]),
        ([user("\n<system_instruction>\nAlways work in this folder.\n</system_instruction>\n\na")], ["a"]),
        ([user("<command-name>/fix</command-name><command-args>a</command-args>")], ["a"]),
        ([user("What is a <system-reminder>?")], ["What is a <system-reminder>?"]),
        (tool("Edit", REFUSED), ["Use 8411."]),
        (tool("Read", REFUSED), []),
        (tool("Bash", "log: the user said: hello"), []),
        (tool("AskUserQuestion", ANSWERED), ["8411", "No"]),
        ([queued("a")], ["a"]),
        ([queue("enqueue", "a"), queue("remove"), queued("a"), user("a")], ["a"]),
        ([queue("enqueue", "a"), queue("enqueue", "b"), assistant("x"), user("a\nb\nc")], ["a", "b", "c"]),
        ([queue("enqueue", "a"), queue("remove"), assistant("x"), user("a")], ["a", "a"]),
        ([queue("enqueue", "a"), queue("popAll", "a"), user("b")], ["b"]),
        ([queue("enqueue", "a"), queue("dequeue"), user("a", isMeta=True)], []),
    ],
)
def test_user_lines_are_what_a_person_typed_once(path: Path, records: list[Record], typed: list[str]) -> None:
    assert [text for role, text in said(read(path, jsonl(*records))) if role == "user"] == typed


@pytest.mark.parametrize(
    "records",
    [
        [user("Implement the following plan:\n\nUse 8411.")],
        [user("Use 8411.", planContent="Use 8411.")],
        tool("ExitPlanMode", "User has approved your plan.\n\n## Approved Plan:\nUse 8411."),
        tool("Task", [{"type": "text", "text": "Use 8411."}]),
    ],
)
def test_plans_and_subagent_reports_are_the_assistants(path: Path, records: list[Record]) -> None:
    assert said(read(path, jsonl(*records)))[-1] == ("assistant", "Use 8411.")


@pytest.mark.parametrize(
    ("is_error", "tokens", "opening", "role"),
    [
        (False, 0, "", "tool"),
        (True, None, "", "tool"),
        (False, 5_210, "", "assistant"),
        (False, 0, "Found:\n", "assistant"),
    ],
)
def test_the_notice_of_a_subagent_that_failed_is_no_report(path, is_error, tokens, opening, role):
    content = [{"type": "text", "text": f"{opening}The quota resets at 2am."}]
    result = {"type": "tool_result", "tool_use_id": "t1", "content": content, "is_error": is_error}
    ending = user([result], toolUseResult={"status": "completed", "totalTokens": tokens, "content": content})
    assert said(read(path, jsonl(tool("Task", "")[0], ending)))[-1] == (role, "The quota resets at 2am.")


def test_tool_output_is_masked_then_capped(path: Path) -> None:
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "Zq7Lm2Xw9Rt4Vb8N\n" * 99 + "-----END " + "PRIVATE KEY-----"
    output = "  1→first\n" + "filler\n" * 999 + f"{key}\nlast<system-reminder>x</system-reminder>"
    texts = [text for _, text in said(read(path, jsonl(*tool("Write", output, file_path="a.pem", content="x" * 999))))]
    assert texts[:2] + texts[-2:] == ["$ Write a.pem", "first", "[secret]", "last"]
    assert sum(map(len, texts)) < 700


def test_a_resumed_copy_shares_its_keys(path: Path) -> None:
    records = [user("a"), queue("enqueue", "b"), assistant("c")]
    copy = [{**record, "sessionId": "s2"} for record in [*records, records[0], user("a")]]
    first = [line.key for line in read(path, jsonl(*records)).lines]
    assert [line.key in first for line in read(path.with_name("b"), jsonl(*copy)).lines] == [True, True, True, False]


FIELDS = ["type", "text", "content", "message", "input", "command", "timestamp", "cwd", "attachment", "operation"]
WORDS = ["user", "assistant", "text", "tool_use", "tool_result", "queue-operation", "enqueue", "/a\0b", "a\n\n- b"]
values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=4),
    max_leaves=8,
)
any_record = st.one_of(
    st.builds(user, values, cwd=values, timestamp=values),
    st.builds(assistant, values),
    st.builds(queue, st.just("enqueue"), st.text()),
    st.dictionaries(st.sampled_from(FIELDS), values, max_size=4),
)


@quick
@given(st.lists(any_record, min_size=1, max_size=8))
def test_any_records_give_well_formed_lines_that_survive_growth(path: Path, records: list[Record]) -> None:
    start = user("hello")
    before, after = read(path, jsonl(start, *records[:-1])), read(path, jsonl(start, *records))
    assert_well_formed(after)
    assert after.lines[: len(before.lines)] == before.lines
