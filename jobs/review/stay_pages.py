"""A stay, and deciding on it."""

import polars as pl
from flask import Blueprint, abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from etl.keys import workspace_key
from etl.store.review_file import AnsweredMeanwhile
from etl.store.reviews import Decision
from etl.validation.questions import DECIDED, DOSING, FURTHER, MAIN, RHYTHM, SCORED, VERDICTS
from jobs.review.desk import decided, desk, night, notify
from jobs.review.findings import Finding, findings_of, points_of, values_of, verdicts_of
from jobs.review.highlights import SHOWN_BY
from jobs.review.letters import explainable_models, mark_changes, with_evidence, with_weights
from jobs.review.night import Stay
from jobs.review.pages import asked_queue, asked_stay, stay_url, take_next
from jobs.review.passages import passage_hashes
from jobs.review.queues import QUEUES, standing, still_open
from jobs.review.words import say, words

GROUPS = {"verdicts": VERDICTS, "main": MAIN, "scored": SCORED, "dosing": DOSING, "rhythm": RHYTHM, "further": FURTHER}

stay_pages = Blueprint("stays", __name__)


def history_of(stay: Stay) -> pl.DataFrame:
    return desk().reviews.history(stay["source"], stay["stay_id"])


def everything_about(stay: Stay) -> dict[str, Finding]:
    decisions = history_of(stay).filter(pl.col("undone_by").is_null()).to_dicts()
    entries = standing(night().entries.filter(row=stay["row"]), decided().filter(row=stay["row"]))
    return verdicts_of(entries, decisions) | findings_of(stay, night(), decisions)


@stay_pages.get("/stay")
def stay() -> str:
    stay, workspace = asked_stay(), desk().workspace
    findings, letters = everything_about(stay), desk().letters(night(), stay)
    desk().log_opening(stay, g.reviewer)
    models = explainable_models(workspace, letters)
    model = models.get(request.args.get("model", ""))
    marked = with_weights(workspace, letters, model) if model else with_evidence(desk(), stay, letters)
    lapsed = [each for each in findings.values() if each.decision and not each.holds and each.field not in VERDICTS]
    entries = night().entries.filter(row=stay["row"])
    waiting, unsettled = asked_queue(), still_open(entries, decided().filter(row=stay["row"]))
    in_queue = entries.filter(queue=request.args.get("queue", ""))
    asked = [request.args.get("field"), *waiting.filter(row=stay["row"])["field"], *in_queue["field"]]
    values = values_of(findings)
    return render_template(
        "stay.html",
        stay=stay,
        findings=findings,
        values=values,
        groups=GROUPS,
        shown_by=SHOWN_BY,
        decide_url=stay_url(stay, ".decide"),
        points=points_of([values])[0],
        changes=lapsed and mark_changes(desk(), marked, lapsed),
        letters=marked,
        models=models,
        model=model,
        history=history_of(stay).reverse().to_dicts(),
        open_reasons=unsettled.remove(pl.col("field").is_in(list(VERDICTS))).unique("reason", maintain_order=True),
        selected=next(field for field in [*asked, *unsettled["field"], "af"] if field in findings),
        colleague=desk().claims.take((stay["source"], stay["stay_id"]), g.reviewer),
        left=waiting["row"].n_unique() if request.args.get("queue") in QUEUES else None,
    )


@stay_pages.post("/decide")
def decide() -> ResponseReturnValue:
    stay, field = asked_stay(), request.form["field"]
    if field not in DECIDED:
        abort(400, say("no_answer"))
    back, own = stay_url(stay, field=field), pl.col("row") == stay["row"]
    open_before = asked_queue(own).height
    try:
        value, decision = save(stay, field)
    except Refusal as refusal:
        notify(str(refusal), is_warning=True)
        return redirect(back, 303)
    text = say("saved", stay=stay["stay_id"], finding=words().title(field), answer=words().answer(field, value))
    undo, waiting = stay_url(stay, "stays.undo", decision=decision, field=field), asked_queue()
    if waiting.filter(own).height == open_before:  # Not what the queue asked about: the reviewer stays where they are.
        notify(text, undo=undo)
        return redirect(back, 303)
    notify(text, undo=undo, back=back)
    return redirect(take_next(waiting.filter(pl.col("row") >= stay["row"])), 303)


class Refusal(Exception):
    """Why nothing was saved."""


def save(stay: Stay, field: str) -> tuple[str, int]:
    findings, typed = everything_about(stay), request.form["value"].strip()
    finding = findings.get(field)
    if request.form["letters_hash"] != stay["letters_hash"]:
        raise Refusal(say("letters_changed"))
    proposal = request.form.get("proposal") or None
    if not finding or (field in VERDICTS and [entry["proposal"] for entry in finding.claims] != [proposal]):
        raise Refusal(say("proposal_changed"))
    value = typed if typed == finding.to_confirm else finding.question.parse(typed)
    if value is None or not (finding.decision or finding.question.applies(values_of(findings))):
        raise Refusal(say("no_answer"))
    machine = proposal if field in VERDICTS else finding.machine
    ids = stay["source"], stay["stay_id"], stay["patient_id"]
    decision = Decision(*ids, field, value, stay["letters_hash"], g.reviewer, machine)
    passages = passage_hashes(desk().letters(night(), stay)["text"], workspace_key(desk().workspace))
    try:
        return value, desk().decide(night(), decision, request.form.get("seen", 0, type=int), passages)
    except AnsweredMeanwhile:
        raise Refusal(answered_meanwhile(stay, field)) from None


def answered_meanwhile(stay: Stay, field: str) -> str:
    for last in history_of(stay).filter(pl.col("undone_by").is_null(), field=field).tail(1).to_dicts():
        return say("decided_meanwhile", reviewer=last["reviewer"], answer=words().answer(field, last["value"]))
    return say("undone_meanwhile")


@stay_pages.post("/undo")
def undo() -> ResponseReturnValue:
    stay = asked_stay()
    named = history_of(stay).filter(id=request.args.get("decision", 0, type=int)).to_dicts()
    decision = named[0] if named else abort(404, say("no_such_page"))
    field = decision["field"]
    try:
        desk().reviews.undo(decision["id"], g.reviewer)
        answer = words().answer(field, decision["value"])
        notify(say("undone", reviewer=decision["reviewer"], finding=words().title(field), answer=answer))
    except AnsweredMeanwhile:
        notify(answered_meanwhile(stay, field), is_warning=True)
    return redirect(stay_url(stay, field=field), 303)
