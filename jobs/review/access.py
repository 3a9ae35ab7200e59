"""Who gets in: a token opens a session, and a form counts only when it comes from this page."""

import secrets
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from etl.progress import log
from etl.store.reviewers import hash_of
from jobs.review.desk import desk

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
OPEN_TO_ALL = ("static", "access.sign_in", None)  # None: there is no such page, or the Host is not ours.

access = Blueprint("access", __name__)


@access.before_app_request
def check_request() -> ResponseReturnValue | None:
    if request.endpoint not in OPEN_TO_ALL:
        g.reviewer = desk().reviewers.holder(session.get("token_hash", ""))
        if not g.reviewer:
            session["wanted"] = request.script_root + request.full_path if request.method == "GET" else None
            return redirect(url_for("access.sign_in", unsaved=1 if request.method == "POST" else None), 303)
    if request.endpoint and request.method == "POST" and not comes_from_this_page():
        abort(403, "Nothing was saved: this form is out of date, or came from another site. Reload the page.")
    return None


def comes_from_this_page() -> bool:
    ours = (request.host, urlsplit(current_app.config["PUBLIC_URL"]).netloc.lower() or request.host)
    origin = request.headers.get("Origin", request.host_url).partition("://")[2].rstrip("/")
    return origin in ours and secrets.compare_digest(request.form.get("form_key", "").encode(), form_key().encode())


@access.app_template_global()
def form_key() -> str:
    return session.setdefault("form_key", secrets.token_hex(16))


@access.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint == "static":
        response.headers["Cache-Control"] = "no-cache"
    return response


@access.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    """The token travels in the form's body, which no server or proxy logs."""
    token_hash = hash_of(request.form.get("token", ""))
    if request.method == "POST" and (reviewer := desk().reviewers.holder(token_hash)):
        log.info("%s signed in", reviewer)
        wanted = session.get("wanted")
        session.clear()
        session.permanent = True
        session["token_hash"] = token_hash
        return redirect(wanted or url_for("pages.home"), 303)
    if refused := request.method == "POST":
        log.warning("a sign-in was refused")
    return render_template("sign_in.html", refused=refused), 403 if refused else 200


@access.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("access.sign_in"), 303)
