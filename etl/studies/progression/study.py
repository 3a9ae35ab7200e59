"""One source's cohort, features, labels and clinical scores."""

from typing import NamedTuple

import polars as pl
from polars import col

from etl.concepts.tables import code_table
from etl.mart.runner import Runner
from etl.progress import log
from etl.store.warehouse import Connection
from etl.studies.progression.cohort import onset_cohort
from etl.studies.progression.definitions import feature_concepts
from etl.studies.progression.features import as_columns, make_features
from etl.studies.progression.letters import StudyReader
from etl.studies.progression.timeline import FIRST_DAY, make_timeline, silver_labels


class Patients(NamedTuple):
    """What is known before anything is learned."""

    cohort: pl.DataFrame
    features: pl.DataFrame
    timeline: pl.DataFrame
    labels: pl.DataFrame
    scores: pl.DataFrame
    has_letters: bool


def study_source(con: Connection, source: str, reader: StudyReader) -> Patients:
    codes = code_table(reader.rules.library, {"af", *feature_concepts()} & set(reader.rules.library.concepts))
    runner = Runner(con, {"list_codes": codes}, source=source, first_day=FIRST_DAY)
    onsets, letters = runner.frame("onsets"), runner.frame("study_letters")
    log.info("%s: %s patients have an AF code", source, f"{onsets.height:,}")
    baseline, early_rhythms = reader.read(letters.filter("baseline"), feature_concepts())
    cohort = onset_cohort(onsets, early_rhythms)
    patients = onsets.filter(cohort["included"])

    features = make_features(patients, runner.frame("coded_facts"), baseline)

    letters = letters.join(patients, on="patient_id", how="semi", maintain_order="left")
    _, later_rhythms = reader.read(letters.filter(~col("baseline")), [])
    timeline = make_timeline(letters, pl.concat([early_rhythms, later_rhythms]))
    labels, scores = silver_labels(patients, timeline), clinical_scores(runner, features)
    return Patients(cohort, features, timeline, labels, scores, not baseline.notes.is_empty())


def clinical_scores(runner: Runner, features: pl.DataFrame) -> pl.DataFrame:
    """In the patients' order."""
    merged = as_columns(features, "merged")
    runner.give(merged_features=merged)
    runner.give(risk_factors=runner.frame("onset_risk_factors"))
    scores = runner.frame("clinical_scores")
    return merged.select("patient_id").join(scores, on="patient_id", maintain_order="left")
