"""What all requests share: the workspace's stores, the night in memory, and who is working on what."""

from collections.abc import Iterable
from threading import Lock

import polars as pl
from flask import current_app, g

from etl.store.audits import Audits
from etl.store.openings import Openings
from etl.store.reviewers import Reviewers
from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from jobs.review.night import Night, NightInProgress, Nights, Stay
from jobs.review.sessions import Claims, Notice, Sessions


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.snapshot = workspace, Snapshot(workspace)
        self.reviews, self.audits, self.reviewers = Reviews(workspace), Audits(workspace), Reviewers(workspace)
        self.nights, self.sessions, self.claims = Nights(self.snapshot), Sessions(), Claims()
        self.lock = Lock()
        self.known, self.known_version = pl.DataFrame(), ""

    def decided(self, night: Night) -> pl.DataFrame:
        """The decisions in force, each with its stay's `row`, and whether it `holds` for today's letters."""
        with self.lock:
            version = self.version(night)
            if version != self.known_version:
                self.known, self.known_version = night.with_stays(self.reviews.decisions()), version
            return self.known

    def version(self, night: Night) -> str:
        return f"{night.written_at} {self.reviews.version()}"

    def decide(self, night: Night, decision: Decision, seen: int, passages: Iterable[str]) -> int:
        """Only this stay's decisions are read again, so deciding stays quick after years of them."""
        with self.lock:
            was_current = self.known_version == self.version(night)
            decision_id = self.reviews.decide(decision, seen, passages)
            if was_current:
                own = night.with_stays(self.reviews.decisions((decision.source, decision.stay_id)))
                self.known = pl.concat([self.known.join(own, on="row", how="anti"), own])
                self.known_version = self.version(night)
            return decision_id

    def letters(self, night: Night, stay: Stay) -> pl.DataFrame:
        notes = night.notes_of(stay)
        letters = self.snapshot.letters(notes)
        if letters.height != notes.height:  # Never let somebody judge a stay on part of its letters.
            raise NightInProgress
        return letters

    def log_opening(self, stay: Stay, reviewer: str) -> None:
        Openings(self.workspace).record(stay["source"], stay["stay_id"], stay["patient_id"], reviewer)


def desk() -> Desk:
    return current_app.extensions["desk"]


def night() -> Night:
    """The same one for the whole of a request."""
    if "night" not in g:
        g.night = desk().nights.latest()
    return g.night


def decided() -> pl.DataFrame:
    return desk().decided(night())


def notify(text: str, is_warning: bool = False, undo: str = "", back: str = "") -> None:
    g.session.notice = Notice(text, is_warning, undo, back)
