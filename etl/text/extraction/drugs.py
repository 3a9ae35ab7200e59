"""A drug's record: what its sentence and its line say of it, its dose, and how much that statement weighs."""

import polars as pl

from etl.concepts.library import shipped_library
from etl.text.assertion.distances import word_number
from etl.text.assertion.drugs import STATUS
from etl.text.assertion.scopes import answer, decide
from etl.text.extraction.doses import STRENGTHS, read_doses
from etl.text.extraction.drug_lines import line_rules, says, with_lines
from etl.text.folding import across_lines
from etl.text.frames import spread
from etl.text.layout.labels import SECTION
from etl.text.matching.cues import Cues
from etl.text.rules import Rules

ORAL_ANTICOAGULANTS = ("vka", "doac", "anticoagulant")
ANTIARRHYTHMICS = ("class_ia", "class_ic", "class_iii")

# The nearer a section is to the discharge, the more its word weighs.
BEFORE_STAY, ON_ADMISSION, DURING_STAY, AT_DISCHARGE, ON_LIST = range(5)
WEIGHTS = {
    **dict.fromkeys(("history", "home_drugs", "drugs", "allergies"), BEFORE_STAY),
    "complaint": ON_ADMISSION,
    **dict.fromkeys(("conclusion", "plan", "instructions"), AT_DISCHARGE),
    "discharge_drugs": ON_LIST,
}

said, section, value = pl.col("said"), pl.col("section"), pl.col("value")
oral = pl.col("concept").is_in(ORAL_ANTICOAGULANTS)
whole_class = value == pl.col("concept").cast(pl.String)
# No field rests on the line of another drug, so only its cues are read.
decides_a_field = pl.col("concept").is_in([*ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS, "antiplatelet"])


def drug_classes() -> list[str]:
    return shipped_library().drug_classes


def read_records(drugs: pl.DataFrame, harms: pl.DataFrame, cues: Cues, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `said`, `strength`, `daily_mg`, `weight`, `firm`, and `is_named` for a class word that a name follows."""
    given = drugs.columns
    # A verb after the next drug is that drug's. Heparin only bridges a pause.
    cues = cues.plus(drugs.filter(pl.col("concept") != "heparin"), "drug").plus(harms, "harm")
    drugs = decide(drugs.with_columns(value.fill_null(pl.col("concept").cast(pl.String))), cues, said=STATUS)
    # Where a drug is in two groups, only its old strength was stopped.
    also_taken = pl.col("group").is_in(["new", "changed", "continued"]).any().over("note", "value")
    in_group = pl.when(also_taken).then(answer("earlier")).otherwise(answer("stopped"))
    drugs = drugs.with_columns(said.fill_null(pl.when(group="stopped").then(in_group)))
    drugs = with_lines(drugs, lower, decides_a_field).pipe(inherit_from_class, rules)
    rows = drugs["value"].is_in(list(STRENGTHS)).arg_true()
    drugs = drugs.hstack(spread(read_doses(drugs[rows], rules), rows, drugs.height))
    overruling = line_rules(rules, oral)
    drugs = drugs.with_columns(line_rule=pl.coalesce(pl.when(rule.when).then(at) for at, rule in enumerate(overruling)))
    labels, names = (
        pl.lit(pl.Series(each)).gather("line_rule")
        for each in zip(*((rule.label, rule.name) for rule in overruling), strict=True)
    )
    drugs = drugs.with_columns(
        said=pl.coalesce(labels.cast(drugs["said"].dtype), said),
        rule=pl.coalesce(names, "said_rule", "rule"),
        cue_at=pl.coalesce("said_cue", "cue_at"),
    )
    return drugs.select(*given, "said", "strength", "daily_mg", "is_named", weight=weight(rules), firm=is_firm())


def inherit_from_class(drugs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `no anticoagulation with warfarin`, what is said of the class is said of the drug."""
    is_named = oral & whole_class & (oral & ~whole_class & (pl.col("first").diff() <= 5)).shift(-1, fill_value=False)
    joins = (
        pl.when(is_named)
        .then("line")
        .str.contains(across_lines(rf"^ ?(?:[(:]|(?:\w+ )?{rules.words('by_means_of')}) ?$"))
    )
    inherited = pl.when(joins).then(said.fill_null(answer("active"))).shift()
    return drugs.with_columns(is_named=is_named, said=said.fill_null(inherited))


def weight(rules: Rules) -> pl.Expr:
    by_section = pl.lit(pl.Series([WEIGHTS.get(name, DURING_STAY) for name in SECTION.categories]))
    by_section = by_section.gather(section.to_physical())
    # `Xarelto (stopped)` among the home drugs was written at the end of the stay.
    struck_out = section.is_in(["home_drugs", "drugs"]) & (said == "stopped")
    prescribed = (word_number() <= 2) & says(r"@[\s(:|]*\d") & section.is_in(["other", "conclusion"])
    return (
        pl.when(said == "harmed")
        .then(BEFORE_STAY)
        .when(struck_out)
        .then(DURING_STAY)
        .when(by_section.is_between(DURING_STAY, AT_DISCHARGE) & (prescribed | says(rf"\b{rules.words('at_discharge')}\b")))
        .then(AT_DISCHARGE)
        .when((section == "conclusion") & (said.is_null() | (said == "described")))
        .then(DURING_STAY)  # `AF on warfarin` among the diagnoses tells how the patient came in.
        .otherwise(by_section)
    )


def is_firm() -> pl.Expr:
    """More than a bare name, as in `the risks of warfarin`."""
    is_item = section.is_in(["discharge_drugs", "home_drugs", "drugs"]) | (
        ~whole_class & (word_number() == 1) & ~says(r"@(?: [a-z]+){5}")
    )
    return (said.is_not_null() | is_item | says(r"@[\s(:|]*\d")).fill_null(False)
