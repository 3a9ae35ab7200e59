"""A night rebuilds only the patients whose inputs changed, and leaves every table as a whole rebuild would."""

import shutil
from unittest.mock import patch

import duckdb
import pyarrow.parquet as pq
import pytest

from etl.store.audits import Audits
from etl.store.rebuilds import start_over
from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.validation.sampling import draw_audit
from etl.workspace import Workspace
from jobs.night import preview
from tests.support import configure_export, every_table, published, write_rows

TREATED = "Opname voor VKF. CHA2DS2-VASc 3. Start apixaban 2x5 mg."
SKIMMED = "Voorgeschiedenis: hartfalen.\n\n" + "De patiënte kwam na een val in de tuin en herstelde goed.\n" * 40
NO_AF = {"af": "false", "score": "none", "va": "none", "class_ic": "false"}
YOUNGEST = "-- Youngest\nSELECT source, stay_id, age = min(age) OVER () AS met FROM af_stays"


def arrow_types(home):
    return {path.name: pq.read_schema(path).types for path in (home / "published").glob("*.parquet")}


class Hospital:
    """A patient has one stay and one letter, all three of one name."""

    def __init__(self, afqi_at, folder):
        self.afqi, self.folder, self.home = afqi_at, folder, folder / "home"
        self.workspace, self.stays = Workspace(self.home), {}
        self.tables = {
            "labs": [{"patient_id": "0", "date": "2020-03-01", "test": "creatinine", "value": 1, "unit": "mg/dL"}],
            "diagnoses": [{"patient_id": "0", "date": "2020-03-01", "code": "I10"}],
            "discharge_medications": [{"patient_id": "0", "date": "2020-03-01", "drug": "apixaban"}],
        }
        for number in range(40):
            self.admit(str(number))

    def admit(self, name, **facts):
        ids = dict.fromkeys(["note_id", "stay_id", "patient_id"], name)
        days = dict.fromkeys(["admission_date", "discharge_date"], "2020-03-01")
        usual = {"age": 70, "sex": "F", "department": "Geriatrie", "arts": "A", "icd_codes": "I10", "text": TREATED}
        self.stays[name] = ids | days | usual | facts

    def add(self, table, patient, **cells):
        self.tables[table].append(self.tables[table][0] | {"patient_id": patient} | cells)

    def seen(self, stay):
        return Snapshot(self.workspace).scan("stay_summary").filter(stay_id=stay).collect()["letters_hash"].item()

    def night(self):
        """Returns the stays that it rebuilt, which are none if it built all."""
        paths = [f"{name} = '{write_rows(self.folder / f'{name}.csv', rows)}'" for name, rows in self.tables.items()]
        letters = write_rows(self.folder / "letters.csv", list(self.stays.values())[::-1])
        configure_export(self.home, letters, "\n".join([*paths, "mirror = true", "groups = ['arts']"]))
        whole = shutil.copytree(self.home, self.folder / "whole") if self.workspace.warehouse.exists() else None
        self.afqi(self.home, "run", "--accept-volume")
        if whole:
            with duckdb.connect(Workspace(whole).warehouse) as con:
                start_over(con)
            self.afqi(whole, "run", "--accept-volume")
            assert every_table(self.home) == every_table(whole)
            assert arrow_types(self.home) == arrow_types(whole)
            shutil.rmtree(whole)
        with duckdb.connect(self.workspace.warehouse) as con:
            tonight = "run_id = (SELECT max(run_id) FROM state.runs)"
            return set(con.sql(f"FROM mart.rebuilt_stays WHERE {tonight}").pl()["stay_id"])


@pytest.fixture
def hospital(afqi_at, tmp_path):
    return Hospital(afqi_at, tmp_path)


