"""Probes that really run things, and their runner."""
