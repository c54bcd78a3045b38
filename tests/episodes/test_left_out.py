"""Copies, dead links and an editor's own data are not notes, and one odd file spoils no other."""

import pytest

NEWS = "The API moved to port 8410."


def texts(cli, folder):
    return sorted(line["text"] for each in cli.json("episodes", "--episodes", folder) for line in each["lines"])


def test_a_dangling_link_is_an_error_only_if_it_was_named(cli, tmp_path, configure):
    (tmp_path / "a.md").write_text(NEWS)
    (tmp_path / "b.md").symlink_to("gone.md")
    (tmp_path / "c.md").symlink_to("c.md")
    assert texts(cli, tmp_path) == [NEWS]
    configure(f"sources = ['{tmp_path}/b.md']")
    assert "b.md: cannot be read" in cli.errors("episodes", status=1)[0]


def test_backups_and_conflict_copies_are_not_read(cli, tmp_path):
    wanted = ["bak/a.md", "logseq/pages/a.md", "merge-conflict-2026.md", "talk (conflict).md"]
    for name in [
        *wanted,
        *("logseq/bak/pages/a.md", "logseq/version-files/base/a.md", "a.sync-conflict-20260302-090000-ABCDEFG.md"),
        *("a (Dana's conflicted copy 2026-03-02).md", "a (Conflicted copy laptop 202603020900).md", "a.excalidraw.md"),
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    assert texts(cli, tmp_path) == wanted


@pytest.mark.parametrize(
    "text",
    [
        f"%% a %%{NEWS} %% b %%\n- %% c %%",
        f"%%\n# Draft\n```\nold\n```\n%%\n{NEWS}",
        f"<!-- - old -->\n- <!-- older -->\n{NEWS}",
        f"<!--\n# Draft\n```\nold\n```\n-->\n{NEWS}",
        f"{NEWS}\n  :LOGBOOK:\n  CLOCK: [2026-03-02 Mon 09:00:00]\n  :END:",
        f":LOGBOOK:\nCLOCK: [2026-03-02 Mon 09:00:00]\n{NEWS}",
        f"---\nexcalidraw-plugin: parsed\n---\n==Switch to EXCALIDRAW VIEW==\n{NEWS}\n%%\n# Excalidraw Data\nBox\n%%",
    ],
)
def test_what_an_editor_hides_is_not_read(cli, tmp_path, text):
    (tmp_path / "a.md").write_text(text)
    assert texts(cli, tmp_path) == [NEWS]


@pytest.mark.parametrize("text", ["```\n%% a\nb\n%% c\n```", "Use `%%` and `%%`.", "50%% or 60%%", "%% open\nmore"])
def test_other_percent_signs_hide_nothing(cli, tmp_path, text):
    (tmp_path / "a.md").write_text(text)
    assert texts(cli, tmp_path) == sorted(text.split("\n"))


@pytest.mark.parametrize(
    "text", ["```\n<!-- a -->\n```", "Use `<!--` and `-->`.", "<!-- open\nmore\nb <!-- c -->", "<!-- id:7 --> a"]
)
def test_an_html_comment_in_code_beside_words_or_left_open_hides_nothing(cli, tmp_path, text):
    (tmp_path / "a.md").write_text(text)
    assert texts(cli, tmp_path) == sorted(text.split("\n"))


def test_the_error_gives_the_line_that_mends_one_file_alone(cli, tmp_path, configure):
    (tmp_path / "a.md").write_text("Zürich")
    (tmp_path / 'the "old" café.md').write_text("Genève", "cp1252")
    [message] = cli.errors("episodes", "--episodes", tmp_path, status=1)
    configure(message.partition("as in: ")[2])
    assert texts(cli, tmp_path) == ["Genève", "Zürich"]


def test_the_most_specific_encoding_wins(cli, home, configure):
    (home / "old").mkdir()
    (home / "link").symlink_to("old")
    (home / "old/a.md").write_text("Zürich")
    (home / "old/b.jsonl").write_text('{"text": "Genève"}\n', "cp1252")
    configure('encoding."~/old/a.md" = "utf-8"\nencoding."~/old" = "cp1252"')
    assert texts(cli, home / "link") == ["Genève", "Zürich"]
    configure('encoding = "cp1252"')
    assert texts(cli, home / "old") == ["Genève", "ZÃ¼rich"]
