"""How long the review pages take to open in Chromium, on workspaces of different sizes, which it only reads.

Run from the project's folder: python -m benchmarks.review_pages HOME [HOME ...]
"""

import argparse
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlencode

import polars as pl
from playwright.sync_api import Page, sync_playwright
from waitress import create_server

from etl.store.review_file import writing
from etl.validation.sampling import draw_audit
from etl.workspace import Workspace
from jobs.review.app import create_app, warm_up
from jobs.review.desk import Desk

REPEATS = 10
DECIDED_SHARE = 0.03


@dataclass(frozen=True)
class Borrowed(Workspace):
    """Another workspace's letters and snapshot, with reviews of its own."""

    lender: Path

    @property
    def notes(self) -> Path:
        return Workspace(self.lender).notes

    @property
    def snapshot(self) -> Path:
        return Workspace(self.lender).snapshot


def add_earlier_work(workspace: Workspace, stays: pl.DataFrame) -> None:
    decided = stays.sample(fraction=DECIDED_SHARE, seed=0).select("source", "stay_id", "patient_id", "letters_hash")
    with writing(workspace) as con:
        insert = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, 'diabetes', 'true', ?, 'benchmark', datetime(), NULL)"
        con.executemany(insert, decided.iter_rows())
    draw_audit(workspace, stays["source"][0], 200, "benchmark", seed=0)


def milliseconds(page: Page) -> list[float]:
    """From the start of the navigation, redirects included, to the end of the response and of the load event."""
    timing = "performance.getEntriesByType('navigation')[0]"
    return page.wait_for_function(
        f"{timing}.loadEventEnd && [{timing}.responseEnd, {timing}.loadEventEnd]"
    ).json_value()


def measure(page: Page, workspace: Workspace) -> None:
    app = create_app(workspace)
    desk: Desk = app.extensions["desk"]
    started = time.perf_counter()
    stays = desk.nights.latest().stays
    print(f"\n{stays.height:,} stays: the night is read in {time.perf_counter() - started:.2f} s")
    stays = stays.filter("has_note")
    add_earlier_work(workspace, stays)
    warm_up(app, desk)
    server = create_server(app, host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    url = f"http://127.0.0.1:{server.effective_port}"
    page.goto(url)
    page.get_by_label("Your token").fill(desk.reviewers.issue("benchmark"))
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{url}/")
    times: dict[str, list[list[float]]] = {}
    for turn, stay in enumerate(stays.sample(REPEATS, seed=0).to_dicts(), 1):
        for name, path in {
            "home": "/",
            "lookup": "/find?" + urlencode({"id": stay["patient_id"]}),
            "stay": "/stay?" + urlencode({"source": stay["source"], "id": stay["stay_id"]}),
            "audit": "/audit",
            "audit item": f"/audit/{turn}",
            "confirmed gaps": "/list/care_gaps",
            "own decisions": "/list/decisions",
            "queue": "/queue?queue=gaps",
        }.items():
            assert (response := page.goto(url + path)) and response.ok, name
            times.setdefault(name, []).append(milliseconds(page))
        for key in ("Enter", "c"):
            with page.expect_navigation():
                page.keyboard.press(key)
        times.setdefault("decide and open the next", []).append(milliseconds(page))
    for name, each in times.items():
        received, loaded = zip(*each, strict=True)
        print(f"  {name}: received {median(received):.0f}, loaded {median(loaded):.0f}, slowest {max(loaded):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homes", type=Path, nargs="+")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for home in parser.parse_args().homes:
            with TemporaryDirectory() as scratch:
                measure(page, Borrowed(Path(scratch), home))


if __name__ == "__main__":
    main()
