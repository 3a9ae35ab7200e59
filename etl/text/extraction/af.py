"""What a note says of its AF across sentences."""

import polars as pl

from etl.text.frames import is_among

FLUTTERS = ("flutter", "typical", "atypical")
SENTENCES_ON = 2
is_af = pl.col("concept") == "af"


def attach_af_types(mentions: pl.DataFrame) -> pl.DataFrame:
    """A type on its own, as in `It has since become permanent`, counts only shortly after a mention of AF.

    One without a value, such as `the arrhythmia`, stands in for that mention.
    """
    stands_in = (pl.col("concept") == "af_type") & pl.col("value").is_null()
    last_af = pl.when(is_af | stands_in).then(pl.col("sentence", "note", "subject")).forward_fill().name.prefix("af_")
    reach = pl.when(pl.col("value") == "paroxysmal").then(4 * SENTENCES_ON).otherwise(SENTENCES_ON)  # Little else is.
    nearby = (pl.col("sentence") - pl.col("af_sentence") <= reach) & (pl.col("note") == pl.col("af_note"))
    same_person = pl.col("subject") == pl.col("af_subject")
    attached = mentions.select("concept", "value", "sentence", "note", "subject", last_af).select(
        (pl.col("concept") != "af_type") | (nearby & same_person & ~stands_in)
    )
    return mentions.filter(attached.to_series())


def take_back_af(mentions: pl.DataFrame) -> pl.DataFrame:
    """A correction, as in `On review this is MAT and not AF`, makes the untyped mentions before it uncertain.

    So does a denial in the conclusion. A lone mention gives way to any denial, unless it is the finding of a tracing
    and the denial that of another.
    """
    af = mentions.with_row_index("row").filter(is_af, pl.col("subject") == "patient")
    affirmed, start, section, observed = pl.col("presence") == "present", *map(pl.col, ("start", "section", "observed"))
    denied = (pl.col("presence") == "absent") & pl.col("value").is_null()
    flatly = denied & ~observed & ~pl.col("placed_in_past")
    referred = (pl.col("hearsay") | ~affirmed).all()
    corrected_at = start.filter(denied & (pl.col("corrects") | referred | (flatly & (section == "conclusion")))).max()
    seen = observed | section.is_in(["tests", "exam"])
    gives_way = pl.when((affirmed & seen).any()).then((flatly & (start > start.filter(affirmed).max())).any())
    lone = (affirmed.sum() == 1) & gives_way.otherwise((denied & ~pl.col("placed_in_past")).any()) & ~pl.col("surgical")
    firm = pl.col("value").is_not_null() | section.is_in(["history", "conclusion"]) | (pl.col("time") == "past")
    firm |= pl.col("rule").eq_missing("ticked")
    taken_back = ~firm & ((start < corrected_at).fill_null(False) | lone)
    af = af.filter(is_among(af["note"], af.filter(denied)["note"]))
    rows = af.filter(affirmed, (taken_back | ~affirmed).all().over("note"))["row"]
    return mentions.with_columns(mentions["presence"].clone().scatter(rows, "uncertain"))
