"""What `connect` does to the agents' files."""

import json
import os
import pty
import stat

import pytest

from consolidator.cli import hook_formats
from consolidator.connecting.agents import AGENTS
from tests.command_line import PROGRAM

THEIRS = {"hooks": [{"type": "command", "command": "git status"}]}
AS_PEOPLE_SAVE_THEM = {
    "empty": "",
    "only a comment": "// later",
    "no settings": "{}",
    "open braces": "{\n\n}\n",
    "one line": '{"model":"x","env":{"KEY":"é"}}',
    "tabs and CRLF": '{\r\n\t"model": "x"\r\n}\r\n',
    "BOM": '\ufeff{\n    "model": "x"\n}',
    "comments": '/* mine */\n{\n  // "hooks": {},\n  "url": "http://x/*" // why\n  // end\n}\n',
    "trailing commas": '{\n  "hooks": {\n    "Stop": [],\n  },\n}\n',
    "empty hooks": '{\n  "hooks": { },\n  "z": 1.50\n}\n',
    "empty lists": '{"hooks": {"SessionStart": [ // none yet\n], "sessionStart": []}}',
    "other hooks": json.dumps({"hooks": {"SessionStart": [THEIRS], "sessionStart": THEIRS["hooks"]}}, indent=3),
}


def snapshot(home):
    return {path: path.is_file() and path.read_bytes() for path in home.rglob("*") if ".local" not in path.parts}


def commands(file):
    groups = json.loads(file.read_text())["hooks"]["SessionStart"]
    return [hook["command"] for group in groups for hook in group["hooks"]]


def test_each_agent_gets_the_shape_that_it_documents(cli, installed):
    files = {name: installed(name) for name in AGENTS}
    said = cli("connect", "--yes").stdout

    def hook(name, /, **fields):
        return {"type": "command", "command": f"{PROGRAM} context --hook {name}", **fields}

    assert {name: json.loads(file.read_text()) for name, file in files.items() if name != "opencode"} == {
        "claude": {"hooks": {"SessionStart": [{"hooks": [hook("claude", timeout=15)]}]}},
        "codex": {"hooks": {"SessionStart": [{"hooks": [hook("codex", timeout=15, additionalContextLimit=0)]}]}},
        "gemini": {"hooks": {"SessionStart": [{"hooks": [hook("gemini", name="consolidate", timeout=15_000)]}]}},
        "cursor": {"version": 1, "hooks": {"sessionStart": [hook("cursor", timeout=15)]}},
    }
    assert f'"{PROGRAM} context --hook opencode"' in files["opencode"].read_text()
    assert "type /hooks" in said
    assert tuple(AGENTS) == hook_formats.AGENTS


def test_it_finds_an_agent_by_its_program_and_undo_leaves_no_folder(cli, home, tools):
    assert "None of Claude Code, Codex" in cli("connect").stdout
    (tools / "opencode").touch(mode=0o755)
    cli("connect", "--yes")
    assert [path.name for path, content in snapshot(home).items() if content] == ["consolidate.js"]
    cli("connect", "--undo", "--yes")
    assert snapshot(home) == {}
    assert "no hook to remove" in cli("connect", "--undo").stdout


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/consolidate.js"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/consolidate.js"),
    ],
)
def test_a_moved_folder_is_used_and_undone_even_without_its_variable(cli, home, monkeypatch, name, variable, file):
    monkeypatch.setenv(variable, str(home / "elsewhere"))
    cli("connect", name, "--yes")
    assert f"--hook {name}" in (home / "elsewhere" / file).read_text()
    monkeypatch.delenv(variable)
    cli("connect", "--undo", "--yes")
    assert snapshot(home) == {}


