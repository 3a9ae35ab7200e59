"""Settings, locks, format versions, status and the demo."""

import json
import os
import re
import tomllib

import duckdb
import pytest

from etl.publish.catalogue import description_of
from etl.settings import TEMPLATE, Settings
from etl.workspace import Workspace
from tests.support import configure, configure_export, letters, published, write_rows


def test_init_writes_a_file_once_in_a_private_folder(afqi, home):
    afqi("init")
    assert "no source is configured" in afqi("run", exit_code=1).stderr
    configure(home, "# Mine.")
    afqi("init")
    assert (home / "afqi.toml").read_text(encoding="utf-8") == "# Mine."
    assert os.name == "nt" or home.stat().st_mode & 0o077 == 0


def test_the_template_shows_every_setting_with_its_default():
    lines = re.findall(r"^# (\[.*\]|\w+ = .*)", TEMPLATE.read_text(encoding="utf-8"), re.MULTILINE)
    shown = tomllib.loads("\n".join(line.split("  #")[0] for line in lines))
    settings = Settings(**shown)
    for name in ("cohort", "publish", "report"):
        assert getattr(settings, name) == getattr(Settings(), name)
        assert shown[name].keys() == getattr(settings, name).model_dump().keys()
    assert {*shown["sources"]["jessa"], *shown["sources"]["mimic"], "name"} == set(
        settings.sources["jessa"].model_dump()
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[cohort]\naf_form = 'text'", "cohort.af_form: no such setting"),
        ("[cohort]\naf_from = 'both'", "'either', 'codes' or 'text'"),
        ("[sources.ours]\ninput = 'a.csv'", "sources.ours.language"),
        ("[sources.'a/b']\ninput = 'a.csv'", "no name for a source"),
        ('[sources.jessa]\ninput = "D:\\data"', "single quotes"),
        ("[sources.jessa]\ninput = 'gone'", "no such file or folder"),
        ("[sources.jessa]\ninput = 'a.csv'\ngroups = ['department']", "already split by department"),
    ],
)
def test_a_bad_setting_is_named(afqi, home, text, cause):
    configure(home, text)
    assert cause in afqi("run", exit_code=1).stderr


def test_given_paths_are_saved_beside_the_users_comments(afqi, home, tmp_path, monkeypatch):
    configure(home, "# Mine.\n")
    write_rows(tmp_path / "a.csv", letters(2))
    monkeypatch.chdir(tmp_path)
    assert "Give its --input" in afqi("build-cohort", "--source", "jessa", exit_code=1).stderr
    afqi("build-cohort", "--source", "jessa", "--input", "a.csv")
    monkeypatch.chdir(home)
    assert "2 stays" in afqi("build-cohort", "--source", "jessa").stdout
    assert (home / "afqi.toml").read_text(encoding="utf-8").startswith("# Mine.")
    assert "no discharge_date: no periods" in afqi("status").stdout


def test_a_second_run_exits_with_75_and_status_still_answers(afqi, home):
    assert json.loads(afqi("status", "--json").stdout)["state"] == "never_run"
    with Workspace(home).locked():
        (home / "status.json").write_text('{"state": "running"}', encoding="utf-8")
        afqi("run", exit_code=75)
        assert "State: running" in afqi("status").stdout
    assert "State: interrupted" in afqi("status").stdout


def test_a_newer_warehouse_is_refused_and_left_alone(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "a.csv", letters(2)))
    with duckdb.connect(home / "warehouse.duckdb") as con:
        con.execute("CREATE SCHEMA state; CREATE TABLE state.meta AS SELECT 'format_version' AS key, '99' AS value")
    before = (home / "warehouse.duckdb").read_bytes()
    assert "Upgrade afqi" in afqi("run", exit_code=1).stderr
    assert (home / "warehouse.duckdb").read_bytes() == before


def test_publishing_to_a_shared_folder(afqi, home, tmp_path):
    publish = f"[publish]\nfolder = '{tmp_path / 'bi'}'\nreadable_by = 'group'"
    configure_export(home, write_rows(tmp_path / "a.csv", letters(2)), publish)
    afqi("run")
    assert os.name == "nt" or {path.stat().st_mode & 0o777 for path in (tmp_path / "bi").iterdir()} == {0o640}
    with duckdb.connect(tmp_path / "bi" / "afqi.duckdb", read_only=True) as con:
        tables = [name for (name,) in con.sql("SELECT table_name FROM duckdb_tables()").fetchall()]
        assert con.sql("SELECT count(*) FROM cohort JOIN mart.scores USING (stay_id)").fetchall() == [(2,)]
        assert all({"source", "run_id"} <= set(con.table(table).columns) for table in tables)
        assert "v1.0.0" in str(con.sql("SELECT tags FROM duckdb_databases() WHERE database_name = 'afqi'").fetchall())
    assert sorted(tables) == sorted(path.stem for path in (tmp_path / "bi").glob("*.parquet"))


def test_the_demo_runs_both_formats_over_several_years(afqi, home):
    assert "fictional" in afqi("demo", "--stays", 300).stdout
    years = published(home, "qi_proportions").filter(period_type="year")["period"].unique()
    assert set(published(home, "scores")["source"]) == {"mimic", "jessa"} and len(years) >= 3
    for path in (home / "published").glob("*.parquet"):  # Or PostgreSQL would refuse the table.
        key = published(home, path.stem).select(description_of(path.stem).key)
        assert key.width and key.drop_nulls().n_unique() == key.height, path.stem


def test_the_demo_keeps_out_of_a_real_workspace(afqi, home):
    configure_export(home, "real.csv")
    assert "its own --home" in afqi("demo", exit_code=1).stderr
