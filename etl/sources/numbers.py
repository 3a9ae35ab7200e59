"""Measured numbers, with either decimal mark and with or without marks between the thousands."""

import polars as pl

NUMBER = r"(?:(?:\d{1,3}(?:[ ',.]\d{3})+|\d+)(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d+)?"
EITHER_WAY = r"^[1-9]\d{0,2}[.,]\d{3}$"
SURELY_THOUSANDS = r"^\d{1,3}(?:(?:,\d{3}){2,}|(?:\.\d{3}){2,})$"


def plain_digits(cell: pl.Expr) -> pl.Expr:
    """Also makes the no-break space between thousands a plain one."""
    return cell.str.normalize("NFKC")


def measured(text: pl.Expr) -> pl.Expr:
    """1,250 is read by the decimal mark of the column's other numbers. Where they do not show one, it is NaN."""
    text = text.str.replace_all("[ ']", "")
    mark = text.str.extract(r"([.,])\d+(?:e[+-]?\d+)?$")
    is_unclear, is_whole = text.str.contains(EITHER_WAY), text.str.contains(SURELY_THOUSANDS)
    shown = mark.filter(~is_unclear & ~is_whole).drop_nulls()
    # A database column of three decimals writes them in every cell.
    decimal_mark = pl.when(shown.n_unique() == 1).then(shown.first()).when(is_unclear.all()).then(mark)
    as_whole = text.str.replace_all("[.,]", "").cast(pl.Float64, strict=False)
    as_decimal = (
        text.str.replace(r"[.,](\d+(?:e[+-]?\d+)?)$", "_${1}").str.replace_all("[.,]", "").str.replace("_", ".")
    ).cast(pl.Float64, strict=False)
    return (
        pl.when(is_unclear & decimal_mark.is_null())
        .then(float("nan"))
        .when(is_whole | (is_unclear & (mark != decimal_mark)))
        .then(as_whole)
        .otherwise(as_decimal)
    )
