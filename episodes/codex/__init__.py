"""The parts of the Codex CLI reader."""
