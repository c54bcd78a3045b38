"""What a tool call did, and who is speaking in its result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from episodes.jsonl import Record, mapping, string, text_parts
from episodes.model import Role
from episodes.readers.claude_code.prompts import without_reminders

_SUBAGENTS = ("Task", "Agent")
_BOOKKEEPING = ("TodoWrite", "ToolSearch")
_READS_OUTSIDE_TEXT = ("Read", "Grep", "WebFetch", "WebSearch")
_REFUSAL = re.compile(r"The user (?:doesn't|does not) want|Permission (?:for|to) [^\n]{0,200}denied")
_REASON = "the user said:"
_FIRST_WORDING = "User has answered"
_ANSWERED = (_FIRST_WORDING, "Your questions have been answered", "The user answered")
_ANSWER = re.compile(
    r'(?:: |, )"([^\n]{0,1000}?)"="(.{0,10000}?)"(?=, "|\. (?:You can now|Read the)| user notes| selected|\.?\Z)',
    re.S,
)
_MAX_ANSWERS_CHARS = 20_000
_LINE_NUMBER = re.compile(r"\n *+\d++→")
_READ_LINE_NUMBER = re.compile(r"\n *+\d++[→\t]")


class Part(NamedTuple):
    role: Role
    text: str
    capped: bool = False
    key_prefix: str = ""


def result_parts(block: Record, tool: str, details: Record) -> Iterator[Part]:
    """`tool` is the name of the tool that was called, or empty if the call is not in the file.

    `details` is the result as data, which its record may hold too.
    """
    text = without_reminders("\n".join(text_parts(block.get("content")))).strip()
    if text.startswith("<persisted-output>") or tool in _BOOKKEEPING:
        return
    # A file or a web page can say anything, so a person's words count only where Claude Code itself puts them.
    if _REFUSAL.match(text) and block.get("is_error", tool not in _READS_OUTSIDE_TEXT):
        yield from _refusal(text)
    elif _is_answer(text, tool, details):
        # Stores hold the later wordings as tool output, under the keys without a prefix.
        prefix = "" if text.startswith(_FIRST_WORDING) else "answer"
        parts = _recorded_answers(details) if mapping(details.get("answers")) else _worded_answers(text)
        yield from (part._replace(key_prefix=prefix) for part in parts)
    elif text.startswith("User has approved") and tool in ("ExitPlanMode", ""):
        yield Part("assistant", text.partition("## Approved Plan")[2].partition("\n")[2])
    elif tool in _SUBAGENTS and not _has_failed(block, details):
        yield Part("assistant", text, capped=True)  # another model's report proves no more than this one's word
    else:
        yield Part("tool", _without_line_numbers(text, tool), capped=True)


def _has_failed(block: Record, details: Record) -> bool:
    """A subagent that hit a limit counts as completed. Its report is then a one-line notice that took no tokens."""
    is_one_line = "\n" not in "\n".join(text_parts(details.get("content"))).strip()  # a proxy may count no tokens
    return bool(block.get("is_error")) or (details.get("totalTokens") == 0 and is_one_line)


def _refusal(text: str) -> Iterator[Part]:
    notice, _, reason = text.partition(_REASON)
    yield Part("tool", notice.partition(". ")[0], capped=True)  # or the call would look as if it had run
    yield Part("user", reason.partition("\n\nNote: The user's next message")[0])


def _is_answer(text: str, tool: str, details: Record) -> bool:
    if tool not in ("AskUserQuestion", ""):
        return False
    if isinstance(details.get("answers"), dict) and (tool or "questions" in details):
        return bool(details["answers"])
    return text.startswith(_ANSWERED)


def _recorded_answers(details: Record) -> Iterator[Part]:
    for question, answer in details["answers"].items():
        notes = string(mapping(mapping(details.get("annotations")).get(question)).get("notes"))
        yield Part("assistant", question)
        yield Part("user", "\n".join(dict.fromkeys([", ".join(text_parts(answer)), notes])))


def _worded_answers(text: str) -> Iterator[Part]:
    pairs = _ANSWER.findall(text[:_MAX_ANSWERS_CHARS])
    for question, answer in pairs:
        yield Part("assistant", question)
        yield Part("user", answer)
    if not pairs:
        yield Part("user", text.partition(":")[2].partition("You can now continue")[0])


def _without_line_numbers(text: str, tool: str) -> str:
    """A listing's line numbers would be evidence for any small number."""
    return (_READ_LINE_NUMBER if tool in ("Read", "Edit") else _LINE_NUMBER).sub("\n", f"\n{text}")
