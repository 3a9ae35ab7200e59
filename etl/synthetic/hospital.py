"""A fictional hospital, the same for the same arguments."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from etl.errors import UserError
from etl.synthetic import records
from etl.synthetic.care import add_care
from etl.synthetic.letters import choose_letters, make_letters
from etl.synthetic.phrases import load_wording
from etl.synthetic.stays import make_stays

SECOND_LANGUAGE_EVERY = 10  # Patients.


class Background(NamedTuple):
    """How many rows a stay has on average, beside those that follow from its planted facts."""

    diagnoses: float = 3
    labs: float = 4
    prescriptions: float = 3


@dataclass(frozen=True)
class Hospital:
    language: str
    years: tuple[int, int]
    stays: pl.DataFrame  # The planted truth, also of stays that have no letter to tell it.
    letters: pl.DataFrame  # note_id, patient_id, stay_id, position, date, kind, text, and what the text says
    diagnoses: pl.DataFrame  # patient_id, stay_id, date, code, icd9
    procedures: pl.DataFrame  # patient_id, stay_id, date, code, icd9
    labs: pl.DataFrame  # patient_id, stay_id, date, test, value, unit, itemid
    prescriptions: pl.DataFrame  # patient_id, stay_id, date, drug, dose, unit, route

    @property
    def patients(self) -> pl.DataFrame:
        return self.stays.select("patient_id", "sex", "birth_date").unique(maintain_order=True)


def make_hospital(
    stays: int,
    language: str = "en",
    seed: int = 0,
    note_length: int | None = None,
    *,
    years: tuple[int, int] = (2021, 2024),
    without_letter: float = 0.05,
    tidy: bool = False,
    background: Background = Background(),  # noqa: B008 (it is immutable)
    first_id: int = 0,
    second_language: str | None = None,
) -> Hospital:
    """Make up so many stays, from the first of `years` to the last.

    `note_length` pads the letters with prose, to about that many characters on average, and changes nothing else.
    A `tidy` hospital writes only whole letters: no addenda, and none that is empty or just a headline.
    With a `second_language`, some patients get their letters in that.
    Hospitals whose `first_id`s are at least `stays` apart share no id, and can serve as parts of a larger one.
    """
    if stays < 1:
        raise UserError("A made-up hospital needs at least one stay.")
    if years[0] > years[1]:
        raise UserError(f"A made-up hospital's first year ({years[0]}) cannot come after its last ({years[1]}).")
    wording = load_wording(language)
    rng, letters_rng, records_rng = np.random.default_rng([seed, first_id]).spawn(3)
    truth = (
        make_stays(stays, years, first_id, rng)
        .pipe(add_care, wording["vka"], wording["deidentified"], rng)
        .pipe(records.add_af_coding, rng)
        .pipe(choose_letters, without_letter, tidy, rng)
        .drop("progress")
    )
    letters = make_letters(truth, language, note_length, letters_rng)
    if second_language:
        others = truth.filter(pl.col("patient_id").rank("dense") % SECOND_LANGUAGE_EVERY == 0)
        letters = letters.update(make_letters(others, second_language, note_length, letters_rng), on="note_id")
    return Hospital(
        language,
        years,
        stays=truth,
        letters=letters,
        diagnoses=records.make_diagnoses(truth, background.diagnoses, records_rng),
        procedures=records.make_procedures(truth),
        labs=records.make_labs(truth, background.labs, records_rng),
        prescriptions=records.make_prescriptions(truth, background.prescriptions, records_rng),
    )
