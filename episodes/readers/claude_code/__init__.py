"""Claude Code transcripts, read in file order."""

import re
from pathlib import Path

from episodes.calls import describe_call
from episodes.dates import modified, parse_timestamp
from episodes.drift import Census, Findings
from episodes.excerpt import excerpt
from episodes.jsonl import Record, Records, mapping, string, text_parts
from episodes.keys import digest
from episodes.model import Line, ReadOptions
from episodes.projects import project_of_folder
from episodes.readers.claude_code.kinds import unknown_kind
from episodes.readers.claude_code.prompts import (
    approved_plan,
    is_from_person,
    is_from_program,
    is_observers_folder,
    is_scripted,
    typed_text,
)
from episodes.readers.claude_code.queue import PromptQueue
from episodes.readers.claude_code.rewinds import Rewinds
from episodes.readers.claude_code.tools import result_parts
from episodes.sample import Sample
from episodes.transcript import Transcript

FORMAT = "claude-code"

# A file can start with, or hold nothing but, titles and snapshots.
_SIGNS = ({"uuid", "sessionId", "message"}, {"type", "sessionId"}, {"type", "leafUuid"}, {"messageId", "snapshot"})
_SLASH_COMMAND = re.compile(r"\A/[\w:-]+(?:\s+|\Z)")


def recognises(sample: Sample) -> bool:
    return any(sign <= record.keys() and "text" not in record for record in sample.records for sign in _SIGNS)


def read(path: Path, options: ReadOptions) -> tuple[list[Line], list[str]]:
    folder = _first_folder(path)
    census = Census("Claude Code", path, is_work=not is_observers_folder(folder))
    if not census.is_work:
        return [], Findings([], census)
    transcript = Transcript(project_of_folder(folder), modified(path, options.timezone))
    session = _Session(transcript, census)
    records = Records(path)  # always UTF-8, whatever the notes are saved in
    for _, record in records:
        transcript.time = parse_timestamp(record.get("timestamp"), options.timezone) or transcript.time
        transcript.work_in(string(record.get("cwd")))
        session.take(record)
    session.finish()
    return transcript.filed_lines(), Findings(records.warnings(), census)


def _first_folder(path: Path) -> str:
    """Where it starts. A later `cwd` may be a mere subfolder."""
    return next((cwd for _, record in Records(path) if (cwd := string(record.get("cwd")))), "")


