"""Putting the page together, and serving it."""

import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from urllib.parse import urlsplit

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from waitress import create_server
from werkzeug.exceptions import HTTPException, SecurityError

from etl.errors import UserError, safe_message
from etl.fingerprint import fingerprint
from etl.progress import log
from etl.text.rules import load_rules
from etl.workspace import Workspace
from jobs.review.access import access
from jobs.review.audit_pages import audit_pages
from jobs.review.desk import Desk
from jobs.review.findings import points_of
from jobs.review.list_pages import list_pages
from jobs.review.night import NightInProgress
from jobs.review.pages import pages
from jobs.review.passages import drug_passage
from jobs.review.stay_pages import stay_pages
from jobs.review.words import say

LOOPBACK = ("127.0.0.1", "localhost")
LARGEST_FORM_BYTES = 64_000
LARGEST_PAGE_BYTES = 2**30  # Past this, waitress would put the page in a temporary file.
SECONDS_BETWEEN_LOOKS = 2


def create_app(workspace: Workspace, public_url: str = "") -> Flask:
    public = urlsplit(public_url)
    app = Flask(__name__)
    app.config.update(
        PUBLIC_URL=public_url,
        TRUSTED_HOSTS=[*LOOPBACK, *filter(None, [public.hostname])],
        MAX_CONTENT_LENGTH=LARGEST_FORM_BYTES,
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME=f"afqi-{fingerprint(str(workspace.home))}",  # Browsers share cookies among ports.
        SESSION_COOKIE_PATH=public.path.rstrip("/") or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=bool(public_url),
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["desk"] = Desk(workspace)
    for blueprint in (access, pages, stay_pages, list_pages, audit_pages):
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, show_error)
    return app


def show_error(error: Exception) -> ResponseReturnValue:
    """Flask's own handler would log the error's message, which may quote a letter."""
    if isinstance(error, SecurityError):
        return "This page is not served under that name. Give it to `afqi review --url`.", 400
    if isinstance(error, HTTPException):
        message = say("no_such_page") if error is request.routing_exception else error.description
        return render_template("message.html", message=message), error.code or 500
    if isinstance(error, NightInProgress | FileNotFoundError):  # A run has removed what the night before needed.
        return render_template("message.html", message=say("night_in_progress")), 503
    log.error("%s: %s", request.endpoint, safe_message(error))
    return render_template("message.html", message=safe_message(error)), 503 if isinstance(error, UserError) else 500


def serve(workspace: Workspace, host: str, port: int, public_url: str, announce: Callable[[str], None]) -> None:
    public = urlsplit(public_url)
    if public_url and (public.scheme != "https" or not public.hostname):
        raise UserError("--url is the address of your HTTPS proxy, such as https://afqi.hospital.example/review.")
    if host not in LOOPBACK and not public_url:
        raise UserError(
            f"--host {host} would send letters and tokens over the network unencrypted. Put the page behind an HTTPS "
            "proxy, and give the proxy's address with --url."
        )
    app = create_app(workspace, public_url)
    desk: Desk = app.extensions["desk"]
    warm_up(app, desk)
    if desk.reviewers.active().is_empty():
        log.warning("nobody can sign in yet: give a reviewer a token with `afqi review add NAME`")
    try:
        server = create_server(
            app,
            host=host.replace("localhost", "127.0.0.1"),
            port=port,
            url_prefix=public.path,
            url_scheme=public.scheme or "http",
            max_request_body_size=LARGEST_FORM_BYTES,
            outbuf_overflow=LARGEST_PAGE_BYTES,
            ident="afqi",
        )
    except (OSError, ValueError):
        raise UserError(
            f"{host}:{port} cannot be listened on. Is the page already running? Else try another --port or --host."
        ) from None
    logging.getLogger("waitress").setLevel(logging.CRITICAL)  # It would log a panic in Polars, message and all.
    Thread(target=watch, args=[desk], daemon=True).start()
    announce(f"Review page: {public_url or f'http://127.0.0.1:{server.effective_port}/'}  (Ctrl+C stops it)")
    server.run()


def warm_up(app: Flask, desk: Desk) -> None:
    """Do now what the first pages would have to wait for."""
    night = desk.nights.latest()
    desk.decided(night)
    points_of([])
    for template in app.jinja_env.list_templates():
        app.jinja_env.get_template(template)
    for language in night.notes["language"].unique():
        drug_passage("A letter.", load_rules(language))


def watch(desk: Desk) -> None:
    """Read each new night before anybody asks for it."""
    while True:
        time.sleep(SECONDS_BETWEEN_LOOKS)
        with suppress(Exception):  # The next request meets the same fault, and shows it.
            desk.decided(desk.nights.latest())
