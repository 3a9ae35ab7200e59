"""The SQL in docs/bi-tools.md runs."""

import re

import duckdb

from etl.fingerprint import ROOT
from tests.publish.conftest import PASSWORD

SET_UP, QUERIES = re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / "bi-tools.md").read_text(encoding="utf-8"), re.S)


def test_a_reader_set_up_as_the_docs_say_can_run_their_queries(night, afqi, database, server, monkeypatch):
    database(SET_UP.replace("choose one", PASSWORD))
    reader = database.new_user()
    database(f"GRANT afqi_readers TO {reader}; ALTER ROLE {reader} SET search_path = afqi")
    monkeypatch.setenv("AFQI_POSTGRES", server.url(database.name, "afqi"))
    with (night / "afqi.toml").open("a", encoding="utf-8") as settings:
        settings.write("[publish]\npostgres = true\n")
    afqi("run")
    with duckdb.connect(night / "published" / "afqi.duckdb", read_only=True) as file:
        sizes = [(len(database(query, reader)), len(file.sql(query).fetchall())) for query in QUERIES.split("\n\n")]
    assert all(on_server == in_file > 0 for on_server, in_file in sizes), sizes