class _Session:
    def __init__(self, transcript: Transcript, census: Census) -> None:
        self._transcript = transcript
        self._census = census
        self._rewinds = Rewinds()
        self._undelivered: set[int] = set()  # lines of queued prompts, whose records do not say who queued them
        self._is_scripted = False
        self._queue = PromptQueue()
        self._seen: set[int] = set()  # hashes, which take less memory than the ids
        self._handlers = {
            "user": self._user,
            "assistant": self._assistant,
            "attachment": self._attachment,
            "queue-operation": self._queue_operation,
        }

    def take(self, record: Record) -> None:
        self._census.records.count(unknown_kind(record))
        self._census.version = string(record.get("version")) or self._census.version
        self._rewinds.follow(record)
        if handle := self._handlers.get(string(record.get("type"))):
            origin = string(record.get("uuid")) or _made_up_id(record)
            if hash(origin) not in self._seen:
                self._seen.add(hash(origin))
                first = self._transcript.next_number
                handle(record, origin)
                self._rewinds.claim(range(first, self._transcript.next_number))

    def finish(self) -> None:
        self._transcript.withdraw(self._rewinds.abandoned_lines())
        if self._is_scripted:
            self._transcript.withdraw(self._undelivered)
        self._census.has_known_prompter |= any(line.role == "user" for line in self._transcript.lines())

    def _assistant(self, record: Record, origin: str) -> None:
        if mapping(record.get("message")).get("model") == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        self._queue.answered()
        self._census.has_replies = True
        for index, block in enumerate(_blocks(record)):
            if block.get("type") == "text":
                self._transcript.add("assistant", string(block.get("text")), f"{origin}/{index}")
            elif block.get("type") == "tool_use":
                tool = string(block.get("name"))
                call = describe_call(tool, block.get("input"))
                self._transcript.add_call(call, f"{origin}/{index}", string(block.get("id")), tool)

    def _user(self, record: Record, origin: str) -> None:
        if _starts_turn(record):
            self._rewinds.begin_turn(record)
            self._census.has_known_prompter = True
            self._is_scripted = False
        for index, block in enumerate(_blocks(record)):
            if block.get("type") == "tool_result":
                self._result(block, mapping(record.get("toolUseResult")), f"{origin}/{index}")
            elif block.get("type") == "text":
                self._prompt(record, string(block.get("text")), f"{origin}/{index}")

    def _prompt(self, record: Record, text: str, origin: str) -> None:
        if (plan := approved_plan(record, text)) is not None and not record.get("isSidechain"):
            self._transcript.add("assistant", plan, origin)
        elif is_from_person(record):
            self._deliver(typed_text(text), origin)
        else:
            self._transcript.withdraw(self._queue.disown(typed_text(text)))
            self._is_scripted |= is_scripted(record) and not self._census.prompts.total
        self._census.has_known_prompter |= plan is not None or is_from_program(record, text)

    def _deliver(self, text: str, origin: str) -> None:
        unread, queued_lines = self._queue.deliver(text)
        self._transcript.add("user", unread, origin)
        self._rewinds.claim(queued_lines)
        self._undelivered.difference_update(queued_lines)
        if text:
            self._census.count_prompt(text)

    def _result(self, block: Record, details: Record, origin: str) -> None:
        tool, call = self._transcript.close_call(string(block.get("tool_use_id")))
        for index, part in enumerate(result_parts(block, tool, details)):
            if part.capped:
                self._transcript.add_output(excerpt(part.text), f"{origin}/{index}", call, part.role)
            else:
                self._transcript.add(part.role, part.text, f"{origin}/{part.key_prefix}{index}")

    def _attachment(self, record: Record, origin: str) -> None:
        attachment = mapping(record.get("attachment"))
        if attachment.get("type") != "queued_command":
            return
        text = typed_text("\n".join(text_parts(attachment.get("prompt"))))
        if attachment.get("commandMode") == "prompt" and is_from_person(record | _flags_set(attachment)):
            self._deliver(text, origin)
            self._queue.expect_copy(text)
        else:
            self._transcript.withdraw(self._queue.disown(text))

    def _queue_operation(self, record: Record, origin: str) -> None:
        text = _SLASH_COMMAND.sub("", typed_text("\n".join(text_parts(record.get("content")))))
        operation = record.get("operation")
        if operation == "enqueue":
            text = text if is_from_person(record) and approved_plan(record, text) is None else ""
            lines = self._transcript.add("user", text, origin)
            self._queue.enqueue(text, lines)
            self._undelivered.update(lines)
        elif operation == "popAll":
            self._transcript.withdraw(self._queue.withdraw_all())
        elif operation in ("dequeue", "remove"):
            self._queue.send(text)


def _flags_set(record: Record) -> Record:
    return {name: value for name, value in record.items() if value}


def _starts_turn(record: Record) -> bool:
    """A person sent it: words, a command or a picture."""
    blocks = _blocks(record)
    if any(block.get("type") == "tool_result" for block in blocks) or not is_from_person(record):
        return False
    has_picture = any(block.get("type") in ("image", "document") for block in blocks)
    return has_picture or any("<command-name>" in text or typed_text(text) for text in text_parts(blocks))


def _blocks(record: Record) -> list[Record]:
    content = mapping(record.get("message")).get("content")
    return list(map(mapping, content)) if isinstance(content, list) else [{"type": "text", "text": content}]


def _made_up_id(record: Record) -> str:
    """Leaves out the session's id, which a resumed copy changes."""
    said = [*(text_parts(record.get("content")) or [""]), *(string(block.get("text")) for block in _blocks(record))]
    return digest(*(string(record.get(name)) for name in ("type", "operation", "timestamp")), *said)
