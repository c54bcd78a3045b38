import json

import pytest
import zstandard

from tests.episodes.files import jsonl, read, said

PARENT, OLD_TURN, FORK, NEW_TURN = (f"019d000{n}-0000-7000-8000-000000000000" for n in range(4))


def record(kind, at="2026-03-02T09:00:00Z", **payload):
    return {"timestamp": at, "type": kind, "payload": payload}


def header(**more):
    return record("session_meta", **{"id": PARENT, "cwd": "/src/kiln", "source": "cli"} | more)


def item(role, *texts):
    return record(
        "response_item", type="message", role=role, content=[{"type": "input_text", "text": t} for t in texts]
    )


def legacy(text):
    return record("event_msg", type="user_message", message=text)


def paginated(text):
    return record("event_msg", type="item_completed", item={"type": "UserMessage", "content": [{"text": text}]})


def turn(turn_id):
    return record("event_msg", type="task_started", turn_id=turn_id)


def session(tmp_path, *records, name="rollout.jsonl"):
    return read(tmp_path / name, jsonl(*records))


@pytest.mark.parametrize("events", [[legacy], [paginated], [legacy, paginated], []])
def test_each_history_mode_reads_what_is_stored_twice_once(tmp_path, events):
    episode = session(
        tmp_path,
        header(),
        item("developer", "Be careful."),
        item("user", "# AGENTS.md instructions for /src/kiln", "<environment_context>x</environment_context>"),
        item("user", "Use port 8410."),
        *(event("Use port 8410.") for event in events),
        record("response_item", type="reasoning", summary=[{"text": "Hmm."}]),
        record("response_item", type="function_call", name="exec_command", call_id="c", arguments='{"cmd":"cat a"}'),
        record("event_msg", type="exec_command_end", stdout="PORT=8000"),
        record("response_item", type="function_call_output", call_id="c", output="Exit code: 0\nOutput:\nPORT=8000"),
        record("event_msg", type="agent_message", message="Done."),
        item("assistant", "Done."),
        record("compacted", message="A recap.", replacement_history=[item("user", "Use port 8410.")["payload"]]),
    )
    assert said(episode) == [
        ("user", "Use port 8410."),
        ("tool", "$ cat a"),
        ("tool", "PORT=8000"),
        ("assistant", "Done."),
    ]
    assert (episode.format, {line.project.name for line in episode.lines}) == ("codex", {"kiln"})


def test_the_desktop_apps_file_list_is_not_the_prompt(tmp_path):
    prompt = legacy("# Files mentioned:\n- a.py\n## My request for Codex:\nFix it.")
    assert said(session(tmp_path, header(), prompt)) == [("user", "Fix it.")]


@pytest.mark.parametrize("source", ["exec", {"subagent": "review"}])
def test_a_programs_prompt_is_no_persons(tmp_path, source):
    episode = session(tmp_path, header(source=source), legacy("Review this."), item("assistant", "It is fine."))
    assert said(episode) == [("assistant", "It is fine.")]


def test_a_fork_starts_at_its_own_first_turn(tmp_path):
    replayed = [header(), turn(OLD_TURN), legacy("Old."), item("assistant", "Old reply.")]
    episode = session(tmp_path, header(id=FORK, forked_from_id=PARENT), *replayed, turn(NEW_TURN), legacy("New."))
    assert said(episode) == [("user", "New.")]


def test_turns_that_were_rolled_back_are_withdrawn(tmp_path):
    rollback = record("event_msg", type="thread_rolled_back", num_turns=1)
    episode = session(tmp_path, header(), legacy("One."), legacy("Two."), item("assistant", "Ok."), rollback)
    assert said(episode) == [("user", "One.")]


def test_output_wrapped_in_json_keeps_its_failure(tmp_path):
    output = json.dumps({"output": "No such file", "metadata": {"exit_code": 2}})
    episode = session(tmp_path, header(), record("response_item", type="custom_tool_call_output", output=output))
    assert said(episode) == [("tool", "No such file"), ("tool", "Exit code 2")]


def test_a_file_without_envelopes_is_read(tmp_path):
    bare = {"id": "s", "timestamp": "2025-08-01T09:00:00Z", "instructions": None}
    episode = session(tmp_path, bare, item("user", "Use port 8410.")["payload"])
    assert (said(episode), str(episode.lines[0].time.date())) == ([("user", "Use port 8410.")], "2025-08-01")


def test_compressing_a_session_makes_nothing_new(tmp_path):
    content = jsonl(header(), legacy("Use port 8410."))
    packed = read(tmp_path / "rollout.jsonl.zst", zstandard.compress(content.encode()))
    assert list(packed.lines) == list(read(tmp_path / "rollout.jsonl", content).lines) != []


def test_content_without_turns_is_reported(tmp_path):
    [warning] = session(tmp_path, header(), record("event_msg", type="a_new_kind", text="Hello.")).warnings
    assert "rollout.jsonl" in warning
