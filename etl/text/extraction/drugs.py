"""The drugs that fields rest on, and how much a statement about one weighs."""

import polars as pl

from etl.concepts.library import shipped_library
from etl.text.assertion.distances import word_number
from etl.text.layout.labels import SECTION

ORAL_ANTICOAGULANTS = ("vka", "doac", "anticoagulant")
ANTIARRHYTHMICS = ("class_ia", "class_ib", "class_ic", "class_iii")

# The nearer a section is to the discharge, the more its word weighs.
BEFORE_STAY, ON_ADMISSION, DURING_STAY, AT_DISCHARGE, ON_LIST = range(5)
BEFORE = ("history", "home_drugs", "drugs", "allergies")
WEIGHTS = {
    **dict.fromkeys(BEFORE, BEFORE_STAY),
    "complaint": ON_ADMISSION,
    **dict.fromkeys(("conclusion", "plan", "instructions"), AT_DISCHARGE),
    "discharge_drugs": ON_LIST,
}

said, section, value, group = pl.col("said"), pl.col("section"), pl.col("value"), pl.col("group")
dosed = pl.col("dosed")
whole_class = pl.col("whole_class")  # As `an anticoagulant`, which names no drug.
oral = pl.col("concept").is_in(ORAL_ANTICOAGULANTS)
listed = section.is_in(["discharge_drugs", "home_drugs", "drugs"]) | group.is_not_null()
taken = said.is_null() | said.is_in(["active", "described", "harmed"])
# A line near the end that opens with a drug and its dose is a prescription, under whatever heading.
is_closing_item = pl.col("late") & dosed & (word_number() <= 3) & ~section.is_in(["history", "home_drugs"])


def drug_classes() -> list[str]:
    return shipped_library().drug_classes


def weight() -> pl.Expr:
    by_section = pl.lit(pl.Series([WEIGHTS.get(name, DURING_STAY) for name in SECTION.categories]))
    by_section = by_section.gather(section.to_physical())
    is_misplaced = (pl.col("late") & (section == "complaint")) | (pl.col("is_near_the_end") & (section == "drugs"))
    by_section = pl.when(is_misplaced).then(DURING_STAY).otherwise(by_section)
    goes_on = taken | said.is_in(["paused", "resumed"])
    prescribed = (word_number() <= 2) & dosed & section.is_in(["other", "conclusion"])
    prescribed |= is_closing_item & said.is_null()
    return (
        pl.when(said == "harmed")
        .then(BEFORE_STAY)
        .when((by_section == ON_LIST) & (said == "not_given") & ~dosed & (word_number() > 3))
        .then(AT_DISCHARGE)  # `Do not crush the Pradaxa`, beneath the list, does not take it off.
        .when(group.is_not_null() & (by_section >= DURING_STAY))
        .then(ON_LIST)
        .when(section.is_in(["home_drugs", "drugs"]) & said.is_in(["stopped", "paused", "resumed"]))
        .then(DURING_STAY)  # `Xarelto (stopped)` among the home drugs was written at the end of the stay.
        .when(by_section.is_between(DURING_STAY, AT_DISCHARGE) & (prescribed | pl.col("at_discharge")) & goes_on)
        .then(AT_DISCHARGE)
        .when((by_section == DURING_STAY) & pl.col("ends_now"))
        .then(AT_DISCHARGE)
        .when((section == "conclusion") & (said.is_null() | (said == "described") | (taken & pl.col("early"))))
        .then(DURING_STAY)  # `AF on warfarin` among the diagnoses tells how the patient came in.
        .otherwise(by_section)
    )
