"""The four steps for one source, each leaving its tables."""

from typing import NamedTuple

import polars as pl
from polars import col

import sql
from etl.progress import log
from etl.store.mart import SCRATCH, VIEW, run_steps
from etl.store.warehouse import Connection, registered, set_variables
from models.progression.cohort import onset_cohort
from models.progression.definitions import own_codes
from models.progression.features import as_columns, count_missing, make_features, text_concepts
from models.progression.gold import agreement
from models.progression.letters import StudyReader
from models.progression.risk import LABELS, judge, risk_table, train_models
from models.progression.timeline import FIRST_DAY, make_timeline, silver_labels

CODE_STEPS = (
    ("findings/stay_records", VIEW),
    ("findings/code_concepts", SCRATCH),
    ("findings/coded_concepts", SCRATCH),
)
SCORE_STEPS = (("studies/risk_factors", VIEW), ("findings/score_points", VIEW))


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


def find_coded_concepts(con: Connection) -> None:
    """As the night does, with the features' own codes added to its list. Once, for all sources."""
    codes = pl.concat([con.table("list_codes").pl(), own_codes()], how="diagonal_relaxed")
    con.register("list_codes", codes.to_arrow())
    run_steps(con, CODE_STEPS)


def study_source(
    con: Connection,
    source: str,
    reader: StudyReader,
    gold: pl.DataFrame,
    untrainable: list[str],
    learner: str,
    seed: int,
) -> Tables:
    set_variables(con, source=source, first_day=FIRST_DAY)
    run_steps(con, [("studies/onsets", SCRATCH)])
    onsets, letters = con.table("onsets").pl(), con.sql(sql.query("studies/study_letters")).pl()
    log.info("%s: %s patients have an AF code", source, f"{onsets.height:,}")
    baseline, early_rhythms = reader.read(letters.filter("baseline"), text_concepts())
    cohort = onset_cohort(onsets, early_rhythms)
    patients = onsets.filter(cohort["included"])

    features = make_features(patients, con.sql(sql.query("studies/coded_facts")).pl(), baseline)

    letters = letters.join(patients, on="patient_id", how="semi", maintain_order="left")
    _, later_rhythms = reader.read(letters.filter(~col("baseline")), [])
    timeline = make_timeline(letters, pl.concat([early_rhythms, later_rhythms]))
    labels = silver_labels(patients, timeline).join(gold, on="patient_id", how="left", maintain_order="left")

    columns = {"coded": "from_codes"} | ({"enriched": "merged"} if baseline.notes.height else {})
    tables = {name: as_columns(features, column).drop("patient_id").to_numpy() for name, column in columns.items()}
    trainable = labels.select(pl.when(~col("patient_id").is_in(untrainable)).then(col(LABELS)).name.keep())
    models = train_models(tables, trainable, learner, seed)
    chosen, scores = models[-1] if models else None, clinical_scores(con, features)
    importance = pl.Series(chosen.importance) if chosen and chosen.importance is not None else None
    return Tables(
        cohort,
        features,
        count_missing(features).with_columns(importance=pl.lit(importance).cast(pl.Float64)),
        timeline,
        labels,
        agreement(labels),
        judge(models, scores, labels, list(columns)[-1], seed),
        risk_table(scores, chosen),
    )


def clinical_scores(con: Connection, features: pl.DataFrame) -> pl.DataFrame:
    """In the patients' order."""
    merged = as_columns(features, "merged")
    with registered(con, "merged_features", merged):
        run_steps(con, SCORE_STEPS)
        scores = con.sql(sql.query("studies/clinical_scores")).pl()
    return merged.select("patient_id").join(scores, on="patient_id", maintain_order="left")
