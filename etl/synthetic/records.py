"""The coded tables: diagnoses, procedures, labs and prescriptions. They mostly agree with the letters."""

import tomllib
from pathlib import Path

import numpy as np
import polars as pl
from polars import col

from etl.synthetic.chance import Chance, positions

LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
KEYS = ["patient_id", "stay_id"]
CODES = ["code", "icd9"]
ORDER = ["drug", "dose", "unit", "route"]
LAB_TESTS = pl.DataFrame(
    [[test, *details] for test, details in LISTS["labs"].items()],
    schema=["test", "itemid", "unit", "usual", "frequency"],
    orient="row",
)
CODED_SHARE = 0.88  # Of a patient's other conditions: coders leave out what did not affect the stay.


def add_af_coding(stays: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Coders miss some AF, code some that is not there (above all when it is suspected), and lose some types."""
    chance = Chance(rng, stays.height)
    af_coded = chance.of(pl.when("af").then(0.92).when("af_uncertain").then(0.3).otherwise(0.008))
    coded_type = pl.when(col("af") & chance.of(0.88)).then("af_type").otherwise(pl.lit("unspecified"))
    return stays.with_columns(
        af_coded=pl.when("coded").then(af_coded), af_coded_type=pl.when(col("coded") & af_coded).then(coded_type)
    )


def make_diagnoses(stays: pl.DataFrame, background: float, rng: np.random.Generator) -> pl.DataFrame:
    coded = stays.filter("coded").with_columns(date="discharge_date")
    chance = Chance(rng, coded.height)
    conditions = [(col("af_coded_type") == name, codes) for name, codes in LISTS["af_codes"].items()]
    conditions += [(col(fact) & chance.of(CODED_SHARE), codes) for fact, codes in LISTS["fact_codes"].items()]
    others = pl.DataFrame(LISTS["background"]["codes"], schema=CODES, orient="row")
    counts = np.minimum(1 + rng.poisson(max(background - 1, 0), coded.height), others.height)
    diagnoses = pl.concat([_code(coded, conditions), _deal(coded.select(*KEYS, "date"), others, counts, rng)])
    old_code = col("code").replace(LISTS["codes_before_october_2019"])
    return diagnoses.sort("stay_id", maintain_order=True).with_columns(
        code=pl.when(col("date") < pl.date(2019, 10, 1)).then(old_code).otherwise("code")
    )


def make_procedures(stays: pl.DataFrame) -> pl.DataFrame:
    done = {
        "cardiac_surgery": col("department") == "cardiac_surgery",
        "appendage_closure": col("no_anticoagulant_reason") == "appendage_closure",
        "echocardiogram": col("lvef").is_not_null(),
    }
    conditions = [(done[name], codes) for name, codes in LISTS["procedure_codes"].items()]
    coded = stays.filter("coded").with_columns(date="admission_date")
    return _code(coded, conditions).sort("stay_id", maintain_order=True)


def make_labs(stays: pl.DataFrame, background: float, rng: np.random.Generator) -> pl.DataFrame:
    """Creatinine and HbA1c are the letter's, and missing where the letter has none. The rest is noise."""
    row = np.repeat(np.arange(stays.height), rng.poisson(background, stays.height))
    frequency = LAB_TESTS["frequency"].to_numpy()
    tests = LAB_TESTS[rng.choice(LAB_TESTS.height, len(row), p=frequency / frequency.sum())]
    chance = Chance(rng, len(row))
    noise = (col("usual") * chance.normal(1, 0.05)).round(1)
    drawn = stays.select(*KEYS, "admission_date", "discharge_date", "creatinine")[row].hstack(tests)
    others = drawn.select(
        *KEYS,
        date=_day_of_stay(chance),
        test="test",
        value=pl.when(col("test") == "creatinine").then("creatinine").otherwise(noise),
    )
    planted = stays.rename({"admission_date": "date"}).unpivot(
        ["creatinine", "hba1c"], index=[*KEYS, "date"], variable_name="test"
    )
    labs = pl.concat([planted, others]).drop_nulls("value").sort("stay_id", maintain_order=True)
    return labs.join(LAB_TESTS.select("test", "unit", "itemid"), on="test", maintain_order="left")


def make_prescriptions(stays: pl.DataFrame, background: float, rng: np.random.Generator) -> pl.DataFrame:
    """Orders during the stay."""
    spans = [*KEYS, "admission_date", "discharge_date"]
    planted = stays.unpivot(["anticoagulant_drug", "antiarrhythmic_drug"], index=spans).drop_nulls("value")
    planted = planted.select(
        *spans,
        drug=col("value").str.to_titlecase(),
        dose=col("value").replace(LISTS["doses_mg"]),
        unit=pl.lit("mg"),
        route=pl.lit("PO"),
    )
    others = pl.DataFrame(LISTS["background"]["drugs"], schema=ORDER, orient="row")
    orders = pl.concat([planted, _deal(stays.select(spans), others, rng.poisson(background, stays.height), rng)])
    orders = orders.select(*KEYS, _day_of_stay(Chance(rng, orders.height)).alias("date"), *ORDER)
    return orders.sort("stay_id", maintain_order=True)


def _code(stays: pl.DataFrame, conditions: list[tuple[pl.Expr, list[str]]]) -> pl.DataFrame:
    return pl.concat(
        stays.filter(holds).select(*KEYS, "date").with_columns(code=pl.lit(code), icd9=pl.lit(icd9))
        for holds, (code, icd9) in conditions
    )


def _deal(stays: pl.DataFrame, deck: pl.DataFrame, counts: np.ndarray, rng: np.random.Generator) -> pl.DataFrame:
    """Give each stay so many rows of the deck, none of them twice before it has had them all."""
    row = np.repeat(np.arange(stays.height), counts)
    cut = rng.integers(deck.height, size=stays.height)
    return stays[row].hstack(deck[(cut[row] + positions(counts)) % deck.height])


def _day_of_stay(chance: Chance) -> pl.Expr:
    days = (col("discharge_date") - col("admission_date")).dt.total_days()
    return col("admission_date") + pl.duration(days=(days * chance.uniform()).cast(int))
