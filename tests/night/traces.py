"""Finding a planted word in a folder of files."""

import zipfile

import duckdb
import polars as pl

MARKER = "zebrafinch"


def contents(path):
    """A file's bytes, and its values where compression would hide them."""
    data = path.read_bytes()
    if path.suffix == ".parquet":
        data += repr(pl.read_parquet(path).rows()).encode()
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as con:
            for (table,) in con.sql("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall():
                data += repr(con.table(table).fetchall()).encode()
    elif path.suffix in (".xlsx", ".npz"):
        with zipfile.ZipFile(path) as archive:
            data += b"".join(map(archive.read, archive.namelist()))
    return data.lower()


def holding(folder, marker):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).parts[:2] for path in files if marker.encode() in contents(path)}
