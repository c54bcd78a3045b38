"""The parts of the aider reader."""
