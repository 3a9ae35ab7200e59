import re
import shutil

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from etl.settings import Report
from jobs.report.page import render
from tests.report.hospitals import INDICATORS, some_stays, tables_of

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = "<img src=x onerror=alert(1)>{{ 7*7 }} $x$"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


def test_the_page_needs_nothing_else_fits_a_phone_and_prints(browser, finished_demo):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    address = (finished_demo / "reports" / "report.html").as_uri()
    page.goto(address)
    assert (requests, complaints) == ([address], [])
    assert page.locator("#source-jessa tr[data-indicator]").count() == len(INDICATORS)
    charts = [chart.bounding_box() for chart in page.locator("figure svg").all()]
    assert len(charts) >= 2
    assert all(chart["width"] > 300 and chart["height"] > 150 for chart in charts)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) <= 7
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    cells = page.locator(":is(td, th):visible").evaluate_all(
        "all => all.map(cell => cell.getBoundingClientRect().right)"
    )
    assert max(cells) <= 390


def test_users_text_stays_text(browser):
    tables = tables_of(some_stays(500))
    tables["qi_proportions"] = tables["qi_proportions"].with_columns(pl.col("dimension_value").replace("Lungs", MARKUP))
    page = browser.new_page()
    page.set_content(render(tables, Report(title=MARKUP, language="nl")))
    assert page.get_by_text(MARKUP, exact=True).count() == 2
    assert page.locator("img").count() == 0
    page.get_by_text("De cijfers achter de grafieken").click()
    assert page.get_by_role("rowheader", name="K1 2021").is_visible()
