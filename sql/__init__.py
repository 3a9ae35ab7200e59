"""One SELECT a file, named after its table; code and drug lists in `lists/`."""

from pathlib import Path

import polars as pl

FOLDER = Path(__file__).parent


def query(name: str) -> str:
    """The SELECT in a file, such as `findings/scores`."""
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def list_path(name: str) -> Path:
    return FOLDER / "lists" / f"{name}.csv"


def read_list(name: str) -> pl.DataFrame:
    return pl.read_csv(list_path(name), infer_schema=False, glob=False)
