"""A mart built in memory from facts, so that SQL is tested apart from the reading of text."""

from collections import defaultdict
from datetime import date

import polars as pl
import pytest

import sql
from etl.mart.build import build_mart, concept_lists, kept, prepare
from etl.mart.letters import letter_findings
from etl.mart.runner import Runner
from etl.settings import Settings
from etl.store.readings import FOR_THE_MART, NO_LETTERS
from etl.store.reviews import DECISIONS
from etl.store.warehouse import connect, insert
from etl.text.reader import Reading, read_notes
from etl.text.rules import load_rules
from jobs.reading import PREDICTIONS

STAY = {"age": 60, "sex": "M", "cardiology": True, "discharge_date": date(2021, 3, 15), "af_label": True}


def mention(library, words):
    """`stroke`, `smoking:absent`, `apixaban` or `apixaban:stopped`."""
    name, _, state = words.partition(":")
    row = {"concept": name, "start": 0, "end": 1, "subject": "patient", "presence": "present"}
    if name in library.drugs or name in library.drug_classes:
        return row | {"concept": library.drugs.get(name, name), "value": name, "status": state or "active"}
    return row | {"presence": state or "present"}


def rows_of(stays, library):
    """A stay has columns of core.stays, `codes`, `procedures`, `labs`, `orders`, `prescribed`, `decided`, `notes`.

    A note has fields of the reader, and `mentions`, `predicted` and `found`. One with `written_at` is a later contact.
    """
    rows = defaultdict(list)
    for number, (stay_id, given) in enumerate(stays.items()):
        stay = STAY | {"source": "s", "stay_id": stay_id, "patient_id": stay_id} | given
        ids, version = {name: stay[name] for name in ("source", "stay_id", "patient_id")}, stay.pop("icd", 10)
        notes = stay.pop("notes", [{}])
        for position, said in enumerate(notes, 1):
            note, text = f"{stay_id}/{position}", f"{number}/{position}"
            contact = (
                {"written_at": said["written_at"], "is_contact": True, "stay_id": None} if "written_at" in said else {}
            )
            rows["core.notes"].append(ids | {"note_id": note, "text_hash": text, "position": position} | contact)
            rows["found"] += [(text, name, value) for name, value in said.get("found", {}).items()]
            rows["readings"].append(said | {"note_id": text})
            rows["mentions"] += [
                mention(library, each) | {"note_id": text} for each in said.get("mentions", "").split()
            ]
            rows["predictions"] += [
                ("nl", text, name, value, None, wins) for name, value, wins in said.get("predicted", [])
            ]
        seen = stay.pop("letters_seen", "".join(f"{number}/{at + 1}" for at in range(len(notes))))
        for field, value in stay.pop("decided", {}).items():
            rows["decisions"].append(ids | {"field": field, "value": value, "letters_hash": seen})
        for table, name in (("core.diagnoses", "codes"), ("core.procedures", "procedures")):
            rows[table] += [ids | {"code": code, "icd_version": version} for code in stay.pop(name, "").split()]
        rows["core.labs"] += [ids | {"test": "creatinine"} | lab for lab in stay.pop("labs", [])]
        for table, name in (("core.medications", "orders"), ("core.discharge_medications", "prescribed")):
            rows[table] += [ids | {"drug_class": library.drugs.get(each["drug"])} | each for each in stay.pop(name, [])]
        rows["core.stay_groups"] += [
            {"source": "s", "stay_id": stay_id, "name": name, "value": value}
            for name, value in stay.pop("groups", {}).items()
        ]
        rows["core.stays"].append(dict.fromkeys(["admitted_at", "discharged_at"], stay["discharge_date"]) | stay)
    return rows


@pytest.fixture(scope="session")
def mart():
    rules = load_rules("nl")
    notes, mentions = read_notes(NO_LETTERS, rules)

    def build(stays, source=None, **cohort_settings):
        con, rows = connect(), rows_of(stays, rules.library)
        con.execute(sql.query("schema") + "SET search_path = 'main,mart'")
        insert(con, "state.sources", pl.DataFrame({"source": "s", "language": "nl"} | (source or {})))
        for name in [name for name in rows if name.startswith("core.") and rows[name]]:
            insert(con, name, pl.DataFrame(rows[name], infer_schema_length=None))
        read = pl.DataFrame(rows["readings"], schema=notes.schema).with_columns(pl.col(pl.Boolean).fill_null(False))
        other = pl.DataFrame(rows["found"], dict.fromkeys(["note_id", "finding", "value"], pl.String), orient="row")
        found = letter_findings(
            Reading(read, pl.DataFrame(rows["mentions"], schema=mentions.schema)), rules.library, other
        )
        texts = (
            read.rename({"language": "letter_language"})
            .select("note_id", *FOR_THE_MART, language=pl.lit("nl"), part=pl.lit("p"))
            .with_row_index("text_id")
        )
        letters = con.sql("SELECT source, note_id, text_hash FROM core.notes").pl()
        inputs = concept_lists(rules.library) | {
            "readings": texts.rename({"note_id": "text_hash"}).join(letters, on="text_hash"),
            "letter_findings": found.join(texts.select("note_id", "text_id"), on="note_id").drop("note_id"),
            "predictions": pl.DataFrame(rows["predictions"], schema=PREDICTIONS, orient="row"),
            "decisions": pl.DataFrame(rows["decisions"], schema=DECISIONS),
        }
        night = Runner(con)
        prepare(night, Settings(sources={"s": {"input": ".", "language": "nl"}}, cohort=cohort_settings), 1, inputs, ())
        build_mart(night, [name for name in kept("private", "published") if name != "stay_inputs"])
        return con

    return build
