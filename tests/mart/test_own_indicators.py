"""A hospital's own indicators: the examples in the docs, and files with faults."""

import re

import polars as pl
import pytest

from etl.errors import UserError
from etl.fingerprint import ROOT
from etl.mart import own_indicators
from etl.mart.own_indicators import indicator_list, own_answers, read_own_indicators
from etl.mart.runner import Runner
from tests.support import configure_export, published, total, write_rows

DOCS = (ROOT / "docs" / "own-indicators.md").read_text(encoding="utf-8")
GOOD = "SELECT source, stay_id, true AS met FROM af_stays"


def test_the_examples_in_the_docs(afqi, home, tmp_path):
    texts = ["VKF. Labo: TSH 2,1 mU/L.", "VKF. Echocardiografie: normaal.", "VKF. LVEF 55%.", "VKF.", "VKF."]
    rows = [
        {"stay_id": at, "patient_id": at, "discharge_date": "2024-03-15", "text": text} for at, text in enumerate(texts)
    ]
    labs = write_rows(tmp_path / "labs.csv", [{"patient_id": 3, "date": "2024-03-15", "test": "TSH", "value": 1.2}])
    configure_export(home, write_rows(tmp_path / "letters.csv", rows), f"labs = '{labs}'")
    afqi("run")
    (home / "indicators").mkdir()
    for name, query in re.findall(r"`indicators/(\w+\.sql)`:\n\n```sql\n(.*?)```", DOCS, re.DOTALL):
        (home / "indicators" / name).write_text(query, encoding="utf-8-sig")
    afqi("run")
    for name in ("tsh_measured", "echo_done"):
        assert (total(home, name)["numerator"], total(home, name)["denominator"]) == (2, 5)
        for table in ("qi_history", "qi_monthly", "indicators"):
            assert published(home, table).filter(indicator=name).height == 1
    assert "TSH measured in the stay" in (home / "reports" / "report.html").read_text(encoding="utf-8")

    (home / "indicators" / "echo_done.sql").write_text(
        "-- Echo\nSELECT source,\n  stay\nFROM af_stays", encoding="utf-8"
    )
    assert re.search(r'echo_done.sql, line 3: .*"stay" not found', afqi("run", exit_code=1).output)
    assert total(home, "echo_done")["numerator"] == 2


@pytest.fixture(scope="module")
def night(mart):
    runner = Runner(mart({"a": {}, "b": {"age": 80}, "c": {"age": None}}))
    runner.built.add("af_stays")
    return runner


@pytest.fixture
def answers(night, tmp_path):
    def ask(query, name="mine.sql"):
        (tmp_path / name).write_text(query, encoding="utf-8")
        indicator_list(own := read_own_indicators(tmp_path))
        return own_answers(night, own)

    return ask


def test_af_stays_has_the_columns_that_the_docs_list(answers):
    listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| (`.*?) \|", DOCS, re.MULTILINE)))
    assert len(listed) > 30
    assert answers(f"SELECT {', '.join(listed)}, true AS met FROM af_stays").height == 3


def test_a_stay_without_an_answer_is_never_met(answers):
    rows = answers("select source, stay_id, age > 65 as MET from af_stays where stay_id <> 'a';", "Mine.SQL")
    rows = rows.sort("stay_id").select("indicator", "exclusion", pl.when(pl.col("exclusion").is_null()).then("met"))
    assert rows.rows() == [("mine", "not_selected", None), ("mine", None, True), ("mine", None, False)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("-- Title\n\nSELECT source,\nFROM WHERE", "line 4: Parser Error"),
        ("-- Title\nDROP VIEW af_stays", "line 2: the file must hold one SELECT"),
        (f"{GOOD}; {GOOD}", "one SELECT"),
        ("", "one SELECT"),
        ("SELECT * FROM core.notes", "line 1: Catalog Error"),
        (f"SELECT * FROM read_text('{__file__}')", "Permission Error"),
        ("SELECT source, stay_id FROM af_stays", "no column `met`"),
        ("SELECT source, stay_id, age AS met FROM af_stays", "true or false"),
        (f"{GOOD} UNION ALL {GOOD}", "more than once"),
        ("SELECT source, 'z' AS stay_id, true AS met FROM af_stays LIMIT 1", "not in `af_stays`"),
        (f"-- Title\n-- direction: down\n{GOOD}", "`direction` must be"),
    ],
)
def test_a_faulty_file_is_named(answers, query, message):
    with pytest.raises(UserError, match=f"mine.sql.*{message}"):
        answers(query)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.sql").write_bytes(f"-- Patiënt gewogen\r\n-- Direction: Lower\r\n{GOOD};\r\n".encode(encoding))
    [definition] = (each.definition for each in read_own_indicators(tmp_path))
    assert (definition["title"], definition["direction"]) == ("Patiënt gewogen", "lower")


def test_a_shipped_name_is_refused(answers):
    with pytest.raises(UserError, match="already an indicator"):
        answers(GOOD, "score_documented.sql")


def test_an_endless_query_is_stopped(answers, monkeypatch):
    monkeypatch.setattr(own_indicators, "PATIENCE_SECONDS", 0.2)
    with pytest.raises(UserError, match="took over"):
        answers("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")
