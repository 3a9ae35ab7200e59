"""MIMIC-IV, from PhysioNet's files to the published cohort."""

import gzip

import duckdb
import polars as pl
import pytest

from tests.support import by_stay, configure, published, results, total, write_rows, write_tiny_mimic

AF = "Discharge Diagnosis:\nAtrial fibrillation, CHA2DS2-VASc 4.\n\nDischarge Medications:\n1. Warfarin 5 mg PO DAILY"
STAYS = [
    {"hadm_id": "icd9", "codes": [("42731  ", 9)]},
    {"hadm_id": "dotted", "codes": [("i48.0", 10)], "services": ["MED", "CMED", "CSURG", "CMED"]},
    {"hadm_id": "007", "codes": [("I480", 10), ("04280", 9)], "age": 72, "admitted": "2144-06-01"},
    {"hadm_id": "child", "age": 17, "notes": ["Seen for a fracture."]},
    {"hadm_id": "uncoded", "codes": [], "services": ["MED"]},
    {"hadm_id": "addendum", "codes": [("I4891", 10)], "notes": [AF, "The appointment has moved to Tuesday."]},
    {"hadm_id": "lost_note", "note_stay": "elsewhere", "notes": ["Labs:\n7,8,9\n\nPlan: apixaban"]},
    {"hadm_id": "empty", "notes": [" \n"]},
]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory, afqi_at):
    folder = tmp_path_factory.mktemp("mimic")
    afqi_at(folder / "home", "build-cohort", "--source", "mimic", "--input", write_tiny_mimic(folder / "in", STAYS))
    assert not (folder / "home" / "published").exists()
    afqi_at(folder / "home", "run")
    return folder / "home"


def test_the_public_demo(afqi, home, shared_data):
    said = afqi("build-cohort", "--source", "mimic", "--input", shared_data / "mimic-iv-demo").stdout
    afqi("run")
    cohort = published(home, "cohort")
    counts = cohort.height, cohort["cardiology"].sum(), cohort["af_coded"].sum()
    assert (*counts, cohort.filter("cardiology")["af_coded"].sum()) == (275, 56, 77, 24)
    assert "275 stays, 56 in cardiology; 77 coded AF, 24 of them" in said
    row = total(home, "score_documented", "cardiology")
    assert (row["denominator"], row["excluded"], row["proportion"]) == (0, 24, None)
    assert total(home, "creatinine_measured")["proportion"] > 0.9


def test_af_codes_of_both_versions_and_any_spelling(loaded):
    expected = dict.fromkeys(["icd9", "dotted", "007", "addendum"], True) | {"uncoded": None, "lost_note": False}
    assert by_stay(loaded, "cohort", "af_coded") == expected | {"empty": False}
    assert by_stay(loaded, "scores", "heart_failure")["007"] is False


def test_several_services_make_one_cardiology_stay(loaded):
    cohort = published(loaded, "cohort")
    assert cohort.filter("cardiology")["stay_id"].to_list() == ["dotted"]
    assert cohort["cardiology"].null_count() == 0


def test_age_and_period_follow_the_anchor(loaded):
    assert by_stay(loaded, "cohort", "age")["007"] == 76
    periods = published(loaded, "qi_proportions").select("period_type", "period").unique()
    assert set(periods.rows()) == {("all", "all"), ("window", "2011-2013"), ("window", "2014-2016")}
    assert published(loaded, "qi_monthly").is_empty()


def test_a_stay_without_a_note_is_not_undocumented(loaded):
    row = total(loaded, "score_documented")
    assert (row["numerator"], row["denominator"], row["excluded"]) == (1, 1, 3)
    assert by_stay(loaded, "af_flags", "af_text")["icd9"] is None
    assert by_stay(loaded, "scores", "anticoagulant")["addendum"] is True


