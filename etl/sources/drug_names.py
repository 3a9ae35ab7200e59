"""Every name and ATC code by which a table can give a drug."""

import polars as pl

import sql
from etl.concepts.library import Library
from etl.concepts.tables import drug_table

ANY_ATC = r"[a-z]\d\d[a-z]{1,2}(?:\d\d)?"


def drug_spellings(library: Library) -> pl.DataFrame:
    """An ATC code is a prefix. A combination has a row for each drug, and a code for a whole class has that as drug."""
    drugs = drug_table(library)
    groups = pl.read_csv(sql.list_path("atc_groups"), glob=False).with_columns(drug=pl.col("drugs").str.split(" "))
    codes = pl.concat([drugs.select("atc", "drug"), groups.select("atc", "drug").explode("drug")])
    names = drugs.select("drug", spelling=pl.col("names").str.split("|"), is_atc=False).explode("spelling")
    spellings = pl.concat([names, codes.select("drug", spelling=pl.col("atc").str.to_lowercase(), is_atc=True)])
    drug_class = pl.col("drug").replace(dict(drugs.select("drug", "drug_class").rows()))
    return spellings.filter(pl.col("spelling") != "").with_columns(drug_class=drug_class)


def drug_pattern(spellings: pl.DataFrame) -> str:
    """One constant pattern, which DuckDB compiles once. Longer names go first, and a strength may follow at once."""
    names = sorted(set(spellings.filter(~pl.col("is_atc"))["spelling"]), key=lambda name: (-len(name), name))
    return rf"\b({'|'.join(names)}|{ANY_ATC})(?:\b|\d)"
