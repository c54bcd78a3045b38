"""Runs the real command line, in this process or in one of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from consolidator.cli.app import consolidate

PROGRAM = str(Path(sys.executable).with_name("consolidate"))
SHARED = Path(__file__).parents[2] / "shared"


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs {name}, sample data that is not published with this repository")
    return SHARED / name


class CommandLine:
    def __call__(self, *arguments, status=0, typed=None):
        result = CliRunner().invoke(consolidate, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def texts(self, *arguments):
        return sorted(row["text"] for row in self.json(*arguments))

    def errors(self, *arguments, status):
        """The messages of a command that fails."""
        stderr = self(*arguments, status=status).stderr
        return [entry["event"] for entry in map(json.loads, stderr.splitlines()) if entry["level"] == "error"]

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # Only this process can be given a made-up power source.
        options["env"] = {"CONSOLIDATE_RUN_ON_BATTERY": "true", **options.get("env", os.environ)}
        return subprocess.Popen([PROGRAM, *map(str, arguments)], **pipes, **options)
