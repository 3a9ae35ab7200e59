"""The page as reviewers use it: in Chromium, by keyboard, and with colleagues."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

import cli
from etl.store.audits import Audits
from etl.store.reviewers import Reviewers
from jobs.review.app import create_app

CHROMIUM, NGINX = shutil.which("chromium"), shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
GAPS = "/next?queue=gaps&department=Cardiology"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Needs chromium on the PATH.")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def server(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def open_as(browser, hospital, request):
    """A signed-in reviewer's own browser. Its clock stands still unless `rest` moves it."""
    problems = []

    def open_as(name, path, url=None, **options):
        url = url or f"http://127.0.0.1:{request.getfixturevalue('server').port}"
        page = browser.new_page(base_url=url, locale=options.pop("locale", "en-GB"), **options)
        page.token = Reviewers(hospital.workspace).issue(name)
        page.clock.install(time=0)
        page.clock.pause_at(60)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda said: said.type == "error" and "409" not in said.text and problems.append(said.text))
        page.on("request", lambda sent: (page.token in sent.url or url not in sent.url) and problems.append(sent.url))
        page.goto(url + path)
        sign_in(page)
        return page

    yield open_as
    for context in browser.contexts:
        context.close()
    assert problems == []


def sign_in(page):
    page.locator("[name=token]").fill(page.token)
    press(page, "Enter")


def rest(page):
    page.clock.run_for(1100)


def press(page, key):
    rest(page)
    with navigating(page):
        page.keyboard.press(key)


@contextmanager
def navigating(page):
    with page.expect_event("load"):
        yield


def click(page, name):
    rest(page)
    with navigating(page):
        page.get_by_text(re.compile(name)).first.click()


def save(page):
    """The first Enter brings the rest of the audit's form into sight."""
    page.get_by_text("Type of AF").first.scroll_into_view_if_needed()
    page.keyboard.press("Enter")
    press(page, "Enter")


def heading(page):
    return page.get_by_role("heading", level=1).inner_text()


def chosen(page):
    return page.locator("details[open]").get_attribute("data-field")


def test_a_nurse_works_the_gaps_by_keyboard_and_hands_on_a_list(open_as, hospital):
    page = open_as("Nurse", "/queue?queue=gaps")
    press(page, "Enter")
    expect(page.locator(".text")).to_contain_text("<script>window.ran = 1</script>")
    assert page.evaluate("window.ran") is None
    press(page, "ArrowRight")
    press(page, "y")
    assert heading(page) == "Stay gap1"
    press(page, "y")
    press(page, "u")
    assert heading(page) == "Stay gap1"
    page.keyboard.press("ArrowUp")
    press(page, "5")
    page.keyboard.press("ArrowDown")
    press(page, "c")
    press(page, "ArrowRight")
    assert (heading(page), chosen(page)) == ("Stay low", "gap_dose_too_low")
    press(page, "c")
    assert hospital.decisions() == [
        ("gap0", "anticoagulant", "true", "Nurse"),
        ("gap1", "score", "5", "Nurse"),
        ("gap1", "anticoagulant", "false", "Nurse"),
        ("low", "gap_dose_too_low", "true", "Nurse"),
    ]
    click(page, "Confirmed care gaps")
    with page.expect_download() as download:
        page.get_by_text("Download").click()
    assert pl.read_excel(download.value.path().read_bytes(), engine="openpyxl")["Patient"].to_list() == [
        "p-gap1",
        "p-low",
    ]

    hospital.stays["new"] = ("Neurology", "I10", "Admitted with a headache.")
    hospital.run()
    assert hospital.treated_share() == 10 / 12
    page.keyboard.type("/new")  # Its first letter is also the key for No.
    press(page, "Enter")
    assert heading(page) == "Stay new"


def test_two_reviewers_get_different_stays_and_overrule_nothing_unseen(open_as, hospital):
    first, second = open_as("First", GAPS), open_as("Second", GAPS)
    assert (heading(first), heading(second)) == ("Stay gap0", "Stay gap1")
    second.goto(first.url)
    press(first, "y")
    press(second, "c")
    expect(second.get_by_role("alert")).to_contain_text("Nothing was saved: First decided “Yes”")
    assert hospital.decisions() == [("gap0", "anticoagulant", "true", "First")]
    press(second, "n")
    assert hospital.decisions() == [("gap0", "anticoagulant", "false", "Second")]
    press(second, "u")
    second.keyboard.press("u")
    second.reload()
    assert hospital.decisions() == [("gap0", "anticoagulant", "true", "First")]


def test_neither_a_hasty_key_nor_back_decides_something_unread(open_as, hospital):
    page = open_as("Nurse", GAPS)
    press(page, "c")
    for _ in range(3):
        page.clock.run_for(500)
        page.keyboard.press("c")
    page.go_back()
    assert (heading(page), chosen(page)) == ("Stay gap0", "anticoagulant")
    assert hospital.decisions() == [("gap0", "anticoagulant", "false", "Nurse")]


