"""Whether an event took place: a closure that was discussed, planned or declined did not. The first rule decides."""

import polars as pl

from etl.text.assertion.conditions import INDEFINITE, valve_aside
from etl.text.assertion.distances import after, before
from etl.text.assertion.scopes import Rule, answer, decide
from etl.text.frames import skipped_if_empty
from etl.text.matching.cues import Cues

NOT_DONE = ("planned", "declined")
# `After discussion, hospice was declined`
NOT_CALLED_OFF = after("declined_after", "planned_after") > pl.min_horizontal(after("clause", "comma", "and"), 4)

# fmt: off
STATE = (
    Rule("underwent", "active", trigger="done", before=8, stops=("clause", "comma", *NOT_DONE), when=NOT_CALLED_OFF,
         example="en: He underwent [LAA closure] at the clinic as planned."),
    Rule("event_declined", "refused", trigger="declined", before=7, stops=("clause", "comma", "and", "done"),
         when=INDEFINITE, example="en: They were quite against any further [ablation]."),
    Rule("event_unwanted", "refused", trigger="refusal", before=4, stops=("clause", "comma", "and", "link"),
         when=INDEFINITE, example="en: He does not want an [ablation]."),
    Rule("event_avoided", "refused", trigger="avoid", before=4, stops=("clause", "comma", "and", "link"),
         when=INDEFINITE, example="en: Not a candidate for [ablation]."),
    Rule("event_was_declined", "refused", trigger="declined_after", after=8, stops=("done_after", "and", "taking"),
         when=before("link") > 2, example="en: [LAA closure] was cancelled."),
    Rule("was_performed", "active", trigger="done_after", after=6, stops=("clause", "planned_after"),
         example="en: The planned [LAA closure] was performed."),
    Rule("event_planned", "considered", trigger="planned", before=9, stops=("done", "taking", "using", "drug"),
         when=INDEFINITE & ~valve_aside("planned"), example="en: Referred for [LAA closure]."),
    Rule("event_weighed", "considered", trigger="consider", before=7,
         stops=("clause", "comma", "done", "taking", "drug"), when=INDEFINITE,
         example="en: She is thinking about [LAA closure]."),
    Rule("event_is_weighed", "considered", trigger="consider_after", after=4, stops=("clause", "comma", "and", "drug"),
         when=after("past_after") > 6, example="en: [LAA closure] might be the answer."),
    Rule("event_is_planned", "considered", trigger="planned_after", after=7, stops=("clause", "comma", "and", "taking"),
         example="en: [LAA closure] is scheduled."),
)
# fmt: on


@skipped_if_empty
def read_states(events: pl.DataFrame, cues: Cues) -> pl.DataFrame:
    """One that did not happen gets a `status`, and is hypothetical. `performed` says that the text calls it done."""
    is_death = pl.col("concept") == "died"
    in_plan = (pl.col("concept") == "appendage_closure") & (pl.col("section") == "plan")
    state = pl.coalesce("state", pl.when(in_plan).then(answer("considered")))
    # What lies in the past has happened, and a death is never planned.
    undone = state.is_in(["considered", "refused"]).fill_null(False) & ~pl.col("placed_in_past") & ~is_death
    stated = undone & (pl.col("presence") != "absent")
    certified = is_death & pl.col("value").is_not_null() & (pl.col("section") != "family")
    return decide(events, cues, state=STATE).select(
        *(pl.col(name) for name in events.columns if name not in ("presence", "subject", "rule", "cue_at")),
        presence=pl.when(stated)
        .then(answer("hypothetical"))
        .when(certified, pl.col("rule") == "letterhead")  # The letter's title: `Death summary`.
        .then(answer("present"))
        .otherwise("presence"),
        subject=pl.when(certified).then(answer("patient")).otherwise("subject"),
        rule=pl.when(stated).then(pl.col("state_rule").fill_null("in_the_plan")).otherwise("rule"),
        cue_at=pl.when(stated).then("state_cue").otherwise("cue_at"),
        status=pl.when(undone).then(state),
        performed=state.eq_missing("active"),
    )
