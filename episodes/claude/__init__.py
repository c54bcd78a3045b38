"""The parts of the Claude Code reader."""