def test_each_kind_of_change_rebuilds_its_patient_and_no_other(hospital):
    stays = hospital.stays
    hospital.admit("waiting", admission_date="2019-04-01", discharge_date="2019-04-01")
    hospital.admit("audited", text=SKIMMED)
    hospital.admit("emptied, and later filled", text="")
    hospital.add("diagnoses", "newcomer", code="I63.9", date="2020-01-01")
    hospital.night()

    stays["1"]["text"] = "Opname voor pneumonie."
    stays["2"]["age"] = 17
    stays["3"]["icd_codes"] = "I48.0;I50.9"
    stays["4"]["arts"] = "B"
    stays["5"]["patient_id"] = "6"
    stays["7"]["text"] = ""
    stays["emptied, and later filled"]["text"] = TREATED
    hospital.add("labs", "8", value=2.4)
    hospital.add("diagnoses", "9", code="E11.9", date="2015-01-01")
    hospital.add("discharge_medications", "10", drug="warfarine")
    contact = {"note_type": "consultation", "note_date": "2020-03-20", "text": "Stop apixaban."}
    stays["contact"] = {"note_id": "contact", "patient_id": "11"} | contact
    Reviews(hospital.workspace).decide(Decision("jessa", "12", "12", "af", "false", hospital.seen("12"), "coder"))
    hospital.admit("newcomer", admission_date="2020-05-01", discharge_date="2020-05-01")  # Ends the year of `waiting`.
    drawn = Snapshot(hospital.workspace).scan("stay_summary").filter(stay_id="audited").collect()
    Audits(hospital.workspace).add_draw(
        "jessa", "coder", lambda draw: (drawn.clear().with_columns(draw=1, stratum=1), drawn)
    )
    others = {"waiting", "audited", "emptied, and later filled", "newcomer"}
    assert hospital.night() == {*map(str, range(1, 13)), *others}

    draw_audit(hospital.workspace, "jessa", 4, "coder", seed=1)
    items = Audits(hospital.workspace).items()[1:]
    for item, stay in items.select("item", "stay_id").rows():
        Audits(hospital.workspace).answer(item, NO_AF, hospital.seen(stay), "coder")
    del stays["13"]
    assert hospital.night() == {"13", *items["stay_id"]}
    assert published(hospital.home, "qi_corrected").height


def test_what_is_true_of_a_whole_source_reaches_every_patient(hospital):
    (hospital.home / "indicators").mkdir(parents=True)
    (hospital.home / "indicators" / "youngest.sql").write_text(YOUNGEST, encoding="utf-8")
    hospital.stays["1"]["age"] = 50
    hospital.tables["labs"][0]["date"] = "2019-01-01"
    hospital.night()

    hospital.admit("younger", age=40)
    assert hospital.night() == {"1", "younger"}

    hospital.stays["2"]["department"] = "Cardiologie"  # The headlines are now about this one stay.
    assert hospital.night() == set()

    hospital.add("labs", "3", date="2020-03-01")  # The first in any stay: elsewhere, it was not measured.
    assert hospital.night() == set()


def test_a_preview_builds_nothing_while_the_last_night_stands(hospital):
    hospital.night()
    with patch("jobs.night.build_mart", side_effect=AssertionError):
        assert preview(hospital.workspace).af_stays.height == 40
    Reviews(hospital.workspace).decide(Decision("jessa", "1", "1", "af", "false", hospital.seen("1"), "coder"))
    now = preview(hospital.workspace)
    assert now.af_stays.height == now.headlines.filter(indicator="score_documented")["denominator"].item() == 39


def test_lost_and_damaged_files_are_made_again(hospital):
    hospital.night()
    with duckdb.connect(hospital.home / "published" / "afqi.duckdb") as con:
        con.execute("DELETE FROM cohort")
    published(hospital.home, "findings").head(1).write_parquet(hospital.workspace.snapshot / "findings.parquet")
    hospital.stays["1"]["age"] = 80
    assert hospital.night() == {"1"}

    shutil.rmtree(hospital.workspace.notes / "mentions")
    hospital.admit("new", text="Geen VKF.")
    hospital.night()
    assert len(list((hospital.workspace.notes / "mentions").iterdir())) == 2
