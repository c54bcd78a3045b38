"""Database failures, in words for a person."""

_REMEDIES = {
    "locked": "Another program holds it; close that program and try again.",
    "lock timeout": "Another program holds it; close that program and try again.",
    "connection": "Check that the server runs, and the `store` setting.",
    "full": "Free some disk space; nothing was lost.",
    "disk i/o": "Check the disk and its free space; nothing was lost.",
    "readonly": "Make the file and its folder writable.",
    "unable to open": "Check that the file and its folder can be read and written.",
    "malformed": "It is corrupt: restore a backup, or move it away to start afresh.",
    "not a database": "It is corrupt or some other file: restore a backup, or set `store` to another path.",
}


class StoreError(Exception):
    """The store cannot be used. The message names it, the cause and the remedy."""


def explain(location: str, error: BaseException | None) -> StoreError:
    cause = " ".join(str(error).split())
    remedy = next((text for sign, text in _REMEDIES.items() if sign in cause.lower()), "Check the `store` setting.")
    return StoreError(f"The store {location} cannot be used: {cause}. {remedy}")
