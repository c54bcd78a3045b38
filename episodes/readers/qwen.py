"""Qwen Code's chats: Claude Code's envelope around Gemini's parts."""

from pathlib import Path

from episodes.branches import Branches
from episodes.conversation import Conversation
from episodes.dates import modified
from episodes.drift import Findings
from episodes.jsonl import Record, Records, mapping, objects, string, text_parts
from episodes.model import Line, ReadOptions
from episodes.projects import project_of_folder
from episodes.sample import Sample
from episodes.tags import opening_tags, without_spans

FORMAT = "qwen-code"

_INJECTED = opening_tags("qwen:user-prompt-submit-context", "system-reminder")
_ATTACHED = "--- Content from referenced files ---"


def recognises(sample: Sample) -> bool:
    return any(
        "uuid" in record and ("systemPayload" in record or "parts" in mapping(record.get("message")))
        for record in sample.records
    )


def read(path: Path, options: ReadOptions) -> tuple[list[Line], list[str]]:
    project = project_of_folder(next((cwd for _, record in Records(path) if (cwd := string(record.get("cwd")))), ""))
    conversation = Conversation(project, modified(path, options.timezone), options.timezone, FORMAT)
    transcript, branches, records = conversation.transcript, Branches("uuid", "parentUuid"), Records(path)
    is_idle = True
    for _, record in records:
        is_system = record.get("type") == "system"
        branches.enter(record, transcript.next_number, is_aside=is_system and record.get("subtype") != "rewind")
        if not is_system:
            is_idle, conversation.version = False, string(record.get("version"))
            conversation.begin(record.get("timestamp"), record.get("uuid"))
            transcript.work_in(string(record.get("cwd")))
            _take(conversation, record)
    transcript.withdraw(branches.abandoned(transcript.next_number))
    census = conversation.census("Qwen Code", path, is_idle=is_idle)
    return conversation.lines(), Findings(records.warnings(), census)


def _take(conversation: Conversation, record: Record) -> None:
    parts = objects(mapping(record.get("message")).get("parts"))
    text = "\n".join(text_parts(parts))
    if record.get("type") == "assistant":
        conversation.say("assistant", text)
    elif record.get("type") == "user" and _is_from_person(record):
        shown = string(mapping(record.get("systemPayload")).get("displayText"))
        conversation.say("user", shown or without_spans(text.partition(_ATTACHED)[0], _INJECTED))
    elif record.get("type") == "user":
        conversation.pass_over_prompt()
    for part in parts:
        if call := mapping(part.get("functionCall")):
            conversation.call(string(call.get("name")), call.get("args"), _call_id(call))
        elif result := mapping(part.get("functionResponse")):
            response = mapping(result.get("response"))
            conversation.output(string(response.get("output") or response.get("error")), _call_id(result))


def _is_from_person(record: Record) -> bool:
    return (
        record.get("provenance", "real_user") == "real_user"
        and record.get("subtype") in (None, "mid_turn_user_message")
        and not record.get("isSidechain")
    )


def _call_id(part: Record) -> str:
    return string(part.get("id") or part.get("name"))
