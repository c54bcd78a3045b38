"""A fault and its fix are one fact."""

import pytest

from tests.agents import converse
from tests.consolidator.picking.test_picking import picked

FAULT = "The label printer skips every tenth label because its driver counts the gap twice."
FIX = "Pinned the printer driver to version 4.2 in `drivers.toml`."


@pytest.mark.parametrize(
    "text",
    [
        f"- Root cause: {FAULT}\n- Fix: {FIX}",
        f"- **Root cause:** {FAULT}\n- **Fix:** {FIX}",
        f"Root cause: {FAULT} Fix: {FIX}",
        f"## Root cause\n{FAULT}\n\n## Fix\n{FIX}",
        f"**Root cause:**\n- {FAULT}\n\n**Fix:**\n- {FIX}",
    ],
)
def test_a_fault_is_kept_with_its_fix_however_they_are_laid_out(cli, ollama, note, text):
    note().write_text(text)
    cli()
    assert cli.texts("facts") == [f"Root cause: {FAULT} Fix: {FIX}"]


def test_an_assistants_fault_and_fix_are_one_too(cli, ollama, home):
    converse("talk", home / "kiln", ("assistant", f"**Problem:** {FAULT}\n\n**Solution:** {FIX}"))
    cli()
    assert cli.texts("facts") == [f"Problem: {FAULT} Solution: {FIX}"]


def test_the_fact_keeps_its_subject_and_says_that_a_fix_is_only_proposed(cli, ollama, note):
    note().write_text(f"## Packing station\n### Problem\n{FAULT}\n### Proposed fix\nPin the driver to version 4.2")
    cli()
    assert cli.texts("facts") == [f"Packing station: Problem: {FAULT} Proposed fix: Pin the driver to version 4.2"]


@pytest.mark.parametrize(
    "text",
    [
        f"## Printer\n- Problem: {FAULT}\n## Scanner\n- Fix: {FIX}",
        f"- Problem: {FAULT}\n- The scanner is on port 9100.\n- Fix: {FIX}",
        f"- Fix: {FIX}\n- Problem: {FAULT}",
        f"- Problem: {FAULT}\n- Bug fix: {FIX}",
        f"- Problem: {FAULT}\n- [ ] Fix: {FIX}",
    ],
)
def test_a_fix_of_something_else_or_one_still_to_do_stays_apart(cli, note, picks_all, text):
    note().write_text(text)
    assert f"Problem: {FAULT}" in picked(cli)


def test_of_several_faults_only_the_last_is_mended(cli, note, picks_all):
    other = "Bug 1: The scanner drops the last digit."
    note(other, f"Bug 2: {FAULT}", f"Fix: {FIX}")
    assert picked(cli) == [other, f"Bug 2: {FAULT} Fix: {FIX}"]


def test_an_ignored_fix_does_not_come_in_with_its_fault(cli, note, configure, picks_all):
    configure("ignore = 'pinned'")
    note(f"Problem: {FAULT}", f"Fix: {FIX}")
    assert picked(cli) == [f"Problem: {FAULT}"]
