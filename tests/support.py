"""Tiny sources to load, and a way to read what was published."""

import csv
import gzip
import io
import itertools
import os
import time
from collections import defaultdict

import duckdb
import polars as pl

TICKS = itertools.count()


def write_rows(path, rows, encoding="utf-8", **dialect):
    """Each file is written later than the one before, however coarse the clock is."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    data = text.getvalue().encode(encoding)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    moment = time.time_ns() + next(TICKS) * 1000
    os.utime(path, ns=(moment, moment))
    return path


def letters(count, start=0, **columns):
    return [
        {"note_id": f"n{number}", "text": f"Opname nummer {number} voor VKF. CHA2DS2-VASc 3.", **columns}
        for number in range(start, start + count)
    ]


def configure(home, text):
    home.mkdir(exist_ok=True)
    (home / "afqi.toml").write_text(text, encoding="utf-8")


def configure_export(home, path, more=""):
    configure(home, f"[sources.jessa]\ninput = '{path}'\n{more}")


def published(home, table):
    return pl.read_parquet(home / "published" / f"{table}.parquet")


def by_stay(home, table, column):
    return dict(published(home, table).select("stay_id", column).iter_rows())


def total(home, indicator, population="all"):
    rows = published(home, "qi_proportions")
    return rows.filter(indicator=indicator, population=population, period_type="all", dimension="all").row(named=True)


RESULT_TABLES = ("cohort", "af_flags", "scores", "score_evidence", "qi_stays", "qi_proportions", "qi_monthly",
                 "score_distribution", "coding_audit", "findings", "patients", "care_gaps")  # fmt: skip


def results(home, read=published):
    """Everything that two runs on the same input must agree on."""
    return {table: sorted(map(repr, read(home, table).drop("run_id").iter_rows())) for table in RESULT_TABLES}


def every_table(home):
    """Of each Parquet file, which the DuckDB file must equal. All but those that tell the time."""
    tables = {}
    with duckdb.connect(home / "published" / "afqi.duckdb", read_only=True) as con:
        for path in (home / "published").glob("*.parquet"):
            tables[path.stem] = sorted(map(repr, pl.read_parquet(path).rows()))
            assert tables[path.stem] == sorted(map(repr, con.table(path.stem).fetchall())), path.stem
    for name in ("review_reasons", "derived_findings", "stay_summary"):
        tables[name] = sorted(map(repr, pl.read_parquet(home / "snapshot" / f"{name}.parquet").rows()))
    return {name: rows for name, rows in tables.items() if name not in ("runs", "qi_history", "data_checks")}


def write_tiny_mimic(folder, stays, suffix=".csv.gz"):
    """Each stay is a dict; what it leaves out is that of an adult with no AF, service or note."""
    defaults = {"age": 70, "admitted": "2140-03-01", "services": [], "codes": [("I10", 10)], "notes": []}
    stays = [defaults | {"hadm_id": str(at), "subject_id": str(100 + at)} | stay for at, stay in enumerate(stays)]
    tables = defaultdict(list)
    for stay in stays:
        ids, day = {"subject_id": stay["subject_id"], "hadm_id": stay["hadm_id"]}, stay["admitted"]
        anchor = {"anchor_age": stay["age"], "anchor_year": 2140, "anchor_year_group": "2011 - 2013"}
        tables["hosp/patients"].append({"subject_id": stay["subject_id"], "gender": "F", **anchor})
        times = {"admittime": f"{day} 08:00:00", "dischtime": f"{day} 20:00:00"}
        tables["hosp/admissions"].append(ids | times | {"discharge_location": "HOME", "hospital_expire_flag": 0})
        for hour, service in enumerate(stay["services"], 10):
            tables["hosp/services"].append(ids | {"transfertime": f"{day} {hour}:00:00", "curr_service": service})
        for code, version in stay["codes"]:
            tables["hosp/diagnoses_icd"].append(ids | {"icd_code": code, "icd_version": version})
        for at, text in enumerate(stay["notes"]):
            note = {"note_id": f"{stay['hadm_id']}-DS-{at}", "note_seq": at, "charttime": f"{day} 00:00:00"}
            tables["note/discharge"].append(
                ids | note | {"hadm_id": stay.get("note_stay", stay["hadm_id"]), "text": text}
            )
    no_service = [{"subject_id": "0", "hadm_id": "none", "transfertime": "", "curr_service": "MED"}]
    for name, table in ({"hosp/services": no_service} | tables).items():
        write_rows(folder / f"{name}{suffix}", table, lineterminator="\n")
    return folder
