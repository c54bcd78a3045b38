"""From a folder or a name to a project."""

import os
import re
import stat
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from episodes.model import UNKNOWN, Project, folded
from episodes.remotes import address, remote_url
from episodes.text import clean

# Where tools put worktrees. All there is to go by once the folder is gone.
_WORKTREE = re.compile(r"(?:/\.claude/worktrees|/?\.worktrees)/.*")
_FAR_WORKTREE = re.compile(
    r"/(?:\.codex/worktrees/[^/]+|\.claude-worktrees|\.cursor/worktrees|conductor/workspaces)/(?P<name>[^/]+)"
)
_ABSOLUTE = re.compile(r"/|~/|(?:\\\\\?\\)?[A-Za-z]:[/\\]")
_LINKED_WORKTREE = re.compile(r"gitdir: *(?P<main>.+?)(?:/\.git|/\.bare|\.git)/worktrees/[^/]+")
# Home and temporary folders, on this machine or on the one that wrote the log.
_NO_PROJECT = re.compile(
    r"/*|/root|(?:/var)?/home(?:/[^/]+)?|(?:[A-Z]:|/mnt/[a-z])?/Users(?:/[^/]+(?:/AppData/Local/Temp)?)?|[A-Z]:/?"
    r"|(?:/private)?(?:/tmp|/var/tmp|/var/folders/[^/]+/[^/]+/T)"
)
_MAX_PATH_CHARS = 4096


def is_folder_path(text: str) -> bool:
    return bool(_ABSOLUTE.match(text))


def project_of_folder(folder: str, remote: str = "") -> Project:
    """A repository, its subfolders and its worktrees are one project. `remote` is its URL, if the log has it."""
    if not is_folder_path(folder) or len(folder) > _MAX_PATH_CHARS:
        return UNKNOWN
    start = os.path.normpath(_one_spelling(folder))
    if _WORKTREE.search(start) and not _is_in_a_live_worktree(start):
        start = _WORKTREE.sub("", start) or "/"
    checkout, repository = _repository(Path(start)) or (None, None)
    if not repository and (worktree := _FAR_WORKTREE.search(start)):
        return Project.named(worktree["name"])
    root = PurePosixPath(repository or _root_by_remote(PurePosixPath(start), remote))
    if _is_no_project(str(root)):
        return UNKNOWN
    origin = address(remote) or (address(remote_url(checkout)) if checkout else "")
    cloned = _repository(Path(origin)) if origin.startswith("/") else None
    # A clone of another checkout is what that one is.
    if cloned and cloned[0] == Path(origin) and not (origin := address(remote_url(cloned[0]))):
        return Project(f"path:{cloned[1]}", cloned[1].name, str(root))
    if origin:
        return Project(f"remote:{folded(clean(origin))}", clean(origin).rpartition("/")[2], str(root))
    return Project(f"path:{root}", root.name, str(root))


def is_in_repository(folder: Path) -> bool:
    return _repository(folder) is not None


def _is_in_a_live_worktree(folder: str) -> bool:
    """Then git says whose it is: one such folder can hold the worktrees of many repositories."""
    found = _repository(Path(folder))
    return bool(found and _WORKTREE.search(str(found[0])))


def _one_spelling(folder: str) -> str:
    folder = clean(folder).replace("\n", " ").removeprefix("\\\\?\\").replace("\\", "/")
    return str(Path.home() / folder[2:]) if folder.startswith("~/") else folder[0].upper() + folder[1:]


def _is_no_project(folder: str) -> bool:
    home = os.path.normpath(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() is several times slower
    return bool(_NO_PROJECT.fullmatch(folder)) or folder in (home, tempfile.gettempdir())


def _root_by_remote(start: PurePosixPath, remote: str) -> PurePosixPath:
    """A clone is usually named after its remote, which tells a subfolder from a root when both are gone."""
    name = remote.rstrip("/").removesuffix(".git").replace(":", "/").rpartition("/")[2]
    named = (folder for folder in (start, *start.parents) if name and folder.name == name)
    return next((folder for folder in named if not _is_no_project(str(folder))), start)


def _repository(start: Path) -> tuple[Path, Path] | None:
    """The checkout that holds a folder, and its main worktree."""
    if not start.is_absolute():  # written on another kind of system
        return None
    for folder in (start, *start.parents):
        if _is_no_project(str(folder)):  # a repository of dotfiles does not own all that lies below it
            return None
        try:
            mode = os.stat(f"{folder}/.git").st_mode  # noqa: PTH116 - a transcript can name thousands of folders
            if stat.S_ISDIR(mode):
                return folder, folder.resolve()
            if stat.S_ISREG(mode):
                return folder, _main_worktree(folder).resolve()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError):
            return None  # someone else's folder, or no valid name here: the path in the log has to do
    return None


def _main_worktree(folder: Path) -> Path:
    link = _LINKED_WORKTREE.fullmatch(os.fsdecode((folder / ".git").read_bytes()).strip())
    return folder / link["main"] if link else folder


class ProjectNames:
    """Known projects, found by name or alias, in any case."""

    def __init__(self, known: Mapping[str, Sequence[str]]) -> None:
        spellings = [(alias, name) for name, aliases in known.items() for alias in aliases]
        spellings += [(name, name) for name in known]
        self._projects = {folded(alias): Project.named(name) for alias, name in spellings if alias.strip()}
        longest_first = "|".join(map(re.escape, sorted(self._projects, key=len, reverse=True))) or "(?!)"
        # `kiln-web` is not `kiln`. Only Latin letters continue a word, as some scripts put no space around a name.
        letter = "[0-9a-zà-ɏ_]"
        self._mention = re.compile(rf"(?<!{letter})(?<!{letter}-)(?:{longest_first})(?!-?{letter})")

    def resolve(self, name: str) -> Project:
        """The project that something states outright, whether it is known or not."""
        if is_folder_path(name):
            return project_of_folder(name)
        name = " ".join(name.split())
        return self._projects.get(folded(name)) or (Project.named(name) if name else UNKNOWN)

    def find(self, name: str) -> Project | None:
        return self._projects.get(folded(name.strip()))

    def leading(self, text: str) -> Project | None:
        match = self._mention.match(folded(text))
        return self._projects[match[0]] if match else None

    def mentioned(self, text: str) -> list[Project]:
        return list(dict.fromkeys(self._projects[name] for name in self._mention.findall(folded(text))))
