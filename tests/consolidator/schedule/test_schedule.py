import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import tomllib
from collections import Counter
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from consolidator.base import when
from consolidator.base.paths import config_file
from consolidator.schedule import daemon, systemd
from tests.command_line import PROGRAM
from tests.scripted_ollama import MODEL

PORT = "The API listens on port 8410."
CLOCK_CHANGES = [
    ("Europe/Berlin", date(2027, 3, 28)),
    ("Europe/Berlin", date(2027, 10, 31)),
    ("America/New_York", date(2027, 3, 14)),
    ("America/New_York", date(2027, 11, 7)),
]
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


@pytest.fixture(autouse=True)
def systemctl(tmp_path, monkeypatch):
    """Stands in for the user's manager. Returns the file that lists what it was told."""
    calls, fake = tmp_path / "calls", tmp_path / "100% bin" / "systemctl"
    fake.parent.mkdir()
    fake.write_text(f'#!/bin/sh\necho "$*" >> {calls}\n[ ! -e {calls}.dead ] || {{ echo inactive; exit 3; }}\n')
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{fake.parent}:{os.environ['PATH']}")
    return calls


def schedule_probe(cli, status):
    return next(
        (p["status"], p["detail"]) for p in cli.json("health", status=status)["probes"] if p["name"] == "schedule"
    )


def test_install_saves_todays_settings_and_the_service_runs_with_no_environment(cli, ollama, note, home, systemctl):
    note(PORT)
    cli("install", "--dry-run")
    assert (systemd.installed(), config_file().exists(), systemctl.exists()) == ([], False, False)

    assert "loginctl enable-linger" in cli("install").stdout
    assert "--user enable --now consolidate.timer consolidate-mains.timer" in systemctl.read_text()
    saved = {"model": MODEL, "ollama_host": ollama.url, "timezone": "UTC", "search_by_meaning": False}
    assert tomllib.loads(config_file().read_text()) == saved
    service = (systemd.unit_folder() / systemd.SERVICE).read_text().replace("%%", "%")
    command = shlex.split(re.search(r"^ExecStart=(.*)", service, re.MULTILINE)[1])
    assert command == [PROGRAM, "--scheduled"]
    environment = dict(shlex.split(line)[0].split("=", 1) for line in re.findall(r"^Environment=(.*)", service, re.M))
    on_any_power = {"CONSOLIDATE_RUN_ON_BATTERY": "true"}
    subprocess.run(command, env=environment | on_any_power | {"HOME": str(home)}, cwd="/", check=True)
    assert cli.texts("facts") == [PORT]

    cli("install", "--undo")
    assert systemd.installed() == []
    assert "--user disable --now consolidate.timer" in systemctl.read_text()


def test_install_without_a_manager_points_to_the_daemon(cli, systemctl):
    systemctl.with_suffix(".dead").touch()
    assert "consolidate daemon" in cli.errors("install", status=1)[0]
    assert systemd.installed() == []


def test_the_schedule_probe(cli, ollama, store_file, systemctl):
    cli("install")
    assert "no good night yet" in schedule_probe(cli, 0)[1]
    cli()
    assert schedule_probe(cli, 0)[0] == "ok"
    with closing(sqlite3.connect(store_file)) as store, store:
        store.execute(
            "UPDATE runs SET finished_at = datetime('now', '-9 days'), started_at = datetime('now', '-9 days')"
        )
    assert "9 days ago" in schedule_probe(cli, 1)[1]
    assert "Nothing has run for 9 days" in cli("report").stdout
    cli()  # the night that ends the gap is no failure

    service = systemd.unit_folder() / systemd.SERVICE
    service.write_text(service.read_text().replace(PROGRAM, "/deleted/bin/consolidate"))
    assert "Cannot run /deleted/bin/consolidate" in schedule_probe(cli, 1)[1]
    systemctl.with_suffix(".dead").touch()
    assert "not live (inactive)" in schedule_probe(cli, 1)[1]


@needs_systemd
@pytest.mark.parametrize("installed", [False, True])
def test_the_units_verify(cli, tmp_path, installed):
    cli("install")
    folder = systemd.unit_folder() if installed else systemd.TEMPLATES
    command = ["systemd-analyze", "--user", "verify", *(folder / name for name in systemd.UNITS)]
    done = subprocess.run(command, env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if "consolidate" in line] == []


@needs_systemd
@pytest.mark.parametrize(("zone", "day"), CLOCK_CHANGES)
def test_the_timer_starts_every_night_when_the_clocks_change(zone, day):
    calendar = re.search(r"^OnCalendar=(.*)", (systemd.TEMPLATES / systemd.TIMER).read_text(), re.MULTILINE)[1]
    command = [
        "systemd-analyze",
        "calendar",
        "--iterations=7",
        f"--base-time={day - timedelta(days=2)} 12:00",
        calendar,
    ]
    printed = subprocess.check_output(command, env=os.environ | {"TZ": zone}, text=True)
    fires = [datetime.fromisoformat(f"{time}Z") for time in re.findall(r"\(in UTC\): \w+ (.*) UTC", printed)]
    first_fires = {}
    for fire in (each.astimezone(ZoneInfo(zone)) for each in fires):
        first_fires.setdefault(when.night_of(fire), fire)
    for night in (day - timedelta(days=1), day, day + timedelta(days=1)):
        assert (first_fires[night].date(), first_fires[night].hour) == (
            night,
            3 if (night, day.month) == (day, 3) else 2,
        )


def nights_started(zone, moments, status=0):
    started = []
    nights = daemon.Nights(ZoneInfo(zone), lambda: started.append(now.astimezone(ZoneInfo(zone))) or status)
    for now in moments:
        nights.look(now)
    return started


def minutes(day, hours):
    return [datetime(day.year, day.month, day.day, 12, tzinfo=UTC) + timedelta(minutes=n) for n in range(hours * 60)]


@pytest.mark.parametrize(("zone", "day"), CLOCK_CHANGES)
def test_the_daemon_runs_once_a_night_when_the_clocks_change(zone, day):
    catch_up, *started = nights_started(zone, minutes(day - timedelta(days=2), 72))
    assert [(each.date() - day).days for each in (catch_up, *started)] == [-2, -1, 0, 1]
    assert [f"{each:%H:%M}" for each in started] == ["02:00", "03:00" if day.month == 3 else "02:00", "02:00"]


def test_the_daemon_catches_up_after_sleep_and_retries_a_failure_once():
    day = date(2027, 6, 1)
    awake = minutes(day, 3) + minutes(day + timedelta(days=3), 3)
    assert [each.day for each in nights_started("UTC", awake)] == [1, 4]
    assert Counter(each.day for each in nights_started("UTC", awake, status=1)) == {1: 2, 4: 2}


@pytest.mark.parametrize(("stop", "afterwards"), [(signal.SIGTERM, "No schedule"), (signal.SIGKILL, "daemon died")])
def test_the_daemon_runs_the_job_and_the_probe_sees_it(cli, ollama, note, stop, afterwards):
    note(PORT)
    process = cli.start("daemon")
    try:
        assert '"status": 0' in next(line for line in process.stderr if "night ended" in line)
        assert cli.texts("facts") == [PORT]
        assert schedule_probe(cli, 0)[0] == "ok"
        assert "Another" in cli.errors("daemon", status=75)[0]
    finally:
        process.send_signal(stop)
        process.communicate(timeout=30)
    assert afterwards in schedule_probe(cli, int(stop == signal.SIGKILL))[1]
