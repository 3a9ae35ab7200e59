"""Whether AF followed heart surgery in this stay, and not an operation of years ago."""

import polars as pl

from etl.text.dates.events import times_of
from etl.text.dates.phrases import YEAR
from etl.text.extraction.moments import has
from etl.text.folding import cut, for_folded_text, in_whole_text
from etl.text.frames import is_among
from etl.text.sifting import and_then

LASTING_TYPES = ("permanent", "chronic", "long_standing")
LETTERHEAD, COURSE_LENGTH, BESIDE = 60, 900, 70  # Characters.
OTHER_OPERATIONS = r"(?:lob|neumon|[ef]ag|phag|segment)ectom|(?-u:\b)(?:tav[ir]|t?evar|vats)(?-u:\b)"
# These serve all the languages.
RECOVERY = r"post?[ -]?operat"  # As in the heading `Postoperatief verloop`.
DAY_NUMBER = r"\b(?:pod|dpo|day|dag|dia|j|d) ?[#+]? ?\d"
DAY_AFTER = rf"{RECOVERY}|{DAY_NUMBER}|\b(?:after|following|na|apres|tras) (?:[a-z]+[ ']){{0,2}}$"
BEFORE_SURGERY = (
    r"\b(?:before|prior to|predat\w+|voor|voorafgaand aan|avant|antes de|previ[ao] a) (?:the |de |[ls]a |son |l')?"
    r"(?:surgery|transplant\w*|opera[tc]\w+|ingreep|chirurgie|interven\w+|cirugia)"
    r"|\b(?:(?:for|sinds|al|depuis|desde hace) (?:\w+ ){0,2}(?:years|jaar|jaren|ans|annees|anos)\b|de longue date)"
    rf"|\b(?:since|sinds|depuis|desde) {YEAR}\b"
)
LINKS = r"(?:(?:with|met|pour|por|de|la|une|una|een) ){0,3}(?:[a-z]+ )?"
DAYS_AGO = r"^[^,;.]{0,20}\b(?:pod ?#? ?\d|days ago|dagen geleden|il y a \w+ jours|hace \w+ dias)"
COMES_IN = r"\b(?:admitted|presents|presented|opgenomen|admise?|consulte|ingresa|acude) (?:with|met|wegens|pour|por)\b"
NEGATOR = r"\b(?:no[nt]?|never|without|free|geen|niet|nooit|zonder|pas|sans|aucune?|absence|sin|nunca)\b"
KNOWN = (
    r"(?:pre-?exist\w+|pre-?operat(?:ive|ie\w+|oire|ori[ao])|known|[gb]ekende?|bestaande?|connue?|conocid[ao]|previa)"
)

start, section, surgical, value = map(pl.col, ("start", "section", "surgical", "value"))
before, after = pl.col("before"), pl.col("after")
names_the_ward = (pl.col("concept") == "cardiac_surgery") & (section == "letterhead")
is_told = (pl.col("time") == "current") & ~names_the_ward & value.ne_missing("ward")
is_told &= (start > LETTERHEAD) | pl.col("is_dated")


def with_postoperative_af(mentions: pl.DataFrame, lower: pl.Series, language: str) -> pl.Series:
    """The notes in which AF was first seen after the operation."""
    affirmed = mentions.filter((pl.col("presence") == "present") | names_the_ward)
    af = affirmed.filter(concept="af").with_columns(surgical=surgical | value.eq_missing("postoperative"))
    operations = affirmed.filter(concept="cardiac_surgery")
    wards = operations.filter(value="ward")["note"]
    elsewhere = wards.filter(in_whole_text(lower, wards, pl.col("text").str.contains(OTHER_OPERATIONS)))
    operations = operations.remove(value.eq_missing("ward") & pl.col("note").is_in(elsewhere.implode()))
    # Where no verb says that it was done, the account of an operation does.
    at_work = value.eq_missing("at_work")
    told = at_work.any().over("note") & ~pl.col("performed").any().over("note")
    operations = operations.with_columns(pl.col("performed") | at_work | (told & (start > LETTERHEAD)))
    operations = recent_operations(operations, af, lower, language)
    operations = operations.with_columns(is_dated=has(lead(lower), DAY_AFTER))
    af = af.with_columns(surgical | pl.col("sentence").is_in(operations.filter("is_dated")["sentence"].implode()))
    operated = operations.group_by("note").agg(
        operated_at=pl.coalesce(start.filter("performed").min(), start.filter(start > LETTERHEAD).min(), start.min()),
        told_to=pl.when("is_dated").then("end").otherwise("sentence_end").filter(pl.col("performed") | is_told).min(),
    )
    told_before = start < pl.col("operated_at")
    after_surgery = surgical & ((section != "history") | ~told_before)
    is_past = pl.col("placed_in_past") | ((pl.col("time") == "past") & ~after_surgery.any())
    # `No further AF` lies in the past too, but says nothing of the time before the operation.
    is_over = pl.col("is_denial") | pl.col("rule").eq_missing("over_now")
    is_past &= ~is_over | told_before | (section == "history")
    old = is_past | (told_before & ((section != "conclusion") | value.is_not_null()))
    # With no word such as `post-operative`, the letter must first name AF after it tells of the operation.
    told_next = (start.min() >= pl.col("told_to").first()).fill_null(False)
    in_between = cut(lower, pl.max_horizontal("operated_at", start - COURSE_LENGTH), start)
    af = af.join(operated, on="note").with_columns(before=lead(lower), after=tail(lower))
    af = af.with_columns(
        in_recovery=in_between.str.contains(RECOVERY), is_denial=has(before, NEGATOR), is_known=called_known()
    )
    was_known = ((old & ~after_surgery) | pl.col("is_known") | value.is_in(LASTING_TYPES)).any()
    new = ~was_known & (after_surgery.any() | told_next | pl.col("in_recovery").any())
    return af.group_by("note").agg(new=new).filter("new")["note"]


