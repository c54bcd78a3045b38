"""Optional heartbeat pings and notifications. Their failure is a warning, never the night's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import tenacity

from consolidator.base.config import Settings, load_settings
from consolidator.base.errors import LockedError, UsageError
from consolidator.base.logging import logger
from consolidator.base.phrases import up_to
from consolidator.nightly.outcome import RunOutcome
from store.database import Store
from store.errors import StoreError

PING_SECONDS = 10
PING_TRIES = 3
FIRST_PAUSE_SECONDS = 1.0
# Healthchecks answers these with status 200, and counts no ping.
_NOT_FOUND, _RATE_LIMITED = "OK (not found)", "OK (rate limited)"


class _PassingError(Exception):
    """A ping failed, and the next try may not."""


@contextmanager
def monitored(settings: Settings, outcome: RunOutcome) -> Iterator[Callable[[], None]]:
    """Yields what to call once the night has really started. A run with nothing to do tells nobody."""
    if settings.heartbeat_url and _is_a_trial(settings):
        settings = settings.model_copy(update={"heartbeat_url": ""})
    try:
        yield lambda: _ping(settings, "/start", "")
    except LockedError:
        raise  # the run that holds the lock does the telling
    except BaseException as error:
        _tell(settings, outcome, failed=True, details=[str(error) or type(error).__name__])
        raise
    if not (outcome.skipped or outcome.waits_for_mains):
        probes = [f"{probe.name}: {probe.detail}" for probe in outcome.probes if probe.status != "ok"]
        _tell(settings, outcome, failed=outcome.status != "ok", details=[*outcome.errors, *probes, *outcome.warnings])


def _is_a_trial(settings: Settings) -> bool:
    """A run on another store than the configured one must not pass for the night: it would hide a dead timer."""
    try:
        usual = load_settings()
        if usual.heartbeat_url != settings.heartbeat_url or usual.store_location == settings.store_location:
            return False
        with Store(usual.store_location) as theirs, Store(settings.store_location) as ours:
            return not (theirs.path and ours.path and theirs.path.resolve() == ours.path.resolve())
    except (UsageError, StoreError) as error:
        logger().warning("no heartbeat ping is sent: cannot tell whether this is the usual store", cause=str(error))
        return True


def _tell(settings: Settings, outcome: RunOutcome, *, failed: bool, details: list[str]) -> None:
    verdicts, left = outcome.verdicts, up_to(str(outcome.left), outcome.unopened)
    lines = [
        f"{verdicts['keep']} kept, {verdicts['review']} for review, {verdicts['drop']} dropped.",
        f"Episodes: {outcome.episodes.total()} read, {outcome.episodes['failed']} failed, {left} left.",
        *(f"The probe {probe.name} failed." for probe in outcome.probes if probe.status == "fail"),
        *(details if settings.notify_details else ["See `consolidate report`."]),
    ]
    _ping(settings, "/fail" if failed else "", "\n".join(lines))
    if settings.notify and (failed or settings.notify_on == "always"):
        _notify(settings, f"consolidate: the night {'failed' if failed else 'went well'}", "\n".join(lines))


def _ping(settings: Settings, suffix: str, body: str) -> None:
    if not settings.heartbeat_url:
        return
    parts = urlsplit(settings.heartbeat_url)
    url = parts._replace(path=parts.path.rstrip("/") + suffix).geturl()
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(_PassingError),
        stop=tenacity.stop_after_attempt(PING_TRIES),
        wait=tenacity.wait_exponential(multiplier=FIRST_PAUSE_SECONDS),
        reraise=True,
    )
    try:
        cause = retrying(_post, url, body)
    except _PassingError as error:
        cause = str(error)
    if cause:
        logger().warning("the heartbeat ping failed; check `heartbeat_url`", cause=cause)


def _post(url: str, body: str) -> str | None:
    """Returns why the ping was refused for good, if it was. An error's own text would hold the URL, a secret."""
    try:
        reply = httpx.post(url, content=body.encode(errors="replace"), timeout=PING_SECONDS)
    except httpx.HTTPError as error:
        raise _PassingError(type(error).__name__) from None
    except httpx.InvalidURL as error:
        return type(error).__name__
    except (OSError, ValueError, ImportError) as error:
        return f"{type(error).__name__} from the proxy or certificate variables"
    said = reply.text.strip()
    if said == _RATE_LIMITED:
        raise _PassingError("rate limited")
    if reply.is_server_error or reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise _PassingError(f"status {reply.status_code}")
    if said == _NOT_FOUND:
        return "the server knows no such check"
    return None if reply.is_success else f"status {reply.status_code}"


def _notify(settings: Settings, title: str, body: str) -> None:
    try:
        import apprise
    except ImportError:
        logger().warning("`notify` needs the `notify` extra; install consolidate again with it")
        return
    sender = apprise.Apprise()
    understood = sender.add(list(settings.notify))
    if not (sender.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT) and understood):
        logger().warning("a notification failed; check the URLs in `notify`")
