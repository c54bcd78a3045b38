"""Tells what a person typed from what Codex put in the user's turn."""

import re

from episodes.jsonl import Record, mapping, string, text_parts

# Codex keeps adding kinds of context, each a whole part wrapped in one snake_case tag.
_INJECTED = re.compile(
    r"# AGENTS\.md instructions|<(?:skill|environment_context|user_instructions|turn_aborted|subagent_notification)>"
    r"|</?image\b[^<>]{0,300}>\Z|Warning: apply_patch was requested"
)
_WRAPPED = re.compile(r"<([a-z]++(?:_[a-z]++)++)[ >]")
_REQUEST = "## My request for Codex:"


def prompt_event(payload: Record) -> list[str] | None:
    """The parts of a prompt that Codex logged as an event, in either history mode. None for any other payload."""
    if payload.get("type") == "user_message":
        return [string(payload.get("message"))]
    item = mapping(payload.get("item"))
    if payload.get("type") == "item_completed" and item.get("type") == "UserMessage":
        return text_parts(item.get("content"))
    return None


def typed_text(parts: list[str]) -> str:
    typed = (part for part in map(str.strip, parts) if not _is_injected(part))
    return "\n".join(part.split(_REQUEST, 1)[-1] for part in typed).strip()


def _is_injected(part: str) -> bool:
    tag = _WRAPPED.match(part)
    return bool(_INJECTED.match(part) or (tag and part.endswith(f"</{tag[1]}>")))


def has_person(header: Record) -> bool:
    source = header.get("source")
    is_driven = source in ("exec", "mcp") or "subagent" in mapping(source) or header.get("thread_source") == "subagent"
    return not is_driven
