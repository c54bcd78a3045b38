"""The command that a schedule runs, and what it needs of today's environment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from consolidator.base.config import Settings
from consolidator.base.errors import ConsolidateError

_GRACE_SECONDS = 3600
# These decide where logs, settings, the store, models and the probes' commands are found, and how a ping gets out.
_CARRIED = re.compile(
    r"PATH|TZ|XDG_(CONFIG|DATA|CACHE)_HOME|CONSOLIDATE_CONFIG|(CODEX|COPILOT|GEMINI_CLI|HF)_HOME|HF_HUB_CACHE"
    r"|(CLAUDE_CONFIG|OPENCODE_CONFIG|CLINE_DATA|OPENCLAW_STATE|PI_CODING_AGENT)_DIR"
    r"|PG(HOST|PORT|USER|DATABASE|PASSFILE|SERVICE|SERVICEFILE|SSL(MODE|ROOTCERT|CERT|KEY))"
    r"|(?i:(HTTPS?|ALL|NO)_PROXY)|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE"
)


def program() -> str:
    """Not resolved: the link's own folder is what selects a virtual environment."""
    found = shutil.which("consolidate", path=Path(sys.executable).parent) or shutil.which("consolidate")
    if not found:
        raise ConsolidateError("Cannot find the `consolidate` program. Put its folder on PATH.")
    return str(Path(found).absolute())


def time_limit(settings: Settings) -> int:
    """The job stops itself at its budget. This limit, in seconds, is for when it cannot."""
    return round(settings.night_minutes * 60) + _GRACE_SECONDS


def carried_environment() -> dict[str, str]:
    return {name: value for name, value in sorted(os.environ.items()) if _CARRIED.fullmatch(name)}


def fault_of(*command: str) -> str | None:
    """Runs a command of the service manager's, and returns what went wrong, if anything."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return " ".join((done.stderr + done.stdout).split()) or f"status {done.returncode}" if done.returncode else None
