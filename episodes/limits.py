"""How much is read. Each limit is well above what people really bring."""

MAX_NOTE_BYTES = 20_000_000
MAX_DOCUMENT_BYTES = 100_000_000  # read whole: one JSON value, or an aider history
MAX_JSONL_BYTES = 2_000_000_000
MAX_RECORD_CHARS = 32_000_000

# A tool's output is evidence, not prose: its start says what ran and its end says how that went.
TOOL_HEAD_CHARS = 400
TOOL_TAIL_CHARS = 200
TOOL_CALL_CHARS = 200
