"""The parts of the Gemini CLI reader."""
