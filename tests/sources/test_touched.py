"""A load makes anew only the core rows of touched letters and stays, and they are what a whole rebuild gives."""

import random
from datetime import datetime
from functools import partial
from types import SimpleNamespace

import polars as pl
import pytest

import sql
from etl.settings import Source
from etl.sources import core, touched
from etl.sources.changes import Changes
from etl.sources.core import rebuild_core
from etl.store.warehouse import add_lists, connect, insert, set_variables, transaction

TABLES = ("notes", "notes_left_out", "stays", "stay_groups", "diagnoses", "procedures", "labs", "spellings")
DAYS = [datetime(2021, 3, day) for day in (1, 2, 9)]


def row_of(rng, file, number, is_letter):
    """Few ids, shared between kinds, so that rows relate in every way."""

    def some_id():
        return str(rng.randrange(150))

    stay = {
        "source": "s",
        "file": file,
        "row_number": number,
        "stay_id": some_id(),
        "patient_id": rng.choice([some_id(), some_id(), None]),
        "discharged_at": rng.choice(DAYS),
        "department": rng.choice(["Cardio", "CARDIO", None]),
        "groups": [{"name": "arts", "value": rng.choice(["a", "b"]) if file in ("a0.csv", "1.csv") else "B"}],
        "icd_codes": rng.choice(["I480", "I10 E119", None]),
        "weight_kg": rng.choice([70.0, None]),
    }
    letter = {
        "note_id": some_id(),
        "has_own_id": rng.random() < 0.6,
        "stay_id": rng.choice([stay["stay_id"], None]) if stay["patient_id"] else stay["stay_id"],
        "written_at": rng.choice([*DAYS, None]),
        "note_type": rng.choice([None, None, "consultation", "other", "discharge"]),
        "note_status": rng.choice([None, None, "draft", "cancelled"]),
        "text_hash": rng.choice("xyz"),
        "delivered_length": 100,
        "modified_ns": number,
        "retired": False,
    }
    return stay | letter if is_letter else stay


def rebuilt(con, lists_stays):
    source = Source(name="s", input=".", language="nl", groups=["arts"])
    adapter = SimpleNamespace(lists_stays=lists_stays, stays_query="core/export_stays")
    turnover = rebuild_core(con, source, adapter, Changes("letters", [], [], []), "")
    tables = {name: con.table(f"core.{name}").pl() for name in TABLES}
    tables["stays"] = tables["stays"].with_columns(pl.col("departments").list.sort())
    return turnover, {name: sorted(map(repr, rows.rows())) for name, rows in tables.items()}


def watched(define_touched, calls, con, all_touched):
    calls.append(all_touched)
    define_touched(con, all_touched)


@pytest.mark.parametrize("lists_stays", [False, True])
def test_touched_rows_alone_give_what_all_rows_give(lists_stays, monkeypatch):
    rng, con, partly = random.Random(1), connect(), 0
    con.execute(sql.query("schema"))
    add_lists(con)
    set_variables(con, source="s")
    is_whole = []
    for module in (core, touched):
        monkeypatch.setattr(module, "define_touched", partial(watched, touched.define_touched, is_whole))
    for night in range(7):
        for table in ("letters", "stays")[: 1 + lists_stays]:
            rows = [
                row_of(rng, f"{night}.csv" if night % 3 else f"a{night}.csv", at, table == "letters")
                for at in range(8 if night else 30)
            ]
            con.execute(f"DELETE FROM loaded.{table} WHERE hash(file, row_number, {night}) % 25 = 0")
            insert(con, f"loaded.{table}", pl.DataFrame(rows, infer_schema_length=None))
        con.execute(f"UPDATE loaded.letters SET retired = true WHERE hash(note_id, {night}) % 25 = 0")
        with transaction(con, keep=False):
            con.execute("DELETE FROM core.row_hashes")
            whole = rebuilt(con, lists_stays)
        assert rebuilt(con, lists_stays) == whole
        partly += not is_whole[-1]
    assert 2 < partly < 6  # Not the first, nor where B becomes the usual spelling.
