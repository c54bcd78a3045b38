"""Calls to models, and the cache of their replies."""
