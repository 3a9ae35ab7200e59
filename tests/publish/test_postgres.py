import socket
import threading
from datetime import date, datetime

import polars as pl
import pytest

import sql
from etl.errors import NeedsAttention
from etl.publish import postgres, postgres_rows, postgres_server
from etl.publish.owner import Owner
from etl.publish.postgres import publish_postgres
from etl.store.warehouse import connect
from tests.publish.conftest import PASSWORD
from tests.support import configure_export, letters, published, write_rows

NIGHTS = "SELECT (SELECT array_agg(run_id) FROM afqi.af_flags), (SELECT array_agg(run_id) FROM afqi.cohort)"


@pytest.fixture
def publish():
    """Publishes a mart of two tables with one row each."""
    con = connect()
    con.execute(sql.query("schema"))

    def publish_night(run_id, more="", schema="afqi", tables=("af_flags", "cohort")):
        for table in tables:
            row = f"'s' AS source, '{run_id}' AS stay_id, {run_id} AS run_id{more}"
            con.execute(f"CREATE OR REPLACE TABLE mart.{table} AS SELECT {row}")
        return publish_postgres(con, Owner("key", "home"), schema, tables, str(run_id))

    return publish_night


def between_the_tables(monkeypatch, action):
    replace_rows = postgres.replace_rows

    def interrupted(con, server, schema, shape, reshape):
        if shape.table == "cohort":
            action()
        replace_rows(con, server, schema, shape, reshape)

    monkeypatch.setattr(postgres, "replace_rows", interrupted)


def test_a_run_publishes_every_table_and_catches_up_after_an_outage(night, afqi, database, server):
    with (night / "afqi.toml").open("a", encoding="utf-8") as settings:
        settings.write("[publish]\npostgres = true\n")
    server.stop()
    try:
        refused = afqi("run", exit_code=3)
    finally:
        server.start()
    assert "could not be reached" in refused.stderr
    assert "score_documented" in refused.stdout
    assert PASSWORD not in refused.output + (night / "status.json").read_text(encoding="utf-8")
    assert published(night, "runs").height == 2

    afqi("run")
    written_by = database("SELECT DISTINCT xmin::text FROM afqi.qi_stays")
    afqi("run")
    assert database("SELECT DISTINCT xmin::text FROM afqi.qi_stays") == written_by
    for path in (night / "published").glob("*.parquet"):
        there = database(f"SELECT * FROM afqi.{path.stem}")
        assert sorted(map(repr, there)) == sorted(map(repr, pl.read_parquet(path).rows())), path.stem
    assert database("SELECT to_regclass('afqi.stay_summary')") == [(None,)]
    key = "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'afqi.qi_stays'::regclass"
    assert database(key) == [("PRIMARY KEY (source, stay_id, indicator)",)]
    uncommented = """
        SELECT table_name, column_name FROM information_schema.columns
        WHERE table_schema = 'afqi' AND table_name <> 'afqi_tables'
            AND col_description((table_schema || '.' || table_name)::regclass, ordinal_position) IS NULL
    """
    assert database(uncommented) == []


def test_values_arrive_as_they_are(publish, database):
    values = """, '' AS blank, NULL::VARCHAR AS unknown, e'a\\n\\\\.\\n"é",' AS awkward, 'a' || chr(0) AS nul,
        [1, 2] AS list, 0.1::DOUBLE AS "end", DATE '2021-03-04' AS day, TIMESTAMP '2021-03-04 05:06:07' AS moment"""
    publish(1, values, schema='odd "schema"; 100%s')
    expected = ("", None, 'a\n\\.\n"é",', "a\ufffd", "[1, 2]", 0.1, date(2021, 3, 4), datetime(2021, 3, 4, 5, 6, 7))
    assert database('SELECT * FROM "odd ""schema""; 100%s".cohort')[0][3:] == expected


def test_only_what_the_server_lacks_is_loaded(publish, database):
    assert publish(1) == ["af_flags", "cohort"]
    assert publish(1) == []
    database("DROP TABLE afqi.cohort")
    assert publish(1) == ["cohort"]
    publish(1, tables=["cohort"])
    assert database(NIGHTS) == [(None, [1])]
    assert "af_flags" in publish(1)


