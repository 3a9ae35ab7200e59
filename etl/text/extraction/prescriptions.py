"""Which anticoagulant is taken at the end of the episode, and how much of it a day."""

import polars as pl

from etl.text.extraction.doses import TIMES_A_DAY
from etl.text.extraction.drug_lines import words_in
from etl.text.extraction.drugs import ON_LIST, oral, said, value, whole_class
from etl.text.extraction.stray_doses import stray_doses
from etl.text.extraction.votes import DRUG, rank
from etl.text.folding import across_lines, cut
from etl.text.frames import only_where
from etl.text.grouped import anywhere, highest, lowest
from etl.text.names import WordList
from etl.text.rules import Rules

STEP_LABEL = 90  # Characters from `Until 3 May` to the drug in that step.
USED = (
    *("note", "sentence", "sentence_start", "start", "concept", "value", "status", "said", "weight", "late"),
    *("strength", "daily_mg", "is_later", "whole_class", DRUG),
)
strength, daily_mg, start = pl.col("strength"), pl.col("daily_mg"), pl.col("start")
active = pl.col("status") == "active"


def prescriptions(
    drugs: pl.DataFrame, named: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, rules: Rules
) -> pl.DataFrame:
    """A row for each `note` that names the anticoagulant it takes. `named` has every drug, whatever its use."""
    own = drugs.lazy().filter(oral, subject="patient").select(USED).collect()
    found = beside_the_name(with_later_steps(own, cased, rules))
    is_final = pl.col("is_listed") & daily_mg.is_not_null()
    unsettled = found.filter(pl.col("drug").is_in(list(TIMES_A_DAY)), ~is_final)
    found = found.join(stray_doses(unsettled, named, sentences, cased, rules), on="note", how="left")
    # A new strength keeps the old frequency, if that is the drug's usual one.
    as_before = pl.when(pl.col("times") == pl.col("drug").replace_strict(TIMES_A_DAY, default=None)).then("times")
    dose = pl.coalesce("stray_mg", daily_mg, strength * as_before)
    return found.select("note", anticoagulant_drug="drug", anticoagulant_daily_mg=dose)


def with_later_steps(drugs: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """Of two strengths, one that waits for a condition or for the end of the other `is_later`."""
    word = words_in(rules)
    differs = strength.is_not_null() & (lowest(strength, DRUG) < highest(strength, DRUG))

    def leads(opening: pl.Expr, *lists: WordList) -> pl.Expr:
        return cut(cased, opening, start).str.to_lowercase().str.contains(across_lines(word(*lists)))

    in_sentence, above = pl.col("sentence_start"), (start - STEP_LABEL).clip(0)
    drugs = only_where(
        drugs,
        differs,
        not_now=leads(in_sentence, "another_time") & ~leads(in_sentence, "then"),
        ends=leads(above, "until"),
        begins=leads(above, "as_of_later"),
    )
    takes_over = pl.col("begins") & pl.col("ends").shift().forward_fill().over(DRUG)
    drugs = only_where(drugs, anywhere(pl.col("begins"), DRUG), takes_over=takes_over)
    return drugs.with_columns(is_later=pl.any_horizontal("is_later", "not_now", "takes_over").fill_null(False))


def beside_the_name(drugs: pl.DataFrame) -> pl.DataFrame:
    """Of two lines on the list, the first is for tomorrow. A frequency from elsewhere needs the same strength."""
    on_list = pl.col("weight") == ON_LIST
    in_a_schedule = on_list | (pl.col("late") & said.is_null())
    order = pl.when(in_a_schedule).then(rank() - 2 * start + 2**31).otherwise(rank())
    # `Apixaban was held. Anticoagulation was resumed.` names the drug too.
    resumed = anywhere(whole_class & active & (said == "resumed")) & ~anywhere(~whole_class & active)
    # A dose from before a pause holds if no other is given.
    is_taken = anywhere(active, DRUG) & pl.col("status").ne_missing("vascular_dose")
    comes_back = resumed & pl.col("status").is_in(["stopped", "dropped"])
    has_strength = strength.is_not_null()
    return (
        drugs.filter(~whole_class, is_taken | comes_back)
        .sort(active, ~pl.col("is_later"), order)
        .group_by("note")
        .agg(
            drug=value.last(),
            strength=strength.drop_nulls().last(),
            daily_mg=daily_mg.filter(strength == strength.drop_nulls().last()).drop_nulls().last(),
            times=(daily_mg / strength).filter(value == value.last()).drop_nulls().last(),
            dosed_in=pl.col("sentence").filter(has_strength).max(),
            is_listed=on_list.filter(has_strength).last().fill_null(False),
        )
    )
