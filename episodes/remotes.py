"""A repository's remote, spelled so that every clone of it agrees."""

import os
import re
from functools import cache
from pathlib import Path

_SECTION = re.compile(r'^\s*\[remote "(?P<name>[^"\n]*)"\](?P<body>(?:(?!\n\s*\[).)*)', re.MULTILINE | re.DOTALL)
_URL = re.compile(r'^\s*url\s*=\s*"?([^"\n]*[^"\s])', re.MULTILINE | re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?:[a-z][a-z+]*://(?:[^?#]*@|[^/]*@)?(?P<host>[^/:@]+)(?::\d+)?/|(?:[^/]*@)?(?P<ssh_host>[^/:@]{2,}):(?!//))"
    r"(?P<path>[^?#@]+)(?:[?#].*)?",
    re.IGNORECASE,
)
# A forge's host for SSH, or an alias for it that tells two accounts apart: `github-work`, `github.com-work`.
_FORGE = re.compile(
    r"\A(?:(?:(?:alt)?ssh\.|www\.)?(github|gitlab|bitbucket|codeberg)\.(?:com|org)"
    r"|(?:[\w-]*[-_])?(github|codeberg))(?:[-_][\w-]*)?(?=/)"  # a bare `gitlab-acme` may be anyone's own server
)
_AZURE = re.compile(r"\A(?:ssh\.dev\.azure\.com/v3|dev\.azure\.com)/([^/]+/[^/]+)(?:/_git)?(?=/)")


def remote_url(checkout: Path) -> str:
    """That of `origin`, or else of the first remote. Empty if there is none."""
    git = checkout / ".git"
    try:
        if git.is_file():  # a worktree or a submodule
            git = checkout / _text(git).removeprefix("gitdir:").strip()
        if (git / "commondir").is_file():
            git /= _text(git / "commondir")
        config = _text(git / "config")
    except (OSError, ValueError):
        return ""  # someone else's repository, or a broken one: its path has to do
    urls = {section["name"]: url[1] for section in _SECTION.finditer(config) if (url := _URL.search(section["body"]))}
    return urls.get("origin") or next(iter(urls.values()), "")


def address(url: str) -> str:
    """`github.com/acme/kiln`, for any protocol. The user, the password and the query are left out."""
    url = url.strip().removeprefix("file://")
    if url.startswith("/"):
        return os.path.normpath(url).removesuffix(".git").rstrip("/")
    if not (parts := _ADDRESS.fullmatch(url)):
        return ""
    path = parts["path"].strip("/").removesuffix(".git")
    return f"{(parts['host'] or parts['ssh_host']).lower()}/{path}" if path else ""


@cache
def identity_of(address: str) -> str:
    """Equal for the addresses that a forge has for one repository. Only for comparing: stores hold the address."""
    return _AZURE.sub(r"azure/\1", _FORGE.sub(r"\1\2", address))


def _text(path: Path) -> str:
    return os.fsdecode(path.read_bytes()).strip()
