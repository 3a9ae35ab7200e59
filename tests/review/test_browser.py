import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import cli
from etl.store.audits import Audits
from etl.store.reviews import Reviews

CHROMIUM = shutil.which("chromium")


@pytest.fixture
def page(hospital, home):
    """Chromium, signed in to the page as `afqi review` serves it."""
    token = hospital.afqi("review", "add", "Coder").stdout.strip()
    command = [sys.executable, cli.__file__, "--home", home, "review", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
            problems, url = [], server.stdout.readline().split()[2]
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("request", lambda sent: (token in sent.url or url not in sent.url) and problems.append(sent.url))
            page.goto(url)
            page.get_by_label("Your token").fill(token)
            press(page, "Enter")
            yield page
    finally:
        server.terminate()
        log = server.communicate()[0]
    assert problems == [] and token not in log


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


@pytest.mark.skipif(not CHROMIUM, reason="Needs chromium on the PATH.")
def test_a_correction_by_keyboard_changes_the_published_proportion(page, hospital):
    heading = page.get_by_role("heading", level=1)
    with page.expect_navigation():
        page.get_by_role("navigation").get_by_text("Treatment gaps").click()
    press(page, "Enter")
    expect(page.locator(".text")).to_contain_text("<script>window.ran = 1</script>")
    assert page.evaluate("window.ran") is None
    press(page, "ArrowRight")
    press(page, "y")
    expect(heading).to_have_text("Stay gap1")
    press(page, "y")
    press(page, "u")
    expect(heading).to_have_text("Stay gap1")
    page.keyboard.press("ArrowUp")
    press(page, "5")
    page.keyboard.press("ArrowDown")
    press(page, "c")
    expect(heading).to_have_text("Stay gap2")
    assert Reviews(hospital.workspace).decisions().select("stay_id", "field", "value", "reviewer").rows() == [
        ("gap0", "anticoagulant", "true", "Coder"),
        ("gap1", "score", "5", "Coder"),
        ("gap1", "anticoagulant", "false", "Coder"),
    ]

    assert hospital.treated_share() == 9 / 12
    hospital.stays["new"] = ("Neurology", "I10", "Admitted with a headache.")
    hospital.run()
    assert hospital.treated_share() == 10 / 12
    page.keyboard.type("/new")  # Its first letter is also the key for No.
    press(page, "Enter")
    expect(heading).to_have_text("Stay new")

    page.get_by_role("link", name="Audit").click()
    page.get_by_role("button", name="Draw a sample").click()
    with page.expect_navigation():
        page.get_by_text("Read the next letter").click()
    page.keyboard.type("yn")
    page.get_by_label("Diabetes").check()
    press(page, "Enter")
    expect(heading).to_have_text("Audit item 2")
    answers = Audits(hospital.workspace).items()["answers"][0]
    assert all(each in answers for each in ('"af": "true"', '"anticoagulant": "false"', '"diabetes": "true"'))
