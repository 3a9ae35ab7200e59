"""A field is empty or bare, though the note holds something like its value."""

import polars as pl

from etl.text.fields.notes import Notes, about, affirmed, value
from etl.text.folding import cut, for_folded_text
from etl.text.frames import is_among
from etl.text.sifting import meets, sift

VALUES = {name: name for name in ("creatinine", "lvef", "weight_kg", "has_bled")} | {"score": "score_min"}
NUMBER_WITHIN, DOSE_WITHIN = 60, 400  # Characters after a name.

# Looser than the rules, and alike in the four languages.
LIKE_AN_AGE = r"(?:^|[^\d.,/])[2-9]\d[ -]?(?:y|yo|yrs?|years?|j|jr|jaar|jarige?|ans|anos|[mfv])\b"
LIKE_A_WEIGHT = r"[^\d.,](?:[3-9]\d|1\d\d)(?:[.,]\d)? ?(?:kg|kilos?)\b"
LIKE_A_STRENGTH = r"\b(?:2[.,]5|5|10|15|20|30|60|75|110|150) ?(?:mg|milli|[a-z]+ [a-z]|$|[,;.)])"
LIKE_A_VALUE = r"^[^.]*?(?:^|[^a-z0-9/])[0-9]{1,3}(?:[^0-9/]|$)"
LIKE_A_TYPE = r"parox|persist|permanen"
LIKE_HEART_SURGERY = r"sternotom|\bcec\b"
LIKE_ITS_WARD = r"(?s)^.{0,99}(?:cardio.?(?:chir|cir)|cardi\w+ surg|(?:gie|gia) cardi)"
ANY_KILOS = r"\d ?k(?:g|ilo)"  # It is sought many times faster than a whole weight.


def unread_values(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    lower, end = notes.parsed.lower, pl.col("end")
    following = cut(lower, end, end + NUMBER_WITHIN)

    def among(tests: tuple[pl.Expr, ...], text: pl.Expr, like: str) -> pl.Expr:
        rows = sift(notes.mentions, *tests, text.str.contains(for_folded_text(like)))
        return pl.lit(is_among(notes.numbers, notes.mentions["note"].gather(rows)))

    def lacking(missing: pl.Series, *tests: pl.Expr) -> tuple[pl.Expr, ...]:
        return *tests, pl.lit(missing.fill_null(False)).gather("note")

    def anywhere(missing: pl.Expr, *patterns: str) -> pl.Series:
        searches = (pl.col("text").str.contains(for_folded_text(like)) for like in patterns)
        return meets(fields.with_columns(text=lower), missing, *searches)

    unread = {
        f"{name}_unread": among(lacking(fields[field].is_null(), about(name), value.is_null()), following, LIKE_A_VALUE)
        for name, field in VALUES.items()
    }
    unread["weight_kg_unread"] |= anywhere(pl.col("weight_kg").is_null(), ANY_KILOS, LIKE_A_WEIGHT)
    untyped = lacking(fields["af_type"] == "unspecified", about("af"), affirmed)
    undosed = lacking(fields["anticoagulant_daily_mg"].is_null(), about("doac"), pl.col("status") == "active")
    new_af = (pl.col("af_type") == "unspecified") & ~pl.col("af_postoperative")
    return fields.select(
        **unread,
        dose_unread=among(undosed, cut(lower, (end - NUMBER_WITHIN).clip(0), end + DOSE_WITHIN), LIKE_A_STRENGTH),
        af_type_unread=among(untyped, cut(lower, pl.col("sentence_start"), pl.col("sentence_end")), LIKE_A_TYPE),
        af_postoperative_unread=anywhere(new_af, LIKE_HEART_SURGERY) | anywhere(new_af, LIKE_ITS_WARD),
        age_unread=anywhere(pl.col("age").is_null(), LIKE_AN_AGE),
        sex_unread=pl.col("sex").is_null() & pl.col("age").is_not_null(),
    )
