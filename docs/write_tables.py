"""Writes tables.md from the file that also gives PostgreSQL its keys and comments."""

import tomllib
from pathlib import Path

DOCS = Path(__file__).parent
CATALOGUE = DOCS.parent / "etl" / "publish" / "tables.toml"
INTRODUCTION = """\
# Published tables

<!-- Written by `python docs/write_tables.py` from etl/publish/tables.toml. Edit that file. -->

Each table is published under the same name as a Parquet file, in `afqi.duckdb` and in PostgreSQL; see
[BI tools](bi-tools.md). Ids are text, and unknown is NULL. No table holds a letter's words, a name or a birth date,
but those with a `stay_id` or `patient_id` are patient data, and small counts are not hidden.

## Shared columns

Every table has `run_id` and `source`, and `source` is part of every key. Unless a table says otherwise:
"""


def names(columns):
    return ", ".join(f"`{name}`" for name in columns)


def column_list(columns):
    """Columns that mean the same share a line."""
    by_meaning = {text: [name for name in columns if columns[name] == text] for text in columns.values()}
    return [*(f"- {names(alike)}: {text}" for text, alike in by_meaning.items()), ""] if columns else []


def reference():
    catalogue = tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))
    lines = [INTRODUCTION, *column_list(catalogue["shared"])]
    for name, table in catalogue["tables"].items():
        table["key"].remove("source")
        parts = (f"{part.title()}: {names(table[part])}." for part in ("key", "shared") if part in table)
        lines += [f"## `{name}`", "", " ".join([table["about"], *parts]), "", *column_list(table.get("columns", {}))]
    return "\n".join(lines)


if __name__ == "__main__":
    (DOCS / "tables.md").write_text(reference(), encoding="utf-8", newline="\n")
