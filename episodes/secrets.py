"""Takes out what must never reach a model, the store or a log.

Secrets are told by their shape or their label, never by looking random: hashes and ids are what facts are made of.
Each pattern starts at a literal and is bounded or possessive, so time grows in line with the text.
Most text holds no secret, so a pattern runs only after a plain substring search has found its literal.
"""

import re
import string
from collections.abc import Iterator

from episodes.text import clean

MASK = "[secret]"

Span = tuple[int, int]

_PRIVATE_TAG = re.compile(r"<(?<!`<)private(?:\s[^<>\n]{0,200})?>|</(?<!`</)private\s{0,9}>", re.IGNORECASE)
_DATA_URI = re.compile(r"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]++")

_KEY_BEGIN = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_END = re.compile(r"-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
# For a key that was cut off: header fields and runs of base64, behind quote marks, line numbers or escaped breaks.
_KEY_BODY = re.compile(
    r"(?:(?:\\[nr]|[\s>#\"'→]|\d{1,6}(?=[→\t]))*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version):[^\n\\]*+))*+"
)

_PREFIXED_KEYS = (
    r"sk-(?=[\w-]{0,80}[0-9A-Z])[\w-]{20,}+",  # OpenAI, Anthropic and their imitators
    r"[sr]k_(?:live|test)_\w{10,}+",  # Stripe
    r"whsec_\w{20,}+",
    r"gh[pousr]_[A-Za-z0-9]{20,}+",
    r"github_pat_\w{20,}+",
    r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}+",
    r"x(?:ox[abeoprs]|app)-[\w-]{10,}+",  # Slack
    r"A[KS]IA[A-Z0-9]{16}\b",  # AWS
    r"AIza[\w-]{30,}+",  # Google
    r"ya29\.[\w-]{20,}+",
    r"GOCSPX-[\w-]{20,}+",
    r"(?:hf|npm|gsk|r8|lin_api|ntn|shpat|sbp|do[opr]_v1)_[A-Za-z0-9]{30,}+",
    r"(?:xai|pplx|tvly|csk)-[A-Za-z0-9]{30,}+",
    r"(?:nvapi-|glsa_|glc_|sntry[su]_|ATATT3|PMAK-|sq0(?:atp|csp)-|dp\.(?:pt|st|sa)\.|figd_|pscale_(?:tkn|pw)_)[\w-]{20,}+",
    r"(?:dapi|SK|key-)[0-9a-f]{32}\b",  # Databricks, Twilio, Mailgun
    r"pypi-AgE[\w-]{20,}+",
    r"(?:dckr_pat_|hv[sb]\.|tskey-[a-z]{1,9}-)[\w-]{20,}+",  # Docker, Vault, Tailscale
    r"SG\.[\w-]{16,}+\.[\w-]{16,}+",  # SendGrid
    r"AGE-SECRET-KEY-1[A-Z0-9]{20,}+",
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}+",  # Telegram
    r"(?<!-)eyJ[\w-]{8,}+(?:\.[\w-]*+\.[\w-]*+)(?:\.[\w-]++\.[\w-]++)?",  # JSON web tokens, signed or encrypted
)
_PREFIXED_KEY = re.compile(rf"\b(?:{'|'.join(_PREFIXED_KEYS)})", re.ASCII)
# Every such key lies in a long run of these characters. With all of them turned into one, `find` finds the runs.
_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_.:-").encode()
_RUNS = bytes(ord("a" if byte in _KEY_CHARACTERS else " ") for byte in range(256))
_SHORTEST_KEY = b"a" * 15

