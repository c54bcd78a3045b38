"""Tokens that are spelled rather than counted: addresses, paths, versions, flags and identifiers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from consolidator.text.tokens.token import Token, token

URL = re.compile(r"[a-z][a-z0-9+]{1,15}://[^\s<>\"'`|(){}]*[^\s<>\"'`|(){}\[\].,;:!?*]", re.IGNORECASE)
ENDPOINT = re.compile(r"(localhost|\d{1,3}(?:\.\d{1,3}){3}):(\d{2,5})(?![\w.:/]\w|\w)")
FLAG = re.compile(r"(?<![\w-])--?[a-z](?:[\w-]*\w)?", re.IGNORECASE)
# A colon ends a symbol (`host:port`, `file.go:12`), except in a drive letter and an IPv6 or MAC address.
COLON_ADDRESS = re.compile(
    r"(?:(?:[0-9a-f]{2}:){5}[0-9a-f]{2}|(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}"
    r"|(?=[a-f:]{0,39}\d)(?:[0-9a-f]{1,4}:){0,6}[0-9a-f]{0,4}::(?:[0-9a-f]{1,4}:){0,6}[0-9a-f]{1,4})(?![\w:])",
    re.IGNORECASE,
)
SYMBOL = re.compile(r"(?:[A-Za-z]:(?=[\\/])|~(?=/)|\.{1,2}(?=[\w/]))?[\w/\\@](?:[\w/\\@.+-]*[\w/\\])?")

_IPV4 = re.compile(r"(\d{1,3}(?:\.\d{1,3}){3})(?:/(\d{1,2}))?")
_VERSION = re.compile(r"[vV](\d+(?:\.\w+)*(?:[-+][\w.-]+)?)|(\d+\.\d+\.[\w.]+(?:[-+][\w.-]+)?)")
_HOST = re.compile(
    r"(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|io|dev|app|ai|co|me|info|biz|cloud|xyz|tech|site|lan|internal|example"
    r"|uk|us|de|fr|nl|eu|ca|au|ch|se|no|es|it|jp|cn|br|nz|ie|fi|dk)",
    re.IGNORECASE,
)
_USUAL_FOLDERS = {"src", "lib", "bin", "etc", "var", "usr", "cmd", "pkg", "internal", "scripts", "docs", "tests"}
_USUAL_FOLDERS |= {"app", "config", "feature", "feat", "hotfix", "origin"}
_FILE_TYPES = {"json", "yaml", "yml", "toml", "js", "ts", "tsx", "py", "md", "txt", "conf", "gz", "bak", "css", "html"}
_GLUED = re.compile(r"[a-z]{2,}(\d+(?:\.\d+)+)|x(\d+)|(\d+(?:\.\d+)?)(?:[a-z]{3,}|x(\d+))", re.IGNORECASE)
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_CAMEL_CASE = re.compile(r"[a-z]+[A-Z]")
_SEPARATORS = re.compile(r"[/\\]")
_PLAIN = re.compile(r"(?<![\w.-])[^\W\d_]+(?:-[^\W\d_]+)*(?![\w-])")
_WORD_THEN_NUMBER = re.compile(r"\b([^\W\d_]+) (\d+(?:\.\d+)*)\b(?![.,]\d)")
_WORDS_WITH_SLASH = re.compile(r"(?<![\w./-])[\w-]+(?:/[\w-]+)+(?![\w/-]|\.\w)")
_SWITCHED = re.compile(r"(?<![\w=])(?:(?P<off>off|disabled?)|enabled?|(?:turn|switch)\w{0,3} (?:\S{1,60} )?on)\b")
_MOST_PARTS = 12  # of a path or a dotted name that count as its "last parts"


def url_token(match: re.Match[str]) -> Token:
    scheme, _, rest = match[0].partition("://")
    authority, slash, path = rest.rstrip("/").partition("/")
    authority = authority.lower()
    host, _, port = authority.rpartition("@")[2].partition(":")
    bare_path = re.split("[?#]", path)[0]
    offers = {host, host.removeprefix("www."), port, f"{authority}{slash}{path}", f"/{bare_path}"}
    offers |= {
        authority,
        f"{scheme.lower()}://{authority}",
        f"{scheme.lower()}://{authority}/{bare_path}",
        *_path_forms(bare_path),
    }
    return token(match[0], "address", match.start(), {f"{scheme.lower()}://{authority}{slash}{path}"}, offers - {""})


def endpoint_token(match: re.Match[str]) -> Token:
    return token(match[0], "address", match.start(), {match[0]}, {match[1], match[2]})


def endpoints(tokens: Sequence[Token], words: Collection[str]) -> set[str]:
    """A line with one host and a number apart from it vouches for `host:port`."""
    hosts = {form for each in tokens if each.kind == "address" for form in each.means} | {"localhost"} & set(words)
    return (
        {f"{host}:{each.text}" for host in hosts for each in tokens if each.kind == "number"}
        if len(hosts) == 1
        else set()
    )


def symbol_token(text: str, start: int, *, is_code: bool) -> Token | None:
    """None for ordinary words, and for compounds such as "read/write" or "3-4" whose parts stand alone."""
    if match := _IPV4.fullmatch(text):
        return token(text, "address", start, {text}, {part for part in match.groups() if part})
    if "\\_" in text and "\\" not in text.replace("\\_", ""):  # Markdown's escapes
        found = symbol_token(text.replace("\\_", "_"), start, is_code=is_code)
        return found and replace(found, text=text)
    if _SEPARATORS.search(text):
        return _path_token(text, start) if is_code or _looks_like_a_path(text) else None
    if "@" in text[1:] and _HOST.fullmatch(text.rpartition("@")[2]) or _HOST.fullmatch(text):  # noqa: RUF021
        name = text.lower()
        return token(text, "address", start, {name}, {name.rpartition("@")[2], name.removeprefix("www.")})
    if (match := _VERSION.fullmatch(text)) and not re.search(r"-[vV]?\d+\.\d+\.", text):
        number = (match[1] or match[2]).lower()
        return token(text, "version", start, {number, f"version{number}"} if number.isdigit() else {number})
    if "@" in text[1:]:
        return None
    if "." in text and re.search(r"\.[^\W\d]", text):
        return None if _INITIALS.fullmatch(text) and not is_code else _dotted_token(text, start)
    return _identifier_token(text, start, is_code=is_code)


def _looks_like_a_path(text: str) -> bool:
    parts = _SEPARATORS.split(text)
    if not any(character.isalpha() for character in text) or len(text) <= 2:
        return False
    rooted_or_open = not parts[0] or not parts[-1] or text[0] in "~." or "\\" in text
    return rooted_or_open or parts[0] in _USUAL_FOLDERS or bool(re.search(r"\.[^\W\d]|_|^\d+(\.\d+){3}/", text))


def _path_token(text: str, start: int) -> Token:
    path = text.replace("\\", "/").removeprefix("./").rstrip("/")
    first = path.partition("/")[0]
    if _HOST.fullmatch(first) or _IPV4.fullmatch(first):
        path = first.lower() + path[len(first) :]
        return token(text, "address", start, {path}, {first.lower(), *_path_forms(path)})
    folder, _, name = path.rpartition("/")
    holds_the_file = {folder} if "/" in folder and "." in name else set()
    return token(text, "path", start, {path}, _path_forms(path) | holds_the_file)


def _path_forms(path: str) -> set[str]:
    parts = path.split("/")[-_MOST_PARTS:]
    forms = {"/".join(parts[n:]) for n in range(len(parts))} | _dotted_forms(parts[-1])
    # A folder's own name can stand for it, when it is more than a number.
    return forms | {_identifier_key(part) for part in parts[:-1] if "_" in part} | {p for p in parts if "." in p[:1]}


def _dotted_token(text: str, start: int) -> Token:
    # The second spelling allows for a capital that only starts a sentence or a product's name.
    means = {text, text[0].lower() + text[1:]}
    if text.endswith(".js") and text[0].isupper():
        means |= {text[:-3].lower(), text.replace(".", "").lower()}  # Node.js is Node, and nodejs
    return token(text, "path", start, means, _dotted_forms(text))


def _dotted_forms(text: str) -> set[str]:
    if _HOST.fullmatch(text):
        return {text.lower()}
    parts = text.split(".")[-_MOST_PARTS:]
    endings = {text} if parts[-1] in _FILE_TYPES else {".".join(parts[n:]) for n in range(len(parts) - 1)}
    return endings | {_identifier_key(part) for part in parts if not part.isdigit()} | {f".{parts[-1]}"}


def _identifier_token(text: str, start: int, *, is_code: bool) -> Token | None:
    parts = text.split("-")
    if len(parts) > 1 and text[0].isdigit() and all(_stands_alone(part) for part in parts):
        return None
    has_digit = any(character.isdigit() for character in text)
    if not (is_code or has_digit or "_" in text.strip("_") or text[0] == "@" or _CAMEL_CASE.match(text)):
        return None
    # "S3-backed" vouches for S3, and "vCPUs" for vCPU.
    offers = {_identifier_key(part) for part in parts if len(parts) == 2 and not part.isdigit()}
    if re.search("[A-Z]s$", text):
        offers.add(_identifier_key(text[:-1]))
    if glued := _GLUED.fullmatch(text):  # python3.11, x3, 100req, 320x240
        offers |= {form for number in glued.groups() if number for form in (number, f"{number}/any")}
    if re.fullmatch("[0-9a-f]{8,64}", text):
        offers |= {text[:length] for length in range(7, 13)}  # a short commit hash
    if re.fullmatch(r"[pP]\d\d", text):
        offers.add(f"nth:{text[1:]}")  # a percentile
    means = {_identifier_key(text), _identifier_key(text[0].lower() + text[1:]) if text[1:].islower() else text}
    if len(parts) == 2 and not is_code and parts[1].isalpha() and parts[1].endswith(("ed", "ing", "ible", "only")):
        means.add(_identifier_key(parts[0]))
    return token(text, "identifier", start, means, offers)


def _stands_alone(part: str) -> bool:
    """A word, or a number with at most a unit: so not a piece of a UUID."""
    return part.isalpha() or bool(re.fullmatch(r"[\d.]+[^\W\d]{0,4}", part))


def _identifier_key(text: str) -> str:
    """With an underscore it is a name in code, where letter case counts."""
    return text if "_" in text else re.sub(r"(?<=[^\W\d])-(?=\d)", "", text.lstrip("@").casefold())


def plain_forms(text: str) -> set[str]:
    """A source's ordinary words vouch for the same words set as code, and "Node 20" for "Node-20"."""
    lowered = text.casefold()
    forms = set(_PLAIN.findall(lowered)) | {word + number for word, number in _WORD_THEN_NUMBER.findall(lowered)}
    forms |= {"false" if match["off"] else "true" for match in _SWITCHED.finditer(lowered)}
    return forms | set(_WORDS_WITH_SLASH.findall(text))
