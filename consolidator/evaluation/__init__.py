"""Scores checks on labelled claims: true ones kept as well as false ones caught."""
