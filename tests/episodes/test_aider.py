from zoneinfo import ZoneInfo

import pytest

from tests.episodes.files import read, said

HISTORY = """
# aider chat started at 2026-03-01 08:00:00

> aider --api-key other=hunter2hunter2··

# aider chat started at 2026-03-02 23:30:00

> Aider v0.86.1··
> A notice over
two lines··

#### Move the API··
#### to port 8410.··

<think>Hmm.</think>
The port is set in app.ini.

app.ini
```
<<<<<<< SEARCH
port = 8000
=======
port = 8410
>>>>>>> REPLACE
```

> Applied edit to app.ini··
> Commit 1a2b3c4 chore: use port 8410··

#### /ask Why?··

#### Why?··

#### <blank>··

#### /add app.ini··

#### # Fix any errors below, if possible.··
"""


def history(tmp_path, text, **options):
    return read(tmp_path / "kiln/.aider.chat.history.md", text.replace("··", "  "), **options)


@pytest.mark.parametrize("saved", [str, lambda text: text.replace("··", ""), lambda text: text.replace("\n", "\r\n")])
def test_prompts_prose_and_edit_notices_are_read(tmp_path, saved):
    assert said(history(tmp_path, saved(HISTORY))) == [
        ("user", "Move the API"),
        ("user", "to port 8410."),
        ("assistant", "The port is set in app.ini."),
        ("tool", "Applied edit to app.ini"),
        ("tool", "Commit 1a2b3c4 chore: use port 8410"),
        ("user", "Why?"),
    ]


def test_the_launch_gives_a_local_time_and_the_folder_the_project(tmp_path):
    (tmp_path / "kiln/.git").mkdir(parents=True)
    first = history(tmp_path, HISTORY, timezone=ZoneInfo("Asia/Tokyo")).lines[0]
    assert (first.time.isoformat(), first.project.name, first.n) == ("2026-03-02T23:30:00+09:00", "kiln", 12)


def test_a_replys_own_heading_and_quote_stay_the_assistants(tmp_path):
    text = "#### Explain.··\n\n#### Summary\n\n> A quote.\n\n> Tokens: 2k sent, 9 received.··\n"
    assert [role for role, _ in said(history(tmp_path, text))] == ["user", "assistant", "assistant"]


def test_a_longer_history_keeps_its_earlier_keys(tmp_path):
    before = [line.key for line in history(tmp_path, HISTORY).lines]
    after = [line.key for line in history(tmp_path, HISTORY + "\n#### Why not?··\n").lines]
    assert after[:-1] == before
