"""Logs go to standard error: warnings for a person at a terminal, JSON lines for a journal."""

import logging
import sys

import structlog
from structlog.typing import Processor


def configure_logging(*, verbose: bool = False) -> None:
    at_terminal = sys.stderr.isatty()
    processors: list[Processor] = [structlog.processors.add_log_level]
    if at_terminal:
        processors.append(structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback))
    else:
        processors += [
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ]
    level = logging.DEBUG if verbose else logging.WARNING if at_terminal else logging.INFO
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        # Looked up for each line, since a progress bar swaps the stream while it is drawn.
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
