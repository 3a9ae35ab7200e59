"""Each drug's status at discharge: what its sentence says, then what the note as a whole says."""

import polars as pl

from etl.text.context import NEGATIONS
from etl.text.cues import Scope, after, apply_scopes, before
from etl.text.folding import cut, for_folded_text
from etl.text.rules import listed

ORAL_ANTICOAGULANTS = ("vka", "doac", "anticoagulant")
ANTIARRHYTHMICS = ("class_ia", "class_ic", "class_iii")

ACTIONS = ("taking", "stop", "restart", "refusal", "consider", "avoid", "allergy", "earlier", "switch")
OUTCOMES = ("taking_after", "stop_after", "restart_after", "refusal_after", "consider_after", "avoid_after")
BEFORE = ("clause", "comma", *ACTIONS)
AFTER = ("clause", "comma", *OUTCOMES, "taking", "stop", "restart")

NOT_ACTED_ON = (before(*NEGATIONS) < before("clause", "comma", "and")) & (before(*NEGATIONS) <= 8)
# In `stop aspirin and start apixaban`, `start` is not about aspirin; in `warfarin was held and resumed`, it is.
RESUMED = (after("restart_after") <= 30) & (after("restart_after") < after("consider", "consider_after", "avoid"))
UNCONDITIONAL = (before("condition") > 16) & (after("condition") > 10)

STATUS = (
    Scope("allergy", "allergy", 5, BEFORE),
    Scope("allergy", "allergy_after", 2, AFTER),
    Scope("refused", "refusal", 8, BEFORE[:2]),
    Scope("refused", "refusal_after", 14, ("taking", "taking_after", "switch")),
    Scope("not_given", "avoid", 8, BEFORE[:2]),
    Scope("not_given", "avoid_after", 6, AFTER),
    Scope("active", "stop", 6, BEFORE, when=NOT_ACTED_ON | (before("condition", "consider") <= before("stop") + 5)),
    Scope("not_given", "negation", 7, ("clause", "comma", "and", "link", "switch"), when=before("verb") > 1),
    Scope("considered", "consider", 10, ("clause", "comma", "stop")),
    Scope("considered", "consider_after", 7, AFTER),
    Scope("paused", "stop", 6, BEFORE, when=RESUMED & UNCONDITIONAL),
    Scope("paused", "stop_after", 9, AFTER, when=RESUMED & UNCONDITIONAL),
    Scope("stopped", "stop", 6, BEFORE),
    Scope("stopped", "stop_after", 9, AFTER),
    Scope("considered", "condition", 16, ("clause",)),
    Scope("resumed", "restart", 6, BEFORE, when=UNCONDITIONAL),
    Scope("resumed", "restart_after", 7, AFTER, when=UNCONDITIONAL),
    Scope("considered", "restart", 6, BEFORE),
    Scope("considered", "restart_after", 7, AFTER),
    Scope("considered", "condition", 5, ("clause", "comma"), side="after"),
    Scope("earlier", "earlier", 6, ("clause", "comma", "switch", "present")),
    Scope("earlier", "earlier_after", 4, AFTER),
    Scope("active", "switch", 5, BEFORE),
    Scope("active", "taking", 24, ("clause", *ACTIONS)),
    Scope("active", "taking_after", 7, AFTER),
)

DOSE = for_folded_text(r"^[\s(:]*\d")
VASCULAR_DOSE = for_folded_text(r"^[^\d;\n]{0,16}(?:2 ?(?:x|dd) ?)?2[.,]5")
SECTION_WEIGHT = {
    "discharge_drugs": 3,
    "conclusion": 2,
    "plan": 2,
    "instructions": 2,
    "history": 0,
    "home_drugs": 0,
    "complaint": 0,
    "allergies": 0,
}


def drug_classes() -> list[str]:
    return ["anticoagulant", *dict.fromkeys(drug["drug_class"] for drug in listed("drugs"))]


