"""Each feature from coded data, from letters, and merged. Unknown is null: only a letter can say no."""

import polars as pl
from polars import col

from etl.studies.progression.definitions import feature_table
from etl.text.reader import Reading

VALUE_DAYS = 365
DRUG_DAYS = 90
AF_TYPES = {"paroxysmal": 1.0, "persistent": 2.0, "permanent": 3.0}
NOT_TAKEN = ("stopped", "dropped", "refused", "not_given")
KEY = ["patient_id", "feature"]

# Values and drugs go out of date; conditions and procedures do not.
IS_FRESH = col("day") >= -col("kind").replace_strict({"value": VALUE_DAYS, "drug": DRUG_DAYS}, default=10**6)


def make_features(patients: pl.DataFrame, facts: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """One row for each of `patients` (rows of onsets.sql) and each feature."""
    rows = patients.select("patient_id").join(feature_table(), how="cross", maintain_order="left_right")
    for found in (
        from_codes(patients, facts).rename({"value": "from_codes", "day": "coded_day"}),
        from_text(reading).rename({"value": "from_text", "day": "text_day"}),
        from_reviews(patients),
    ):
        rows = rows.join(found, on=KEY, how="left", maintain_order="left")
    # A letter knows what was taken at discharge, which an order does not, and it names the type better than a code.
    text_first = (col("kind") == "drug") | (col("feature") == "af_type") | (col("text_day") > col("coded_day"))
    merged = (
        pl.when(col("kind") == "flag")
        .then(pl.max_horizontal("from_codes", "from_text"))
        .when(text_first)
        .then(pl.coalesce("from_text", "from_codes"))
        .otherwise(pl.coalesce("from_codes", "from_text"))
    )
    return rows.select(*KEY, "feature_group", "from_codes", "from_text", merged=pl.coalesce("reviewed", merged))


def stay_features(rows: pl.DataFrame, age: str, sex: str, af_type: pl.Expr) -> pl.DataFrame:
    """Of several rows for a patient, the last that knows."""
    wide = rows.select("patient_id", age=col(age).cast(float), female=(col(sex) == "F").cast(float), af_type=af_type)
    long = wide.unpivot(index="patient_id", variable_name="feature").drop_nulls("value")
    return long.unique(KEY, keep="last").with_columns(day=pl.lit(0, pl.Int32))


def type_number(name: pl.Expr) -> pl.Expr:
    return name.replace_strict(AF_TYPES, default=None, return_dtype=pl.Float64)


def from_codes(patients: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    wanted = feature_table().select("feature", "kind", "concept").explode("concept")
    found = facts.join(wanted, on=["kind", "concept"]).filter(IS_FRESH).group_by(KEY).agg(col("value", "day").max())
    af_type = col("coded_types").list.eval(type_number(pl.element())).list.max()
    return pl.concat([found, stay_features(patients, "record_age", "record_sex", af_type)])


def from_text(reading: Reading) -> pl.DataFrame:
    wanted = feature_table().drop("feature_group").explode("concept")
    mentions = reading.mentions.join(wanted, on="concept", maintain_order="left").filter(IS_FRESH)
    at_onset = reading.notes.filter("at_onset")
    return pl.concat(
        [
            flags(mentions.filter(kind="flag")),
            values(mentions.filter(kind="value")),
            drugs(mentions.filter("at_onset", kind="drug"), at_onset),
            stay_features(at_onset, "age", "sex", type_number(col("af_type"))),
        ]
    )


def flags(mentions: pl.DataFrame) -> pl.DataFrame:
    """Affirmed in any letter; else denied, lately enough to hold still."""
    present = col("presence") == "present"
    denied = (col("presence") == "absent") & (col("day") >= -VALUE_DAYS)
    return mentions.filter(present | denied).group_by(KEY).agg(value=present.any().cast(float), day=col("day").max())


def values(mentions: pl.DataFrame) -> pl.DataFrame:
    """The last of the latest letter. One that the letter puts in the past counts only where there is no other."""
    measured = mentions.filter(col("number").is_between("low", "high"), col("presence") != "hypothetical")
    in_order = measured.sort(col("time") != "past", "day", "at_onset", "stay_id", "position", "start")
    return in_order.unique(KEY, keep="last").select(*KEY, value="number", day="day")


def drugs(mentions: pl.DataFrame, letters: pl.DataFrame) -> pl.DataFrame:
    """By the last letter that speaks of the drug. A list of discharge drugs speaks of them all."""
    taken = col("status") == "active"
    said = mentions.filter(taken | col("status").is_in(NOT_TAKEN)).select(*KEY, "position", value=taken.cast(float))
    lists = letters.filter("discharge_drugs_listed").join(feature_table().filter(kind="drug"), how="cross")
    answers = pl.concat([said, lists.select(*KEY, "position", value=0.0)]).sort("position", "value")
    return answers.unique(KEY, keep="last").select(*KEY, "value", day=pl.lit(0, pl.Int32))


def from_reviews(patients: pl.DataFrame) -> pl.DataFrame:
    decided = patients.select(
        "patient_id",
        col("^.*_reviewed$").exclude("type_reviewed").cast(float).name.replace("_reviewed", ""),
        af_type=type_number(col("type_reviewed")),
    )
    return decided.unpivot(index="patient_id", variable_name="feature", value_name="reviewed").drop_nulls()


def as_columns(features: pl.DataFrame, values: str) -> pl.DataFrame:
    """One row a patient and one column a feature, both in the order given."""
    names = feature_table()["feature"]
    table = features[values].to_numpy().reshape(-1, len(names))
    columns = pl.DataFrame(table, schema=names.to_list(), orient="row").fill_nan(None)
    return features.select(col("patient_id").gather_every(len(names))).hstack(columns)


def count_missing(features: pl.DataFrame) -> pl.DataFrame:
    return features.group_by("feature", "feature_group", maintain_order=True).agg(
        patients=pl.len().cast(pl.Int32),
        missing_coded=col("from_codes").null_count().cast(pl.Int32),
        missing_text=col("from_text").null_count().cast(pl.Int32),
        missing_merged=col("merged").null_count().cast(pl.Int32),
    )
