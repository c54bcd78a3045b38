"""Tells what a person typed from what Claude Code put in the user's turn."""

import re

from episodes.jsonl import Record, mapping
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
)
_INJECTED = opening_tags(*_INJECTED_TAGS)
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


def is_from_person(record: Record) -> bool:
    if record.get("isMeta") or record.get("isCompactSummary") or record.get("isSidechain"):
        return False
    return mapping(record.get("origin")).get("kind", "human") == "human" and record.get("promptSource") != "system"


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
    return typed


def without_reminders(text: str) -> str:
    return without_spans(text, _REMINDER)
