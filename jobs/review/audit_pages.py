"""The blind audit: a letter as it was written, with no ids, codes, highlights or machine's answers."""

import json
from typing import Any

import polars as pl
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from etl.errors import UserError
from etl.store.review_file import AnsweredMeanwhile
from etl.store.snapshot import STAY
from etl.validation.questions import TICK_GROUPS
from etl.validation.sampling import draw_audit
from etl.validation.verdict import correction_of, figures_by_finding, verdict_of
from jobs.review.audit_form import entries_in, faults_in, questions_for
from jobs.review.desk import desk, night, notify
from jobs.review.letters import Letter
from jobs.review.night import Stay
from jobs.review.tables import Row
from jobs.review.words import say, words

LARGEST_DRAW = 5000

audit_pages = Blueprint("audit", __name__, url_prefix="/audit")


def items() -> pl.DataFrame:
    """Those whose stay still has a letter, each with its `state`. Changed letters make an item open again.

    The draws take turns, so a new one does not wait for the old ones to be finished.
    """
    state = pl.when(~pl.col("holds")).then(pl.lit("open")).when(pl.col("answers").is_null()).then(pl.lit("skipped"))
    drawn = night().with_stays(desk().audits.items()).filter("has_note")
    turn = pl.col("item").rank().over("draw")
    return drawn.with_columns(state=state.otherwise(pl.lit("answered"))).sort(turn, "item")


@audit_pages.get("")
def overview() -> str:
    everything, draws = items(), desk().audits.draws()
    sources = {
        source: progress(everything.filter(source=source)) | results(source) | {"draws": draws.filter(source=source)}
        for source in night().sources_with_letters
    }
    titles = dict(night().indicators.select("indicator", "title").iter_rows())
    titles |= {name: each["title"] for name, each in words().report.text.get("indicators", {}).items()}
    return render_template("audit.html", sources=sources, titles=titles, largest=LARGEST_DRAW)


def progress(own: pl.DataFrame) -> dict[str, Any]:
    """Disagreements would teach the auditors afqi's habits, so they are named only when all has been read."""
    waiting = own.filter(state="open").height
    disputed: dict[tuple[str, str], list[int]] = {}
    if not waiting:
        named = night().disagreements.join(own, on=STAY).sort("item")
        for kind, name, item in named.select("kind", "name", "item").iter_rows():
            disputed.setdefault((kind, name), []).append(item)
    skipped = own.filter(state="skipped")["item"].to_list()
    return {"size": own.height, "waiting": waiting, "skipped": skipped, "disputed": disputed}


def results(source: str) -> dict[str, Any]:
    validation, corrected = night().validation.filter(source=source), night().corrected.filter(source=source)
    if validation.is_empty():
        return {}
    known = corrected.drop_nulls(["proportion", "machine_proportion"]).to_dicts()
    return {
        "audited": validation["audited"].max(),
        "verdict": verdict_of(validation),
        "measures": figures_by_finding(validation),
        "disagreements": dict(validation.select("finding", "disagreements").iter_rows()),
        "corrected": corrected.to_dicts(),
        "corrections": {row["indicator"]: correction_of(row) for row in known},
    }


@audit_pages.post("/draw")
def draw() -> ResponseReturnValue:
    size = request.form.get("size", 0, type=int)
    if not 1 <= size <= LARGEST_DRAW:
        abort(400, say("draw_size", largest=words().report.number(LARGEST_DRAW)))
    try:
        drawn = draw_audit(desk().workspace, request.form["source"], size, g.reviewer)
    except UserError as refusal:
        abort(409, str(refusal))
    last = desk().audits.draws().filter(source=request.form["source"], drawn_by=g.reviewer)["draw"].max()
    notify(say("drew", stays=words().report.number(drawn)), undo=url_for(".withdraw", draw=last))
    return redirect(url_for(".overview"), 303)


@audit_pages.post("/withdraw/<int(max=1000000000):draw>")
def withdraw(draw: int) -> ResponseReturnValue:
    notify(say("withdrew", stays=words().report.number(desk().audits.withdraw(draw))))
    return redirect(url_for(".overview"), 303)


@audit_pages.get("/next")
def next_item() -> ResponseReturnValue:
    waiting = items().filter(state="open", source=request.args["source"])["item"]
    number = desk().claims.take_first(waiting, g.reviewer)
    if number is None and waiting.len() and not g.session.notice:
        notify(say("all_taken"), is_warning=True)
    return redirect(url_for(".item", number=number) if number else url_for(".overview"))


@audit_pages.route("/<int(max=1000000000):number>", methods=["GET", "POST"])
def item(number: int) -> ResponseReturnValue:
    item = next(items().filter(item=number).iter_rows(named=True), None) or abort(404, say("no_such_item"))
    stay = night().stays.row(item["row"], named=True)
    if request.method == "GET":
        return form(number, stay, json.loads(item["answers"] or item["entries"] or "{}") if item["holds"] else {}, [])
    entries, can_tell = entries_in(request.form, stay), "skip" not in request.form
    if faults := save(item, stay, entries, can_tell):
        return form(number, stay, entries, faults), 409
    notify(say("item_saved" if can_tell else "item_skipped", item=number), back=url_for(".item", number=number))
    return redirect(url_for(".next_item", source=stay["source"]), 303)


def save(item: Row, stay: Stay, entries: dict[str, str], can_tell: bool) -> list[str]:
    """Returns why nothing was saved."""
    if request.form["letters_hash"] != stay["letters_hash"]:
        return [say("letters_changed")]
    if can_tell and (faults := faults_in(entries, stay)):
        return faults
    try:
        seen = request.form.get("seen", 0, type=int)
        desk().audits.answer(item["item"], entries, stay["letters_hash"], g.reviewer, can_tell, seen)
    except AnsweredMeanwhile:
        return [say("answered_meanwhile")]
    return []


def form(number: int, stay: Stay, entries: dict[str, str], faults: list[str]) -> str:
    own = items().filter(source=stay["source"])
    item = own.filter(item=number).row(0, named=True)
    letters = desk().letters(night(), stay).select("text", "letter_language")
    desk().log_opening(stay, g.reviewer)
    stored = json.loads(item["answers"]) if item["state"] == "answered" else {}
    return render_template(
        "audit_item.html",
        item=item,
        letters=[Letter(note) for note in letters.to_dicts()],
        choices=questions_for(stay),
        ticks=TICK_GROUPS,
        entries=entries,
        faults=faults,
        differences={name: value for name, value in stored.items() if entries.get(name, value) != value},
        colleague=desk().claims.take(number, g.reviewer),
        done=own.height - own.filter(state="open").height,
        size=own.height,
    )
