"""Who gets in: a token opens a session, and a form counts only when it comes from this page."""

import re
import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.urls import iri_to_uri

from etl.progress import log
from etl.store.reviewers import hash_of
from jobs.review.desk import desk
from jobs.review.words import LANGUAGE_COOKIE, say

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
OPEN_TO_ALL = ("static", "access.sign_in", "access.language", None)  # None: no such page, or the Host is not ours.
LOCAL_ADDRESS = r"/(?![/\\])[!-~]*"

access = Blueprint("access", __name__)


@access.before_app_request
def check_request() -> ResponseReturnValue | None:
    is_form = request.method == "POST"
    if request.endpoint and is_form and not comes_from_this_site():
        abort(403, say("stale_form"))
    if request.endpoint in OPEN_TO_ALL:
        return None
    g.session = desk().sessions.resume(session.get("key", ""))
    g.reviewer = g.session and desk().reviewers.holder(g.session.token_hash)
    if not g.reviewer:
        unsaved = is_form and request.endpoint != "access.sign_out"
        return redirect(url_for("access.sign_in", next=this_page(), unsaved=1 if unsaved else None), 303)
    if is_form and not secrets.compare_digest(request.form.get("form_key", "").encode(), g.session.form_key.encode()):
        abort(403, say("stale_form"))
    return None


def comes_from_this_site() -> bool:
    ours = (request.host, urlsplit(current_app.config["PUBLIC_URL"]).netloc.lower() or request.host)
    return request.headers.get("Origin", request.host_url).partition("://")[2].rstrip("/") in ours


@access.app_template_global()
def this_page() -> str:
    """For a form, the page that it stood on."""
    address = urlsplit(iri_to_uri(request.referrer or "" if request.method == "POST" else request.url))
    return address._replace(scheme="", netloc="").geturl()


def wanted_page() -> str:
    wanted = request.args.get("next", "")
    return wanted if re.fullmatch(LOCAL_ADDRESS, wanted) else url_for("pages.home")


@access.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint == "static":
        response.headers["Cache-Control"] = "no-cache"
    return response


@access.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    """The token travels in the form's body, which no proxy logs. The form holds nothing that a restart outdates."""
    token_hash = hash_of(request.form.get("token", ""))
    if request.method == "POST" and (reviewer := desk().reviewers.holder(token_hash)):
        log.info("%s signed in", reviewer)
        desk().sessions.end(session.get("key", ""))
        session["key"] = desk().sessions.start(token_hash)
        return redirect(wanted_page(), 303)
    if refused := request.method == "POST":
        log.warning("a sign-in was refused")
    return render_template("sign_in.html", refused=refused), 403 if refused else 200


@access.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    desk().sessions.end(session.pop("key"))
    desk().claims.release(g.reviewer)
    return redirect(url_for("access.sign_in"), 303)


@access.get("/language/<any(en, nl, fr):code>")
def language(code: str) -> ResponseReturnValue:
    response = redirect(wanted_page(), 303)
    response.set_cookie(LANGUAGE_COOKIE, code, timedelta(days=365), path=url_for("pages.home"), samesite="Lax")
    return response