@pytest.mark.parametrize("name", ["gemini", "cursor"])
@pytest.mark.parametrize("text", AS_PEOPLE_SAVE_THEM.values(), ids=AS_PEOPLE_SAVE_THEM)
def test_a_file_keeps_what_it_had_and_undo_gives_its_bytes_back(cli, installed, moved_program, name, text):
    file = installed(name, text)
    cli("connect", "--yes")
    connected = file.read_bytes().decode()
    remaining = iter(connected)
    assert all(character in remaining for character in "".join(text.split()))
    assert connected.count("\r\n") == (connected.count("\n") if "\r\n" in text else 0)
    assert "already connected" in cli("connect").stdout

    link = moved_program("new")
    assert "update the start-up hook" in cli("connect", "--yes").stdout
    assert file.read_bytes().decode() == connected.replace(PROGRAM, str(link)) != connected
    cli("connect", "--undo", "--yes")
    assert file.read_bytes() == text.encode()


def test_the_hook_is_laid_out_as_its_neighbours_are(cli, installed):
    file = installed("claude", json.dumps({"hooks": {"SessionStart": [THEIRS]}, "a": 1}, indent="\t"))
    cli("connect", "--yes")
    assert file.read_text() == json.dumps(json.loads(file.read_text()), indent="\t")


@pytest.mark.parametrize("has_lost_its_notes", [False, True])
def test_undo_keeps_what_was_added_since(cli, installed, store_file, has_lost_its_notes):
    file = installed("claude")
    cli("connect", "--yes")
    settings = json.loads(file.read_text()) | {"model": "x"}
    [group] = groups = settings["hooks"]["SessionStart"]
    groups += [{"matcher": "clear", "hooks": [group["hooks"][0]]}]
    group["hooks"] += THEIRS["hooks"]
    file.write_text(json.dumps(settings, indent=2))
    if has_lost_its_notes:
        store_file.with_name("connections.json").unlink()
    cli("connect", "--undo", "--yes")
    assert file.read_text() == json.dumps({"hooks": {"SessionStart": [THEIRS]}, "model": "x"}, indent=2)


def test_copies_of_the_hook_become_one_and_a_persons_pipeline_is_left(cli, installed):
    old = ["/gone/consolidate context --hook claude", "consolidate context --hook claude --store x.db"]
    own = ["consolidate context | head", "echo 'open", "my-consolidate context --hook claude"]
    groups = [{"hooks": [{"command": command}]} for command in old + own]
    file = installed("claude", json.dumps({"hooks": {"SessionStart": groups}}))
    cli("connect", "--yes")
    assert commands(file) == [f"{PROGRAM} context --hook claude", *own]
    cli("connect", "--undo", "--yes")
    assert commands(file) == own


@pytest.mark.parametrize("undo", [("connect", "--undo"), ("uninstall",)])
def test_a_hook_that_the_user_wrote_goes_only_when_its_agent_is_named(cli, home, installed, undo):
    text = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"command": f"{PROGRAM} context --hook claude"}]}]}})
    file = installed("claude", text)
    assert "already connected" in cli("connect").stdout
    for _ in range(2):
        assert "did not write it" in " ".join(cli(*undo, "--yes").stdout.split())
        assert file.read_text() == text
    cli("connect", "--undo", "claude", "--yes")
    assert "context" not in file.read_text()
    assert not list(home.rglob("connections.json"))


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_links_and_modes_stay(cli, home, installed, link):
    (real := home / "mine.json").write_text("{}")
    real.chmod(0o640)
    link(real, file := installed("claude"))
    cli("connect", "--yes")
    assert file.samefile(real) and commands(real) and stat.S_IMODE(real.stat().st_mode) == 0o640
    cli("connect", "--undo", "--yes")
    assert file.samefile(real) and real.read_text() == "{}"


