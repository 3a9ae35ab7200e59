"""tables.toml and docs/tables.md are true to what the demo publishes."""

import runpy

import polars as pl

from etl.fingerprint import ROOT
from etl.publish.catalogue import catalogue, description_of


def test_every_published_column_is_described_and_every_key_holds(finished_demo):
    paths = list((finished_demo / "published").glob("*.parquet"))
    assert len(paths) > 10
    for path in paths:
        rows, description = pl.read_parquet(path), description_of(path.stem)
        assert description.about, f"Describe {path.stem} in etl/publish/tables.toml."
        assert set(rows.columns) == {"source", "run_id", *description.key, *description.shared, *description.columns}
        if description.key:
            assert rows.select(description.key).drop_nulls().n_unique() == rows.height, path.stem


def test_every_described_column_has_a_comment():
    for table in catalogue()["tables"]:
        description = description_of(table)
        assert all(map(description.comment, [*description.key, *description.shared, *description.columns])), table


def test_the_docs_are_up_to_date():
    reference = runpy.run_path(ROOT / "docs" / "write_tables.py")["reference"]()
    assert (ROOT / "docs" / "tables.md").read_text(encoding="utf-8") == reference, "Run python docs/write_tables.py."
