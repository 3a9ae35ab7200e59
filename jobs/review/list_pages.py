"""What the work ends in: lists to filter, to download, and to mend an answer from."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl
from flask import Blueprint, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from etl.progress import log
from etl.store.snapshot import STAY
from jobs.review.audit_pages import items
from jobs.review.desk import decided, desk, night
from jobs.review.queues import standing
from jobs.review.tables import Page, Row, filter_choices, filtered, workbook
from jobs.review.words import say

list_pages = Blueprint("lists", __name__)


class Listing(NamedTuple):
    rows: Callable[[], pl.DataFrame]
    columns: tuple[str, ...]
    filters: tuple[str, ...]


def settled(wanted: pl.Expr) -> pl.DataFrame:
    entries = standing(night().entries.filter(wanted), decided()).drop_nulls("value")
    stays = night().stays[entries["row"]]
    return entries.with_columns(stays.select("patient_id", discharged="discharge_date"))


def care_gaps() -> pl.DataFrame:
    """Those that are still open, and that a reviewer has confirmed."""
    confirms = pl.when(field="anticoagulant").then(pl.lit("false")).otherwise(pl.lit("true"))
    gaps = settled(pl.col("is_open_gap")).filter(pl.col("value") == confirms)
    return gaps.sort("source", "patient_id", "reason")


def coding() -> pl.DataFrame:
    """A stay leaves the list when its new codes arrive."""
    return settled(pl.col("queue") == "codes").sort("value", "row")


def own_decisions() -> pl.DataFrame:
    in_force = decided().select(*STAY, "field", last_word="reviewer")
    own = night().with_stays(desk().reviews.made_by(g.reviewer)).join(in_force, on=[*STAY, "field"])
    state = pl.when(pl.col("last_word") != g.reviewer).then(pl.lit("replaced")).when(~pl.col("holds"))
    return own.with_columns(state=state.then(pl.lit("lapsed"))).sort("id", descending=True)


def own_audit_answers() -> pl.DataFrame:
    """Without the stays' ids, as the audit is blind."""
    return items().filter(reviewer=g.reviewer).sort("answer_id", descending=True).rename({"answered_at": "decided_at"})


WHO = ("reviewer", "decided_at", "source")
LISTS = {
    "care_gaps": Listing(
        care_gaps,
        ("patient_id", "reason", "since", "evidence_date", "stay_id", "department", *WHO),
        ("department", "reason"),
    ),
    "coding": Listing(
        coding,
        ("stay_id", "patient_id", "discharged", "department", "present", "suggested", "value", *WHO),
        ("department", "value"),
    ),
    "decisions": Listing(
        own_decisions, ("stay_id", "patient_id", "department", "field", "value", "state", *WHO[1:]), ("department",)
    ),
    "audit_answers": Listing(own_audit_answers, ("item", "state", *WHO[1:]), ()),
}


def url_of(row: Row) -> str:
    if "item" in row:
        return url_for("audit.item", number=row["item"])
    return url_for("stays.stay", source=row["source"], id=row["stay_id"], field=row["field"])


@list_pages.get("/list/<name>")
def show(name: str) -> ResponseReturnValue:
    listing = LISTS.get(name) or abort(404, say("no_such_page"))
    everything = listing.rows()
    wanted = filtered(everything, *listing.filters)
    if "download" in request.args:
        log.info("%s downloaded the list %s", g.reviewer, name)
        return workbook(name, wanted, listing.columns)
    page = Page.asked(wanted)
    return render_template(
        "list.html",
        name=name,
        lists=LISTS,
        page=page,
        rows=[row | {"url": url_of(row)} for row in page.rows.to_dicts()],
        choices=filter_choices(everything, *listing.filters),
    )
