"""Which anticoagulant is taken at the end of the episode, and how much of it a day."""

import polars as pl

from etl.text.extraction.doses import TIMES_A_DAY
from etl.text.extraction.drugs import ON_LIST, oral, said, value, whole_class
from etl.text.extraction.stray_doses import stray_doses
from etl.text.extraction.votes import rank
from etl.text.rules import Rules

strength, daily_mg, start = pl.col("strength"), pl.col("daily_mg"), pl.col("start")
active = pl.col("status") == "active"


def prescriptions(
    drugs: pl.DataFrame, named: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, rules: Rules
) -> pl.DataFrame:
    """A row for each `note` that names the anticoagulant it takes. `named` has every drug, whatever its use."""
    found = beside_the_name(drugs.filter(oral, subject="patient"))
    is_final = pl.col("is_listed") & daily_mg.is_not_null()
    unsettled = found.filter(pl.col("drug").is_in(list(TIMES_A_DAY)), ~is_final)
    found = found.join(stray_doses(unsettled, named, sentences, cased, rules), on="note", how="left")
    return found.select("note", anticoagulant_drug="drug", anticoagulant_daily_mg=pl.coalesce("stray_mg", daily_mg))


def beside_the_name(drugs: pl.DataFrame) -> pl.DataFrame:
    """Of two lines on the list, the first is for tomorrow. A frequency from elsewhere needs the same strength."""
    on_list = pl.col("weight") == ON_LIST
    in_a_schedule = on_list | (pl.col("late") & said.is_null())
    order = pl.when(in_a_schedule).then(rank() - 2 * start + 2**31).otherwise(rank())
    # `Apixaban was held. Anticoagulation was resumed.` names the drug too.
    resumed = (whole_class & active & (said == "resumed")).any() & ~(~whole_class & active).any()
    # A dose from before a pause holds if no other is given.
    is_taken = active.any().over("note", "value") & pl.col("status").ne_missing("vascular_dose")
    comes_back = resumed.over("note") & pl.col("status").is_in(["stopped", "dropped"])
    has_strength = strength.is_not_null()
    return (
        drugs.filter(~whole_class, is_taken | comes_back)
        .sort(active, ~pl.col("is_later"), order)
        .group_by("note")
        .agg(
            drug=value.last(),
            strength=strength.drop_nulls().last(),
            daily_mg=daily_mg.filter(strength == strength.drop_nulls().last()).drop_nulls().last(),
            times=(daily_mg / strength).drop_nulls().last(),
            dosed_in=pl.col("sentence").filter(has_strength).max(),
            is_listed=on_list.filter(has_strength).last().fill_null(False),
        )
    )
