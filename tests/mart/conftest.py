"""A mart built in memory from facts, so that SQL is tested apart from the reading of text."""

from datetime import date

import polars as pl
import pytest

import sql
from etl.settings import Settings
from etl.store.mart import build_mart
from etl.store.readings import NO_LETTERS, first_evidence
from etl.store.reviews import Reviews
from etl.store.warehouse import add_lists, connect, insert
from etl.text.reader import read_notes
from etl.text.rules import load_rules
from etl.workspace import Workspace
from jobs.reading import PREDICTIONS

STAY = {"age": 60, "sex": "M", "cardiology": True, "discharge_date": date(2021, 3, 15), "af_label": True}


@pytest.fixture(scope="session")
def mart(tmp_path_factory):
    notes, mentions = read_notes(NO_LETTERS, load_rules("nl"))
    silent = {name: False if dtype == pl.Boolean else None for name, dtype in notes.schema.items()}
    key = {"language": pl.lit("nl"), "part": pl.lit("p")}

    def build(stays, **cohort_settings):
        """Each stay has columns of core.stays, and `notes` (what each says), `codes`, `procedures` and `labs`."""
        con = connect()
        con.execute(sql.query("schema") + "SET search_path = 'main,mart'")
        add_lists(con)
        con.execute("INSERT INTO state.sources (source, language) VALUES ('s', 'nl')")
        tables = {name: [] for name in ("stays", "notes", "diagnoses", "procedures", "labs")}
        readings = []
        for stay_id, given in stays.items():
            stay = STAY | {"source": "s", "stay_id": stay_id, "patient_id": stay_id} | given
            ids = {name: stay[name] for name in ("source", "stay_id", "patient_id")}
            for position, said in enumerate(stay.pop("notes", [{}]), 1):
                note = f"{stay_id}/{position}"
                tables["notes"].append(ids | {"note_id": note, "text_hash": note, "position": position})
                readings.append(silent | said | {"note_id": note})
            for table, name in (("diagnoses", "codes"), ("procedures", "procedures")):
                version = stay.get("icd", 10)
                tables[table] += [ids | {"code": code, "icd_version": version} for code in stay.pop(name, "").split()]
            tables["labs"] += [ids | {"test": "creatinine"} | lab for lab in stay.pop("labs", [])]
            stay.pop("icd", None)
            tables["stays"].append(stay | dict.fromkeys(["admitted_at", "discharged_at"], stay["discharge_date"]))
        for name, rows in tables.items():
            if rows:
                insert(con, f"core.{name}", pl.DataFrame(rows, infer_schema_length=None))
        inputs = {
            "readings": pl.DataFrame(readings, schema=notes.schema)
            .rename({"note_id": "text_hash"})
            .with_columns(**key),
            "evidence": first_evidence(mentions).rename({"note_id": "text_hash"}).with_columns(**key),
            "predictions": pl.DataFrame(schema=PREDICTIONS),
            "decisions": Reviews(Workspace(tmp_path_factory.getbasetemp())).decisions(),
        }
        build_mart(con, Settings(sources={"s": {"input": ".", "language": "nl"}}, cohort=cohort_settings), 1, inputs)
        return con

    return build
