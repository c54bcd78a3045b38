"""Tells what a person typed from what Claude Code put in the user's turn."""

import re

from episodes.jsonl import Record, mapping, string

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
_INJECTED = re.compile(rf"<(?<!`<)({'|'.join(_INJECTED_TAGS)})(?: [^<>\n]{{0,200}})?>")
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


def text_blocks(content: object) -> list[str]:
    if isinstance(content, list):
        return [string(block.get("text")) for block in map(mapping, content) if block.get("type") == "text"]
    return [string(content)]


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
    typed = _TYPED_TAG.sub("", _without_spans(text, _INJECTED)).strip()
    # A background task's notice ends with an instruction outside its tag.
    if typed.startswith(_NOTICES) or (
        text.lstrip().startswith("<task-notification>")
        and typed.startswith(("Read the output file", "Full transcript available"))
    ):
        return ""
    return typed


def without_reminders(text: str) -> str:
    return _without_spans(text, _REMINDER)


def _without_spans(text: str, opening: re.Pattern[str]) -> str:
    """A tag that is never closed is only being talked about, unless the text starts with it."""
    kept: list[str] = []
    unclosed: set[str] = set()
    done = 0
    for tag in opening.finditer(text):
        if tag.start() < done or tag[1] in unclosed:
            continue
        closing = f"</{tag[1]}>"
        end = text.find(closing, tag.end())
        if end >= 0:
            kept.append(text[done : tag.start()])
            done = end + len(closing)
        elif text[: tag.start()].strip():
            unclosed.add(tag[1])
        else:
            return ""
    return "".join([*kept, text[done:]])
