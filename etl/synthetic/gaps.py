"""The finer points of care, right and wrong: doses, antiplatelets, ablation, habits, and what befell the patient."""

import polars as pl
from polars import col

from etl.synthetic.chance import Chance

# Milligrams at a time: in full and reduced, and times a day.
DOSES = {"apixaban": (5, 2.5, 2), "rivaroxaban": (20, 15, 1), "edoxaban": (60, 30, 1), "dabigatran": (150, 110, 2)}
drug, age, weight, creatinine = map(col, ("anticoagulant_drug", "age", "weight_kg", "creatinine"))
CLEARANCE = ((140 - age) * weight / (72 * creatinine) * pl.when(sex="F").then(0.85).otherwise(1)).round()


def add_gaps(stays: pl.DataFrame, us_label: bool, chance: Chance) -> pl.DataFrame:
    """`dose_error` names a planted wrong dose. The other faults show in the facts themselves."""
    valve = col("af") & (col("mechanical_valve") | col("mitral_stenosis"))
    returning, leaves = col("visit") > 0, ~col("died") & ~col("hospice")
    # Where the labels bar a drug or differ, these doctors choose apixaban.
    awkward = drug.is_in(list(DOSES)) & ((CLEARANCE <= 30) | ((drug == "edoxaban") & (CLEARANCE > 95)))
    wrong_drug = valve & col("anticoagulant") & chance.of(0.15)
    recent_stent = col("vascular_disease") & chance.of(0.12)
    antiplatelet = leaves & col("vascular_disease") & (recent_stent | ~col("anticoagulant") | chance.of(0.15))
    failed_drug = col("af") & col("af_type").is_in(["paroxysmal", "persistent"]) & leaves & chance.of(0.12)
    return (
        stays.with_columns(weight_kg=pl.when(chance.of(0.85)).then(chance.normal(77, 15).clip(42, 140).round()))
        .with_columns(
            anticoagulant_drug=pl.when(awkward | wrong_drug).then(pl.lit("apixaban")).otherwise(drug),
            recent_stent=recent_stent,
            antiplatelet=antiplatelet,
            ablation=pl.when(failed_drug).then(chance.pick({"offered": 6, "declined": 1, "forgotten": 3})),
            habits_asked=chance.of(0.25 + 0.4 * col("progress")),
            acute_stroke=returning & col("stroke") & chance.of(0.25),
            acute_bleeding=returning & col("af") & chance.of(0.06),
        )
        .pipe(_add_doses, us_label, chance)
    )


def _add_doses(stays: pl.DataFrame, us_label: bool, chance: Chance) -> pl.DataFrame:
    """Worked out apart from the product's list, so that tests can hold one against the other."""
    signs = pl.sum_horizontal(age >= 80, weight <= 60, creatinine >= 1.5)
    by_drug = {
        "apixaban": (signs >= 2) | ((CLEARANCE < 30) & (not us_label)),
        "rivaroxaban": CLEARANCE.le(50 if us_label else 49),
        "edoxaban": (CLEARANCE <= 50) | ((weight <= 60) & (not us_label)),
        "dabigatran": (age >= 80) & (not us_label),
    }
    reduce = pl.coalesce(*(pl.when(drug == name).then(test) for name, test in by_drug.items()), False)
    errs = (
        drug.is_in(["apixaban", "edoxaban"])
        & CLEARANCE.is_not_null()
        & chance.of(pl.when(reduce).then(0.25).otherwise(0.15))
    )
    full, reduced, times = (
        drug.replace_strict(
            {name: float(dose[at]) for name, dose in DOSES.items()}, default=None, return_dtype=pl.Float64
        )
        for at in range(3)
    )
    dose = pl.when(reduce ^ errs.fill_null(False)).then(reduced).otherwise(full)
    error = pl.when(reduce).then(pl.lit("dose_too_high")).otherwise(pl.lit("dose_too_low"))
    return stays.with_columns(dose_mg=dose, anticoagulant_daily_mg=dose * times, dose_error=pl.when(errs).then(error))
