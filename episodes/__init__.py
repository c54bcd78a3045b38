"""Turns log files into episodes. Knows no model and no database."""
