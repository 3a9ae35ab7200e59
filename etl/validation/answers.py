"""An auditor's answers as the claims that a reader would have made."""

import json
from collections.abc import Mapping

import polars as pl

from etl.store.snapshot import STAY
from etl.validation.questions import AUDIT_TICKS

# One answer stands for all the findings that the machine derives it from. The first of them gets its value.
STANDS_FOR = {
    "structural_heart_disease": ("cardiomyopathy", "coronary_disease"),
    "other_anticoagulant_indication": ("other_indication", "rhythm_procedure", "prosthetic_valve", "thrombophilia"),
    "hypertrophic_or_amyloid": ("hypertrophic_cardiomyopathy", "cardiac_amyloidosis"),
    "only_chronic": ("af_subtype",),
    "ablation_offered": ("ablation_offered", "ablation"),
    "blood_pressure": ("blood_pressure", "systolic_pressure"),
    "obesity": ("obesity", "bmi"),
    "va": ("stated_va",),
}
# Answers of format 1 lack these questions, so they say nothing of these indicators.
NEEDS_QUESTION = {
    **dict.fromkeys(["doac_dose_as_labelled", "doac_with_valve"], "anticoagulant_drug"),
    "needless_antiplatelet": "antiplatelet",
    "ablation_offered": "ablation_offered",
    "risk_factors_assessed": "smoking",
}


def audited_claims(claims: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """The auditors' reading in place of the rules' and the models'. Codes and records stay as they are."""
    is_read = pl.col("origin").is_in(["text", "model"])
    with_event = set(claims.filter(is_read, finding="coronary_event", value="true").select(STAY).rows())
    rows = [
        (source, stay_id, finding, value)
        for source, stay_id, answers in items.select(*STAY, "answers").iter_rows()
        for finding, value in as_findings(json.loads(answers), (source, stay_id) in with_event).items()
    ]
    answered = pl.DataFrame(rows, dict.fromkeys([*STAY, "finding", "value"], pl.String), orient="row")
    others = [claims.remove(is_read), claims.filter(is_read).join(answered, on=[*STAY, "finding"], how="anti")]
    number = pl.col("value").cast(pl.Float64, strict=False)
    read = answered.drop_nulls("value").with_columns(number=number, origin=pl.lit("text"), admitted=True)
    return pl.concat([*others, read], how="diagonal")


def as_findings(answers: Mapping[str, str], machine_read_event: bool) -> dict[str, str | None]:
    """None where the letters do not say, which is also what an empty box means."""
    given: dict[str, str | None] = {}
    for name, answer in answers.items():
        first, *others = STANDS_FOR.get(name, [name])
        is_silence = answer == "none" or (name in AUDIT_TICKS and answer == "false")
        given |= dict.fromkeys(others) | {first: None if is_silence else answer}
    va = given["stated_va"]
    given |= {"score": given["score"] or (va and "va"), "stated_va": None if va == "blank" else va}
    if given["af"] != "true":
        given["af_type"] = None
    if given["class_ic"]:
        given["antiarrhythmic"] = "true"
    if given.get("creatinine"):
        given["creatinine_measured"] = "true"
    if given.get("af_subtype"):
        given["af_subtype"] = "chronic"
    if machine_read_event and "recent_coronary_event" in answers:  # Silence would leave the machine's date standing.
        given["recent_coronary_event"] = answers["recent_coronary_event"]
    return given
