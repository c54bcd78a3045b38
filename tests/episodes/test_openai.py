import json

import pytest

from tests.episodes.files import jsonl, read, said

CALL = {"id": "c", "type": "function", "function": {"name": "shell", "arguments": '{"command": "cat app.ini"}'}}
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Which port?"}, {"type": "image_url", "image_url": "x"}]},
    {"role": "assistant", "content": None, "reasoning_content": "Hmm.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": "PORT=8410"},
    {"role": "assistant", "content": "8410."},
]
FORMS = {
    "a list": json.dumps(MESSAGES),
    "an indented object": json.dumps({"messages": MESSAGES}, indent=2),
    "a message a line": jsonl(*MESSAGES),
    "a request log": jsonl(*({"messages": MESSAGES[:n]} for n in (2, 4, 5))),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_conversation_once(tmp_path, form):
    episode = read(tmp_path / "log.json", FORMS[form])
    assert episode.format == "openai"
    assert said(episode) == [
        ("user", "Which port?"),
        ("tool", "$ cat app.ini"),
        ("tool", "PORT=8410"),
        ("assistant", "8410."),
    ]


def test_the_older_form_a_broken_call_and_a_refusal(tmp_path):
    messages = [
        {"role": "assistant", "function_call": {"name": "read", "arguments": "{broken"}},
        {"role": "function", "name": "read", "content": "PORT=8410"},
        {"role": "assistant", "content": None, "refusal": "I cannot."},
    ]
    call, *rest = said(read(tmp_path / "log.json", json.dumps(messages)))
    assert (call[1].startswith("$ read"), rest) == (True, [("tool", "PORT=8410"), ("assistant", "I cannot.")])


def test_a_stated_time_and_project_are_used(tmp_path):
    [line] = read(
        tmp_path / "log.jsonl", jsonl({"created": 1772442000, "cwd": "/src/kiln", "messages": MESSAGES[:2]})
    ).lines
    assert (str(line.time.date()), line.project.name) == ("2026-03-02", "kiln")
