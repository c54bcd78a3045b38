import os
from pathlib import Path

import pytest

from episodes.limits import MAX_NOTE_BYTES
from episodes.model import EpisodeError, ReadOptions
from episodes.reading import read_episode
from episodes.text import clean, read_text, shorten
from tests.episodes.files import read, said


def test_clean_keeps_only_what_can_be_stored_and_printed() -> None:
    assert clean("\x1b[31mré\x00d\x1b[0m\ud800\x1b]0;title\x07\tb\u2028c\r\nd") == "réd\tb c\nd"


@pytest.mark.parametrize("size", range(1, 21))
def test_shorten_never_cuts_a_value(size: int) -> None:
    assert set(shorten("192.0.2.12 " * 9, size, size).split()) <= {"192.0.2.12", "[…]"}


def test_another_encoding_names_the_setting_that_reads_it(tmp_path: Path) -> None:
    path = tmp_path / "note.md"
    with pytest.raises(EpisodeError, match=r"note\.md.*`encoding`"):
        read(path, "café au lait".encode("cp1252"))
    assert said(read(path, "café".encode("cp1252"), encoding="windows-1252")) == [("note", "café")]
    with pytest.raises(EpisodeError, match="unknown encoding"):
        read_text(path, "morse")


@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b'[{"text": "a list of posts"}]',
        b'{\n "name": "kiln"\n}\n',
    ],
)
def test_other_formats_are_refused(tmp_path: Path, content: bytes) -> None:
    with pytest.raises(EpisodeError, match="not in a known format"):
        read(tmp_path / "file.md", content)


def test_missing_piped_and_huge_files_are_refused(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "huge").write_text("words\n" * 1000)
    os.truncate(tmp_path / "huge", MAX_NOTE_BYTES + 1)
    for name, cause in [("gone", "No such file"), ("pipe", "not a regular file"), ("huge", "limit of 20 MB")]:
        with pytest.raises(EpisodeError, match=cause):
            read_episode(tmp_path / name, ReadOptions())


@pytest.mark.parametrize(("content", "warnings"), [("", 0), ("\n \n", 0), ("---\ntags: a\n---\n", 1), ('{"te', 1)])
def test_only_content_that_gives_no_lines_warns(tmp_path: Path, content: str, warnings: int) -> None:
    episode = read(tmp_path / "file", content)
    assert (len(episode.lines), len(episode.warnings)) == (0, warnings)