# These run on lower-cased text that holds their literal, and mask group 1.
_IN_CONTEXT = tuple(
    (literal, re.compile(pattern))
    for literal, pattern in (
        ("@", r"://[^\s:/@\"']{0,200}+:(?!\d{1,5}[/?#,])([^\s/\"]{1,300})@(?=[\w\[$])"),
        ("@", r"://([0-9a-z]{32,200}+)@"),
        ("authorization", r"authorization[\"']?[ \t]{0,9}[:=][ \t]{0,9}[\"']?(?:bearer|basic|token) ([\w.~+/=-]{8,}+)"),
        ("bearer ", r"bearer (?=[a-z._-]{0,80}\d)([\w.~+/=-]{16,}+)"),
        ("/services/", r"hooks\.slack\.com/services/([\w/]{20,}+)"),
        ("/webhooks/", r"/api/webhooks/\d{1,30}/([\w-]{20,}+)"),
        ("curl ", r"curl [^\n]{0,200}?(?<= )(?:-u ?|--user[ =])[\"']?[\w.@-]{1,80}:([^\s\"']++)"),
        ("sshpass", r"sshpass -p ?[\"']?([^\s\"']++)"),
        ("mysql", r"mysql(?:dump|admin)? [^\n]{0,200}?(?<= )-p[\"']?(?!\d{1,5}\s)([^\s\"']++)"),
        ("redis-cli", r"redis-cli [^\n]{0,200}?(?<= )-a [\"']?([^\s\"']++)"),
        ("sig=", r"[?&]sig=([\w%+/=]{20,}+)"),
        ("-signature=", r"x-(?:amz|goog)-signature=([0-9a-f]{20,}+)"),
    )
)

_PASSWORD_LABELS = ("password", "passwd", "passphrase", "pwd", "_pass")
_KEY_LABELS = ("secret", "token", "key")
_LABELS = {label: re.compile(label) for label in (*_PASSWORD_LABELS, *_KEY_LABELS)}
_KEY_KIND = re.compile(
    r"(?:api|access|secret|private|signing|encryption|license|master|account|auth|app|client)[ _.-]?\Z|[?&]\Z"
)
_FLAG = re.compile(r"--[a-z-]*\Z")
_SEPARATOR = re.compile(
    r"(?:_base)?(?:\\?[\"'`]|\*\*)?(?:[ \t]{0,40}+(?P<sign>:=|=>|=(?!=)|:(?!:))(?:\*\*(?= ))?[ \t]{0,40}+"
    r"| (?:is now|is|was|(?:is |was )?(?:set|changed|reset) to):? |(?P<space> ))"
)
_VALUE = re.compile(
    r"\\?([\"'`])(?P<quoted>(?:(?!\\?\1)(?:\\.|[^\n])){0,2000}+)\\?\1"
    r"|[\"'`]?(?P<bare>(?:(?![&;,][\w-]{1,40}=)[^\s\"'`])++)"  # ends at the next field of a query string
)
_END_OF_LINE = re.compile(r"[ \t]{0,80}+(?:\n|\Z)")
_PLACEHOLDER = re.compile(
    r"\$[{(]|\$[A-Za-z_]\w*\Z|%\w+%|%[s(]|[<{\[(|]|\*+\Z|x{3,}\Z|\.\.\.|…|(?i:your[_-])|os\.|process\.env|env[.:\[]"
    r"|(?i:true|false|none|null|nil|undefined|yes|no|str|string|bytes|int|bool|required|optional|redacted)\Z"
)
# These say where the secret is, not what it is: a constant's name, a path, a URL or a version; a call or an attribute.
_REFERENCE = re.compile(r"[A-Z]++(?:_[A-Z0-9]++)+\Z|(?:~|\.{0,2})/[a-z_.-]++(?:/|\Z)|https?://|v?\d++(?:\.\d++)+\Z")
_EXPRESSION = re.compile(r"[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]++(?:\.[A-Za-z_]++)+\Z")


def redact(text: str) -> str:
    """What every reader does to a whole message, before it is split or shortened."""
    text = clean(text)
    return mask(_DATA_URI.sub("[image]", text) if ";base64," in text else text)


def mask(text: str) -> str:
    """Replace secrets with `[secret]` and remove `<private>` spans. Line breaks stay, so lines keep their numbers."""
    if "<" in text:
        text = _replace(text, list(_private_spans(text)), "")
    plain = text.encode("ascii", "replace")
    lowered = plain.lower().decode()  # unlike text.lower(), this moves no offset
    spans = [*_prefixed_keys(text, plain), *_secrets_in_context(text, lowered)]
    if "PRIVATE KEY" in text:
        spans += _private_keys(text)
    for label in _LABELS:
        if label in lowered:
            spans += _labelled_values(text, lowered, label)
    return _replace(text, sorted(spans), MASK) if spans else text


def may_hide_several_lines(text: str) -> bool:
    """If not, each line of the text can be masked without the others."""
    return "PRIVATE KEY" in text or ("<" in text and bool(_PRIVATE_TAG.search(text)))