def read_status(drugs: pl.DataFrame, cues: pl.DataFrame, lower: pl.Series, lists: pl.Series) -> pl.DataFrame:
    """`lists` holds the notes that have a complete list of discharge drugs."""
    drugs = apply_scopes(drugs, cues, said=STATUS)
    following = cut(lower, pl.col("end"), pl.col("end") + 30)
    said = (
        pl.when(pl.col("subject") == "other")
        .then(pl.lit("not_given"))
        .when(pl.col("section") == "allergies")
        .then(pl.lit("allergy"))
        .when(pl.col("said").is_null() & (pl.col("presence") == "absent"))
        .then(pl.lit("not_given"))
        .when((pl.col("value") == "rivaroxaban") & following.str.contains(VASCULAR_DOSE))
        .then(pl.lit("vascular_dose"))
        .otherwise("said")
    )
    weight = pl.col("section").cast(pl.String).replace_strict(SECTION_WEIGHT, default=1, return_dtype=pl.Int64)
    drugs = drugs.with_columns(said=said, weight=weight, dosed=following.str.contains(DOSE))
    return settle(drugs, lists).with_columns(cue_at=pl.coalesce("said_cue", "cue_at"))


def settle(drugs: pl.DataFrame, lists: pl.Series) -> pl.DataFrame:
    """A mention that says a drug is taken becomes `dropped` when a weightier or later one says otherwise."""
    said, weight = pl.col("said"), pl.col("weight")
    oral = pl.col("concept").is_in(ORAL_ANTICOAGULANTS)
    whole_class = pl.col("value") == pl.col("concept").cast(pl.String)
    drugs = drugs.with_columns(
        rank=weight * 2**32 + pl.col("start"),
        taken=said.is_null() | said.is_in(["active", "resumed", "paused"]),
        ended=said.is_in(["stopped", "refused", "not_given", "vascular_dose"]) & (pl.col("subject") == "patient"),
        # A bare name, as in `the risks of warfarin`, does not undo a stop.
        firm=said.is_not_null() | pl.col("dosed") | (weight == 3),
    )
    rank, taken, ended = pl.col("rank"), pl.col("taken"), pl.col("ended")

    def latest(condition: pl.Expr, *keys: str) -> pl.Expr:
        return pl.when(condition).then(rank).otherwise(-1).max().over("note", *keys)

    drugs = drugs.with_columns(
        last_firm=latest(taken & pl.col("firm"), "value"),
        last_taken=latest(taken, "value"),
        last_ended=latest(ended, "value"),
        class_ended=latest(ended & oral & whole_class, "concept"),
        all_ended=latest(ended & (pl.col("concept") == "anticoagulant")),
        member_ended=pl.when(said.eq_missing("stopped") & oral)
        .then(weight * 2**32 + pl.col("sentence_start"))
        .otherwise(-1)
        .max()
        .over("note"),
        on_list=latest(taken & (weight == 3), "value") >= 0,
        to_resume=latest(said.is_in(["paused", "resumed"]) & (weight >= 2), "value") >= 0,
    )
    overruled = pl.max_horizontal(
        "class_ended", pl.when(oral).then("all_ended"), pl.when(oral & whole_class).then("member_ended")
    )
    in_prose = (pl.col("last_firm") >= pl.col("last_ended")) & (pl.col("last_taken") > overruled)
    by_list = (pl.col("on_list") & (pl.col("last_firm") > pl.col("last_ended"))) | pl.col("to_resume")
    at_discharge = pl.when(pl.col("note").is_in(lists.implode())).then(by_list).otherwise(in_prose)
    status = pl.when(~taken).then(said).when(at_discharge).then(pl.lit("active")).otherwise(pl.lit("dropped"))
    return drugs.with_columns(
        status=status,
        contradicted=oral & taken & (weight == 2) & said.is_not_null() & ~at_discharge & (pl.col("last_ended") < 0),
    )
