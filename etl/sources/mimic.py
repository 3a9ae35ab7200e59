"""MIMIC-IV and MIMIC-IV-Note, as PhysioNet ships them."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl

import sql
from etl.errors import UserError
from etl.settings import Source
from etl.sources.adapter import Understood, insert_rows
from etl.sources.dates import dates
from etl.sources.headers import positions
from etl.sources.long_tables import drugs_query
from etl.sources.rows import csv_dialect, csv_rows
from etl.sources.tables import read_batches, unreadable_files
from etl.sources.values import refuse_blanks
from etl.sources.volume import TABLES as TARGETS
from etl.store.warehouse import Connection

ID, TEXT, TIME, WHOLE = "VARCHAR", "VARCHAR", "TIMESTAMP", "INTEGER"
STAY = {"subject_id": ID, "hadm_id": ID}
OUR_NAMES = {"subject_id": "patient_id", "hadm_id": "stay_id", "starttime": "recorded_at", "charttime": "recorded_at"}
OUR_NAMES |= {"chartdate": "recorded_at"}
OPTIONAL = ("dod", "seq_num", "value", "comments")
NOTE_COLUMNS = {"note_id": (), "subject_id": (), "hadm_id": (), "text": (), "note_seq": (), "charttime": ()}


class Table(NamedTuple):
    file: str
    columns: dict[str, str]
    query: str
    required: bool = True
    condition: str = "true"


PATIENT = {
    "subject_id": ID,
    "gender": TEXT,
    "anchor_age": WHOLE,
    "anchor_year": WHOLE,
    "anchor_year_group": TEXT,
    "dod": "DATE",
}
ADMISSION = STAY | {"admittime": TIME, "dischtime": TIME, "discharge_location": TEXT, "hospital_expire_flag": WHOLE}
SERVICE = STAY | {"transfertime": TIME, "curr_service": TEXT}
CODE = STAY | {"icd_code": TEXT, "icd_version": WHOLE}
ORDER = STAY | {"starttime": TIME, "drug": TEXT}
RESULT = STAY | {"itemid": WHOLE, "charttime": TIME, "valuenum": "DOUBLE", "value": TEXT, "comments": TEXT}
RECORD = {"subject_id": ID, "chartdate": TIME, "result_name": TEXT, "result_value": TEXT}
A_LISTED_DRUG = "regexp_matches(lower(drug), getvariable('drug_names'))"  # The rest need not be held in memory.
TABLES = {
    "patients": Table("patients", PATIENT, "mimic_patients"),
    "admissions": Table("admissions", ADMISSION, "mimic_admissions"),
    "services": Table("services", SERVICE, "mimic_services"),
    "diagnoses": Table("diagnoses_icd", CODE | {"seq_num": WHOLE}, "mimic_diagnoses"),
    "procedures": Table("procedures_icd", CODE, "mimic_procedures", required=False),
    "medications": Table("prescriptions", ORDER, "medications", required=False, condition=A_LISTED_DRUG),
    "labs": Table("labevents", RESULT, "mimic_labs", required=False),
    "weights": Table("omr", RECORD, "mimic_weights", required=False),
}


class Mimic:
    stays_query, lists_stays = "core/mimic_stays", True

    def __init__(self, source: Source) -> None:
        self.source = source

    def paths(self) -> dict[str, Path | None]:
        return {"letters": notes_file(self.source)} | {role: table_file(self.source, TABLES[role]) for role in TABLES}

    def letter_batches(self, path: Path, understood: Understood) -> Iterator[pl.DataFrame]:
        for batch in read_batches(path, NOTE_COLUMNS, ("note_id", "subject_id", "hadm_id", "text"), "utf-8-sig"):
            refuse_blanks(path, batch, "note_id")
            yield batch

    def letter_rows(self, path: Path, table: pl.DataFrame, understood: Understood) -> pl.DataFrame:
        return table.select(
            "note_id",
            row_number="row",
            has_own_id=True,
            patient_id="subject_id",
            stay_id="hadm_id",
            written_at=dates(path, table, "charttime", day_first=False) if "charttime" in table.columns else None,
            sequence=pl.col("note_seq").cast(pl.Int64, strict=False) if "note_seq" in table.columns else None,
        )

    def load_table(self, con: Connection, role: str, path: Path, understood: Understood) -> None:
        """Dialect and types are stated: sniffing them from the first rows goes wrong further down."""
        table = TABLES[role]
        wanted, required = dict.fromkeys(table.columns, ()), [name for name in table.columns if name not in OPTIONAL]
        with unreadable_files(path), closing(csv_rows(path, csv_dialect(path, wanted, required, "utf-8-sig"))) as rows:
            header_row, header = next(rows, (0, []))
        names = {at: name for name, at in positions(path, header, wanted, required).items()}
        columns = {
            names.get(at, f"unused_{at}"): table.columns.get(names.get(at, ""), "VARCHAR") for at in range(len(header))
        }
        cells = (
            f"{name if name in columns else f'NULL::{kind}'} AS {OUR_NAMES.get(name, name)}"
            for name, kind in table.columns.items()
        )
        select = drugs_query(role) if role == "medications" else sql.query(f"sources/{table.query}")
        query = f"""
            WITH file_rows AS (
                SELECT {", ".join(cells)}
                FROM read_csv($path, columns = $columns, skip = $title_rows, header = true, auto_detect = false,
                              delim = ',', quote = '"', escape = '"', hive_partitioning = false)
                WHERE {table.condition}
            ) FROM ({select})
        """
        literal_path = re.sub(r"([\[*?])", r"[\1]", str(path))
        try:
            con.execute(
                insert_rows(TARGETS[role], query),
                {"path": literal_path, "columns": columns, "title_rows": header_row - 1},
            )
        except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException) as error:
            raise explained(path, error) from None


def locate(folder: Path, module: str, name: str) -> Path | None:
    """In the release's folder or the module's, packed or not. Some unpackers put a file in a folder of its name."""
    names = (f"{name}.csv.gz", f"{name}.csv", f"{name}.csv/{name}.csv")
    found = [path for parent in (folder / module, folder) for name in names if (path := parent / name).is_file()]
    return max(found, key=lambda path: path.stat().st_mtime_ns, default=None)


def table_file(source: Source, table: Table) -> Path | None:
    path = locate(source.input, "hosp", table.file)
    if path is None and table.required:
        raise UserError(
            f"{source.input}: no {table.file}.csv.gz here or in hosp/. Give a MIMIC-IV release's folder as --input."
        )
    return path


def notes_file(source: Source) -> Path | None:
    if source.notes is None:
        return locate(source.input, "note", "discharge")
    path = source.notes if source.notes.is_file() else locate(source.notes, "note", "discharge")
    if path is None:
        raise UserError(
            f"{source.notes}: no discharge.csv.gz here or in note/. Give MIMIC-IV-Note's folder as --notes."
        )
    return path


def explained(path: Path, error: duckdb.Error) -> Exception:
    """DuckDB's message quotes the row, so only the place is taken from it."""
    message = str(error)
    if isinstance(error, duckdb.IOException):
        cut = UserError(f"{path}: the gzip file is cut off or damaged. Download it again.")
        return cut if "gzip" in message.lower() else error
    line = re.search(r"CSV Error on Line: (\d+)", message)
    column = re.search(r'^Error when converting column "(\w+)"', message, re.MULTILINE)
    place = f"{path}{f', row {line[1]}' if line else ''}{f', column {column[1]}' if column else ''}"
    cause = "the value is not of the column's type" if column else "the row is cut off, or is not MIMIC's CSV"
    return UserError(f"{place}: {cause}. Use the file as PhysioNet ships it, and check it against SHA256SUMS.txt.")
