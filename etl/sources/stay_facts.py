"""What a row says of its stay, in a table of stays or of letters."""

from pathlib import Path

import polars as pl

from etl.settings import Source
from etl.sources import codes, values
from etl.sources.dates import dates, reads_day_first
from etl.sources.numbers import NUMBER, plain_digits

GROUP = "group:"  # Before the name of a column to split by, which may be any header.
GROUPS = pl.List(pl.Struct({"name": pl.String, "value": pl.String}))
DATES = {
    "admitted_at": "admission_date",
    "discharged_at": "discharge_date",
    "written_at": "note_date",
    "died_on": "death_date",
}
WEIGHT = rf"^({NUMBER}) ?(?:kg)?$"


def stay_facts(source: Source, path: Path, table: pl.DataFrame) -> pl.DataFrame:
    """Birth dates become ages, and are not kept."""
    day_first, zone = reads_day_first(source, path, table, [*DATES.values(), "birth_date"]), source.time_zone
    table = table.with_columns(**{name: dates(path, table, DATES[name], day_first, zone) for name in DATES})
    stay_date = pl.coalesce("admitted_at", "discharged_at", "written_at")
    table = table.with_columns(born=dates(path, table, "birth_date", day_first, zone, stay_date.dt.year()))
    diagnoses, procedures_among_them = codes.diagnoses(path, table, "icd_codes")
    procedures = pl.concat_str(
        pl.lit(procedures_among_them), codes.procedures("procedure_codes"), separator=" ", ignore_nulls=True
    )
    return table.select(
        *DATES,
        stay_id=values.ids(path, table, "stay_id"),
        patient_id=values.ids(path, table, "patient_id"),
        department=values.as_written("department"),
        row_number="row",
        age=pl.coalesce(values.ages(path, table, "age"), years_between(pl.col("born"), stay_date)),
        sex=values.sexes(path, table, "sex", source.language, source.m_is_female),
        died=values.flags(path, table, "died"),
        weight_kg=values.number(plain_digits(values.cell("weight_kg")).str.extract(WEIGHT)),
        af_label=values.flags(path, table, "af_label"),
        icd_codes=diagnoses,
        procedure_codes=procedures.replace("", None),
        groups=groups(table),
    )


def groups(table: pl.DataFrame) -> pl.Expr:
    pairs = [
        pl.struct(name=pl.lit(column.removeprefix(GROUP)), value=values.as_written(column))
        for column in table.columns
        if column.startswith(GROUP)
    ]
    return pl.concat_list(pairs) if pairs else pl.lit(None, GROUPS)


def years_between(born: pl.Expr, day: pl.Expr) -> pl.Expr:
    before_birthday = day.dt.strftime("%m%d") < born.dt.strftime("%m%d")
    return day.dt.year() - born.dt.year() - before_birthday.cast(pl.Int32)
