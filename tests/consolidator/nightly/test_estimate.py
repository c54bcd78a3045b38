"""The estimate, on a clock that each call of the scripted model moves on."""

from os.path import commonprefix

import pytest


@pytest.fixture
def costs(ollama, spend, monkeypatch):
    """The seconds that a call takes, by stage."""
    seconds = {"writer-probe": 50, "decoy": 5, "writer": 60, "judge": 20}
    monkeypatch.setenv("CONSOLIDATE_PROBE_SECONDS", "600")
    ollama.fault = lambda http, stage, request: spend(seconds.get(stage, 0))
    return seconds


def write_notes(note, numbers):
    for n in numbers:
        note(f"Service {n} listens on port {9000 + n}.", suffix=f"-n{n}", project=f"shop{n}")


def assert_it_holds(cli, *flags):
    run = cli.json(*flags)["run"]
    assert run["estimated_seconds"] == pytest.approx(run["seconds"], rel=0.25)


def test_the_first_estimate_counts_the_probes_and_calibration_and_corrects_itself(cli, note, costs):
    write_notes(note, range(10, 13))
    printed = cli().stdout
    assert " min." in printed.splitlines()[0]  # reading alone is guessed at 30 s
    assert "At this pace: about" in printed


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_the_second_estimate_learns_from_the_first_run(cli, note, costs, flags):
    write_notes(note, range(10, 12))
    cli()
    write_notes(note, range(12, 18))
    assert_it_holds(cli, *flags)


def test_a_run_that_the_cache_answers_teaches_nothing(cli, note, costs):
    write_notes(note, range(10, 13))
    cli("--dry-run")
    cli("--dry-run")
    write_notes(note, range(13, 19))
    assert_it_holds(cli)


def test_a_run_with_a_bad_file_still_teaches(cli, note, costs):
    write_notes(note, range(10, 13))
    (bad := note().with_suffix(".jsonl")).write_text('{"unknown": 1}\n')
    assert "not in a known format" in cli("--episodes", bad.parent, status=1).stderr
    bad.unlink()
    write_notes(note, range(13, 19))
    assert_it_holds(cli)


def test_a_run_with_a_fault_of_the_server_teaches_nothing(cli, ollama, note, costs, spend):
    write_notes(note, range(10, 13))
    cli()
    write_notes(note, [13])
    usual = ollama.fault
    ollama.fault = lambda http, stage, request: stage == "writer" and not spend(600)  # it hangs, and then hangs up
    cli(status=1)
    ollama.fault = usual
    assert_it_holds(cli)


@pytest.mark.parametrize("has_a_store", [False, True])
def test_what_a_dry_run_paid_for_is_not_expected_again(cli, note, costs, has_a_store):
    if has_a_store:
        cli()
    write_notes(note, range(10, 16))
    cli("--dry-run")
    assert cli.json("--dry-run")["run"]["estimated_seconds"] < 30
    write_notes(note, range(16, 22))
    assert_it_holds(cli)


def test_loading_for_a_short_dry_run_is_not_taken_for_the_pace(cli, note, laptop):
    dense(note, 0)
    cli()
    write_notes(note, [10])
    laptop.clear()
    cli("--dry-run")
    dense(note, 1)
    laptop.clear()
    assert_it_holds(cli)


CHATTER = ["Let me look at that now.", "Thanks, that works!", "What should we try next?", "Okay, running it again."]


def dense(note, night):
    note(*(f"Service {night}{n} listens on port 9{night}{n}." for n in range(10, 22)), suffix=f"-n{night}")


def chatty(note, night):
    for n in range(10, 14):
        talk = (f"{words[:-1]}, take {take}{words[-1]}" for words in CHATTER for take in range(8))
        note(f"Worker {night}{n} listens on port 8{night}{n}.", *talk, suffix=f"-n{night}{n}", project=f"shop{n}")


def wordy(note, night):
    why = "because the proxy in front of it keeps the lower ports for the health checks of the older services"
    note(*(f"Gateway {night}{n} listens on port 7{night}{n}, {why}." for n in range(10, 18)), suffix=f"-n{night}")


@pytest.fixture
def laptop(ollama, spend):
    """Reads 15 tokens a second and writes 5, reuses a prefix, and takes 30 s to load whenever the list is emptied."""
    last = []

    def work(http, stage, request):
        prompt = request.get("system", "") + request["prompt"]
        read = len(prompt) - len(commonprefix([prompt, *last[-1:]] if last else []))  # noqa: RUF071 (these are no paths)
        written = len(ollama.answer(stage, request)["response"])
        spend((read / 15 + written / 5) / 4 + (0 if last else 30))
        last.append(prompt)

    ollama.fault = work
    return last


@pytest.mark.parametrize(("nights", "flags"), [((dense, chatty, wordy), ()), ((chatty, wordy, dense), ["--dry-run"])])
def test_the_estimate_holds_when_the_logs_change_in_kind(cli, note, laptop, nights, flags):
    for night, write in enumerate(nights):
        write(note, night)
        laptop.clear()
        run = cli.json(*(flags if night == 2 else ()))["run"]
        assert night == 0 or run["estimated_seconds"] == pytest.approx(run["seconds"], rel=0.25)
