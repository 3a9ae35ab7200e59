"""The blind audit: a letter as it was written, with no ids, codes, highlights or machine's answers."""

import json

import polars as pl
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import sql
from etl.errors import UserError
from etl.validation.questions import AUDIT_CHOICES, AUDIT_PERSON, AUDIT_TICKS, Question
from etl.validation.sampling import draw_audit
from jobs.review.desk import desk
from jobs.review.letters import Letter
from jobs.review.night import Stay
from jobs.review.pages import LETTERS_CHANGED, night, notify
from jobs.review.queues import with_stays

LARGEST_DRAW = 5000

audit_pages = Blueprint("audit", __name__, url_prefix="/audit")


def items() -> pl.DataFrame:
    """Those whose stay still has a letter, each with its `state`. Changed letters make an item open again."""
    drawn = with_stays(desk().audits.items(), night().stays, "row", "has_note", pl.col("letters_hash").alias("current"))
    state = (
        pl.when(pl.col("letters_hash").ne_missing(pl.col("current")))
        .then(pl.lit("open"))
        .when(pl.col("answers").is_null())
        .then(pl.lit("skipped"))
        .otherwise(pl.lit("answered"))
    )
    return drawn.filter("has_note").with_columns(state=state).sort("item")


def questions_for(stay: Stay) -> dict[str, Question]:
    return AUDIT_CHOICES | {name: each for name, each in AUDIT_PERSON.items() if stay[f"record_{name}"] is None}


@audit_pages.get("")
def overview() -> str:
    everything, draws = items(), desk().audits.draws()
    titles = pl.read_csv(sql.list_path("indicators"), glob=False).select("indicator", "title")
    sources = {
        source: {
            "items": everything.filter(source=source).select("item", "state").to_dicts(),
            "draws": draws.filter(source=source).to_dicts(),
            "validation": night().validation.filter(source=source).to_dicts(),
            "corrected": night().corrected.filter(source=source).to_dicts(),
        }
        for source in night().sources_with_letters
    }
    return render_template("audit.html", sources=sources, titles=dict(titles.iter_rows()), largest=LARGEST_DRAW)


@audit_pages.post("/draw")
def draw() -> ResponseReturnValue:
    size = request.form.get("size", 0, type=int)
    if not 1 <= size <= LARGEST_DRAW:
        abort(400, f"Draw between 1 and {LARGEST_DRAW:,} stays.")
    try:
        drawn = draw_audit(desk().workspace, request.form["source"], size, g.reviewer)
    except UserError as refusal:
        abort(409, str(refusal))
    notify(f"Drew {drawn:,} stays.")
    return redirect(url_for(".overview"), 303)


@audit_pages.get("/next")
def next_item() -> ResponseReturnValue:
    waiting = items().filter(state="open", source=request.args["source"])["item"].to_list()
    return redirect(url_for(".item", number=desk().claim(waiting, g.reviewer)) if waiting else url_for(".overview"))


@audit_pages.route("/<int(max=1000000000):number>", methods=["GET", "POST"])
def item(number: int) -> ResponseReturnValue:
    everything = items()
    item = next(everything.filter(item=number).iter_rows(named=True), None) or abort(404, "There is no such item.")
    stay = night().stays.row(item["row"], named=True)
    if request.method == "POST":
        if request.form["letters_hash"] != stay["letters_hash"]:
            abort(409, LETTERS_CHANGED)
        answers = {} if "skip" in request.form else answers_given(stay)
        desk().audits.answer(number, answers, stay["letters_hash"], g.reviewer, bool(answers))
        notify(f"Item {number} is {'saved' if answers else 'skipped'}.", back=url_for(".item", number=number))
        return redirect(url_for(".next_item", source=stay["source"]), 303)
    states = everything.filter(source=stay["source"])["state"]
    return render_template(
        "audit_item.html",
        item=item,
        letters=[Letter(note) for note in desk().letters(night(), stay).select("text", "letter_language").to_dicts()],
        choices=questions_for(stay),
        ticks=AUDIT_TICKS,
        given=json.loads(item["answers"]) if item["state"] == "answered" else {},
        done=(states != "open").sum(),
        size=states.len(),
    )


def answers_given(stay: Stay) -> dict[str, str]:
    questions = questions_for(stay)
    if missing := [each.title for name, each in questions.items() if request.form.get(name) not in each.choices]:
        abort(400, f"Nothing was saved. Go back, and answer: {', '.join(missing)}.")
    ticked = {name: "true" if name in request.form else "false" for name in AUDIT_TICKS}
    return {name: request.form[name] for name in questions} | ticked