def called_known() -> pl.Expr:
    """Whether the words beside AF say that it was there before the operation."""
    known = has(before, rf"\b{KNOWN} {LINKS}$") | has(after, rf"^ (?:[a-z]{{5,}} )?{KNOWN}\b")
    dated = and_then(has(before + after, BEFORE_SURGERY), ~has(before + after, f"{NEGATOR}|sinus"))
    return and_then(known, ~has(before, NEGATOR)) | dated


def lead(lower: pl.Series) -> pl.Expr:
    return cut(lower, pl.max_horizontal("sentence_start", start - BESIDE), start)


def tail(lower: pl.Series) -> pl.Expr:
    return cut(lower, pl.col("end"), pl.min_horizontal("sentence_end", pl.col("end") + BESIDE))


def recent_operations(operations: pl.DataFrame, af: pl.DataFrame, lower: pl.Series, language: str) -> pl.DataFrame:
    """`s/p CABG`, or one in a list of conditions, is of this stay only just before AF that is called post-operative."""
    operations = operations.filter(is_among(operations["note"], af["note"]))
    if operations.is_empty():
        return operations
    sentences = af.filter(surgical)["sentence"]
    operations = operations.with_columns(
        in_list=cut(lower, (start - 2).clip(0), start) == ", ", before=lead(lower), after=tail(lower)
    )
    in_list = pl.col("in_list")
    beside_af = pl.col("sentence").is_in(sentences.implode())
    # The number of a list's next item is a sentence too.
    before_af = pl.any_horizontal((pl.col("sentence") + on).is_in(sentences.implode()) for on in (1, 2)) & ~in_list
    current = ((pl.col("time") == "current") | has(after, DAYS_AGO)) & (pl.col("performed") | ~in_list)
    # One that is named just before the patient comes in with something else is part of the history.
    comes_in = has(cut(lower, pl.col("end"), pl.col("end") + BESIDE), COMES_IN) & (section != "other")
    current &= ~comes_in | has(before + after, r"\d ?/ ?\d|\b(?:day|dag|jour|dia|week|semaine|semana)")
    operations = operations.filter(current | ((beside_af | before_af) & (section != "history")))
    return operations if operations.is_empty() else operations.filter(~long_ago(operations, lower, language))


def long_ago(operations: pl.DataFrame, lower: pl.Series, language: str) -> pl.Series:
    """A letter dates its own operation by the day, and within its latest year or the last month of the one before."""
    latest = pl.col("text").str.extract_all(for_folded_text(rf"\b{YEAR}\b")).cast(pl.List(pl.Int32)).list.max()
    years = in_whole_text(lower, operations["note"], latest)
    year, day, month = pl.col("year"), pl.col("day"), pl.col("month")
    year_follows = operations.select(has(after, rf"^[^,;:]* [ie]n {YEAR}\b")).to_series()
    years_back = (pl.lit(years) - year) % 100
    return (
        times_of(operations, lower, language)
        .select(
            pl.any_horizontal(
                year.is_not_null() & day.is_null(),
                pl.lit(year_follows),
                years_back > (month == 12).cast(pl.Int32),
                pl.col("least_ago").str.contains("y|[1-9][0-9]*mo"),
            ).fill_null(False)
        )
        .to_series()
    )