@pytest.mark.parametrize("width", [1280, 390])
def test_a_gap_opens_at_the_discharge_drugs_and_the_letter_scrolls_at_once(open_as, width):
    page = open_as("Nurse", "/stay?source=ward&id=gap2&queue=gaps", viewport={"width": width, "height": 800})
    expect(drugs := page.get_by_text("Discharge medications:")).to_be_in_viewport()
    expect(page.locator("details[open] .primary")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.keyboard.press("PageDown")
    expect(drugs).not_to_be_in_viewport()


def test_a_key_shows_a_finding_that_is_out_of_sight_and_does_not_decide_it(open_as, hospital):
    page = open_as("Nurse", GAPS, viewport={"width": 390, "height": 800}, locale="nl-BE")
    page.get_by_text("Andere bevindingen", exact=True).scroll_into_view_if_needed()
    page.keyboard.press("j")
    expect(page.locator("details[open] .primary")).to_be_in_viewport()
    assert hospital.decisions() == []
    press(page, "j")
    assert hospital.decisions() == [("gap0", "anticoagulant", "true", "Nurse")]


def test_an_auditors_entries_outlive_every_slip(wait, open_as, hospital, server):
    page = open_as("Auditor", "/audit")
    click(page, "Draw a sample")
    click(page, "Read the next letter")
    page.keyboard.type("nn")
    save(page)
    assert heading(page) == "Item 2"
    page.get_by_label("Diabetes", exact=True).check()
    score = page.locator("select[name=score]")
    score.select_option("4")
    score.focus()
    page.keyboard.type("ynn")
    page.locator(".letters").focus()
    press(page, "ArrowLeft")
    page.go_back()

    wait(61)
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    server.app = create_app(hospital.workspace)  # A restart, while the form for the token is open.
    sign_in(page)
    assert heading(page) == "Item 2"
    click(page, "I cannot tell")
    page.evaluate("sessionStorage.clear()")
    press(page, "ArrowLeft")
    save(page)
    answers = json.loads(Audits(hospital.workspace).items()["answers"][1])
    assert [answers[name] for name in ("af", "score", "anticoagulant", "diabetes")] == ["true", "4", "false", "true"]


def test_two_auditors_do_not_both_answer_the_last_item(open_as, hospital):
    hospital.afqi("review", "audit", "--size", 1)
    first, second = (open_as(name, "/audit/next?source=ward") for name in ("First", "Second"))
    expect(second.get_by_role("alert")).to_contain_text("Colleagues have all the rest")
    second.goto("/audit/1")
    for page, keys in ((first, "yy"), (second, "yn")):
        page.keyboard.type(keys)
        save(page)
    expect(second.get_by_text("First has answered")).to_contain_text("Oral anticoagulant at discharge: Yes")
    expect(second.locator("[name=anticoagulant][value=false]")).to_be_checked()
    assert Audits(hospital.workspace).items()["reviewer"].to_list() == ["First"]


@contextmanager
def running(*command):
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        yield process
    finally:
        process.terminate()
        process.log = process.communicate()[0]


def nginx_settings(folder, port, upstream):
    """The documented block, on loopback, with a certificate made for the test."""
    docs = (Path(cli.__file__).parent / "docs" / "review.md").read_text(encoding="utf-8")
    block = re.search(r"(?s)```nginx\n(.*?)```", docs)[1].replace("/etc/ssl", str(folder))
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8765", f":{upstream}")
    certificate = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out {folder}/quality.crt -keyout"
    subprocess.run(["openssl", *certificate.split(), folder / "quality.key"], check=True, capture_output=True)
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {folder}/pid; error_log stderr notice; events {{}}"
    (path := folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch} {block} }}", encoding="utf-8")
    return path


@pytest.mark.skipif(not NGINX, reason="Needs nginx.")
def test_the_page_works_behind_nginx_as_documented(open_as, hospital, home, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        port, upstream = one.getsockname()[1], other.getsockname()[1]
    url = f"https://127.0.0.1:{port}/afqi"
    with (
        running(NGINX, "-e", "stderr", "-c", nginx_settings(tmp_path, port, upstream)),
        running(sys.executable, cli.__file__, "--home", home, "review", "--port", upstream, "--url", url) as afqi,
    ):
        assert any(line.startswith("Review page") for line in afqi.stdout)
        page = open_as("Nurse", GAPS, url, ignore_https_errors=True)
        press(page, "y")
        click(page, "FR")
        assert heading(page) == "Séjour gap1"
        session = next(cookie for cookie in page.context.cookies() if cookie["httpOnly"])
        assert (session["secure"], session["path"]) == (True, "/afqi")
        assert page.request.get(f"{url}/list//coding", max_redirects=0).headers["location"].startswith(url)
        click(page, "Se déconnecter")
        assert page.url == f"{url}/sign-in"
    assert hospital.decisions() == [("gap0", "anticoagulant", "true", "Nurse")]
    assert page.token not in afqi.log and "gap0" not in afqi.log
