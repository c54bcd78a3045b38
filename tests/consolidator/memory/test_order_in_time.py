"""Which of two values is the later word, and when nobody can tell."""

import json
import os
from datetime import UTC, datetime

import pytest

OLD, NEW = "The API listens on port 8410.", "The API listens on port 9000."
either_order = pytest.mark.parametrize("step", [1, -1], ids=["in order", "backwards"])


@pytest.fixture
def logs(cli, ollama, picks_all, tmp_path):
    class Logs:
        def note(self, name, *lines, touched=None):
            path = tmp_path / f"{name}.md"
            path.write_text("---\nproject: kiln\n---\n" + "".join(f"- {line}\n" for line in lines))
            if touched:
                os.utime(path, (datetime.fromisoformat(touched).replace(tzinfo=UTC).timestamp(),) * 2)
            return path

        def timed(self, time, *texts):
            path = tmp_path / f"{time[:13]}.jsonl"
            path.write_text("".join(json.dumps({"text": t, "project": "kiln", "time": time}) + "\n" for t in texts))
            return path

        def read(self, *paths):
            """Gives the facts, and what waits for review."""
            for path in paths:
                cli("--episodes", path)
            return cli.texts("facts"), cli.texts("review")

    return Logs()


def test_a_line_added_on_top_is_the_later_word(logs):
    logs.read(logs.note("2026-03-02", "The office is in Ghent.", OLD))
    facts, waiting = logs.read(logs.note("2026-03-02", NEW, "The office is in Ghent.", OLD))
    assert (facts, waiting) == ([NEW, "The office is in Ghent."], [])


def test_reading_a_note_again_changes_no_value(cli, logs):
    logs.read(path := logs.note("2026-03-02", OLD, NEW))
    cli("approve", 2)
    cli("--episodes", path, "--again")
    assert logs.read() == ([NEW], [])
    assert [link["id"] for link in cli.json("why", 2)["chain"]] == [1, 2]


@either_order
def test_a_time_within_another_logs_whole_day_is_a_proposal(logs, step):
    paths = [logs.timed("2026-03-02T09:00:00Z", OLD), logs.note("2026-03-02", NEW)]
    assert logs.read(*paths[::step]) == ([OLD], [NEW])[::step]


@either_order
def test_a_time_after_that_day_is_later(logs, step):
    paths = [logs.note("2026-03-02", OLD), logs.timed("2026-03-03T00:30:00Z", NEW)]
    assert logs.read(*paths[::step]) == ([NEW], [])


@either_order
@pytest.mark.parametrize(("touched", "waiting"), [("2026-02-01", []), ("2026-04-01", [OLD])])
def test_a_files_time_never_retires_a_real_date(logs, step, touched, waiting):
    paths = [logs.note("2026-03-02", NEW), logs.note("setup", OLD, touched=touched)]
    assert logs.read(*paths[::step]) == ([NEW], waiting)


def test_a_repeat_with_only_a_files_time_does_not_make_a_value_later(logs):
    paths = logs.note("2026-02-01", OLD), logs.note("setup", OLD, touched="2026-04-01"), logs.note("2026-03-02", NEW)
    assert logs.read(*paths) == ([NEW], [])


@pytest.mark.parametrize(("heading", "facts"), [("Kiln", 1), ("Loom", 2)])
@pytest.mark.parametrize("port", [8410, 9000])
def test_with_no_project_a_fact_keeps_to_its_heading(cli, ollama, picks_all, tmp_path, heading, facts, port):
    ollama.compare = lambda one, other: 0.99
    for day, title, number in ((1, "Kiln", 8410), (2, heading, port)):
        path = tmp_path / f"2026-03-0{day}.md"
        path.write_text(f"### {title}\n- The API listens on port {number}.\n")
        cli("--episodes", path)
    assert [fact["project"] for fact in cli.json("facts")] == ["unknown"] * facts


@either_order
def test_two_files_times_do_not_say_which_value_is_later(logs, step):
    paths = [logs.note("staging", OLD, touched="2026-03-01"), logs.note("production", NEW, touched="2026-04-01")]
    assert logs.read(*paths[::step]) == ([OLD], [NEW])[::step]


def test_mending_a_value_that_a_lower_line_had_replaced_is_a_proposal(cli, logs):
    logs.read(logs.note("2026-03-02", OLD.replace("8410", "8140"), NEW))
    assert logs.read(logs.note("2026-03-02", OLD, NEW)) == ([NEW], [OLD])
    cli("approve", cli.json("review")[0]["id"])
    assert logs.read() == ([OLD], [])


@pytest.mark.parametrize(
    "stamps", [("09:10 ", "14:40 "), ("[9:10 AM] - ", "[8:05 AM] - "), ("2026-03-02: ", "2026-03-04: ")]
)
def test_a_lines_stamp_hides_no_change_and_retires_no_fact(logs, stamps):
    facts, waiting = logs.read(logs.note("2026-03-02", stamps[0] + OLD), logs.note("2026-03-04", stamps[1] + NEW))
    assert [each[-len(NEW) :] for each in (*facts, *waiting)] == [OLD, NEW]
    assert len(waiting) == 1


def test_two_times_of_a_schedule_are_two_facts(logs):
    lines = "02:00 - The mirror syncs with birch.", "14:00 - The mirror syncs with birch."
    assert len(logs.read(logs.note("2026-03-02", *lines))[0]) == 2


@pytest.mark.parametrize(
    ("frame", "values"),
    [
        ("Secrets are never written to {}.", ("/var/log", "/tmp")),
        ("The firewall is open on port {}.", (22, 443)),
        ("Retries are safe on HTTP {}.", (502, 503)),
        ("The app is tested on Python {}.", ("3.11", "3.12")),
    ],
)
def test_what_holds_for_one_value_may_hold_for_another(logs, frame, values):
    first, second = map(frame.format, values)
    assert first in logs.read(logs.note("2026-03-02", first), logs.note("2026-03-04", second))[0]
