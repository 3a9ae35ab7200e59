"""Writes a made-up hospital as the files that a real one would hand over."""

from datetime import date
from pathlib import Path

import polars as pl
from polars import col

from etl.synthetic.hospital import Hospital
from etl.synthetic.mimic import mimic_tables
from etl.synthetic.phrases import load_wording

DOTTED_CODE = col("code").str.replace(r"^(...)(.+)", "$1.$2")


def write_mimic(hospital: Hospital, folder: Path, icd9_before: date | None = None) -> None:
    """Write hosp/ and note/, as PhysioNet ships them."""
    for name, table in mimic_tables(hospital, icd9_before).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        table.write_csv(folder / name, compression="gzip")


def write_export(hospital: Hospital, path: Path, long_tables: bool = False) -> None:
    """Write one row a letter, as Parquet or CSV by the extension.

    With `long_tables`, files named diagnoses, labs and medications are written beside it, in the same format.
    """
    tables = {path: export_table(hospital)}
    if long_tables:
        tables |= {
            path.with_stem("diagnoses"): hospital.diagnoses.select("patient_id", "date", DOTTED_CODE),
            path.with_stem("labs"): hospital.labs.select("patient_id", "date", "test", "value", "unit"),
            path.with_stem("medications"): hospital.prescriptions.select("patient_id", "date", "drug"),
        }
    path.parent.mkdir(parents=True, exist_ok=True)
    for target, table in tables.items():
        if path.suffix == ".parquet":
            table.write_parquet(target)
        else:
            table.write_csv(target)


def export_table(hospital: Hospital) -> pl.DataFrame:
    """The standard columns of an export. Stays that are not coded yet have no `af_label` and no `icd_codes`."""
    codes = hospital.diagnoses.group_by("stay_id").agg(icd_codes=DOTTED_CODE.str.join(";"))
    stays = hospital.stays.join(codes, on="stay_id", how="left")
    letters = hospital.letters.select("note_id", "stay_id", "text").join(stays, on="stay_id", maintain_order="left")
    return letters.select(
        *["note_id", "patient_id", "stay_id", "admission_date", "discharge_date", "birth_date", "age", "sex"],
        col("department").replace(load_wording(hospital.language)["department_name"]),
        "text",
        af_label=col("af_coded").cast(int),
        icd_codes="icd_codes",
    )
