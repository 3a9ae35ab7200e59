"""The mentions that a yes-or-no field rests on."""

import polars as pl

from etl.text.extraction.drugs import ANTIARRHYTHMICS, ON_LIST, ORAL_ANTICOAGULANTS
from etl.text.fields.conditions import RISK_FACTORS
from etl.text.grouped import anywhere, highest
from etl.text.stages import Parsed

CONDITIONS = ("af", *RISK_FACTORS, "mechanical_valve", "died")
FIELD_OF = (
    {name: name for name in (*CONDITIONS, "antiplatelet")}
    | dict.fromkeys(ORAL_ANTICOAGULANTS, "anticoagulant")
    | dict.fromkeys(ANTIARRHYTHMICS, "antiarrhythmic")
)
FIELDS = tuple(dict.fromkeys(FIELD_OF.values()))


def claims(parsed: Parsed) -> pl.DataFrame:
    """Each with its `field`, and whether the rules find that it `holds`. A drug is `unlisted` if a list lacks it.

    The claims on one field of one note share a `topic`.
    """
    note, concept, is_drug = pl.col("note"), pl.col("concept"), pl.col("status").is_not_null()
    fields = [FIELD_OF.get(name) for name in parsed.mentions["concept"].dtype.categories]  # type: ignore[attr-defined]
    affirmed = pl.when(is_drug).then(pl.col("status") == "active").otherwise(pl.col("presence") == "present")
    mentions = parsed.mentions.select(
        *("note", "first", "last", "start", "end", "sentence_start", "sentence_end", "section", "group", "said"),
        field=pl.lit(pl.Series(fields, dtype=pl.Enum(FIELDS))).gather(concept.to_physical()),
        mention=pl.int_range(pl.len(), dtype=pl.UInt32),
        is_drug=is_drug,
        holds=affirmed & (pl.col("subject") == "patient"),
        has_dose=pl.any_horizontal("dosed", "dose_follows", pl.col("strength") > 0),
        on_list=pl.col("weight") == ON_LIST,
        is_vetoed=False,
    ).filter(pl.col("field").is_not_null() & parsed.mentions["value"].ne_missing("lvef"))
    mentions = mentions.with_columns(topic=note * len(FIELDS) + pl.col("field").to_physical())
    return mentions.with_columns(
        unlisted=pl.col("is_drug") & note.is_in(parsed.drug_lists.implode()) & ~anywhere(pl.col("on_list"), "topic"),
        is_last=pl.col("start") == highest(pl.col("start"), "topic"),
    )
