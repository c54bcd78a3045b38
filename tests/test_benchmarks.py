"""The benchmarks run, and one with no data fails and says where to get it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("checks.py absent.jsonl", "salesforce/factualNLG"),
        ("scale.py checks", "salesforce/factualNLG"),
        ("masking.py absent.toml", "masking_unseen.toml"),
        ("night.py logs", "of the GitHub repository"),
        ("projects.py logs", "the GitHub repository"),
        ("real_changes.py logs", "of the GitHub repository"),
        ("unseen.py tune logs out.jsonl", "of the GitHub repository"),
        ("search.py absent.db", "quoted_store.py makes"),
        ("quoted_store.py logs new.db", "of the GitHub repository"),
    ],
)
def test_missing_data(tmp_path, command, hint):
    script, *arguments = command.split()
    run = [sys.executable, ROOT / "benchmarks" / script, *arguments]
    done = subprocess.run(run, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert hint in done.stderr
    assert "Traceback" not in done.stderr


def test_the_memory_benchmark_runs_a_whole_night(tmp_path):
    code = "import pathlib, scale; scale.memory(pathlib.Path.cwd(), backlogs=[1])"
    paths = {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "benchmarks")])}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | paths, text=True)
    assert re.search(r"\d\d MB at the peak, with [1-9]\d* candidates", said)
