"""Runs the job every night: under systemd, or from a daemon of its own."""
