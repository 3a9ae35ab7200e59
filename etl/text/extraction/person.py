"""The patient's age and sex."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.extraction.number_words import in_words
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.frames import is_among, only_where
from etl.text.names import WordList
from etl.text.rules import Rules, any_of
from etl.text.sifting import and_then, meets

ADULT, OLDEST = 18, 120
SCORE_LIMITS = (65.0, 74.0, 75.0)  # Among a score's items, these name a band of ages.
WINDOW, OPENING = 60, 250  # Characters.
AGE_IN_A_SCORE = "(?s)(?:vasc|chads).*(?:aged?|leeftijd|edad)$"
YEARS = "years?|jaar|ans|anos"
UNITS = (
    "[cmk]?[gmlu]|x|cc?|h|kilo.*|lbs?|pounds|min.*|p[eo]r.*|procent|pack.*|pak.*|paquet.*"
    "|[lb]pm|slagen|beats|bat.*|lat.*|th|st|nd|e|et"
)
AFTER_WORDS = " ?(?:[a-z]+ ?){1,3}$"  # What is left of the term: `year old`.
UNANSWERED = ("unticked", "ticked_no", "nought", "answered_no")  # The rules for a form's row that does not apply.
TITLE = r"^[A-Z][a-z]*(?:[. ]? [A-Z\[_]|\)|\., )|^MRS\.? [A-Z]|^MR\. [A-Z\[][A-Z]"
NAME_AND_AGE = (
    r"^\.? [^.,(0-9\n]{1,40}(?:, | \()(?:aged? )?[1-9][0-9](?:[,)]| ?[ayj])"  # So this title is the patient's.
)
PRONOUNS: dict[str, WordList] = {"F": "female", "M": "male"}

is_unanswered = pl.col("rule").is_in(UNANSWERED).fill_null(False)


def read_ages(ages: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """The number before a term, as in `74-year-old`.

    A term's value changes that: `follows` (`aged 74`), `spelled` (the term opens it: `she is seventy-four`),
    `months`, `bare` for years that might be a duration, or `passing` for an age that might be an earlier one.
    """
    value, end = pl.col("value"), pl.col("end")
    leading, in_digits = pl.col("leading"), pl.col("in_digits")
    ages = ages.with_columns(leading=cut(lower, (pl.col("start") - WINDOW).clip(pl.col("sentence_start")), end))
    digits = leading.str.extract(r"([0-9]+)(?:[.,]5)?[ ,\r\n-]*(?:/ ?[a-z]+ ?)?[a-z./ \r\n-]{0,16}$")
    ages = ages.with_columns(in_digits=digits.cast(pl.Float64, strict=False))
    follows, following = value.is_in(["follows", "spelled"]), cut(lower, end, end + WINDOW)
    ages = only_where(ages, value == "follows", onwards=following.str.extract("[0-9]+", 0))
    ages = ages.with_columns(
        in_digits=pl.when(follows).then(pl.col("onwards").cast(pl.Float64, strict=False)).otherwise(in_digits)
    )
    onwards = in_words(cut(lower, pl.col("start"), end + WINDOW), rules, before="^")
    spelled = pl.when(follows).then(onwards).otherwise(in_words(leading, rules, after=AFTER_WORDS))
    ages = only_where(ages, in_digits.is_null(), spelled=spelled)
    years = pl.when(value == "months").then(in_digits // 12).otherwise(pl.coalesce(in_digits, "spelled"))
    unlikely = value.eq_missing("bare") & pl.col("section").is_in(["history", "social"])
    is_now = (pl.col("time") == "current") & (pl.col("presence") != "hypothetical") & (pl.col("section") != "history")
    unlikely |= value.eq_missing("passing") & ~is_now
    unlikely |= pl.col("section").is_in(["signature", "leaflet"]) | is_unanswered
    is_a_limit = in_digits.is_in(SCORE_LIMITS) | (in_digits < ADULT)
    unlikely |= and_then(is_a_limit, leading.str.contains(AGE_IN_A_SCORE))
    kin = rules.words("kinswomen", "kinsmen")
    unlikely |= leading.str.contains(across_lines(rf"\b{kin}(?:,| \()? ?(?:de |van |of |aged )?\d+ ?[a-z]*$"))
    return (
        ages.filter(~unlikely)
        .with_columns(number=years)
        .filter(pl.col("number") <= OLDEST)
        .drop("leading", "in_digits", "onwards", "spelled")
        .pipe(with_opening_ages, lower, rules)
    )


def with_opening_ages(ages: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """A note without an age most often opens with it, in other words: `Thank you for seeing this joiner of 75 who`."""
    every = pl.int_range(lower.len(), dtype=pl.UInt32, eager=True).alias("note")
    notes = every.filter(~is_among(every, ages.filter(subject="patient")["note"])).to_frame()
    leads = rf"(?:\b(?:of|van|de|{rules.words('now')}) (?:{rules.words('therefore')} )?|\b[mfvh] ?|[a-z\]], ?)"
    pattern = across_lines(rf"(?s)^(.*?{leads})([3-9]\d|10\d)(?:[,.)](?: |$)| ?([a-z]+)\b)")
    found = notes.with_columns(parts=cut(lower, pl.lit(0), pl.lit(OPENING)).str.extract_groups(pattern))
    lead, digits, tail = (pl.col("parts").struct[at] for at in range(3))
    other = rf"\b{rules.words('other_measures', 'kinswomen', 'kinsmen', 'not_an_age')}\b[^.\n]{{0,20}}$"
    has_unit = tail.str.contains(f"^(?:{rules.words('not_units', 'to')}|{UNITS})$") & ~tail.str.contains(
        f"^(?:{YEARS})$"
    )
    start = lead.str.len_bytes().cast(pl.Int32)
    end = start + digits.str.len_bytes().cast(pl.Int32)
    found = found.filter(~lead.str.contains(for_folded_text(other)), ~has_unit.fill_null(False)).select(
        "note",
        start=start,
        end=end,
        sentence_start=start,
        sentence_end=end,
        concept=pl.lit("age", ages["concept"].dtype),
        number=digits.cast(pl.Float64),
        **of_the_patient(),
    )
    return pl.concat([ages, found], how="diagonal")


def of_the_patient() -> dict[str, pl.Expr]:
    return {"presence": answer("present"), "time": answer("current"), "subject": answer("patient")}


def read_sexes(stated: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """A title may be a surgeon's, so it counts only where no noun or pronoun does. `mRS 2` and `MR scan` are none."""
    start, end = pl.col("start"), pl.col("end")
    stated = stated.filter(~pl.col("section").is_in(["signature", "leaflet"]), ~is_unanswered)
    stated = stated.with_columns(word=cut(cased, start, end + 1).str.to_lowercase())
    stated = stated.with_columns(title=pl.col("word").str.contains(rf"^{rules.words('titles')}(?:[^a-z]|$)"))
    is_title = pl.col("title") & ((end - start > 1) | pl.col("word").str.ends_with("."))
    as_written = cut(cased, start, end + 4).str.contains(TITLE)
    stated = stated.remove(meets(stated, is_title, ~as_written))
    may_be_anothers = meets(stated, is_title, ~cut(cased, end, end + WINDOW).str.contains(NAME_AND_AGE))
    nouns, titles = stated.filter(~may_be_anothers), stated.filter(may_be_anothers)
    pronouns = sex_by_pronouns(sentences, nouns, rules)
    known = pl.concat([nouns.filter(subject="patient")["note"], pronouns["note"]])
    return pl.concat([nouns, pronouns, titles.filter(~is_among(titles["note"], known))], how="diagonal").drop(
        "word", "title"
    )


