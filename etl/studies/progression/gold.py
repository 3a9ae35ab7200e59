"""A user's own labels."""

from pathlib import Path

import polars as pl
from polars import col

from etl.errors import UserError
from etl.sources import values
from etl.sources.column_names import USUAL_HEADERS
from etl.sources.tables import read_batches

COLUMNS = {
    "source": (),
    "patient_id": (*USUAL_HEADERS["patient_id"], "patient", "paciente"),
    "label": ("gold", "gold_label", "progression", "progressed", "progresión", "progressie", "etiqueta"),
}
EXCLUDED = ("-1", "-1.0", "-1,0", "excluded")
NO_GOLD = pl.DataFrame(schema={"source": pl.String, "patient_id": pl.String, "gold": pl.Int32})


def read_gold(path: Path, sources: list[str]) -> pl.DataFrame:
    """In the shape of NO_GOLD. Rows that say `excluded` or nothing are left out."""
    rows = pl.concat(read_batches(path, COLUMNS, required=("patient_id", "label")))
    if "source" not in rows.columns:
        if len(sources) > 1:
            raise UserError(
                f"{path}: whose patients are these? Add a column `source`, or give --source: {', '.join(sources)}."
            )
        rows = rows.with_columns(source=pl.lit(sources[0]))
    rows = rows.filter(~values.cell("label").is_in(EXCLUDED))
    rows = rows.with_columns(gold=values.flags(path, rows, "label").cast(pl.Int32))
    for column in ("source", "patient_id"):
        values.refuse(path, rows, column, col(column).is_null(), "it is empty. Fill it in, or remove the row.")
    differs = col("gold") != col("gold").first().over("source", "patient_id")
    values.refuse(path, rows, "label", differs, "an earlier row gives this patient the other label. Keep one.")
    gold = rows.select(NO_GOLD.columns).unique().filter(col("source").is_in(sources))
    if gold.is_empty():
        raise UserError(f"{path}: no row gives a label of 1 or 0 for {' or '.join(sources)}. Check the file.")
    return gold
