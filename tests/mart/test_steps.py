"""Steps declare what they read and make, and versions follow what they mean."""

import json
import runpy
import shutil

import pytest

import sql
from etl import fingerprint
from etl.mart.build import steps_version
from etl.mart.runner import Runner
from etl.mart.steps import all_steps, parse_step
from etl.store.warehouse import connect, scalar


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(child)


def test_every_step_declares_the_tables_that_it_reads():
    con = connect()
    for name, step in all_steps().items():
        tree = list(nodes(json.loads(scalar(con, "SELECT json_serialize_sql(?)", step.query))))
        tables = (node for node in tree if node.get("type") == "BASE_TABLE")
        read = {".".join(filter(None, (table["schema_name"], table["table_name"]))) for table in tables}
        own = {entry["key"] for node in tree for entry in node.get("cte_map", {}).get("map", [])}
        assert read - own == set(step.inputs), name


def test_the_lineage_in_the_docs_is_up_to_date():
    page = runpy.run_path(fingerprint.ROOT / "docs" / "write_lineage.py")
    assert page["page"]() == page["PAGE"].read_text(encoding="utf-8"), "Run python -m docs.write_lineage."


def test_a_step_that_makes_other_columns_is_refused():
    with pytest.raises(ValueError, match="other columns than it makes: a, c"):
        Runner(connect()).create("odd", parse_step("-- columns: a, b\nSELECT 1 AS a, 2 AS c"))


@pytest.mark.parametrize(
    ("file", "addition", "changes"),
    [
        ("findings/af_stays", "-- A remark.", False),
        ("studies/onsets", "LIMIT 1", False),
        ("findings/coding_audit", "LIMIT 1", False),
        ("inputs/stay_events", "LIMIT 1", True),
    ],
)
def test_the_rule_version_follows_the_indicators_meaning(tmp_path, monkeypatch, file, addition, changes):
    before = steps_version("headlines")
    shutil.copytree(sql.FOLDER, tmp_path / "sql")
    (tmp_path / "sql" / f"{file}.sql").write_text(sql.query(file) + addition, encoding="utf-8")
    monkeypatch.setattr(fingerprint, "ROOT", tmp_path)
    assert (steps_version.__wrapped__("headlines") != before) == changes