def test_every_row_left_out_is_counted(loaded):
    steps = published(loaded, "cohort_attrition").filter((pl.col("removed") > 0) | (pl.col("step") == "loaded"))
    assert steps.select("unit", "step", "removed", "remaining").rows() == [
        ("stay", "loaded", 0, 8),
        ("stay", "under_18", 1, 7),
        ("note", "loaded", 0, 5),
        ("note", "no_stay", 1, 4),
        ("note", "stay_left_out", 1, 3),
        ("note", "empty", 1, 2),
    ]


def test_unpacked_files_give_the_same(loaded, afqi, home, tmp_path):
    folder = write_tiny_mimic(tmp_path / "in [v3.1]", STAYS, suffix=".csv")
    configure(home, f"[sources.mimic]\ninput = '{folder / 'hosp'}'\nnotes = '{folder}'")
    afqi("run")
    assert results(home) == results(loaded)


def test_an_i48_cohort_leaves_icd9_stays_out(afqi, home, tmp_path):
    configure(home, f"[sources.mimic]\ninput = '{write_tiny_mimic(tmp_path, STAYS)}'\n[cohort]\naf_codes = 'i48'")
    afqi("run")
    assert "icd9" not in by_stay(home, "cohort", "af_coded")
    assert published(home, "cohort_attrition").filter(step="coded_in_icd9")["removed"].item() == 1


def edited(edit):
    return lambda packed: gzip.compress(edit(gzip.decompress(packed)))


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("hosp/admissions", lambda packed: packed[:-20], "cut off"),
        ("hosp/patients", edited(lambda text: text.replace(b"anchor_age", b"age")), "no column named anchor_age"),
        ("hosp/patients", edited(lambda text: text.replace(b",17,", b",SECRET,")), "row 5, column anchor_age"),
        ("hosp/services", edited(lambda text: text + b"SECRET,1"), "row 7"),
        ("note/discharge", edited(lambda text: text + b'1,1,a,1,,"SECRET'), "ends inside a quoted field"),
        ("hosp/admissions", edited(lambda text: text + text.splitlines(True)[1]), "stay_id_unique"),
    ],
)
def test_a_damaged_file_is_named(afqi, home, tmp_path, file, damage, cause):
    path = write_tiny_mimic(tmp_path / "in", STAYS) / f"{file}.csv.gz"
    path.write_bytes(damage(path.read_bytes()))
    said = afqi("build-cohort", "--source", "mimic", "--input", tmp_path / "in", exit_code=1).stderr
    assert path.name in said and cause in said and "SECRET" not in said
    assert not (home / "afqi.toml").exists()


def test_weights_whole_blood_creatinine_and_results_without_a_number(afqi, home, tmp_path):
    folder, sample = write_tiny_mimic(tmp_path / "in", STAYS[:1]), {"subject_id": 100, "hadm_id": "icd9"}
    results = [
        (52024, "1.4", 1.4, ""),
        (51003, "", "", "<0.01.  Over 0.10 suggests infarction."),
        (51237, "___", "", ""),
    ]
    columns = ("itemid", "value", "valuenum", "comments")
    rows = [sample | {"charttime": "2140-03-01 09:00:00"} | dict(zip(columns, each, strict=True)) for each in results]
    write_rows(folder / "hosp" / "labevents.csv", rows, lineterminator="\n")
    record = {"subject_id": 100, "chartdate": "2140-02-01", "result_value": "132"}
    records = [record | {"result_name": name} for name in ("Weight (Lbs)", "Height (Inches)")]
    write_rows(folder / "hosp" / "omr.csv", records, lineterminator="\n")
    afqi("build-cohort", "--source", "mimic", "--input", folder)
    with duckdb.connect(home / "warehouse.duckdb") as con:
        labs = con.sql("SELECT test, round(value, 2) FROM core.labs ORDER BY test").fetchall()
    assert labs == [("creatinine", 1.4), ("troponin_t", 0.01), ("weight_kg", 59.87)]
