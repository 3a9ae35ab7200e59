"""The start page, the queues and the lookup."""

from typing import Any
from urllib.parse import urlencode

import polars as pl
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from jobs.review.desk import decided, desk, night, notify
from jobs.review.findings import findings_of, points_of, values_of
from jobs.review.night import Stay
from jobs.review.queues import QUEUES, still_open
from jobs.review.tables import Page, Row, cell, filter_choices, filtered
from jobs.review.words import LANGUAGES, say, words
from jobs.status import current_status

FILTERS = ("department", "reason")
HANDED_ON = {"gaps": "care_gaps", "codes": "coding"}  # The list that a queue's work ends in.

pages = Blueprint("pages", __name__)
pages.add_app_template_global(cell)


@pages.app_context_processor
def vocabulary() -> dict[str, Any]:
    return {"words": words(), "t": words().text, "write": words().report, "languages": LANGUAGES, "queues": QUEUES}


def kept() -> dict[str, Any]:
    """Links keep the queue and the part of it that the reviewer is working through."""
    return {name: request.args.get(name) or None for name in ("queue", *FILTERS)}


@pages.app_template_global()
def stay_url(stay: Stay, endpoint: str = "stays.stay", **more: Any) -> str:
    return url_for(endpoint, source=stay["source"], id=stay["stay_id"], **kept() | more)


@pages.app_template_global()
def queue_url(endpoint: str = "pages.queue") -> str:
    return url_for(endpoint, **kept())


@pages.app_template_global()
def here(**changes: Any) -> str:
    return "?" + urlencode(request.args.to_dict() | changes)


def asked_stay() -> Stay:
    return night().stay(request.args["source"], request.args["id"]) or abort(404, say("no_such_stay"))


def whole_queue(*only: pl.Expr) -> pl.DataFrame:
    name = request.args.get("queue", "")
    return still_open(night().entries.filter(*only, queue=name), decided().filter(True, *only)).filter(queue=name)


def asked_queue(*only: pl.Expr) -> pl.DataFrame:
    return filtered(whole_queue(*only), *FILTERS)


def take_next(waiting: pl.DataFrame) -> str:
    """The address of the first of these entries that no colleague has on screen, or else of the queue's list."""
    stays = night().stays
    keys = ((stays["source"][row], stays["stay_id"][row]) for row in waiting["row"])
    if taken := desk().claims.take_first(keys, g.reviewer):
        stay = night().stay(*taken) or {}
        return stay_url(stay, field=waiting.filter(row=stay["row"])["field"][0])
    return queue_url()


def listed(rows: pl.DataFrame) -> list[Row]:
    """Entries or stays, as they are with today's decisions."""
    stays, decisions = night().stays[rows["row"]].to_dicts(), decided().join(rows, on="row", how="semi").to_dicts()
    values = [
        values_of(findings_of(stay, night(), [each for each in decisions if each["row"] == stay["row"]]))
        for stay in stays
    ]
    colleagues = desk().claims.of_colleagues(g.reviewer)
    return [
        row
        | stay
        | {
            "url": stay_url(stay, field=row.get("field")),
            "discharged": stay["discharge_date"] or stay["period_window"],
            "person": person(value),
            "score": points["computed_score"],
            "colleague": colleagues.get((stay["source"], stay["stay_id"])),
        }
        for row, stay, value, points in zip(rows.to_dicts(), stays, values, points_of(values), strict=True)
    ]


@pages.app_template_global()
def person(values: dict[str, str | None]) -> str:
    known = [name for name in ("sex", "age") if values[name] not in (None, "none")]
    return ", ".join(words().answer(name, values[name]) for name in known)


@pages.get("/")
def home() -> str:
    counts = still_open(night().entries, decided()).group_by("queue").agg(pl.col("row").n_unique())
    return render_template("home.html", counts=dict(counts.iter_rows()), status=current_status(desk().workspace))


@pages.get("/queue")
def queue() -> str:
    name = request.args["queue"]
    if name not in QUEUES:
        abort(404, say("no_such_page"))
    everything = whole_queue()
    page = Page.asked(filtered(everything, *FILTERS).unique("row", keep="first", maintain_order=True))
    rows = page.rows
    if name == "codes":
        codes = night().entries.filter(queue=name).select("row", "present", "suggested")
        rows = rows.join(codes, on="row", maintain_order="left")
    choices = filter_choices(everything, *FILTERS)
    return render_template(
        "queue.html", name=name, page=page, rows=listed(rows), choices=choices, handed_on=HANDED_ON.get(name)
    )


@pages.get("/next")
def next_stay() -> ResponseReturnValue:
    """From the queue's start, or after the stay that is named."""
    waiting = asked_queue()
    if "id" in request.args:
        return redirect(take_next(waiting.filter(pl.col("row") > asked_stay()["row"])))
    if (address := take_next(waiting)) == queue_url() and waiting.height:
        notify(say("all_taken"), is_warning=True)
    return redirect(address)


@pages.get("/find")
def find() -> ResponseReturnValue:
    typed = request.args.get("id", "")
    files = night().documents.filter(note_id=typed.strip())["document"].to_list()
    if "patient" in request.args:
        stays = night().stays.filter(patient_id=request.args["patient"], source=request.args["source"])
    elif (stays := night().find(typed)).height == 1 and not files:
        return redirect(stay_url(stays.row(0, named=True)))
    page = Page.asked(stays)
    return render_template("found.html", page=page, rows=listed(page.rows), files=files)