def has_unclosed_private(text: str) -> bool:
    return any(end > len(text) for _, end in _private_spans(text))


def _replace(text: str, spans: list[Span], replacement: str) -> str:
    parts: list[str] = []
    done = 0
    for start, end in spans:
        if start >= done:
            parts += [text[done:start], replacement]
        parts.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _private_spans(text: str) -> Iterator[Span]:
    """A tag that is never closed hides all the rest: its span ends beyond the text."""
    depth = start = 0
    for tag in _PRIVATE_TAG.finditer(text):
        if not tag[0].startswith("</"):
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(text) + 1


def _private_keys(text: str) -> Iterator[Span]:
    begins = list(_KEY_BEGIN.finditer(text))
    limits = [begin.start() for begin in begins[1:]] + [len(text)]
    for begin, limit in zip(begins, limits, strict=False):
        end = _KEY_END.search(text, begin.end(), limit) or _KEY_BODY.match(text, begin.end(), limit) or begin
        yield begin.start(), end.end()


def _prefixed_keys(text: str, plain: bytes) -> Iterator[Span]:
    runs = plain.translate(_RUNS) + b" "
    end = 0
    while (start := runs.find(_SHORTEST_KEY, end)) >= 0:
        end = runs.find(b" ", start)
        for key in _PREFIXED_KEY.finditer(text, start, end):
            yield key.span()


def _secrets_in_context(text: str, lowered: str) -> Iterator[Span]:
    for literal, pattern in _IN_CONTEXT:
        if literal in lowered:
            for match in pattern.finditer(lowered):
                if not _PLACEHOLDER.match(text[match.start(1) : match.end(1)]):
                    yield match.span(1)


def _labelled_values(text: str, lowered: str, label: str) -> Iterator[Span]:
    """`DB_PASSWORD=x`, `"apiKey": "x"`, `--token x` and `the password is x`."""
    done = 0
    for found in _LABELS[label].finditer(lowered):
        separator = _SEPARATOR.match(lowered, found.end())
        if not separator or found.start() < done:
            continue
        before = lowered[max(found.start() - 20, 0) : found.start()]
        if (label == "key" and not _KEY_KIND.search(before)) or (separator["space"] and not _FLAG.search(before)):
            continue
        start, end, quoted = _value_at(text, separator.end())
        sign = separator["sign"] or ""
        # In prose ("Password: rotated by Ana") a plain word is no value. Quoted, assigned or alone on its line, it is.
        is_field = sign == ":" and text[found.start()].islower() and bool(_END_OF_LINE.match(text, end))
        literal = bool(sign and quoted) or separator[0] == "=" or is_field
        if _is_secret(text[start:end], label, literal=literal, quoted=quoted):
            done = end
            yield start, end
        elif end - start > 200:
            done = end  # or a long run of labels would be scanned again from each one


def _value_at(text: str, position: int) -> tuple[int, int, bool]:
    value = _VALUE.match(text, position)
    if not value:
        return position, position, False
    if value["quoted"] is not None:
        return *value.span("quoted"), True
    return value.start("bare"), value.start("bare") + len(value["bare"].rstrip(".,;:)]}\\")), False


def _is_secret(value: str, label: str, *, literal: bool, quoted: bool) -> bool:
    if not value or _PLACEHOLDER.match(value) or _REFERENCE.match(value):
        return False
    if _EXPRESSION.match(value) and not (quoted and literal):
        return False
    has_digit = any(character.isdigit() for character in value)
    if label in ("password", "passwd", "passphrase"):
        return (literal and value.lower() != label) or (len(value) >= 6 and _is_mixed(value))
    if value.replace(",", "").replace(".", "").isdigit() and len(value) < 16:
        return False  # a count of tokens or of passed tests
    if label in _PASSWORD_LABELS or label == "secret":
        return len(value) >= 6 and (literal or _is_mixed(value))
    return " " not in value and ((len(value) >= 8 and has_digit and _is_mixed(value)) or (literal and len(value) >= 16))


def _is_mixed(value: str) -> bool:
    """Unlike a word or a date: letters together with digits or symbols."""
    return any(c.isalpha() for c in value) and any(c.isdigit() or c in "!@#$%^&+" for c in value)
