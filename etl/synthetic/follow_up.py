"""A fictional hospital that follows its patients from their first AF, with a signal that only the letters hold.

AF comes back more often with a large left atrium and with COPD, and no code or lab result gives either. After onset,
those in whom it came back get heart failure, amiodarone and a larger atrium: bait for a study that looks ahead.
"""

import numpy as np
import polars as pl
from polars import col

from etl.synthetic import records
from etl.synthetic.care import add_care
from etl.synthetic.chance import Chance
from etl.synthetic.hospital import Background, Hospital
from etl.synthetic.letters import write_texts
from etl.synthetic.phrases import load_wording
from etl.synthetic.stays import FIRST_STAY_ID, make_stays

ONSET_YEARS = (2019, 2021)
# What the first coded stay really is.
ONSETS = {"new": 82, "history": 12, "suspected": 6}
# Each later visit: its first and last day after onset, and the chance that it takes place.
VISITS = ((5, 25, 0.3), (40, 300, 0.8), (320, 700, 0.7), (760, 900, 0.3))
IN_WINDOW = col("visit").is_in([2, 3])
QUIET_REPORTS = {"sinus": 60, "other_ecg": 15, "silent": 25}


def make_follow_up(patients: int, language: str = "es", seed: int = 0, note_length: int | None = None) -> Hospital:
    """Its stays also have `onset` (see ONSETS), `report` (what that stay's letter says) and `progressed`."""
    wording, background = load_wording(language), Background()
    rng = np.random.default_rng(seed)
    first = _first_stays(patients, rng).pipe(add_care, wording["vka"], False, rng)
    stays = pl.concat([first, *(_visit(first, number, rng) for number in range(1, len(VISITS) + 1))])
    stays = stays.sort("patient_id", "visit").with_columns(
        stay_id=(FIRST_STAY_ID + pl.int_range(pl.len())).cast(pl.String),
        age=(col("admission_date").dt.year() - col("birth_date").dt.year()).cast(int),
        af_coded=col("af") | (col("visit") == 0),
        rhythm=pl.when(col("af") & col("report").is_in(["new", "history", "episode"])).then(pl.lit("af")),
        past_year=col("birth_date").dt.year() + col("age") - 3,
    )
    stays = stays.with_columns(af_coded_type=pl.when("af_coded").then("af_type")).drop("progress")
    letters = stays.with_columns(note_id=pl.format("{}-1", "stay_id"), position=1, date="discharge_date")
    texts = write_texts("study_letter", letters, language, note_length, rng)
    return Hospital(
        language,
        (ONSET_YEARS[0], ONSET_YEARS[1] + 3),
        stays=stays,
        letters=letters.select(
            "note_id", "patient_id", "stay_id", "position", "date", kind=pl.lit("letter"), text=texts
        ),
        diagnoses=records.make_diagnoses(stays, background.diagnoses, rng),
        procedures=records.make_procedures(stays),
        labs=records.make_labs(stays, background.labs, rng),
        prescriptions=records.make_prescriptions(stays, background.prescriptions, rng),
    )


def gold_labels(hospital: Hospital) -> pl.DataFrame:
    """Whether AF truly came back, also where no letter saw it."""
    return hospital.stays.filter(report="new").select("patient_id", label=col("progressed").cast(int))


def _first_stays(patients: int, rng: np.random.Generator) -> pl.DataFrame:
    stays = make_stays(2 * patients + 100, ONSET_YEARS, 0, rng).filter(col("age") >= 18, visit=0).head(patients)
    chance = Chance(rng, stays.height)
    odds = ((col("atrium") - 43) / 3.5 + 1.5 * col("copd") - 0.6).exp()
    return (
        stays.with_columns(onset=chance.pick(ONSETS), atrium=chance.between(33, 53), copd=chance.of(0.25))
        .with_columns(
            report="onset",
            af=col("onset") != "suspected",
            af_type=chance.pick({"paroxysmal": 6, "unspecified": 4}),
            la_size=pl.when(chance.of(0.9)).then(col("atrium").cast(float)),
            progressed=(col("onset") != "suspected") & chance.of(odds / (1 + odds)),
            coded=True,
        )
        .with_columns(pl.lit(False).alias(fact) for fact in ("af_postoperative", "af_uncertain", "died", "hospice"))
    )


def _visit(first: pl.DataFrame, number: int, rng: np.random.Generator) -> pl.DataFrame:
    """Outside the window anybody may have an episode, and it says nothing of progression."""
    chance = Chance(rng, first.height)
    earliest, latest, attendance = VISITS[number - 1]
    day = col("discharge_date") + pl.duration(days=chance.between(earliest, latest))
    episode = chance.of(pl.when(IN_WINDOW).then(0.85 * col("progressed")).otherwise(0.4))
    worse = col("progressed")
    visits = first.with_columns(visit=pl.lit(number, first["visit"].dtype)).with_columns(
        admission_date=day,
        discharge_date=day,
        report=pl.when(episode).then(pl.lit("episode")).otherwise(chance.pick(QUIET_REPORTS)),
        heart_failure=col("heart_failure") | worse,
        la_size=col("la_size") + 15 * worse,
        creatinine=(col("creatinine") + worse).round(2),
        antiarrhythmic_drug=pl.when(worse).then(pl.lit("amiodarone")),
    )
    return visits.filter(col("af") & chance.of(attendance))
