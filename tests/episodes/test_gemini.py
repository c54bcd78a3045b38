import json
from hashlib import sha256

import pytest

from tests.episodes.files import jsonl, read, said

HEADER = {"sessionId": "s", "projectHash": sha256(b"/src/kiln").hexdigest(), "startTime": "2026-05-02T09:00:00Z"}
RESULT = {"functionResponse": {"id": "c", "name": "run_shell_command", "response": {"output": "PORT=8410"}}}
CALL = {"id": "c", "name": "run_shell_command", "args": {"command": "cat app.ini"}}


def user(name, content, **more):
    return {"id": name, "type": "user", "content": content, **more}


def gemini(name, content, **more):
    return {"id": name, "type": "gemini", "content": content, **more}


def chat(tmp_path, *records, **header):
    return read(tmp_path / "tmp/slug/chats/session.jsonl", jsonl(HEADER | header, *records))


def test_both_forms_give_the_same_lines(tmp_path):
    messages = [user("1", [{"text": "Which port?"}]), gemini("2", "Looking.", toolCalls=[CALL | {"result": [RESULT]}])]
    document = read(tmp_path / "session.json", json.dumps(HEADER | {"messages": messages}, indent=2))
    lines = chat(tmp_path, messages[0], {"$set": {"lastUpdated": "x"}}, gemini("2", "Looking."), messages[1])
    expected = [("user", "Which port?"), ("assistant", "Looking."), ("tool", "$ cat app.ini"), ("tool", "PORT=8410")]
    assert said(document) == said(lines) == expected
    assert [line.key for line in document.lines] == [line.key for line in lines.lines]


@pytest.mark.parametrize(("target", "left"), [("2", ["One."]), ("unknown", [])])
def test_a_rewind_removes_a_message_and_all_after_it(tmp_path, target, left):
    episode = chat(tmp_path, user("1", "One."), user("2", "Two."), user("3", "Three."), {"$rewindTo": target})
    assert [line.text for line in episode.lines] == left


def test_compression_neither_loses_nor_repeats_a_turn(tmp_path):
    recap = [user("r", "<state_snapshot>Recap</state_snapshot>"), gemini("k", "Got it. Thanks for the context!")]
    compressed = {"$set": {"messages": [*recap, user("9", "Two.")]}}
    episode = chat(tmp_path, user("1", "One."), user("2", "Two."), compressed, user("3", "Three."))
    assert said(episode) == [("user", "One."), ("user", "Two."), ("user", "Three.")]


def test_only_typed_words_are_the_users(tmp_path):
    episode = chat(
        tmp_path,
        user("1", "<session_context>GEMINI.md</session_context>"),
        user("2", "/help"),
        user("3", "Read @a.py\n--- Content from referenced files ---\nprint()"),
        user("4", "The expanded file.", displayContent="See @b.py"),
        gemini("5", [{"text": "Hmm.", "thought": True}], toolCalls=[CALL]),
        user("6", [RESULT]),
        {"id": "7", "type": "warning", "content": "An update is out."},
    )
    assert said(episode) == [
        ("user", "Read @a.py"),
        ("user", "See @b.py"),
        ("tool", "$ cat app.ini"),
        ("tool", "PORT=8410"),
    ]


def test_a_subagent_has_no_person(tmp_path):
    assert said(chat(tmp_path, user("1", "Look."), gemini("2", "Seen."), kind="subagent")) == [("assistant", "Seen.")]


@pytest.mark.parametrize(
    ("file", "content", "prompt", "project"),
    [
        ("tmp/slug/.project_root", "/src/loom\n", "Hello.", "loom"),
        ("projects.json", '{"projects": {"/src/moss": "slug"}}', "Hello.", "moss"),
        ("other", "", "Open /src/kiln/api/app.py.", "kiln"),
        ("other", "", "Open /src/loom/app.py.", "unknown"),
    ],
)
def test_the_project_is_found_from_its_hash(tmp_path, file, content, prompt, project):
    (tmp_path / "tmp/slug").mkdir(parents=True)
    (tmp_path / file).write_text(content)
    assert chat(tmp_path, user("1", prompt)).lines[0].project.name == project