def sex_by_pronouns(sentences: pl.DataFrame, stated: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """For a note that states no sex: its first pronoun, if those of one sex outnumber the others two to one."""
    known = stated.filter(pl.col("subject") == "patient")["note"]
    sentences = sentences.with_row_index("sentence").filter(~is_among(sentences["note"], known))
    text = pl.col("text")
    patterns = {sex: for_folded_text(rf"\b{rules.words(words)}\b") for sex, words in PRONOUNS.items()}
    sentences = sentences.filter(text.str.contains(any_of(patterns.values())))
    agreeing = text.str.replace_all(for_folded_text(rf"\b{rules.words('sexless')}"), "")
    counted = sentences.with_columns(
        agreeing.str.count_matches(pattern).alias(sex) for sex, pattern in patterns.items()
    )
    votes = counted.filter(pl.sum_horizontal(*PRONOUNS) > 0)
    found = []
    for sex, other in (("F", "M"), ("M", "F")):
        wins = (pl.col(sex).sum() >= 2 * pl.col(other).sum()).over("note")
        start = pl.col("start") + text.str.find(patterns[sex])
        found.append(
            votes.filter(wins, pl.col(sex) > 0)
            .unique("note", keep="first")
            .select(
                "note",
                "section",
                sentence_start="start",
                sentence_end="end",
                start=start.cast(pl.Int32),
                end=(start + text.str.extract(patterns[sex], 0).str.len_bytes()).cast(pl.Int32),
                concept=pl.lit("sex", stated["concept"].dtype),
                value=pl.lit(sex),
                **of_the_patient(),
            )
        )
    return pl.concat(found)
