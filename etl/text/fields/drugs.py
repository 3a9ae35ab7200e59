"""What the patient takes at the end of the episode, and why an anticoagulant is withheld."""

import polars as pl

from etl.text.extraction.drugs import ANTIARRHYTHMICS, ORAL_ANTICOAGULANTS
from etl.text.fields.notes import Notes, about, affirmed

REASONS = ("appendage_closure", "refusal", "contraindication")


def drug_fields(notes: Notes) -> pl.DataFrame:
    status, oral, antiarrhythmic = pl.col("status"), about(*ORAL_ANTICOAGULANTS), about(*ANTIARRHYTHMICS)
    active, addressed = status == "active", ~status.is_in(["considered", "earlier", "allergy"])
    listed, treated = pl.lit(notes.numbers.is_in(notes.parsed.drug_lists.implode())), pl.col("anticoagulant")
    return notes.having(
        anticoagulant=oral & active,
        anticoagulant_addressed=oral & addressed,
        anticoagulant_conflict=pl.col("contradicted"),
        antiarrhythmic=antiarrhythmic & active,
        class_ic=about("class_ic") & active,
        antiarrhythmic_addressed=antiarrhythmic & addressed,
        appendage_closure=about("appendage_closure") & affirmed,
        refusal=oral & (status == "refused"),
        contraindication=about("contraindication") & affirmed,
    ).select(
        treated,
        pl.col("anticoagulant_addressed") | listed,
        pl.col("anticoagulant_conflict") & ~treated,
        listed.alias("discharge_drugs_listed"),
        "antiarrhythmic",
        "class_ic",
        pl.col("antiarrhythmic_addressed") | listed,
        no_anticoagulant_reason=pl.when(~treated).then(
            pl.coalesce(pl.when(name).then(pl.lit(name)) for name in REASONS)
        ),
    )
