"""Failures that the command line shows as one line, each with its exit status."""


class ConsolidateError(Exception):
    """A failure whose message names the cause and the remedy."""

    exit_status = 1


class UsageError(ConsolidateError):
    """Wrong usage or settings."""

    exit_status = 2


class StaleError(UsageError):
    """A decision was made on a view that no longer holds."""


class LockedError(ConsolidateError):
    """Another run holds the lock."""

    exit_status = 75


class ModelError(ConsolidateError):
    """A model call gave no usable answer."""


class ServerError(ModelError):
    """The server or the model is not there, so further calls are pointless."""


class RefusalError(ModelError):
    """The server answered one request with an error. That costs little time, and may be that request's fault."""


class ReplyError(ModelError):
    """One reply was cut off, empty or malformed. The next may be fine."""


class EmptyReplyError(ReplyError):
    """The model said nothing."""


class UnfinishedReplyError(ReplyError):
    """The model ran on until it was stopped."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


class ThinkingError(ReplyError):
    """The model spent its reply on thinking, though it was told not to."""


class PromptTooLongError(ReplyError):
    """The prompt does not fit the model's context."""
