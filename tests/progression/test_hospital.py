"""The whole study on a fictional Spanish hospital, whose signal is only in the text."""

from dataclasses import replace

import polars as pl
import pytest
from polars import col
from polars.testing import assert_frame_equal

from etl.publish.catalogue import description_of
from etl.studies.progression.features import as_columns
from etl.synthetic.follow_up import gold_labels, make_follow_up
from etl.synthetic.writers import write_export
from jobs.progression.summary import describe
from models.progression.risk import SCORES, judge, risk_table, train_models
from models.progression.study import Tables
from tests.support import published

HOSPITAL = make_follow_up(400, "es")


def load(afqi_at, home, hospital, folder):
    write_export(hospital, folder / "letters.csv", long_tables=True)
    tables = [f"--{name}={folder / name}.csv" for name in ("diagnoses", "labs", "medications")]
    afqi_at(home, "build-cohort", "--source=notes", "--language=es", f"--input={folder / 'letters.csv'}", *tables)


@pytest.fixture(scope="module")
def studied(tmp_path_factory, afqi_at):
    folder = tmp_path_factory.mktemp("hospital")
    load(afqi_at, folder / "home", HOSPITAL, folder)
    gold_labels(HOSPITAL).write_csv(folder / "gold.csv")
    afqi_at(folder / "home", "progression", "--gold", folder / "gold.csv")
    return folder / "home"


def result(home, features, labels, model="xgboost"):
    rows = published(home, "progression_models").filter(model=model, features=features, judged_on=labels)
    return rows.filter(col("trained_on").is_in([labels, "none"])).row(0, named=True)


def test_cohort_and_silver_labels_are_the_planted_ones(studied):
    new = HOSPITAL.stays.filter(col("visit").is_in([0, 2, 3]), onset="new")
    seen = col("report").is_in(["episode", "sinus", "other_ecg"]).any()
    planted = new.group_by("patient_id").agg(silver=pl.when(seen).then((col("report") == "episode").any()))
    labels = published(studied, "progression_labels").select("patient_id", "silver")
    assert_frame_equal(labels, planted.cast({"silver": pl.Int32}), check_row_order=False)


@pytest.mark.parametrize("labels", ["silver", "gold"])
def test_the_text_gives_the_signal_and_the_codes_do_not(studied, labels):
    enriched, coded = result(studied, "enriched", labels), result(studied, "coded", labels)
    assert enriched["auc"] > 0.72 and enriched["mcc_low"] > 0.2
    assert coded["auc_low"] < 0.5 and coded["mcc_low"] < 0
    for score in ("cha2ds2_vasc", "hatch", "apple"):
        assert result(studied, "enriched", labels, score)["auc"] < enriched["auc_low"]
    assert published(studied, "progression_feature_summary").sort("importance")["feature"][-1] == "la_size"


def test_every_published_column_is_described_and_every_key_holds(studied):
    for name in Tables._fields:
        rows, description = published(studied, f"progression_{name}"), description_of(f"progression_{name}")
        assert [column for column in rows.columns if not description.comment(column)] == []
        assert rows.select(description.key).drop_nulls().n_unique() == rows.height


def test_silver_agrees_with_gold_but_for_unseen_episodes(studied):
    agreement = dict(published(studied, "progression_agreement").select("measure", "estimate").iter_rows())
    assert agreement["specificity"] == 1
    assert 0.85 < agreement["sensitivity"] < 1


def test_shuffled_labels_give_no_signal_and_a_warning(studied):
    tables = Tables(*(published(studied, f"progression_{name}") for name in Tables._fields))
    table = as_columns(tables.features, "merged").drop("patient_id").to_numpy()
    shuffled = tables.labels.select(col("silver").shuffle(1), gold=pl.lit(None, pl.Int32))
    (model,) = train_models({"enriched": table}, shuffled, "xgboost", 0)
    scores = tables.risk.select("patient_id", *SCORES.values())
    results = judge([model], scores, shuffled, "enriched", 0)
    assert results["auc_low"][0] < 0.5 and results["mcc_low"][0] < 0
    warning = "not shown to be better than chance"
    assert warning in describe("notes", tables._replace(models=results, risk=risk_table(scores, model)), 0)
    assert warning not in describe("notes", tables, 0)


def test_all_that_follows_onset_moves_no_feature_and_no_risk(studied, afqi_at, home, tmp_path):
    at_onset = col("stay_id").is_in(HOSPITAL.stays.filter(visit=0)["stay_id"].implode())
    tables = ("stays", "letters", "diagnoses", "labs", "prescriptions")
    load(
        afqi_at,
        home,
        replace(HOSPITAL, **{name: getattr(HOSPITAL, name).filter(at_onset) for name in tables}),
        tmp_path,
    )
    afqi_at(home, "progression", "--gold", studied.parent / "gold.csv")
    for table in ("progression_cohort", "progression_features", "progression_risk"):
        assert_frame_equal(published(home, table), published(studied, table), check_exact=True)
    assert published(home, "progression_risk")["risk"].null_count() == 0
