import polars as pl
import pytest
from polars import col

from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export, write_mimic

TABLES = ["patients", "admissions", "services", "diagnoses_icd", "procedures_icd", "prescriptions", "labevents"]


@pytest.fixture(scope="module")
def hospital():
    return make_hospital(600, "en", seed=3)


@pytest.fixture(scope="module")
def mimic(hospital, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mimic")
    write_mimic(hospital, folder)
    return folder


def read(folder, table):
    return pl.read_csv(folder / f"{table}.csv.gz", infer_schema=False)


@pytest.mark.parametrize("table", TABLES)
def test_tables_have_the_columns_of_the_real_ones(mimic, shared_data, table):
    assert read(mimic / "hosp", table).columns == read(shared_data / "mimic-iv-demo" / "hosp", table).columns


def test_diagnosis_codes_exist_in_both_versions(mimic, shared_data):
    used = read(mimic / "hosp", "diagnoses_icd")
    known = read(shared_data / "mimic-iv-demo" / "hosp", "d_icd_diagnoses")
    assert set(used["icd_version"]) == {"9", "10"}
    assert set(used.join(known, on=["icd_code", "icd_version"], how="anti")["icd_code"]) == set()


def test_the_anchors_give_back_age_and_period(hospital, mimic):
    years_on = col("admittime").str.head(4).cast(int) - col("anchor_year").cast(int)
    earliest = col("anchor_year_group").str.head(4).cast(int) + years_on
    stays = (
        read(mimic / "hosp", "admissions")
        .join(read(mimic / "hosp", "patients"), on="subject_id")
        .join(hospital.stays, left_on="hadm_id", right_on="stay_id")
    )
    assert stays.height == 600
    assert stays.select((col("anchor_age").cast(int) + years_on == col("age")).all()).item()
    assert stays.select(col("admission_date").dt.year().is_between(earliest, earliest + 2).all()).item()
    assert stays["admittime"].str.head(10).str.tail(5).equals(stays["admission_date"].dt.strftime("%m-%d"))
    assert stays["admittime"].min() > "2100"


def test_notes_arrive_whole(hospital, mimic):
    notes = read(mimic / "note", "discharge")
    assert notes["note_id"].is_unique().all()
    assert notes["text"].to_list() == hospital.letters["text"].to_list()


@pytest.mark.parametrize(("suffix", "reader"), [("csv", pl.read_csv), ("parquet", pl.read_parquet)])
def test_an_export_has_the_standard_columns_and_its_long_tables(hospital, tmp_path, suffix, reader):
    write_export(hospital, tmp_path / f"export.{suffix}", long_tables=True)
    assert {path.stem: " ".join(reader(path).columns) for path in tmp_path.iterdir()} == {
        "export": "note_id patient_id stay_id admission_date discharge_date birth_date age sex department text "
        "af_label icd_codes",
        "diagnoses": "patient_id date code",
        "labs": "patient_id date test value unit",
        "medications": "patient_id date drug",
    }
    export = reader(tmp_path / f"export.{suffix}")
    assert export["text"].to_list() == hospital.letters["text"].to_list()
    assert export["icd_codes"].str.contains("I48.", literal=True).cast(int).to_list() == export["af_label"].to_list()
