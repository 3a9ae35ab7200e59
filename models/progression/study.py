"""From a source's patients to the study's tables."""

from typing import NamedTuple

import polars as pl
from polars import col

from etl.studies.progression.features import as_columns, count_missing
from etl.studies.progression.study import Patients
from models.progression.agreement import agreement
from models.progression.risk import LABELS, judge, risk_table, train_models


class Tables(NamedTuple):
    """In the mart, each is progression_NAME."""

    cohort: pl.DataFrame
    features: pl.DataFrame
    feature_summary: pl.DataFrame
    timeline: pl.DataFrame
    labels: pl.DataFrame
    agreement: pl.DataFrame
    models: pl.DataFrame
    risk: pl.DataFrame


def learn(patients: Patients, gold: pl.DataFrame, untrainable: list[str], learner: str, seed: int) -> Tables:
    cohort, features, timeline, silver, scores, has_letters = patients
    labels = silver.join(gold, on="patient_id", how="left", maintain_order="left")
    columns = {"coded": "from_codes"} | ({"enriched": "merged"} if has_letters else {})
    tables = {name: as_columns(features, column).drop("patient_id").to_numpy() for name, column in columns.items()}
    trainable = labels.select(pl.when(~col("patient_id").is_in(untrainable)).then(col(LABELS)).name.keep())
    models = train_models(tables, trainable, learner, seed)
    chosen = models[-1] if models else None
    importance = pl.Series(chosen.importance) if chosen and chosen.importance is not None else None
    summary = count_missing(features).with_columns(importance=pl.lit(importance).cast(pl.Float64))
    results = judge(models, scores, labels, list(columns)[-1], seed)
    return Tables(cohort, features, summary, timeline, labels, agreement(labels), results, risk_table(scores, chosen))
