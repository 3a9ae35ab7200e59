import re
import socket

import pytest

from etl.store.reviews import Reviews
from jobs.review.app import create_app

STAY, DECIDE = "/stay?source=ward&id=gap0", "/decide?source=ward&id=gap0"


def test_every_page_needs_a_token(app):
    client = app.test_client()
    closed = [rule for rule in app.url_map.iter_rules() if rule.endpoint not in ("static", "access.sign_in")]
    assert len(closed) > 8
    for rule in closed:
        for method in rule.methods & {"GET", "POST"}:
            response = client.open(re.sub("<.*>", "1", rule.rule), method=method)
            assert response.status_code == 303 and response.location.startswith("/sign-in")


def test_a_wrong_token_is_refused(reviewer):
    reviewer.submit("/", "/sign-out")
    for token in ("", "wrong", "é"):
        assert reviewer.submit("/sign-in", "/sign-in", token=token).status_code == 403
    assert reviewer.get(STAY).request.path == "/sign-in"


def test_revoking_ends_an_open_session_and_keeps_the_decisions(reviewer, hospital):
    reviewer.decide("gap0", "af", "true")
    assert "Coder" in hospital.afqi("review", "reviewers").stdout
    hospital.afqi("review", "revoke", "coder")
    assert "was not saved" in reviewer.decide("gap1", "af", "true").text
    assert Reviews(hospital.workspace).decisions().select("stay_id", "reviewer").rows() == [("gap0", "Coder")]
    assert "No reviewer named" in hospital.afqi("review", "revoke", "Coder", exit_code=1).output


@pytest.mark.parametrize(
    ("headers", "form"),
    [
        ({"Origin": "https://elsewhere.example"}, {}),
        ({"Origin": "http://localhost:9"}, {}),
        ({"Origin": "null"}, {}),
        ({}, {"form_key": ""}),
    ],
)
def test_a_form_from_another_site_saves_nothing(reviewer, hospital, headers, form):
    form = reviewer.hidden(STAY) | {"field": "af", "value": "false"} | form
    assert reviewer.client.post(DECIDE, data=form, headers=headers).status_code == 403
    assert Reviews(hospital.workspace).decisions().is_empty()


def test_another_host_name_is_refused(app):
    assert app.test_client().get("/sign-in", headers={"Host": "elsewhere.example"}).status_code == 400
    assert app.test_client().get("/sign-in", headers={"Host": "127.0.0.1:8765"}).status_code == 200


def test_letters_are_neither_cached_nor_framed(reviewer):
    headers = reviewer.get(STAY).headers
    assert headers["Cache-Control"] == "no-store"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_behind_a_proxy_links_and_cookies_follow_its_address(hospital):
    token = hospital.afqi("review", "add", "Coder").stdout
    url = "https://afqi.example/review"
    client = create_app(hospital.workspace, url).test_client()
    assert client.get(STAY, base_url=url).location == "/review/sign-in"
    key = re.search(r'name="form_key" value="(\w+)"', client.get("/sign-in", base_url=url).text)[1]
    form = {"token": token, "form_key": key}
    response = client.post("/sign-in", base_url=url, data=form, headers={"Origin": "https://afqi.example"})
    assert response.location == f"/review{STAY}"
    assert {"Secure", "HttpOnly", "Path=/review"} <= set(response.headers["Set-Cookie"].split("; "))


def test_serving_is_refused_with_the_cure(hospital, afqi_at, tmp_path):
    assert "HTTPS proxy" in hospital.afqi("review", "--host", "127.0.0.2", exit_code=1).output
    assert "HTTPS proxy" in hospital.afqi("review", "--url", "http://afqi.example", exit_code=1).output
    assert "build-cohort" in afqi_at(tmp_path / "empty", "review", exit_code=1).output
    assert "--home" in afqi_at(tmp_path / "empty", "review", "add", "Coder", exit_code=1).output
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in hospital.afqi("review", "--port", taken.getsockname()[1], exit_code=1).output
