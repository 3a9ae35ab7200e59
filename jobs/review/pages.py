"""The queues, the lookup, a stay, and deciding on it."""

from typing import Any

import polars as pl
from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from etl.store.reviews import Decision
from etl.validation.questions import DECIDED
from jobs.review.desk import desk
from jobs.review.findings import as_answer, findings_of, points_of
from jobs.review.letters import explainable_models, with_evidence, with_weights
from jobs.review.night import Night, Stay
from jobs.review.queues import QUEUES, REASONS

PAGE_ROWS = 50
LETTERS_CHANGED = "Nothing was saved: the letters changed while you were reading. Go back, and reload the page."

pages = Blueprint("pages", __name__)


def night() -> Night:
    """The same one for the whole of a request."""
    if "night" not in g:
        g.night = desk().nights.latest()
    return g.night


@pages.app_context_processor
def vocabulary() -> dict[str, Any]:
    return {"queues": QUEUES, "reasons": REASONS, "questions": DECIDED}


@pages.app_template_global()
def stay_url(stay: Stay, endpoint: str = "pages.stay", **more: Any) -> str:
    """Links keep the queue and the department that the reviewer is working through."""
    kept: dict[str, Any] = {name: request.args.get(name) or None for name in ("queue", "department")}
    return url_for(endpoint, source=stay["source"], id=stay["stay_id"], **kept | more)


def notify(text: str, undo: str = "", back: str = "") -> None:
    """The next page shows this once."""
    session["notice"] = {"text": text, "undo": undo, "back": back}


def asked_stay() -> Stay:
    return night().stay(request.args["source"], request.args["id"]) or abort(404, "That stay is not in the cohort.")


def asked_queue() -> pl.DataFrame:
    entries = desk().open_entries(night()).filter(queue=request.args.get("queue", ""))
    return entries.filter(department=request.args["department"]) if request.args.get("department") else entries


def after(stay: Stay) -> str:
    """The next stay of the queue, or at its end the list."""
    for entry in asked_queue().filter(pl.col("row") > stay["row"]).head(1).to_dicts():
        return stay_url(entry)
    return url_for("pages.queue", queue=request.args["queue"], department=request.args.get("department") or None)


@pages.get("/")
def home() -> str:
    counts = desk().open_entries(night()).group_by("queue").agg(pl.col("row").n_unique())
    return render_template("home.html", counts=dict(counts.iter_rows()))


@pages.get("/queue")
def queue() -> str:
    name = request.args["queue"]
    if name not in QUEUES:
        abort(404, "There is no such queue.")
    entries = asked_queue().unique("row", keep="first", maintain_order=True)
    last_page = max(1, -(-entries.height // PAGE_ROWS))
    page = min(max(1, request.args.get("page", 1, type=int)), last_page)
    shown = entries.slice((page - 1) * PAGE_ROWS, PAGE_ROWS)
    departments = desk().open_entries(night()).filter(queue=name)["department"].drop_nulls().unique().sort()
    return render_template(
        "queue.html",
        name=name,
        stays=night().stays[shown["row"]].with_columns(shown["reason"]).to_dicts(),
        count=entries.height,
        page=page,
        last_page=last_page,
        departments=departments.to_list(),
    )


@pages.get("/find")
def find() -> ResponseReturnValue:
    stays = night().find(request.args.get("id", "")).sort("row").to_dicts()
    return redirect(stay_url(stays[0])) if len(stays) == 1 else render_template("found.html", stays=stays)


@pages.get("/stay")
def stay() -> str:
    stay, workspace = asked_stay(), desk().workspace
    history = desk().reviews.history(stay["source"], stay["stay_id"])
    findings, letters = findings_of(stay, history, night()), desk().letters(night(), stay)
    models = explainable_models(workspace, letters)
    model = models.get(request.args.get("model", ""))
    marked = with_evidence(desk(), stay, letters)
    entries = desk().open_entries(night()).filter(row=stay["row"])
    asked = [request.args.get("field"), *asked_queue().filter(row=stay["row"])["field"], *entries["field"], "af"]
    return render_template(
        "stay.html",
        stay=stay,
        findings=findings,
        points=points_of(stay, findings),
        letters=with_weights(workspace, letters, model) if model else marked,
        in_letters={mark.field for letter in marked for mark in letter.marks if not mark.doubt},
        models=models,
        model=model,
        history=history.reverse().to_dicts(),
        open_reasons=entries["reason"].unique(maintain_order=True).to_list(),
        selected=next(field for field in asked if field in DECIDED),
        left=asked_queue()["row"].n_unique(),
        next_url=after(stay) if request.args.get("queue") in QUEUES else None,
    )


@pages.post("/decide")
def decide() -> ResponseReturnValue:
    stay, field, value = asked_stay(), request.form["field"], request.form["value"]
    if field not in DECIDED or value not in (*DECIDED[field].choices, as_answer(stay[f"{field}_unreviewed"])):
        abort(400, "Nothing was saved: choose one of the answers.")
    if request.form["letters_hash"] != stay["letters_hash"]:
        abort(409, LETTERS_CHANGED)
    open_before = asked_queue().filter(row=stay["row"]).height
    made = Decision(stay["source"], stay["stay_id"], stay["patient_id"], field, value, stay["letters_hash"], g.reviewer)
    decision = desk().decide(night(), stay, made)
    question = DECIDED[field]
    text = f"Saved for stay {stay['stay_id']}. {question.title}: {question.choices.get(value, value)}."
    undo, back = stay_url(stay, "pages.undo", decision=decision, field=field), stay_url(stay, field=field)
    open_now = asked_queue().filter(row=stay["row"]).height
    if open_now == open_before:  # Not what the queue asked about: the reviewer stays where they are.
        notify(text, undo=undo)
        return redirect(back, 303)
    notify(text, undo=undo, back=back)
    return redirect(stay_url(stay) if open_now else after(stay), 303)


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    stay, decision = asked_stay(), request.args.get("decision", 0, type=int)
    if decision not in desk().reviews.history(stay["source"], stay["stay_id"])["id"].to_list():
        abort(404, "This stay has no such decision.")
    desk().reviews.undo(decision, g.reviewer)
    notify("The decision is undone.")
    return redirect(stay_url(stay, field=request.args.get("field")), 303)
