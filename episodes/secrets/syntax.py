"""Places where a URL, a header or a command takes a secret, and no word says so."""

import re
from collections.abc import Iterator

from episodes.secrets.values import MASK, Look, Span, look_of

_VALUE = r"(?:\"([^\"\n]{1,300})\"(?!\S)|'([^'\n]{1,300})'(?!\S)|(\S{1,300}+))"
_LATER = r"[^\n]{0,200}?(?<= )"
_PORTS = r"(?![\d:.]{1,21}(?:/\w+)?(?:\s|\Z))"

# These run on lower-cased text that holds their literal, and mask their last group if it has at least this look.
_PLACES = tuple(
    (literal, re.compile(pattern), least)
    for literal, pattern, least in (
        ("@", r"://[^\s:/\"']{0,200}+:(?!\d{1,5}[/?#,])((?:(?!://|\?[a-z]{2,20}=)\S){1,300})@(?=[\w\[$])", Look.CODE),
        ("@", r"://([0-9a-z+/=_-]{20,200}+)@", Look.HASH),
        ("@", r":(?<=\w:)(\S{1,100})@tcp\(", Look.WORD),
        (
            "auth",
            r"authorization[\"']?[ \t]{0,9}[:=][ \t]{0,9}[\"']?(?:bearer|basic|token) ([\w.~+/=-]{8,}+)",
            Look.WORD,
        ),
        ("hooks", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,}+)", Look.REFERENCE),
        ("hooks", r"/api/webhooks/\d{1,30}/([\w-]{20,}+)", Look.REFERENCE),
        ("sig", r"sig(?<=[?&]sig)=([\w%+/=]{20,}+)", Look.REFERENCE),
        ("sig", r"x-(?:amz|goog)-signature=([0-9a-f]{20,}+)", Look.REFERENCE),
        ("auth", r"auth(?:=|: ?)?\( ?[\"'][^\"'\n]{1,80}[\"'], ?[\"'](\S{1,300})[\"'] ?\)", Look.WORD),
        ("login(", r"login\([^,\n]{1,80}, ?[\"'](\S{1,300})[\"']\)", Look.WORD),
        ("echo ", r"echo [\"']?[\w.-]{1,40}:(\S{1,300}?)[\"']? ?\| ?(?:sudo )?chpasswd", Look.WORD),
        (
            "echo ",
            r"echo (?:-n )?[\"']?(\S{6,300}?)[\"']? \| (?:sudo -s|[^\n|]{0,100}?(?:-stdin|--with-token))",
            Look.HASH,
        ),
        ("_user ", r"add_user \S{1,60} (\S{1,300}+)", Look.MIXED),
        *(  # an address, and its login in brackets
            (f"({user}/", rf"://\S{{1,200}} \({user}/([^\s/()]{{6,100}})\)", Look.MIXED) for user in ("admin", "root")
        ),
        ("5432:", r"5432:[\w*-]{1,60}:[\w*-]{1,60}:(\S{1,300}+)", Look.NUMBER),  # .pgpass
    )
)
_LITERALS = {literal for literal, _, _ in _PLACES}
# A command, and the option that takes its password.
_COMMANDS = tuple(
    (re.compile(rf"\b(?:{command})\b{_LATER}{option}{_VALUE}"), least)
    for command, option, least in (
        ("curl|https?(?= )", r"(?:-[a-z]{0,6}[ua] ?|--(?:proxy-)?user[ =]|--auth[ =])[\"']?[\w.@+-]{0,80}:", Look.WORD),
        ("sshpass", "-p ?", Look.WORD),
        ("mysql(?:dump|admin)?|mariadb", rf"-p{_PORTS}", Look.WORD),
        ("redis-cli|valkey-cli", "-a ", Look.WORD),
        (r"login|mongo\w*|sqlcmd|bcp|mosquitto_\w+|ipmitool|(?:un)?zip|7z|(?:un)?rar|az", rf"-p ?{_PORTS}", Look.MIXED),
        (r"ldap\w+|security", "-w ", Look.MIXED),
        ("ssh-keygen|openssl", "-[nk] ", Look.MIXED),
        ("smbclient", r"-u \S{1,60}?%", Look.WORD),
        ("lftp", r"-u \S{1,60}?,", Look.WORD),
    )
)
_OPTION = re.compile(r" -(?:[pwuank]|[a-z]{1,6}u |-user|-auth|-proxy)")


def secrets(text: str, lowered: str) -> Iterator[Span]:
    present = set(filter(lowered.__contains__, _LITERALS))
    for literal, pattern, least in _PLACES if present else ():
        if literal in present:
            yield from _values(text, pattern.finditer(lowered), least)
    if " -" in lowered and _OPTION.search(lowered):
        for pattern, least in _COMMANDS:
            yield from _values(text, pattern.finditer(lowered), least)


def _values(text: str, matches: Iterator[re.Match[str]], least: Look) -> Iterator[Span]:
    for match in matches:
        start, end = match.span(match.lastindex or 0)
        value = text[start:end].rstrip("\"'`")
        is_path = "/" in value[1:] and least is Look.CODE and not value.startswith("$")  # in a URL, it is none
        if (is_path or look_of(value) >= least) and not value.startswith(MASK):
            yield start, start + len(value)
