"""Cells as people type them, turned into ids, numbers and flags. A cell that cannot be read stops the load."""

from pathlib import Path

import polars as pl

from etl.errors import UserError

UNKNOWN = ["", "-", "--", "?", "/", ".", "na", "n/a", "#n/a", "#n/b", "nan", "nat", "null", "none", "\\n", "nvt",
           "n.v.t.", "unknown", "onbekend", "desconocido", "inconnu", "inconnue"]  # fmt: skip
FLAGS = dict.fromkeys(
    ["1", "1.0", "1,0", "true", "t", "yes", "y", "ja", "j", "waar", "sí", "si", "s", "verdadero", "oui", "o", "vrai"],
    True,
)
FLAGS |= dict.fromkeys(
    ["0", "0.0", "0,0", "false", "f", "no", "n", "nee", "neen", "onwaar", "falso", "non", "faux"], False
)
SEXES: dict[str, str | None] = {
    **dict.fromkeys(["m", "male", "man", "mannelijk", "h", "hombre", "varón", "varon", "masculino", "1"], "M"),
    **dict.fromkeys(["homme", "masculin", "8507"], "M"),  # The number is OMOP's.
    **dict.fromkeys(["f", "v", "female", "woman", "vrouw", "vrouwelijk", "mujer", "femenino", "2"], "F"),
    **dict.fromkeys(["femme", "féminin", "feminin", "8532"], "F"),
    **dict.fromkeys(
        ["x", "o", "u", "other", "anders", "onbepaald", "otro", "autre", "indéterminé", "8551", "0", "3", "9"], None
    ),
}


def cell(column: str) -> pl.Expr:
    """In lower case, and null where it stands for "unknown"."""
    lower = pl.col(column).str.to_lowercase()
    return pl.when(~lower.is_in(UNKNOWN)).then(lower)


def as_written(column: str) -> pl.Expr:
    return pl.when(cell(column).is_not_null()).then(pl.col(column).str.normalize("NFC").str.replace_all("\u00a0", " "))


def refuse(path: Path, table: pl.DataFrame, column: str, faulty: pl.Expr, cure: str) -> None:
    """The value is not shown: in a shifted column it could be anything, a letter too."""
    rows = table.filter(faulty)["row"]
    if rows.len():
        more = f" (and {rows.len() - 1:,} more)" if rows.len() > 1 else ""
        raise UserError(f"{path}, row {rows[0]}{more}, column {column}: {cure}")


def refuse_blanks(path: Path, table: pl.DataFrame, column: str) -> None:
    blank = table["row"].filter(table[column].is_null())
    if blank.len():
        raise UserError(f"{path}, row {blank[0]}: {column} is empty. Fill it in on every row, or remove the row.")


def parsed(path: Path, table: pl.DataFrame, column: str, value: pl.Expr, expected: str) -> pl.Series:
    refuse(path, table, column, cell(column).is_not_null() & value.is_null(), f"expected {expected}, or nothing.")
    return table.select(value.alias(column)).to_series()


def ids(path: Path, table: pl.DataFrame, column: str) -> pl.Series:
    """pandas writes 12 as 12.0 where a column has gaps. Excel rounds a long id, which makes different ids one."""
    rounded = cell(column).str.contains(r"^\d[.,]?\d*e\+\d+$")
    refuse(path, table, column, rounded, "Excel has rounded this id, as in 1.2E+11. Export the column as text.")
    written = pl.col(column).str.replace(r"^(\d+)[.,]0$", "${1}")
    return table.select(pl.when(cell(column).is_not_null()).then(written).alias(column)).to_series()


def flags(path: Path, table: pl.DataFrame, column: str) -> pl.Series:
    value = cell(column).replace_strict(FLAGS, default=None, return_dtype=pl.Boolean)
    return parsed(path, table, column, value, "1 or 0, yes or no")


def number(text: pl.Expr) -> pl.Expr:
    return text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def ages(path: Path, table: pl.DataFrame, column: str) -> pl.Series:
    years = number(
        cell(column).str.extract(
            r"^(?:>=? ?|≥ ?)?(-?\d{1,4}(?:[.,]\d+)?)\s*(?:\+|j|jr|jaar|y|yr|yrs|years?|a|años|ans?)?\.?$"
        )
    )
    of_a_baby = pl.when(cell(column).str.contains(r"^\d{1,2} ?(?:d|w|mnd|maand|mo|mes|sem|jour)\pL*\.?$")).then(0)
    return parsed(path, table, column, pl.coalesce(years.floor(), of_a_baby).cast(pl.Int32), "an age in years")


def sexes(path: Path, table: pl.DataFrame, column: str, language: str, m_is_female: bool | None) -> pl.Series:
    sex, names = cell(column).str.replace(r"[.,]0$", ""), SEXES
    refuse(path, table, column, ~sex.is_in(list(names)), "expected M or F (V in Dutch), or nothing.")
    used = set(table.select(sex.unique()).to_series())
    if {"0", "1"} <= used and "2" not in used:
        raise UserError(f"{path}, column {column}: 0 and 1 do not say which is which. Write M and F.")
    if language == "es":  # M is mujer beside H or V, and masculino beside F.
        if m_is_female is None and used & {"m", "h", "v", "f"} == {"m"}:
            raise UserError(
                f"{path}, column {column}: M alone may be mujer or masculino.\n"
                "Say which in afqi.toml, under the source: m_is_female = true (or false)"
            )
        is_female = "f" not in used if m_is_female is None else m_is_female
        names = SEXES | {"v": "M", "m": "F" if is_female else "M"}
    return table.select(sex.replace_strict(names, default=None, return_dtype=pl.String)).to_series()
