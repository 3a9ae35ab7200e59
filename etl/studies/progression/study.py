"""One source's cohort, features, labels and clinical scores."""

from typing import NamedTuple

import polars as pl
from polars import col

import sql
from etl.concepts.tables import code_table
from etl.progress import log
from etl.store.mart import SCRATCH, VIEW, run_steps
from etl.store.warehouse import Connection, registered, set_variables
from etl.studies.progression.cohort import onset_cohort
from etl.studies.progression.definitions import feature_concepts
from etl.studies.progression.features import as_columns, make_features
from etl.studies.progression.letters import StudyReader
from etl.studies.progression.timeline import FIRST_DAY, make_timeline, silver_labels

CODE_STEPS = (
    ("findings/stay_records", VIEW),
    ("findings/code_concepts", SCRATCH),
    ("findings/coded_concepts", SCRATCH),
)
SCORE_STEPS = (("studies/risk_factors", VIEW), ("findings/score_points", VIEW))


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
    con.register("list_codes", codes.rename({"prefix": "prefixes"}).to_arrow())
    run_steps(con, CODE_STEPS)
    set_variables(con, source=source, first_day=FIRST_DAY)
    run_steps(con, [("studies/onsets", SCRATCH)])
    onsets, letters = con.table("onsets").pl(), con.sql(sql.query("studies/study_letters")).pl()
    log.info("%s: %s patients have an AF code", source, f"{onsets.height:,}")
    baseline, early_rhythms = reader.read(letters.filter("baseline"), feature_concepts())
    cohort = onset_cohort(onsets, early_rhythms)
    patients = onsets.filter(cohort["included"])

    features = make_features(patients, con.sql(sql.query("studies/coded_facts")).pl(), baseline)

    letters = letters.join(patients, on="patient_id", how="semi", maintain_order="left")
    _, later_rhythms = reader.read(letters.filter(~col("baseline")), [])
    timeline = make_timeline(letters, pl.concat([early_rhythms, later_rhythms]))
    labels, scores = silver_labels(patients, timeline), clinical_scores(con, features)
    return Patients(cohort, features, timeline, labels, scores, not baseline.notes.is_empty())


def clinical_scores(con: Connection, features: pl.DataFrame) -> pl.DataFrame:
    """In the patients' order."""
    merged = as_columns(features, "merged")
    with registered(con, "merged_features", merged):
        run_steps(con, SCORE_STEPS)
        scores = con.sql(sql.query("studies/clinical_scores")).pl()
    return merged.select("patient_id").join(scores, on="patient_id", maintain_order="left")
