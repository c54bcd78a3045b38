"""A month of a person's habits, against a model of the truth: each setting has the value of its latest line."""

import os
import random
from datetime import UTC, datetime, timedelta

import pytest

SETTINGS = ("The API listens on port {}.", "The upload limit is {}MB.", "The session timeout is {} seconds.")
VALUES = (8410, 9000, 7300)
DAYS = 30


class Person:
    """Keeps a journal with the newest day on top, and a note for each day."""

    def __init__(self, root, seed):
        self.folder, self.random = root / "notes-0", random.Random(seed)
        self.folder.mkdir(parents=True)
        self.said = {}  # by day and setting: where it stands, and its value

    def say(self, day):
        for setting in self.random.sample(SETTINGS, self.random.randint(1, 2)):
            self.said.setdefault((day, setting), (self.random.choice(("journal", "daily")), self.value()))

    def value(self):
        return self.random.choice(VALUES)

    def edit_in_place(self):
        key = self.random.choice(list(self.said))
        self.said[key] = (self.said[key][0], self.value())

    def rename(self):
        self.folder = self.folder.rename(self.folder.with_name(f"notes-{self.random.random()}"))

    def restore(self):
        for path in self.folder.iterdir():
            os.utime(path)

    def save(self):
        files = {}
        for (day, setting), (where, value) in sorted(self.said.items(), reverse=True):
            lines = files.setdefault("journal.md" if where == "journal" else f"{day}.md", [])
            if where == "journal" and f"## {day}" not in lines:
                lines.append(f"## {day}")
            lines.append(f"- {setting.format(value)}")
        for name, lines in files.items():
            text, path = "---\nproject: kiln\n---\n" + "\n".join(lines) + "\n", self.folder / name
            if not path.exists() or path.read_text() != text:
                path.write_text(text)

    def truth(self):
        latest = {setting: value for (_, setting), (_, value) in sorted(self.said.items())}
        return sorted(setting.format(value) for setting, value in latest.items())


@pytest.mark.parametrize("seed", range(4))
def test_a_month_of_habits_ends_with_the_current_values(cli, ollama, picks_all, tmp_path, monkeypatch, seed):
    person = Person(tmp_path / "vault", seed)
    monkeypatch.setenv("CONSOLIDATE_SOURCES", str(tmp_path / "vault"))
    days = [(datetime.now(UTC) - timedelta(days_ago)).date() for days_ago in range(DAYS, 0, -1)]
    if seed % 2:  # the days are written, and so read, in any order
        person.random.shuffle(days)
    for day in days:
        person.say(day)
        if person.random.random() < 0.5:
            person.random.choice((person.edit_in_place, person.edit_in_place, person.rename, person.restore))()
        person.save()
        if person.random.random() < 0.5 or day == days[-1]:
            cli("--since", "all")
            assert (cli.texts("facts"), cli.texts("review")) == (person.truth(), [])
    assert cli.json("--since", "all")["candidates"] == []
