"""Dates in the spellings of hospital systems and spreadsheets."""

from datetime import date, datetime
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.settings import Source
from etl.sources.values import cell, parsed

MONTHS = {
    "jan": 1, "ene": 1, "feb": 2, "mar": 3, "maa": 3, "mrt": 3, "apr": 4, "abr": 4, "may": 5, "mei": 5, "jun": 6,
    "jul": 7, "aug": 8, "ago": 8, "sep": 9, "set": 9, "oct": 10, "okt": 10, "nov": 11, "dec": 12, "dic": 12,
    "fev": 2, "avr": 4, "mai": 5, "aou": 8,
}  # fmt: skip
ISO = r"^\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?$"
FRENCH_MONTHS = {"juin": "jun", "juil": "jul", "fév": "fev", "aoû": "aou", "déc": "dec"}
WEEKDAY = (
    r"^(?:\w+day|\w+dag|\w+di|dimanche|le|"
    r"lunes|martes|miércoles|jueves|viernes|sábado|domingo|mon|tue|wed|thu|fri|sat|sun),? "
)
TIME = (
    r"(?: à| om)?[ t,:]+(\d{1,2})[:.hu](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)?"
    r" ?(?:z|utc|[+-]\d\d:?(?:\d\d)?)?$"
)
IN_UTC = r":\d\d[\d.,]* ?(?:z|utc|\+00:?(?:00)?)$"  # With any other offset, the time as written is the local one.
YEAR_FIRST = r"^(\d{4})[-/. ](\d{1,2})[-/. ](\d{1,2})$"
COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?$"
YEAR_LAST = r"^(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)$"
DAY_MONTH_NAME = r"^(\d{1,2})(?:st|nd|rd|th|er| de)?[-/. ]*([a-z]{3})[a-z]*\.?(?: de)?[-/., ]*(\d{4}|\d\d)$"
MONTH_NAME_DAY = r"^([a-z]{3})[a-z]*\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$"
EXCEL_SERIAL = r"^(\d{4,5}(?:[.,]\d+)?)$"
A_YEAR_ALONE = r"^(?:19|20)\d\d$"
EXCEL_EPOCH = datetime(1899, 12, 30)
SECONDS_PER_DAY = 86_400
NO_DATE = r"^(?:[0./-]{8,}|9999|1899-12-3[01]|0001-01-01|\d\d.\d\d.9999)"  # What databases write for "none".


def reads_day_first(source: Source, path: Path, table: pl.DataFrame, columns: list[str]) -> bool:
    if source.day_first is not None:
        return source.day_first
    return source.language != "en" or infer_day_first(path, table, columns)


def infer_day_first(path: Path, table: pl.DataFrame, columns: list[str]) -> bool:
    """English sources are written both ways, so the file's own dates must tell."""
    days = pl.concat([table.select(day=cell(column).unique()) for column in columns])
    days = days.filter(pl.col("day").str.contains(r"^\d{1,2}[-/. ] ?\d{1,2}[-/. ]"))
    parts = days.select(pl.col("day").str.extract_groups(r"^(?<a>\d+)\D+(?<b>\d+)")).unnest("day").cast(pl.Int32)
    if (parts["a"] > 12).any():
        return True
    if (parts["b"] > 12).any() or (parts["a"] == parts["b"]).all():
        return False
    raise UserError(
        f"{path}: its dates could be day first or month first, as in 03/04/2021.\n"
        "Say which in afqi.toml, under the source: day_first = true (or false)"
    )


def dates(
    path: Path,
    table: pl.DataFrame,
    column: str,
    day_first: bool,
    time_zone: str | None = None,
    latest_year: pl.Expr | None = None,
) -> pl.Series:
    """A two-digit year is the last one that is not after `latest_year`, which is next year unless given."""
    table = table.with_columns(pl.when(~pl.col(column).str.contains(NO_DATE)).then(column).alias(column))
    text = pl.col(column)
    if table[column].str.contains(ISO).all():
        value = pl.coalesce(
            text.str.to_datetime("%Y-%m-%d", strict=False), text.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False)
        )
    else:
        next_year = pl.lit(date.today().year + 1)
        limit = next_year if latest_year is None else latest_year.fill_null(next_year)
        table = table.with_columns(moment=any_spelling(table.select(written=cell(column), limit=limit), day_first))
        value = pl.col("moment")
        if time_zone:
            local = value.dt.replace_time_zone("UTC").dt.convert_time_zone(time_zone).dt.replace_time_zone(None)
            value = pl.when(cell(column).str.contains(IN_UTC)).then(local).otherwise(value)
    example = "31/12/2021" if day_first else "12/31/2021"
    return parsed(path, table, column, value.cast(pl.Datetime("us")), f"a date such as 2021-12-31 or {example}")


def any_spelling(cells: pl.DataFrame, day_first: bool) -> pl.Series:
    written = pl.col("written").str.replace_all(r"\s+", " ").str.replace(WEEKDAY, "").str.replace_many(FRENCH_MONTHS)
    text = pl.col("date")

    def digits(pattern: str, group: int, column: pl.Expr = text) -> pl.Expr:
        return column.str.extract(pattern, group).cast(pl.Int32)

    def month_name(pattern: str, group: int) -> pl.Expr:
        return text.str.extract(pattern, group).replace_strict(MONTHS, default=None, return_dtype=pl.Int32)

    year, limit, hour, half = pl.col("year"), pl.col("limit"), pl.col("hour"), pl.col("half")
    parts = cells.with_columns(date=written.str.replace(TIME, "")).with_columns(
        year=pl.coalesce(
            digits(YEAR_FIRST, 1), digits(COMPACT, 1), digits(YEAR_LAST, 3),
            digits(DAY_MONTH_NAME, 3), digits(MONTH_NAME_DAY, 3),
        ),
        month=pl.coalesce(
            digits(YEAR_FIRST, 2), digits(COMPACT, 2), digits(YEAR_LAST, 2 if day_first else 1),
            month_name(DAY_MONTH_NAME, 2), month_name(MONTH_NAME_DAY, 1),
        ),
        day=pl.coalesce(
            digits(YEAR_FIRST, 3), digits(COMPACT, 3), digits(YEAR_LAST, 1 if day_first else 2),
            digits(DAY_MONTH_NAME, 1), digits(MONTH_NAME_DAY, 2),
        ),
        hour=digits(TIME, 1, written).fill_null(0),
        minute=digits(TIME, 2, written).fill_null(0),
        second=digits(TIME, 3, written).fill_null(0),
        half=written.str.extract(TIME, 4),
        serial=pl.when(~text.str.contains(A_YEAR_ALONE)).then(text.str.extract(EXCEL_SERIAL).str.replace(",", ".")),
    )  # fmt: skip
    stamp = pl.format(
        "{}-{}-{} {}:{}:{}",
        pl.when(year < 100).then(limit - (limit - year) % 100).otherwise(year),
        "month",
        "day",
        pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p").cast(pl.Int32)),
        "minute",
        "second",
    )
    seconds = (pl.col("serial").cast(pl.Float64) * SECONDS_PER_DAY).round().cast(pl.Int64)
    from_excel = pl.lit(EXCEL_EPOCH) + pl.duration(seconds=seconds)
    return parts.select(pl.coalesce(stamp.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False), from_excel)).to_series()
