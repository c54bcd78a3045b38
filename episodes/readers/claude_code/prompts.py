"""Tells what a person typed from what Claude Code put in the user's turn."""

import re

from episodes.gaps import blank_spans
from episodes.jsonl import Record, mapping, string
from episodes.relayed import without_relayed
from episodes.tags import opening_tags, without_spans

_INJECTED_TAGS = (
    "system-reminder",
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "command-name",
    "command-message",
    "task-notification",
    "teammate-message",
    "user-prompt-submit-hook",
    "bash-stdout",
    "bash-stderr",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "system_instruction",  # from Conductor, which runs Claude Code for its user
)
_INJECTED = opening_tags(*_INJECTED_TAGS)
_PASTED = opening_tags("pasted_content")
_REMINDER = re.compile(r"<(system-reminder)>")
_TYPED_TAG = re.compile(r"</?(?:command-args|bash-input|user-memory-input)>")
_NOTICES = (
    "[Request interrupted",
    "Operation stopped by hook",
    "Stop hook feedback:",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
)
_PLAN = "Implement the following plan:"
_PLAN_FOOTER = "If you need specific details from before exiting plan mode"
_PROGRAM_ORIGINS = ("task-notification", "coordinator", "peer", "channel")
_PROGRAM_TAGS = ("<teammate-message", "<task-notification>")
_OBSERVERS_FOLDER = re.compile(r"[/\\]\.[^/\\]++[/\\]observer-sessions(?:[/\\]|\Z)")


def is_from_person(record: Record) -> bool:
    if record.get("isMeta") or record.get("isCompactSummary") or record.get("isSidechain"):
        return False
    is_human = mapping(record.get("origin")).get("kind", "human") == "human"
    return is_human and record.get("promptSource") != "system" and not is_scripted(record)


def is_scripted(record: Record) -> bool:
    """`promptSource` cannot tell: it is `sdk` for typing in an editor too."""
    is_human = mapping(record.get("origin")).get("kind") == "human"
    return string(record.get("entrypoint")).startswith("sdk-") and not is_human


def is_from_program(record: Record, text: str) -> bool:
    """For certain. A prompt of some new kind is neither this nor a person's."""
    return bool(
        record.get("isSidechain")
        or record.get("isCompactSummary")
        or is_scripted(record)
        or record.get("promptSource") == "system"
        or mapping(record.get("origin")).get("kind") in _PROGRAM_ORIGINS
        or text.lstrip().startswith(_PROGRAM_TAGS)
    )


def is_observers_folder(folder: str) -> bool:
    """Memory tools have a second model take notes on each session, in a folder among their own hidden files."""
    return bool(_OBSERVERS_FOLDER.search(folder))


def approved_plan(record: Record, text: str) -> str | None:
    """A model wrote it and a person only approved it."""
    if record.get("planContent") or text.lstrip().startswith(_PLAN):
        return without_reminders(text).lstrip().removeprefix(_PLAN).partition(_PLAN_FOOTER)[0]
    return None


def typed_text(text: str) -> str:
    typed = _TYPED_TAG.sub("", without_spans(text, _INJECTED)).strip()
    # A background task's notice ends with an instruction outside its tag.
    if typed.startswith(_NOTICES) or (
        text.lstrip().startswith("<task-notification>")
        and typed.startswith(("Read the output file", "Full transcript available"))
    ):
        return ""
    return without_relayed(blank_spans(typed, _PASTED))


def without_reminders(text: str) -> str:
    return without_spans(text, _REMINDER)
