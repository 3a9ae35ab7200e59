"""What the patient takes at the end of the episode, and why an anticoagulant is withheld."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.extraction.drug_signs import SHORTEST_LETTER
from etl.text.extraction.drugs import ANTIARRHYTHMICS, oral
from etl.text.extraction.reasons import WEAK_RULES
from etl.text.fields.notes import Notes, about, affirmed, section, value
from etl.text.grouped import highest

status = pl.col("status")
active = status == "active"


def drug_fields(notes: Notes) -> pl.DataFrame:
    classes = {"anticoagulant": oral, "antiarrhythmic": about(*ANTIARRHYTHMICS), "antiplatelet": about("antiplatelet")}
    addressed = ~status.is_in(["considered", "earlier", "allergy"])
    listed, treated = pl.lit(notes.numbers.is_in(notes.parsed.drug_lists.implode())), pl.col("anticoagulant")
    closure = about("appendage_closure") & affirmed & value.ne_missing("surgical")
    is_an_item = section.is_in(["history", "complaint"]) | (
        word_number() <= pl.when(section == "").then(1).otherwise(4)
    )
    # A closure that was done comes early in a letter. One that is only an idea closes it.
    halfway = (pl.lit(notes.parsed.lower.str.len_bytes()).gather("note") // 2).clip(SHORTEST_LETTER)
    is_an_item &= (pl.col("start") < halfway) | (section == "history")
    refusal = oral & (status == "refused")
    last_reason = highest(pl.when(about("contraindication")).then("end")).fill_null(-1)
    flags = notes.having(
        **{name: test & active for name, test in classes.items()},
        **{f"{name}_addressed": test & addressed for name, test in classes.items()},
        anticoagulant_conflict=pl.col("contradicted"),
        class_ic=about("class_ic") & active,
        closure_named=closure,
        closure_listed=closure & is_an_item,
        closure_done=closure & (pl.col("performed") | (pl.col("time") == "past") | (value == "in_place")),
        contraindication=about("contraindication") & ~pl.col("rule").is_in(WEAK_RULES),
        cause=about("contraindication") & (pl.col("rule") == "withheld_for_a_cause"),
        any_reason=about("contraindication"),
        refusal=refusal,
        refusal_is_last=refusal & (pl.col("rule") != "refusal_implied") & (pl.col("start") > last_reason),
        af=about("af") & affirmed,
        died=about("died") & affirmed,
    )
    # A closure that a story only names is more often an idea than a fact, so any other reason goes first.
    reasons = {
        "closure_done": "appendage_closure",
        "refusal_is_last": "refusal",
        "closure_listed": "appendage_closure",
        "contraindication": "contraindication",
        "refusal": "refusal",
        "cause": "contraindication",
        "closure_named": "appendage_closure",
        "any_reason": "contraindication",
    }
    reason = pl.coalesce(pl.when(flag).then(pl.lit(name)) for flag, name in reasons.items())
    return flags.hstack(notes.aligned(notes.parsed.prescriptions)).select(
        treated,
        pl.col("anticoagulant_addressed") | listed,
        pl.col("anticoagulant_conflict") & ~treated,
        listed.alias("discharge_drugs_listed"),
        "antiarrhythmic",
        "class_ic",
        pl.col("antiarrhythmic_addressed") | listed,
        pl.when(pl.col("af") & ~treated & ~pl.col("died")).then(reason).alias("no_anticoagulant_reason"),
        "anticoagulant_drug",
        "anticoagulant_daily_mg",
        "antiplatelet",
        pl.col("antiplatelet_addressed") | listed,
    )
