"""Says in a few words what a tool was asked to do, whichever agent called it."""

import re
from pathlib import PurePosixPath

import orjson

from episodes.jsonl import Record, mapping, string

# Codex's and OpenAI-style lines have keys made from the description, so one more name here has them read again.
_TARGETS = ("pattern", "file_path", "absolute_path", "notebook_path", "path", "dir_path", "url", "query", "skill")
ALL_TARGETS = (
    *("pattern", "glob_pattern", "file_path", "filePath", "file", "absolute_path", "notebook_path", "path"),
    *("dir_path", "target_directory", "url", "query", "search_term", "skill"),
)
_PATCHED_FILE = re.compile(r"\n\*\*\* (?:Add|Update|Delete) File: (.+)")
_EDIT = re.compile(
    r"\$ (?:(?:Multi|Notebook)?Edit|Write|StrReplace|edit(?:or)?|write(?:_file|_to_file)?|create(?:_file)?|apply_patch"
    r"|apply_diff|replace(?:_in_file|_string_in_file)?|insert_edit_into_file) +(\S.*)"
)
_SHELL_FLAGS = (["-c"], ["-lc"], ["-Command"])


def describe_call(name: str, arguments: object, targets: tuple[str, ...] = _TARGETS) -> str:
    """The command, or the tool's name and what it works on. `arguments` is an object, JSON in a string, or raw text."""
    fields = json_object(arguments)
    raw = "" if fields else string(arguments)
    command = _command(fields.get("command") or fields.get("cmd"))
    if files := _PATCHED_FILE.findall(raw or command or string(fields.get("input"))):
        return " ".join(["apply_patch", *files])
    return command or " ".join([name, raw, *(string(fields.get(target)) for target in targets)])


def edited_by(call: str) -> PurePosixPath | None:
    """The file that a call's line writes to."""
    return PurePosixPath(edit[1].replace("\\", "/")) if (edit := _EDIT.match(call)) else None


def json_object(value: object) -> Record:
    """Empty for text that is not JSON, which models do write and tools do return."""
    if not isinstance(value, str):
        return mapping(value)
    try:
        return mapping(orjson.loads(value))
    except orjson.JSONDecodeError:
        return {}


def _command(value: object) -> str:
    words = [string(word) for word in value] if isinstance(value, list) else [string(value)]
    return " ".join(words[2:] if words[1:2] in _SHELL_FLAGS else words).strip()