def test_a_night_sends_only_the_stays_that_changed(afqi, home, tmp_path, database):
    rows = letters(30)
    configure_export(home, write_rows(tmp_path / "a.csv", rows), "mirror = true\n[publish]\npostgres = true")
    afqi("run")
    rows[1]["text"] = "Opname voor pneumonie."
    write_rows(tmp_path / "a.csv", [*rows[1:], *letters(1, start=30)])
    afqi("run")
    assert database("SELECT stay_id FROM afqi.cohort WHERE run_id > 1 ORDER BY 1") == [("n1",), ("n30",)]
    assert database("SELECT count(DISTINCT xmin::text) FROM afqi.qi_history") == [(2,)]
    assert_as_published(home, database)
    afqi("forget", "--source", "jessa", "--patient", "n2")
    assert_as_published(home, database)


def test_a_server_catches_up_on_the_nights_that_it_missed(afqi, home, tmp_path, database):
    rows = letters(30)
    for night, is_on in enumerate(["true", "false", "true"]):
        rows[night]["text"] = f"Opname voor pneumonie, dag {night}."
        configure_export(home, write_rows(tmp_path / "a.csv", rows), f"[publish]\npostgres = {is_on}")
        afqi("run")
    assert database("SELECT stay_id FROM afqi.cohort WHERE run_id > 1 ORDER BY 1") == [("n1",), ("n2",)]
    assert_as_published(home, database)


def assert_as_published(home, database):
    for path in (home / "published").glob("*.parquet"):
        here = pl.read_parquet(path).drop("run_id")
        there = database(f"""SELECT "{'", "'.join(here.columns)}" FROM afqi.{path.stem}""")
        assert sorted(map(repr, there)) == sorted(map(repr, here.rows())), path.stem


def test_views_and_grants_survive_new_and_retired_columns(publish, database):
    publish(1, ", 70 AS retired")
    analyst = database.new_user()
    database(f"""
        CREATE VIEW afqi.mine AS SELECT stay_id, run_id, retired FROM afqi.cohort GROUP BY source, stay_id;
        GRANT USAGE ON SCHEMA afqi TO {analyst}; GRANT SELECT ON afqi.cohort, afqi.mine TO {analyst}
    """)
    publish(2, ", true AS added")
    assert database("SELECT * FROM afqi.mine", analyst) == [("2", 2, None)]
    assert database("SELECT added FROM afqi.cohort", analyst) == [(True,)]


def test_a_type_changes_unless_a_view_holds_it(publish, database):
    publish(1, ", 'old' AS age")
    database("CREATE VIEW mine AS SELECT age FROM afqi.cohort")
    with pytest.raises(NeedsAttention, match="a view uses a column"):
        publish(2, ", 70 AS age")
    assert database(NIGHTS) == [([1], [1])]
    database("DROP VIEW mine")
    publish(2, ", 70 AS age")
    assert database("SELECT age FROM afqi.cohort") == [(70,)]


def test_an_older_releases_key_is_replaced(publish, database):
    publish(1, ", 1 AS part")
    database("ALTER TABLE afqi.cohort DROP CONSTRAINT cohort_pkey, ADD PRIMARY KEY (stay_id, part)")
    publish(2)
    key = "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'afqi.cohort'::regclass"
    assert database(key) == [("PRIMARY KEY (source, stay_id)",)]


def test_a_table_without_a_key_can_be_replicated(publish, database):
    publish(1, tables=["cohort", "unlisted"])
    database("ALTER TABLE afqi.cohort DROP CONSTRAINT cohort_pkey; CREATE PUBLICATION everything FOR ALL TABLES")
    database("ALTER TABLE afqi.unlisted REPLICA IDENTITY DEFAULT")
    assert publish(2, ", 1 AS added", tables=["cohort", "unlisted"]) == ["cohort", "unlisted"]


