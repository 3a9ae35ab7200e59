"""What the doctors wrote down and prescribed. They get better over the years, and departments differ."""

import numpy as np
import polars as pl
from polars import col

from etl.synthetic.chance import Chance
from etl.synthetic.gaps import add_gaps
from etl.synthetic.stays import DEPARTMENTS, RISK_FACTORS

DOACS = {"apixaban": 42, "rivaroxaban": 24, "edoxaban": 14, "dabigatran": 8}
REASONS = {"contraindication": 6, "refusal": 3, "appendage_closure": 2}
HABIT = col("department").replace_strict({name: department.habit for name, department in DEPARTMENTS.items()})


def add_care(stays: pl.DataFrame, vka: str, blanks: bool, rng: np.random.Generator) -> pl.DataFrame:
    """`vka` is the country's vitamin K antagonist; with `blanks`, some scores are blanked out, as in MIMIC."""
    chance = Chance(rng, stays.height)
    stays = stays.with_columns(true_score=_true_score()).pipe(_add_scores, blanks, chance).pipe(_add_drugs, vka, chance)
    return add_gaps(stays, vka == "warfarin", Chance(rng.spawn(1)[0], stays.height))


def _true_score() -> pl.Expr:
    """Counted apart from the product's own SQL, so that tests can hold one against the other."""
    points = [*RISK_FACTORS, "stroke", col("age") >= 65, col("age") >= 75, col("sex") == "F"]
    return pl.sum_horizontal(points).cast(int)


def _improving(first: float, last: float) -> pl.Expr:
    return first + (last - first) * col("progress") + HABIT


def _add_scores(stays: pl.DataFrame, blanks: bool, chance: Chance) -> pl.DataFrame:
    score, form = col("true_score"), col("score_form")
    drawn = chance.pick({"exact": 82, "above": 7, "at_least": 4, "below": 4, "blanked": 4 * blanks})
    possible = (
        pl.when(drawn.is_in(["above", "at_least"])).then(score > 2).when(drawn == "below").then(score < 3)
    ).fill_null(True)
    documented = col("af") & chance.of(_improving(0.3, 0.75))
    # The scale without the point for sex came with the guideline of 2024.
    uses_va = documented & (col("discharge_date") >= pl.date(2024, 9, 1)) & chance.of(0.2)
    return (
        stays.with_columns(
            score_form=pl.when(documented & ~uses_va).then(pl.when(possible).then(drawn).otherwise(pl.lit("exact"))),
            stated_va=pl.when(uses_va).then(score - (col("sex") == "F").cast(int)),
            has_bled=pl.when(col("af") & chance.of(_improving(0.1, 0.35))).then(score // 3 + chance.between(0, 2)),
            score_bound=pl.when(drawn == "below")
            .then(pl.max_horizontal(score + 1, 2))
            .otherwise(pl.when(chance.of(0.7)).then(2).otherwise(score - 1)),
        )
        .with_columns(
            score_stated=form.is_not_null(),
            score_min=pl.coalesce(
                pl.when(form == "exact").then(score),
                pl.when(form == "above").then(col("score_bound") + 1),
                pl.when(form == "at_least").then("score_bound"),
                pl.when(form == "below").then(0),
            ),
            score_max=pl.coalesce(
                pl.when(form == "exact").then(score),
                pl.when(form.is_in(["above", "at_least"])).then(9),
                pl.when(form == "below").then(col("score_bound") - 1),
            ),
        )
        .drop("score_bound")
    )


def _add_drugs(stays: pl.DataFrame, vka: str, chance: Chance) -> pl.DataFrame:
    treatable = ~col("died") & ~col("hospice")
    valve = col("mechanical_valve") | (col("mitral_stenosis") & col("af"))
    at_risk = col("true_score") - (col("sex") == "F").cast(int) >= 1
    rate = pl.when(at_risk & ~col("af_postoperative")).then(_improving(0.62, 0.87)).otherwise(0.3)
    treated = treatable & (valve | (col("af") & chance.of(rate)))
    structural = col("heart_failure") | col("vascular_disease")
    # A few get a rhythm drug that they should not: in permanent AF, or class IC with a damaged heart.
    rhythm_control = treatable & col("af") & chance.of(pl.when(col("af_type") == "permanent").then(0.08).otherwise(0.3))
    class_ic = rhythm_control & chance.of(pl.when(structural).then(0.12).otherwise(0.6))
    return stays.with_columns(
        anticoagulant=treated,
        anticoagulant_drug=pl.when(treated & valve)
        .then(pl.lit(vka))
        .when(treated)
        .then(chance.pick(DOACS | {vka: 12})),
        no_anticoagulant_reason=pl.when(col("af") & treatable & at_risk & ~treated & chance.of(0.4)).then(
            chance.pick(REASONS)
        ),
        antiarrhythmic=rhythm_control,
        class_ic=class_ic,
        antiarrhythmic_drug=pl.when(class_ic)
        .then(chance.pick({"flecainide": 4, "propafenone": 1}))
        .when(rhythm_control)
        .then(chance.pick({"amiodarone": 3, "sotalol": 1})),
    )
