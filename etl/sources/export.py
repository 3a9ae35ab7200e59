"""A hospital's own export: letters, and optionally a table of stays and long tables of codes, labs and drugs."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
import polars.selectors as cs

from etl.errors import UserError
from etl.settings import Source
from etl.sources import values
from etl.sources.adapter import Understood, insert_rows
from etl.sources.column_names import HEADERS, columns_of
from etl.sources.headers import MissingColumn, Required
from etl.sources.letter_life import letter_life
from etl.sources.long_tables import load_long_table
from etl.sources.stay_facts import GROUP, stay_facts
from etl.sources.tables import read_batches
from etl.store.warehouse import Connection, registered

TOTAL = r"(?i)^(?:grand |eind)?totaa?l(?: général)?:?$"
A_KEY = [("stay_id", "patient_id"), ("date", "stay_id")]
REQUIRED: dict[str, Required] = {
    "letters": [("text", "file")],
    "stays": ["stay_id"],
    "diagnoses": ["code", *A_KEY],
    "procedures": ["code", *A_KEY],
    "labs": [("test", "code"), "value", *A_KEY],
    "medications": [("drug", "code"), *A_KEY],
    "discharge_medications": [("drug", "code"), *A_KEY],
}


class Export:
    stays_query = "core/export_stays"

    def __init__(self, source: Source) -> None:
        self.source, self.lists_stays = source, source.stays is not None

    def paths(self) -> dict[str, Path | None]:
        return {role: getattr(self.source, "input" if role == "letters" else role) for role in REQUIRED}

    def letter_batches(self, path: Path, understood: Understood) -> Iterator[pl.DataFrame]:
        return self.batches("letters", path, understood)

    def letter_rows(self, path: Path, table: pl.DataFrame, understood: Understood) -> pl.DataFrame:
        table = with_every_column(table, "letters")
        table = table.with_columns(values.ids(path, table, "note_id"))
        has_own_ids = table["note_id"].is_not_null().any()
        if has_own_ids:
            values.refuse_blanks(path, table, "note_id")
        rest = table.select("note_id", document=values.as_written("file"), has_own_id=pl.lit(has_own_ids))
        return rest.hstack(stay_facts(self.source, path, table)).hstack(letter_life(self.source, table, understood))

    def load_table(self, con: Connection, role: str, path: Path, understood: Understood) -> None:
        table = with_every_column(pl.concat(self.batches(role, path, understood), how="diagonal"), role)
        if role != "stays":
            return load_long_table(con, self.source, role, path, table, understood)
        rows = stay_facts(self.source, path, table.with_columns(note_date=pl.lit(None, pl.String)))
        values.refuse_blanks(path, rows.rename({"row_number": "row"}), "stay_id")
        with registered(con, "file_rows", rows.drop("written_at")):
            con.execute(insert_rows("loaded.stays", "FROM file_rows"))

    def batches(self, role: str, path: Path, understood: Understood) -> Iterator[pl.DataFrame]:
        columns = dict(columns_of(self.source, role))
        if role in ("letters", "stays"):
            columns |= {GROUP + name: (name,) for name in self.source.groups}
        setting = f"[sources.{self.source.name}.columns{'' if role == 'letters' else '.' + role}]"
        named = {column: header for column, header in self.source.named_columns(role).items() if header}
        if stray := named.keys() - HEADERS[role].keys():
            raise UserError(
                f"afqi.toml, under {setting}: {role} have no {min(stray)}. Use: {', '.join(HEADERS[role])}."
            )
        # Beside a table of stays, a header that is named for both may stand in either.
        in_either = HEADERS["stays"] if role == "letters" and self.lists_stays else ()
        required = [*REQUIRED[role], *(column for column in named if column not in in_either)]
        try:
            for batch in read_batches(path, columns, required, self.source.encoding, understood.headers):
                is_total = pl.any_horizontal(False, cs.ends_with("_id").str.contains(TOTAL)).fill_null(False)
                rows = batch.filter(~is_total)
                understood.rows += batch.height
                understood.leave_out("a row of totals", batch.height - rows.height)
                yield rows
        except MissingColumn as missing:
            cure = (
                f'afqi.toml, under {setting}, says {missing.column} = "{named[missing.column]}". Correct it.'
                if missing.column in named
                else f'Name it in afqi.toml, under {setting}: {missing.column} = "its header"'
            )
            if missing.column == "text" and "text" not in named:
                cure += "\nOr link documents with a `file` column. Another table has its own option, such as --stays."
            raise UserError(f"{missing.cause}\n{cure}") from None


def with_every_column(table: pl.DataFrame, role: str) -> pl.DataFrame:
    return table.with_columns(
        pl.lit(None, pl.String).alias(name) for name in HEADERS[role] if name not in table.columns
    )
