"""Each drug's status at discharge: what its sentence says, then what the note as a whole says."""

import polars as pl

from etl.concepts.library import shipped_library
from etl.text.assertion.drugs import STATUS
from etl.text.assertion.scopes import answer, decide
from etl.text.folding import cut, for_folded_text
from etl.text.layout.sections import SECTION
from etl.text.matching.cues import Cues

ORAL_ANTICOAGULANTS = ("vka", "doac", "anticoagulant")
ANTIARRHYTHMICS = ("class_ia", "class_ic", "class_iii")

DOSE = for_folded_text(r"^[\s(:]*\d")
NAMING = for_folded_text(r"^\s*(?:[(:]|(?:\w+\s+)?(?:with|met|con))\s*$")  # `No anticoagulation with warfarin`
VASCULAR_DOSE = for_folded_text(r"^[^\d;\n]{0,16}(?:2 ?(?:x|dd) ?)?2[.,]5")

# The nearer a section is to the discharge, the more its word weighs.
BEFORE_STAY, ON_ADMISSION, DURING_STAY, AT_DISCHARGE, ON_LIST = range(5)
WEIGHTS = {
    **dict.fromkeys(("history", "home_drugs", "drugs", "allergies"), BEFORE_STAY),
    "complaint": ON_ADMISSION,
    **dict.fromkeys(("conclusion", "plan", "instructions"), AT_DISCHARGE),
    "discharge_drugs": ON_LIST,
}

said, weight = pl.col("said"), pl.col("weight")
oral = pl.col("concept").is_in(ORAL_ANTICOAGULANTS)
whole_class = pl.col("value") == pl.col("concept").cast(pl.String)


def drug_classes() -> list[str]:
    return shipped_library().drug_classes


def read_status(drugs: pl.DataFrame, cues: Cues, lower: pl.Series, lists: pl.Series) -> pl.DataFrame:
    """`lists` holds the notes that have a complete list of discharge drugs."""
    given = drugs.columns
    # A verb after the next drug is that drug's. Heparin only bridges a pause.
    drugs = decide(drugs, cues.plus(drugs.filter(pl.col("concept") != "heparin"), "drug"), said=STATUS)
    drugs = drugs.with_columns(pl.col("value").fill_null(pl.col("concept").cast(pl.String)))
    is_named = oral & whole_class & (oral & ~whole_class & (pl.col("first").diff() <= 5)).shift(-1, fill_value=False)
    drugs = drugs.with_columns(following=cut(lower, pl.col("end"), pl.col("end") + 30), is_named=is_named)
    following, section = pl.col("following"), pl.col("section")
    between = pl.when("is_named").then(following).str.head(pl.col("start").shift(-1) - pl.col("end"))
    inherited = pl.when(between.str.contains(NAMING)).then(said.fill_null(answer("active"))).shift()
    verdict = (
        pl.when(pl.col("subject") == "other")
        .then(answer("not_given"))
        .when(section == "allergies")
        .then(answer("allergy"))
        .when(said.is_null() & (pl.col("presence") == "absent"))
        .then(answer("not_given"))
        .when((pl.col("value") == "rivaroxaban") & following.str.contains(VASCULAR_DOSE))
        .then(answer("vascular_dose"))
        .otherwise(pl.coalesce(said, inherited))
    )
    by_section = pl.lit(pl.Series([WEIGHTS.get(name, DURING_STAY) for name in SECTION.categories]))
    # `Xarelto (stopped)` among the home drugs was written at the end of the stay.
    struck_out = section.is_in(["home_drugs", "drugs"]) & said.eq_missing("stopped")
    drugs = drugs.with_columns(said=verdict).with_columns(
        weight=pl.when(struck_out).then(DURING_STAY).otherwise(by_section.gather(section.to_physical())),
        dosed=following.str.contains(DOSE),
        rule=pl.coalesce("said_rule", "rule"),
        cue_at=pl.coalesce("said_cue", "cue_at"),
    )
    return drugs.select(given).hstack(settle(drugs, lists))


def reasons_against(reasons: pl.DataFrame, drugs: pl.DataFrame) -> pl.DataFrame:
    """A bleed or a fall is a contraindication only where the same sentence withholds an anticoagulant."""
    withheld = drugs.filter(oral, pl.col("status").is_in(["stopped", "not_given"]))["sentence"]
    reasons = reasons.filter(pl.col("sentence").is_in(withheld.implode()), pl.col("presence") != "absent")
    return reasons.with_columns(presence=answer("present"))  # A risk of bleeding is a reason too.


def latest(condition: pl.Expr, *keys: str, place: str = "start") -> pl.Expr:
    """The rank of the weightiest, then last, such mention in the note; -1 without one."""
    return pl.when(condition).then(weight * 2**32 + pl.col(place)).otherwise(-1).max().over("note", *keys)


def settle(drugs: pl.DataFrame, lists: pl.Series) -> pl.DataFrame:
    """A mention that says a drug is taken becomes `dropped` when a weightier or later one says otherwise."""
    taken, ended = pl.col("taken"), pl.col("ended")
    own = pl.col("subject") == "patient"
    drugs = drugs.with_columns(
        taken=said.is_null() | said.is_in(["active", "resumed", "paused"]),
        ended=said.is_in(["stopped", "refused", "not_given", "vascular_dose"]).fill_null(False) & own,
    )
    # A bare name, as in `the risks of warfarin`, counts only while nothing speaks against the drug.
    firm = said.is_not_null() | pl.col("dosed") | pl.col("section").is_in(["discharge_drugs", "home_drugs", "drugs"])
    votes = taken & ~pl.col("is_named")
    drugs = drugs.with_columns(
        last_firm=latest(votes & firm, "value"),
        last_taken=latest(votes, "value"),
        last_ended=latest(ended, "value"),
        doubted=pl.when(whole_class).then(latest(~taken & own & oral)).otherwise(latest(~taken & own, "value")) >= 0,
        class_ended=latest(ended & oral & whole_class, "concept"),
        all_ended=latest(ended & (pl.col("concept") == "anticoagulant")),
        member_ended=latest(said.eq_missing("stopped") & oral, place="sentence_start"),
        on_list=latest(taken & (weight == ON_LIST), "value") >= 0,
        to_resume=latest(said.is_in(["paused", "resumed"]) & (weight >= AT_DISCHARGE), "value") >= 0,
    )
    last = pl.when(pl.col("doubted") | (pl.col("last_firm") >= 0)).then("last_firm").otherwise("last_taken")
    overruled = pl.max_horizontal(
        "last_ended", "class_ended", pl.when(oral).then("all_ended"), pl.when(oral & whole_class).then("member_ended")
    )
    by_list = (pl.col("on_list") & (last > pl.col("last_ended"))) | pl.col("to_resume")
    at_discharge = pl.when(pl.col("note").is_in(lists.implode())).then(by_list).otherwise(last > overruled)
    at_discharge = pl.when("is_named").then(at_discharge.shift(-1)).otherwise(at_discharge)
    status = pl.when(~taken).then(said).when(at_discharge).then(answer("active")).otherwise(answer("dropped"))
    unopposed = ~whole_class & (pl.col("last_ended") < 0) & (pl.col("all_ended") < 0)
    contradicted = oral & taken & firm & (weight == AT_DISCHARGE) & ~at_discharge & unopposed
    return drugs.select(status=status, contradicted=contradicted)
