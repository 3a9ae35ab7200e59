"""What the study found in one source, and what it could not do, in words."""

from collections.abc import Iterator

import polars as pl

from etl.studies.progression.cohort import EXCLUSIONS
from etl.studies.progression.timeline import FIRST_DAY, LAST_DAY
from models.evaluation.card import table
from models.evaluation.metrics import show
from models.progression.risk import FIGURES, FOLDS, LEAST_OF_EACH, LEAST_PATIENTS
from models.progression.study import Tables

NAMES = {"xgboost": "XGBoost", "tabpfn": "TabPFN v2", "cha2ds2_vasc": "CHA2DS2-VASc 2+", "hatch": "HATCH 2+"}
NAMES |= {"apple": "APPLE 2+"}
TOP_FEATURES = 5


def describe(source: str, tables: Tables, gold_given: int) -> str:
    parts = [describe_cohort(source, tables.cohort)]
    if tables.labels.height:
        parts += [describe_features(tables), describe_labels(tables, gold_given), describe_models(tables)]
    return "\n\n".join("\n".join(lines) for lines in parts)


def describe_cohort(source: str, cohort: pl.DataFrame) -> Iterator[str]:
    included = cohort.filter("included")
    if cohort.is_empty():
        yield f"{source}: no patient has coded AF, so there is no onset cohort. It takes AF codes or an `af_label`."
        return
    yield f"{source}: {included.height:,} of {cohort.height:,} patients with coded AF are in the onset cohort."
    for name, reason in EXCLUSIONS.items():
        if count := (cohort["exclusion"] == name).sum():
            yield f"{count:>9,} left out: {reason}"
    if included["confirmed"].null_count():
        yield "With no letters, the cohort rests on codes alone: neither the AF nor its being new is confirmed."


def describe_features(tables: Tables) -> Iterator[str]:
    features = tables.features
    before, after = (features[column].null_count() / features.height for column in ("from_codes", "merged"))
    with_text = f", and {after:.0%} with the letters" if features["from_text"].count() else ""
    yield f"Features: {tables.feature_summary.height}. Unknown values: {before:.0%} in coded data{with_text}."


def describe_labels(tables: Tables, gold_given: int) -> Iterator[str]:
    labels, silver = tables.labels, tables.labels["silver"]
    yield (
        f"Silver labels, from day {FIRST_DAY} to day {LAST_DAY}: {(silver == 1).sum():,} with a new episode, "
        f"{(silver == 0).sum():,} without, {silver.null_count():,} excluded as no letter gives the rhythm."
    )
    if not silver.count() and (again := labels["af_coded_again"].sum()):
        yield f"{again:,} were coded with AF again in that time. A code repeats an old diagnosis, so that is no label."
    if gold_given:
        yield f"Gold labels: {labels['gold'].count():,} of the file's {gold_given:,} are of patients in the cohort."
    if tables.agreement.height:
        rows = tables.agreement.select("measure", "estimate", "ci_low", "ci_high").iter_rows()
        figures = ", ".join(f"{name} {estimate(*ends)}" for name, *ends in rows)
        yield f"Silver against gold, on {tables.agreement['patients'][0]:,} patients: {figures}."


def describe_models(tables: Tables) -> Iterator[str]:
    for (kind,), rows in tables.models.group_by("judged_on", maintain_order=True):
        yield f"Judged on {kind} labels, with 95% intervals; models by {FOLDS}-fold cross-validation:"
        yield table(["Model", "Features", "Trained on", "Patients", "Accuracy", "MCC", "AUC"], model_rows(rows)) + "\n"
    used = tables.risk.row(0, named=True)
    if used["model"] is None:
        yield (
            f"No model was trained: that takes {LEAST_PATIENTS} labelled patients, with {LEAST_OF_EACH} of each label. "
            "The risk is empty; the clinical scores are there. Your own labels can be given with --gold."
        )
        return
    yield f"Each patient's risk: {NAMES[used['model']]} on {used['features']} features and {used['trained_on']} labels."
    own = tables.models.filter(
        model=used["model"], features=used["features"], trained_on=used["trained_on"], judged_on=used["trained_on"]
    )
    if own["auc_low"][0] <= 0.5:
        yield "This model is not shown to be better than chance. Do not rely on its risks."
    elif (ranked := tables.feature_summary.drop_nulls("importance").sort("importance", descending=True)).height:
        top = ranked.head(TOP_FEATURES).select("feature", "importance").iter_rows()
        yield f"It leans most on: {', '.join(f'{name} ({share:.0%})' for name, share in top)}."
    if used["model"] == "tabpfn":
        yield "Built with PriorLabs-TabPFN."


def model_rows(models: pl.DataFrame) -> Iterator[list[str]]:
    for row in models.iter_rows(named=True):
        figures = (estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in FIGURES)
        yield [NAMES[row["model"]], row["features"], row["trained_on"], f"{row['patients']:,}", *figures]


def estimate(value: float | None, low: float | None, high: float | None) -> str:
    return show({"value": value, "low": low, "high": high})
