"""Builds the application, and keeps other sites and other local users out of it."""

import secrets
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, render_template
from werkzeug.exceptions import Forbidden, HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from consolidator.base import when
from consolidator.base.config import Settings
from consolidator.base.errors import UsageError
from consolidator.base.phrases import count, duration, short, up_to
from consolidator.verify.checks import shape
from consolidator.web import actions, listings, nights
from consolidator.web.context import url_with
from consolidator.web.marking import with_code
from consolidator.web.rendering import status_of
from store.database import Store
from store.errors import StoreError

_MOST_BODY_BYTES = 200_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the token is in the URL
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def audit_site(settings: Settings, store: Store, token: str) -> WSGIApplication:
    """Serves under `/<token>/`. A cookie would not do: browsers send it to every other port of this machine too."""
    door = _door()
    mounted = DispatcherMiddleware(door, {f"/{token}": _application(settings, store)})

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if refusal := _refusal(environ):
            return Forbidden(refusal)(environ, start_response)
        given = environ["PATH_INFO"].removeprefix("/").partition("/")[0]
        return (mounted if secrets.compare_digest(given.encode(), token.encode()) else door)(environ, start_response)

    return guarded


def _refusal(environ: WSGIEnvironment) -> str | None:
    host = environ.get("HTTP_HOST", "")
    if host.partition(":")[0] not in {"127.0.0.1", "localhost"}:
        return "This page answers only at 127.0.0.1 and localhost."
    if environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
        return "This page takes no requests from other sites."
    return None


def _door() -> Flask:
    """What answers without the token: the styles, and how to get in. It knows no store."""
    door = Flask(__package__)
    door.register_error_handler(HTTPException, lambda _: (render_template("door.html"), 403))
    door.after_request(_with_headers)
    return door


def _application(settings: Settings, store: Store) -> Flask:
    app = Flask(__package__)
    app.config.update(SETTINGS=settings, STORE=store, MAX_CONTENT_LENGTH=_MOST_BODY_BYTES)
    for module in (nights, listings, actions):
        app.register_blueprint(module.blueprint)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(MOST_CHARACTERS=shape.MOST_CHARACTERS, url_with=url_with)
    app.jinja_env.filters.update(
        count=count,
        duration=duration,
        short=short,
        up_to=up_to,
        with_code=with_code,
        file_name=lambda source: Path(source).name,
        local=lambda moment, form="%Y-%m-%d": datetime.fromisoformat(moment).astimezone(settings.zone).strftime(form),
        day_said=lambda moment, dated_by: when.day_said(datetime.fromisoformat(moment), dated_by, settings.zone),
    )
    for kind in (HTTPException, UsageError, StoreError):
        app.register_error_handler(kind, _error_page)
    app.after_request(_with_headers)
    return app


def _error_page(error: Exception) -> tuple[str, int]:
    message = error.description if isinstance(error, HTTPException) else str(error)
    return render_template("error.html", message=message), status_of(error)


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
