"""Sources that are queries, on the server that the tests of publishing use."""

import pytest

from etl.sources import database as reader
from etl.synthetic.documents import as_pdf
from tests.publish.conftest import PASSWORD
from tests.support import by_stay, configure, published, results

PDF = as_pdf("Geen VKF gezien.").hex()
TABLES = f"""
    CREATE TABLE brieven (briefnummer int, opnamenummer numeric(9, 2), tekst bytea);
    INSERT INTO brieven VALUES (1, 10, 'Opname voor VKF. 100% zeker.'), (2, 20, '\\x{PDF}');
    CREATE TABLE opnames (stay_id bigint, patient_id text, discharge_date timestamptz, age float, died boolean);
    INSERT INTO opnames VALUES (10, '007', '2024-12-31 23:30Z', 80, false), (20, '008', '2024-03-04 12:00Z', 70, NULL);
"""
LETTERS = "SELECT * FROM brieven WHERE tekst NOT LIKE '%:x%';"


def use(home, letters=LETTERS, variable="AFQI_POSTGRES"):
    queries = {"input": letters, "stays": "SELECT * FROM opnames ORDER BY random()"}
    lines = [f'{key} = {{ query = "{query}", database = "{variable}" }}' for key, query in queries.items()]
    configure(home, "\n".join(["[sources.north]", "language = 'nl'", *lines]))


@pytest.fixture
def hospital(database, home):
    database(TABLES)
    use(home)
    return database


def test_queries_load_like_files_and_only_when_their_rows_change(hospital, afqi, home):
    afqi("run")
    assert by_stay(home, "af_flags", "af") == {"10": True, "20": False}
    stay = published(home, "cohort").filter(stay_id="10").row(0, named=True)
    assert (stay["patient_id"], stay["age"], stay["discharge_date"].year) == ("007", 80, 2025)
    afqi("run")
    assert published(home, "runs")["status"][-1] == "unchanged" and not (home / ".queries").exists()
    for text, af in (("Opname voor pneumonie, geen VKF.", False), ("Opname voor VKF. 100% zeker.", True)):
        hospital(f"UPDATE brieven SET tekst = '{text}' WHERE briefnummer = 1")
        afqi("run", "--accept-volume")
        assert by_stay(home, "af_flags", "af")["10"] is af


def test_a_lost_connection_leaves_the_last_results(hospital, server, afqi, home, monkeypatch):
    afqi("run")
    before, as_text, stopped = results(home), reader.as_text, []

    def stopping(value):
        if not stopped:
            stopped.append(server.stop())
        return as_text(value)

    monkeypatch.setattr(reader, "BATCH_ROWS", 1)
    monkeypatch.setattr(reader, "as_text", stopping)
    try:
        assert "connection was lost" in afqi("run", exit_code=1).stderr
        assert "could not be reached" in afqi("run", exit_code=1).stderr
    finally:
        server.start()
    assert results(home) == before and not (home / ".queries").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"letters": "SELECT * FROM gone"}, "sources.north.input: the query names a table"),
        ({"letters": "SELECT encode(tekst, 'escape')::int AS text FROM brieven"}, "could not be converted"),
        ({"letters": "DELETE FROM brieven RETURNING *"}, "did not accept"),
        ({"letters": "SELECT *, tekst FROM brieven"}, "one name"),
        ({"letters": "SELECT briefnummer FROM brieven"}, "no column with the letter's text"),
        ({"variable": "NOT_SET_ANYWHERE"}, "NOT_SET_ANYWHERE is not set"),
        ({"variable": f"postgresql://me:{PASSWORD}@host/db"}, "sources.north.input.database: name the environment"),
    ],
)
def test_a_fault_is_named_without_the_password_or_a_letter(hospital, afqi, home, settings, cause):
    use(home, **settings)
    said = afqi("run", exit_code=1).stderr
    assert cause in said and PASSWORD not in said and "VKF" not in said
    assert hospital("SELECT count(*) FROM brieven") == [(2,)]
