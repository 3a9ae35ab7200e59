"""The risk factors, and the other conditions and events that decide an indicator."""

import polars as pl

from etl.text.extraction.drug_signs import is_late
from etl.text.fields.notes import Notes, about, affirmed, section, value

RISK_FACTORS = ("heart_failure", "hypertension", "diabetes", "stroke", "vascular_disease")


def condition_fields(notes: Notes) -> pl.DataFrame:
    coronary = about("vascular_disease") & (value == "coronary")
    # Late in a letter, what seems history is a story without a heading.
    of_others = (section == "social") | ((section == "history") & ~is_late(notes.parsed.lower))
    conditions = {name: about(name) for name in RISK_FACTORS} | {
        "structural_heart_disease": about("heart_failure", "cardiomyopathy") | coronary,
        "mechanical_valve": about("mechanical_valve"),
        "mitral_stenosis": about("mitral_stenosis"),
        "other_anticoagulant_indication": about("other_indication", "mitral_stenosis"),
        "died": about("died") & (value.is_not_null() | ~of_others),
        "hospice": about("hospice"),
    }
    return notes.having(**{name: test & affirmed for name, test in conditions.items()})
