"""Which letters a night needs, and which of them it must read in full."""

import polars as pl

import sql
from etl.errors import UserError
from etl.store.cache import Cache
from etl.store.letters import INDEX_SCHEMA
from etl.store.readings import gather
from etl.store.warehouse import Connection, set_variables
from etl.workspace import Workspace


def letters_in_use(con: Connection, workspace: Workspace, notes: str, index: pl.DataFrame) -> pl.DataFrame:
    """Those of the table `notes`, each with its `part` and whether its patient `is_asked` about. After `prepare`."""
    set_variables(con, notes=notes)
    letters = con.sql(sql.query("sources/letters_in_use")).pl().join(index, on=["language", "text_hash"], how="left")
    if lost := letters.filter(pl.col("part").is_null())["text_hash"].n_unique():
        raise UserError(
            f"{workspace.notes}: the text of {lost:,} loaded letters is missing. Restore this folder, or read "
            "the sources again with `afqi run --reload`. If some of their files are gone, put those back, or give "
            "their letters up by setting mirror = true for one run."
        )
    return letters


def with_verdicts(letters: pl.DataFrame, skims: Cache) -> pl.DataFrame:
    """Adds `is_read`, and for the others their `letter_language`."""
    texts = letters.remove("is_asked").select(*INDEX_SCHEMA).unique()
    if texts.is_empty():
        return letters.with_columns(is_read=True, letter_language=pl.lit(None, pl.String))
    letters = letters.join(gather(skims, texts).collect(), on=list(INDEX_SCHEMA), how="left")
    has_sign = (pl.col("is_asked") | pl.col("has_sign")).any().over("source", "patient")
    return letters.with_columns(is_read=has_sign | pl.col("needs_reading"))


def texts_in_use(con: Connection) -> pl.DataFrame:
    """Of every loaded row, also one that a later file overrules or whose source has left the settings."""
    return con.sql("SELECT DISTINCT language, text_hash FROM loaded.letters JOIN state.sources USING (source)").pl()
