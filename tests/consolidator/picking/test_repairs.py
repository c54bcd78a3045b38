"""A fault whose fix follows is not kept as if it were still so."""

import pytest

from tests.agents import converse

FAULT = "The label printer skips every tenth label."
OTHER = "The scanner drops the last digit."
FIX = "Pinned the printer driver to version 4.2."


def marked(cli):
    cli()
    return [text for text in cli.texts("facts") if text.startswith("Before the fix")]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (f"- Problem: {FAULT}\n- Fix: {FIX}", f"Before the fix: Problem: {FAULT}"),
        (f"- **Root cause:** {FAULT}\n- **Fix applied:** {FIX}", f"Before the fix: Root cause: {FAULT}"),
        (f"PROBLEM: {FAULT} Solution (v2): {FIX}", f"Before the fix: PROBLEM: {FAULT}"),
        (f"**Root cause:**\n- {FAULT}\n\n**Fix:**\n- {FIX}", f"Before the fix: {FAULT}"),
        (f"## Packing station\n### Problem\n{FAULT}\n### Fix\n{FIX}", f"Before the fix – Packing station: {FAULT}"),
        (f"- Issue: {OTHER}\n- Problem: {FAULT}\n- Fix: {FIX}", f"Before the fix: Problem: {FAULT}"),
        (f"- Problem: {FAULT}\n  - Fix: {FIX}", f"Before the fix: Problem: {FAULT}"),
        (f"## Bug: lost labels\n{FAULT}\n### Fix\n{FIX}", f"Before the fix – Bug: lost labels: {FAULT}"),
        (f"- Bug 1: {OTHER}\n- Bug 2: {FAULT}\n- Fix: {FIX}", f"Before the fix: Bug 2: {FAULT}"),
        (
            f"## Depot\n- Issue: {FAULT}\n- Seen twice\n- Fixed: The label printer has a new driver.",
            f"Before the fix – Depot: Issue: {FAULT}",
        ),
        (
            "- Ursache: Der Drucker zählt die Lücke doppelt.\n- Lösung: Der Treiber ist jetzt auf 4.2 festgelegt.",
            "Before the fix: Ursache: Der Drucker zählt die Lücke doppelt.",
        ),
    ],
)
def test_a_fault_says_when_it_held_however_it_is_laid_out(cli, ollama, note, picks_all, text, fact):
    note().write_text(text)
    assert marked(cli) == [fact]


def test_a_faults_symptom_and_its_cause_are_both_marked(cli, ollama, note, picks_all):
    cause = "Cause: Its driver counts the gap twice."
    note(f"Symptom: {FAULT}", cause, f"Fix: {FIX}")
    assert sorted(marked(cli)) == [f"Before the fix: {cause}", f"Before the fix: Symptom: {FAULT}"]


def test_an_assistants_fault_is_marked_too(cli, ollama, home, picks_all):
    converse("talk", home / "kiln", ("assistant", f"**Problem:** {FAULT}\n\n**Solution:** {FIX}"))
    assert marked(cli) == [f"Before the fix: Problem: {FAULT}"]


@pytest.mark.parametrize(
    "text",
    [
        f"## Scanner\n- Problem: {OTHER}\n## Printer\n- Fix: {FIX}",
        f"- Problem: {OTHER}\n- The printer is on port 9100.\n- Fix: {FIX}",
        f"- Fix: {FIX}\n- Problem: {OTHER}",
        f"## Depot\n- Bug: {FAULT}\n- Fixed: The printer is back on its shelf.",
        f"## Depot\n- Bug: {OTHER}\n- Swept up\n- Fix: {FIX}",
        f"## Depot\n- Problem: {OTHER}\n- Swept up\n- Ordered tape\n- Met the courier\n- Fix: {FIX}",
        "- Ursache: Der Drucker zählt die Lücke doppelt.\n- Lösung: Wir sollten den Treiber festlegen.",
        f"- Problem: {OTHER}\n- Bug fix: {FIX}",
        f"- Problem: {FAULT}\n- Proposed fix: Pin the printer driver.",
        f"- Problem: {FAULT}\n- [ ] Fix: Pin the printer driver.",
        f"### Problem\n{FAULT}\n### Fix\n- [ ] Pin the printer driver.",
        f"- Problem: {FAULT}\n- Fix: none yet.",
        f"- Problem: {FAULT}\n- Fix (proposed): Pin the printer driver.",
        f"- Problem: {FAULT}\n- Fix: Do we pin the printer driver?",
        f"- Problem: {FAULT}\n- Solution: We should pin the printer driver.",
        f"- Error tracking: Sentry gets every crash.\n- Fix: {FIX}",
        f"- Problem: {FAULT}\n- DNS resolution: The router answers for all hosts.",
    ],
)
def test_nothing_is_marked_for_another_faults_fix_or_one_still_to_do(cli, ollama, note, picks_all, text):
    note().write_text(text)
    assert (marked(cli), bool(cli.texts("facts"))) == ([], True)


def test_a_fault_is_marked_by_a_fix_that_was_read_before(cli, ollama, note, picks_all):
    note().write_text(f"- Fix: {FIX}\n")
    cli()
    note().write_text(f"- Problem: {FAULT}\n- Fix: {FIX}\n")
    assert marked(cli) == [f"Before the fix: Problem: {FAULT}"]


def test_a_line_that_was_read_before_still_parts_a_fault_from_a_fix(cli, ollama, note, picks_all):
    between = "- The printer is on port 9100.\n"
    note().write_text(between)
    cli()
    note().write_text(f"- Problem: {OTHER}\n{between}- Fix: {FIX}\n")
    assert (marked(cli), f"Problem: {OTHER}" in cli.texts("facts")) == ([], True)


def test_a_rule_outlasts_the_fix(cli, ollama, note):
    rule = "Never upgrade the printer driver without asking Dana first."
    note().write_text(f"## Problem\n- {rule}\n## Fix\n- {FIX}")
    assert (marked(cli), rule in cli.texts("facts")) == ([], True)
