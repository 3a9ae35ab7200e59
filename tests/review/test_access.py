import re
import socket

import pytest

from etl.store.reviews import Reviews
from jobs.review.access import OPEN_TO_ALL

STAY, DECIDE = "/stay?source=ward&id=gap0", "/decide?source=ward&id=gap0"


def test_every_page_needs_a_token(app):
    client = app.test_client()
    closed = [rule for rule in app.url_map.iter_rules() if rule.endpoint not in OPEN_TO_ALL]
    assert len(closed) == len(list(app.url_map.iter_rules())) - 3
    for rule in closed:
        for method in rule.methods & {"GET", "POST"}:
            response = client.open(re.sub("<.*>", "1", rule.rule), method=method)
            assert response.status_code == 303 and response.location.startswith("/sign-in")


def test_a_wrong_token_is_refused(reviewer):
    reviewer.submit("/", "/sign-out")
    for token in ("", "wrong", "é"):
        assert reviewer.client.post("/sign-in", data={"token": token}).status_code == 403
    assert reviewer.get(STAY).request.path == "/sign-in"


def test_revoking_ends_an_open_session_and_keeps_the_decisions(reviewer, hospital):
    reviewer.decide("gap0", "af", "true")
    assert "Coder" in hospital.afqi("review", "reviewers").stdout
    form = reviewer.hidden(STAY, "af") | {"field": "af", "value": "false"}
    hospital.afqi("review", "revoke", "coder")
    assert "was not saved" in reviewer.client.post(DECIDE, data=form, follow_redirects=True).text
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
    form = reviewer.hidden(STAY, "af") | {"field": "af", "value": "false"} | form
    assert reviewer.client.post(DECIDE, data=form, headers=headers).status_code == 403
    assert Reviews(hospital.workspace).decisions().is_empty()


def test_another_host_name_is_refused(app):
    assert app.test_client().get("/sign-in", headers={"Host": "elsewhere.example"}).status_code == 400
    assert app.test_client().get("/sign-in", headers={"Host": "127.0.0.1:8765"}).status_code == 200


def test_letters_are_neither_cached_nor_framed(reviewer):
    headers = reviewer.get(STAY).headers
    assert headers["Cache-Control"] == "no-store"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_a_copy_of_the_cookie_dies_with_signing_out(app, reviewer):
    copy, name = app.test_client(), app.config["SESSION_COOKIE_NAME"]
    copy.set_cookie(name, reviewer.client.get_cookie(name).value)
    assert copy.get(STAY).status_code == 200
    reviewer.submit("/", "/sign-out")
    assert copy.get(STAY).status_code == 303


def test_a_session_lasts_while_it_is_used_and_no_longer(wait, reviewer):
    for minutes, path in ((59, "/stay"), (59, "/stay"), (61, "/sign-in")):
        wait(minutes)
        assert reviewer.get(STAY).request.path == path


@pytest.mark.parametrize("wanted", ["https://elsewhere.example", "//elsewhere.example", "/\\x.example", "/\t/x"])
def test_signing_in_leads_to_no_other_site(app, hospital, wanted):
    token = hospital.afqi("review", "add", "Coder").stdout
    assert app.test_client().post("/sign-in", query_string={"next": wanted}, data={"token": token}).location == "/"


def test_the_log_names_who_opened_a_stay_until_its_patient_is_forgotten(reviewer, hospital):
    for stay in ("gap0", "gap0", "gap1"):
        reviewer.decide(stay, "anticoagulant", "false")
    rows = [line.split(",")[1:] for line in hospital.afqi("review", "log").stdout.splitlines()[1:]]
    assert rows == [["Coder", "ward", "gap0", "p-gap0"], ["Coder", "ward", "gap1", "p-gap1"]]
    assert "gap1" not in hospital.afqi("review", "log", "--patient", "p-gap0").stdout
    reviewer.get("/find", id="gap2")
    for patient in ("p-gap0", "p-gap2"):
        hospital.afqi("forget", "--source", "ward", "--patient", patient)
    stored = hospital.workspace.reviews.read_bytes()
    assert b"gap1" in stored and b"gap0" not in stored and b"gap2" not in stored
    assert reviewer.get(STAY).status_code == 404


def test_serving_is_refused_with_the_cure(hospital, afqi_at, tmp_path):
    assert "HTTPS proxy" in hospital.afqi("review", "--host", "127.0.0.2", exit_code=1).output
    assert "HTTPS proxy" in hospital.afqi("review", "--url", "http://afqi.example", exit_code=1).output
    assert "build-cohort" in afqi_at(tmp_path / "empty", "review", exit_code=1).output
    assert "--home" in afqi_at(tmp_path / "empty", "review", "add", "Coder", exit_code=1).output
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in hospital.afqi("review", "--port", taken.getsockname()[1], exit_code=1).output