def test_readers_see_one_whole_night_and_never_wait(publish, database, monkeypatch):
    publish(1)
    meanwhile = []
    with database.connect() as early, database.connect() as impatient:
        early.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM afqi.af_flags")
        impatient.execute("SET lock_timeout = '1s'")
        between_the_tables(monkeypatch, lambda: meanwhile.extend(impatient.execute(NIGHTS)))
        publish(2)
        assert meanwhile == early.execute(NIGHTS).fetchall() == [([1], [1])]
    assert database(NIGHTS) == [([2], [2])]


def test_a_server_lost_in_mid_copy_keeps_the_old_night(publish, database, server, monkeypatch):
    publish(1)
    as_csv, batches = postgres_rows.as_csv, []

    def crash_at_second_table(rows):
        batches.append(rows)
        if len(batches) == 2:
            server.stop()
        return as_csv(rows)

    monkeypatch.setattr(postgres_rows, "as_csv", crash_at_second_table)
    try:
        with pytest.raises(NeedsAttention, match="connection was lost"):
            publish(2)
    finally:
        server.start()
    assert database(NIGHTS) == [([1], [1])]
    publish(2)
    assert database(NIGHTS) == [([2], [2])]


def test_a_locked_table_does_not_hold_the_run_for_ever(publish, database, monkeypatch):
    publish(1)
    monkeypatch.setattr(postgres_server, "LOCK_PATIENCE", "50ms")
    with database.connect() as other:
        other.execute("BEGIN; LOCK TABLE afqi.cohort")
        with pytest.raises(NeedsAttention, match="locked"):
            publish(2)


def test_somebody_elses_table_is_left_alone(publish, database):
    database("CREATE TABLE cohort AS SELECT 1 AS subject_id")
    with pytest.raises(NeedsAttention, match="has a cohort that afqi did not make"):
        publish(1, schema="public")
    assert database("SELECT * FROM cohort") == [(1,)]


def test_owning_the_schema_is_enough(publish, database, server, monkeypatch):
    user = database.new_user()
    monkeypatch.setenv("AFQI_POSTGRES", server.url(database.name, user))
    with pytest.raises(NeedsAttention, match="lacks a right"):
        publish(1)
    database(f"CREATE SCHEMA afqi AUTHORIZATION {user}")
    assert publish(1)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        (" ", "is not set"),
        (f"admin:{PASSWORD}", "no connection string"),
        ({"database": "postgres", "password": f"{PASSWORD}%zz"}, "no connection string"),
        ({"database": "postgres", "password": f"{PASSWORD}-not"}, "refused the user or the password"),
        ({"database": "missing"}, "no such database"),
    ],
)
def test_a_bad_connection_string_is_explained_and_never_shown(publish, server, monkeypatch, address, cause):
    monkeypatch.setenv("AFQI_POSTGRES", server.url(**address) if isinstance(address, dict) else address)
    with pytest.raises(NeedsAttention, match=cause) as refusal:
        publish(1)
    assert not any(part in str(refusal.value) for part in (PASSWORD, "admin", "127.0.0.1"))


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ("REVOKE CONNECT ON DATABASE {database} FROM PUBLIC", "", "Grant it CONNECT"),
        ("ALTER ROLE {user} CONNECTION LIMIT 0", "", "connection limit"),
        ("ALTER ROLE {user} NOLOGIN", "", "may not log in"),
        ("SELECT 1", "?sslmode=require", "offers no TLS"),
    ],
)
def test_a_refused_connection_gets_its_own_cause(publish, database, server, monkeypatch, change, options, cause):
    user = database.new_user()
    database(change.format(user=user, database=database.name))
    monkeypatch.setenv("AFQI_POSTGRES", server.url(database.name, user) + options)
    with pytest.raises(NeedsAttention, match=cause):
        publish(1)


def test_a_missing_root_certificate_is_named(publish, monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def agree_to_tls():
            with listener.accept()[0] as client:
                client.recv(8)
                client.sendall(b"S")
                client.recv(1)

        threading.Thread(target=agree_to_tls, daemon=True).start()
        options = f"sslmode=verify-full gssencmode=disable sslrootcert='{(tmp_path / 'none').as_posix()}'"
        monkeypatch.setenv("AFQI_POSTGRES", f"host=127.0.0.1 port={listener.getsockname()[1]} {options}")
        with pytest.raises(NeedsAttention, match="root certificate was not found"):
            publish(1)