def test_a_file_in_a_repository_is_changed_only_when_its_agent_is_named(cli, installed, repository):
    (real := repository("dotfiles") / "claude.json").write_text("{}")
    installed("claude").symlink_to(real)
    [error] = cli.errors("connect", "--yes", status=1)
    assert "~/dotfiles/claude.json is in a repository" in error and real.read_text() == "{}"
    assert "a link to ~/dotfiles/claude.json" in cli("connect", "claude", "--yes").stdout
    assert commands(real) and "already connected" in cli("connect").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', "Expecting ',' or '}': line 3"),
        ('{"a": ', "Expecting value"),
        ("{} /* open", "Extra data"),
        ("[]", "not a JSON object"),
        ('{"hooks": []}', '"hooks" is not an object'),
        ('{"hooks": {"SessionStart": {}}}', '"SessionStart" is not a list'),
        ('{"hooks": {}, "hooks": {}}', '"hooks" is there twice'),
        ("{}".encode("utf-16"), "not UTF-8"),
        pytest.param("[" * 5000, "nested too deeply", id="deep"),
        pytest.param(" " * 1_000_001, "larger than 1,000,000 bytes", id="large"),
    ],
)
def test_a_broken_file_is_left_alone_and_the_others_are_done(cli, installed, content, cause):
    broken, sound = installed("claude", content), installed("codex")
    before = broken.read_bytes()
    [error] = cli.errors("connect", "--yes", status=1)
    assert "~/.claude/settings.json was left as it is" in error and cause in error
    assert broken.read_bytes() == before and commands(sound)
    cli("connect", "--undo", "--yes")


def test_a_read_only_file_and_anothers_plugin_are_left_alone(cli, home, installed):
    installed("claude", "{}").chmod(0o444)
    installed("opencode", "export default {}")
    before = snapshot(home)
    plugin, settings = cli.errors("connect", "--yes", status=1)
    assert "another plugin" in plugin and "read-only" in settings
    cli("connect", "--undo", "--yes")
    assert snapshot(home) == before


def test_nothing_changes_on_a_dry_run_or_without_a_yes(cli, home, installed):
    installed("claude", "{}")
    before = snapshot(home)
    assert f'+            "command": "{PROGRAM} context --hook claude",' in cli("connect", "--dry-run").stdout
    assert "add a start-up hook to ~/.claude/settings.json" in cli("connect", typed="n\n", status=1).stdout
    cli("connect", status=1)
    assert snapshot(home) == before and not (home / ".local").exists()
    cli("connect", typed="y\n")
    connected = snapshot(home)
    assert '-            "command"' in cli("connect", "--undo", "--dry-run").stdout
    cli("connect", "--undo", typed="n\n", status=1)
    assert snapshot(home) == connected != before


def test_a_file_that_changes_while_the_question_waits_is_not_overwritten(cli, installed, monkeypatch):
    file = installed("claude", "{}")
    monkeypatch.setattr("click.confirm", lambda *_, **__: file.write_text('{"model": "x"}'))
    assert "just changed" in cli.errors("connect", status=1)[0]
    assert file.read_text() == '{"model": "x"}'


def test_a_password_is_not_copied_into_an_agents_settings(cli, installed):
    file = installed("claude")
    [error] = cli.errors("connect", "--yes", "--store", "postgresql://me:hunter2@db/facts", status=2)
    assert ".pgpass" in error and "hunter2" not in error and not file.exists()


def test_a_broken_file_holds_up_no_other_agents_undo(cli, installed):
    broken, sound = installed("claude"), installed("cursor")
    cli("connect", "--yes")
    broken.write_text(broken.read_text()[:-3])
    [fault] = cli.errors("connect", "--undo", "--yes", status=1)
    assert "~/.claude/settings.json" in fault and not sound.exists()


def test_init_names_the_command_in_a_script_and_asks_a_person(cli, ollama, installed):
    file = installed("claude")
    assert "Found Claude Code. `consolidate connect`" in cli("init").stdout
    assert not file.exists()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\ny\n")
    said, _ = cli.start("init", stdin=terminal).communicate(timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert "Change 1 file?" in said and commands(file)
