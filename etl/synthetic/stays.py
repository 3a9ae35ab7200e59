"""Who came to the hospital, when, and what was the matter with them."""

from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from etl.synthetic.chance import Chance, positions


class Department(NamedTuple):
    share: float
    service: str  # As MIMIC names it.
    habit: float  # Added to the chance that its doctors document and treat as they should.


DEPARTMENTS = {
    "cardiology": Department(0.58, "CMED", 0.08),
    "cardiac_surgery": Department(0.12, "CSURG", -0.04),
    "internal_medicine": Department(0.14, "MED", -0.12),
    "neurology": Department(0.09, "NMED", 0.02),
    "orthopaedics": Department(0.07, "ORTHO", -0.22),
}
RISK_FACTORS = {"heart_failure": 0.3, "hypertension": 0.62, "diabetes": 0.28, "stroke": 0.2, "vascular_disease": 0.35}
AF_TYPES = {"paroxysmal": 34, "persistent": 18, "permanent": 18, "flutter": 8, "unspecified": 22}
MOST_STAYS = 6
LONGEST_STAY_DAYS = 12
CODING_DELAY_DAYS = 40
FIRST_PATIENT_ID = 10_000_000
FIRST_STAY_ID = 20_000_000


def make_stays(count: int, years: tuple[int, int], first_id: int, rng: np.random.Generator) -> pl.DataFrame:
    """One row a stay, in order of patient and date."""
    stays_each = np.minimum(rng.geometric(0.6, count), MOST_STAYS)
    patient = np.repeat(np.arange(count), stays_each)[:count]
    visit = positions(stays_each)[:count]
    stays = _make_patients(count, first_id, rng)[patient].with_columns(
        stay_id=pl.Series(FIRST_STAY_ID + first_id + np.arange(count)).cast(pl.String),
        visit=pl.Series(visit),
        last_visit=pl.Series(np.diff(patient, append=-1) != 0),
    )
    return stays.pipe(_add_dates, years, rng).pipe(_add_course, Chance(rng, count))


def _make_patients(count: int, first_id: int, rng: np.random.Generator) -> pl.DataFrame:
    chance = Chance(rng, count)
    minor = chance.of(0.012)
    patients = pl.select(
        patient_id=(FIRST_PATIENT_ID + first_id + pl.int_range(count)).cast(pl.String),
        sex=chance.pick({"F": 46, "M": 54}),
        first_age=pl.when(minor).then(chance.between(8, 14)).otherwise(chance.normal(70, 13).clip(19, 89).cast(int)),
    )
    # Illnesses come together, and with age, so that every score from 0 to 9 occurs.
    frailty = pl.when(minor).then(0).otherwise(chance.uniform() * 2 * (col("first_age") / 72) ** 1.5)
    return patients.with_columns(
        **{name: chance.of(share * frailty.pow(1.3)) for name, share in RISK_FACTORS.items()},
        af_from_visit=pl.when(~minor & chance.of(0.15 + col("first_age") / 250)).then(chance.of(0.15).cast(int)),
        af_type=chance.pick(AF_TYPES),
        mechanical_valve=~minor & chance.of(0.02),
        mitral_stenosis=~minor & chance.of(0.012),
    )


def _add_dates(stays: pl.DataFrame, years: tuple[int, int], rng: np.random.Generator) -> pl.DataFrame:
    chance = Chance(rng, stays.height)
    start, end = date(years[0], 1, 1), date(years[1], 12, 31)
    days = (end - start).days
    # Each of a patient's stays is given room of its own, so that none overlap.
    room = LONGEST_STAY_DAYS + 1
    free_days = days - room * pl.len().over("patient_id").cast(int)
    day = (col("draw").sort().over("patient_id") * free_days).cast(int) + room * col("visit")
    year = col("admission_date").dt.year()
    return (
        stays.with_columns(draw=chance.uniform())
        .with_columns(admission_date=pl.lit(start) + pl.duration(days=day))
        .with_columns(
            discharge_date=col("admission_date") + pl.duration(days=chance.between(1, LONGEST_STAY_DAYS)),
            # Born on New Year's Day, a patient has the same age by birth date as by MIMIC's anchor year.
            birth_date=pl.date(year.min().over("patient_id") - col("first_age"), 1, 1),
            progress=(col("admission_date") - start).dt.total_days() / days,
        )
        .with_columns(
            age=(year - col("birth_date").dt.year()).cast(int),
            coded=(end - col("discharge_date")).dt.total_days() > CODING_DELAY_DAYS,
        )
        .drop("draw", "first_age")
    )


def _add_course(stays: pl.DataFrame, chance: Chance) -> pl.DataFrame:
    known_af = (col("visit") >= col("af_from_visit")).fill_null(False)
    department = chance.pick({name: department.share for name, department in DEPARTMENTS.items()})
    adult = col("age") >= 18
    postoperative = (department == "cardiac_surgery") & adult & ~known_af & col("last_visit") & chance.of(0.25)
    died = col("last_visit") & adult & chance.of(0.035)
    af = known_af | postoperative
    lvef = pl.when("heart_failure").then(chance.between(20, 55)).otherwise(chance.between(52, 68))
    return stays.with_columns(
        department=department,
        cardiology=department.is_in(["cardiology", "cardiac_surgery"]),
        af=af,
        af_type=pl.when(known_af).then("af_type").when(postoperative).then(pl.lit("unspecified")),
        af_postoperative=postoperative,
        af_uncertain=~af & adult & chance.of(0.03),
        died=died,
        hospice=col("last_visit") & adult & ~died & chance.of(0.02),
        creatinine=pl.when(chance.of(0.86 + 0.1 * col("progress"))).then(chance.normal(0.05, 0.3).exp().round(2)),
        hba1c=pl.when(col("diabetes") & chance.of(0.6)).then((chance.between(60, 105) / 10).round(1)),
        lvef=pl.when(chance.of(0.6)).then(lvef.cast(float)),
        la_size=pl.when(chance.of(0.4)).then((chance.between(31, 44) + 8 * af.cast(int)).cast(float)),
    ).drop("af_from_visit", "last_visit")
