"""The discharge letters, each with what it says."""

import numpy as np
import polars as pl
from polars import col

from etl.synthetic.chance import Chance, positions
from etl.synthetic.phrases import Phrases, load_wording
from etl.synthetic.stays import RISK_FACTORS

FINDINGS = [
    *["af", "af_type", "af_uncertain", "af_postoperative", "score_stated", "score_min", "score_max", "stated_va"],
    *["has_bled", "anticoagulant", "no_anticoagulant_reason", "antiarrhythmic", "class_ic", "age", "sex"],
    *RISK_FACTORS,
    *["mechanical_valve", "mitral_stenosis", "died", "hospice", "creatinine", "hba1c", "lvef", "la_size"],
]
LETTER_KINDS = {"letter": 98.5, "empty": 0.7, "headline_only": 0.8}
ADDENDUM_SHARE = 0.04
LONGEST_DRUG_LIST = 9
SAMPLED_SENTENCES = 2000
# Marks in the wording: the start of a section, the number of a list item, and where a long letter gets its prose.
SECTION, ITEM, PROSE = "§", "№", "¶"
FULL_LINE = r"[^\n]{58}[^ \n]* "


def choose_letters(stays: pl.DataFrame, without_letter: float, tidy: bool, rng: np.random.Generator) -> pl.DataFrame:
    """Add `letter_kind` (letter, empty, headline_only or, for a stay without any, null) and `has_addendum`."""
    chance = Chance(rng, stays.height)
    kind = chance.pick({"letter": 1} if tidy else LETTER_KINDS)
    amended = col("letter_kind").eq_missing("letter") & ~col("died") & chance.of(0 if tidy else ADDENDUM_SHARE)
    stays = stays.with_columns(letter_kind=pl.when(~chance.of(without_letter)).then(kind))
    return stays.with_columns(has_addendum=amended)


def make_letters(stays: pl.DataFrame, language: str, note_length: int | None, rng: np.random.Generator) -> pl.DataFrame:
    first = stays.drop_nulls("letter_kind").with_columns(kind="letter_kind", position=1)
    addenda = first.filter("has_addendum").with_columns(kind=pl.lit("addendum"), position=2)
    letters = pl.concat([first, addenda]).sort("stay_id", "position")
    letters = letters.with_columns(
        note_id=pl.format("{}-{}", "stay_id", "position"),
        date=col("discharge_date") + pl.duration(days=col("position") - 1),
    )
    return letters.select(
        *["note_id", "patient_id", "stay_id", "position", "date", "kind"],
        write_texts("document", _add_manner(letters, rng), language, note_length, rng).alias("text"),
        pl.when(col("kind") == "letter").then(col(FINDINGS)).name.keep(),
    ).with_columns(col(pl.Boolean).fill_null(False))


def write_texts(
    phrase: str, facts: pl.DataFrame, language: str, note_length: int | None, rng: np.random.Generator
) -> pl.Series:
    """Any kind of document that the wording has a phrase for, laid out: one for each row of `facts`."""
    wording = load_wording(language)
    decimals = col(pl.Float64).cast(pl.String).str.strip_suffix(".0").str.replace(r"\.", wording["decimal_mark"])
    phrases = Phrases(language, facts.with_columns(decimals, col(pl.Date).dt.strftime("%d/%m/%Y")), rng)
    texts = phrases.write(phrase)
    for number in range(1, LONGEST_DRUG_LIST + 1):
        texts = texts.str.replace(ITEM, str(number), literal=True)
    texts = texts.str.replace_all("  +", " ").str.replace_all(r" ?\n[ \n]*", "\n")  # Left by phrases that say nothing.
    texts = texts.str.replace_all(SECTION, "\n", literal=True).str.strip_chars()
    if note_length and facts.height:
        texts = _pad(texts, note_length, phrases)
    texts = texts.str.replace_all(f"{PROSE}\n", "", literal=True)
    return texts.str.replace_all(FULL_LINE, "$0\n") if wording["deidentified"] else texts


def _add_manner(letters: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Facts that decide how a letter puts things, and change nothing of what it means."""
    chance = Chance(rng, letters.height)
    form, treated = col("score_form"), col("anticoagulant")
    has_score = col("score_stated") | col("stated_va").is_not_null()
    place = pl.when(has_score).then(chance.pick({"conclusion": 62, "history": 18, "end": 20}))
    risen = (form == "exact") & (col("true_score") > 0) & (place != "history") & ~col("af_postoperative")
    return letters.with_columns(
        score_place=place,
        score_number=pl.when(form == "above")
        .then(col("score_min") - 1)
        .when(form == "below")
        .then(col("score_max") + 1)
        .otherwise("score_min"),
        past_score=pl.when(risen & chance.of(0.15)).then(col("true_score") - 1),
        past_year=col("admission_date").dt.year() - chance.between(2, 9),
        rhythm=pl.when("af_postoperative")
        .then(pl.lit("postoperative"))
        .when("af")
        .then(pl.lit("af"))
        .when("af_uncertain")
        .then(pl.lit("suspected")),
        outcome=pl.when("died").then(pl.lit("died")).when("hospice").then(pl.lit("hospice")),
        treatment=pl.when(treated).then(pl.lit("treated")).otherwise("no_anticoagulant_reason"),
        # A letter without a drug list names the drugs in its conclusion.
        drugs_listed=~col("died") & (col("antiarrhythmic") | col("antiplatelet") | chance.of(0.9)),
    )


def _pad(texts: pl.Series, length: int, phrases: Phrases) -> pl.Series:
    """Put prose at each mark, so that the letters have about `length` characters on average."""
    marks = texts.str.count_matches(PROSE, literal=True).to_numpy()
    sample = phrases.write("prose", np.resize(phrases.every_row, SAMPLED_SENTENCES))
    missing = length * phrases.rng.uniform(0.7, 1.3, len(texts)) - texts.str.len_chars().to_numpy()
    sentences = np.round(missing / sample.str.len_chars().to_numpy().mean() / np.maximum(marks, 1)).astype(int)
    row = np.repeat(phrases.every_row, marks * np.maximum(sentences, 0))
    mark = positions(np.bincount(row)) // sentences[row]
    prose = pl.DataFrame({"row": row, "mark": mark, "prose": phrases.write("prose", row)})
    passages = prose.group_by("row", "mark", maintain_order=True).agg(col("prose").str.join("").str.strip_chars_end())
    for at_mark in passages.partition_by("mark"):
        unpadded = at_mark.with_columns(text=texts.gather(at_mark["row"]))
        padded = unpadded.select(col("text").str.replace(PROSE, col("prose"), literal=True))
        texts = texts.scatter(at_mark["row"], padded.to_series())
    return texts
