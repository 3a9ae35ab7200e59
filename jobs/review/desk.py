"""What all requests share: the workspace's stores, the night in memory, and who is working on what."""

import time
from threading import Lock

import polars as pl
from flask import current_app

from etl.store.audits import Audits
from etl.store.reviewers import Reviewers
from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from jobs.review.night import Night, NightInProgress, Nights, Stay
from jobs.review.queues import still_open

CLAIM_SECONDS = 15 * 60


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.snapshot = workspace, Snapshot(workspace)
        self.reviews, self.audits, self.reviewers = Reviews(workspace), Audits(workspace), Reviewers(workspace)
        self.nights = Nights(self.snapshot)
        self.lock = Lock()
        self.claims: dict[str, tuple[int, float]] = {}
        self.entries, self.entries_version = pl.DataFrame(), ""

    def open_entries(self, night: Night) -> pl.DataFrame:
        with self.lock:
            version = self.version(night)
            if version != self.entries_version:
                self.entries = still_open(night.entries, night.stays, self.reviews.decisions())
                self.entries_version = version
            return self.entries

    def version(self, night: Night) -> str:
        return f"{night.written_at} {self.reviews.version()}"

    def decide(self, night: Night, stay: Stay, decision: Decision) -> int:
        """Only this stay's entries are worked out again, so deciding stays quick after years of decisions."""
        with self.lock:
            was_current = self.entries_version == self.version(night)
            decision_id = self.reviews.decide(decision)
            if was_current:
                own = pl.col("row") == stay["row"]
                decisions = self.reviews.decisions((decision.source, decision.stay_id))
                remaining = still_open(night.entries.filter(own), night.stays.filter(own), decisions)
                self.entries = pl.concat([self.entries.filter(~own), remaining]).sort("row", "field")
                self.entries_version = self.version(night)
            return decision_id

    def letters(self, night: Night, stay: Stay) -> pl.DataFrame:
        notes = night.notes_of(stay)
        letters = self.snapshot.letters(notes)
        if letters.height != notes.height:  # Never let somebody judge a stay on part of its letters.
            raise NightInProgress
        return letters

    def claim(self, items: list[int], reviewer: str) -> int:
        """The first of these audit items that no colleague has on screen."""
        with self.lock:
            now = time.monotonic()
            taken = {item for name, (item, until) in self.claims.items() if name != reviewer and until > now}
            item = next((item for item in items if item not in taken), items[0])
            self.claims[reviewer] = item, now + CLAIM_SECONDS
            return item


def desk() -> Desk:
    return current_app.extensions["desk"]
