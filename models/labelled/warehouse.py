"""Labelled stays from what the last run left."""

import polars as pl

from etl.errors import UserError
from etl.store.audits import Audits
from etl.store.reviews import Reviews
from etl.store.snapshot import Snapshot
from etl.text.fields.conditions import RISK_FACTORS
from etl.workspace import Workspace
from models.score_labels import parse_score_labels

LABELLED_BY_RULES = ("score", "anticoagulant")
STAY = ["source", "stay_id"]


def stays_with_letters(workspace: Workspace, source: str | None, language: str | None) -> pl.DataFrame:
    """Rows of `stay_summary`, whose letters are all in one `language`: by default that of their source."""
    snapshot = Snapshot(workspace)
    letters = snapshot.scan("stay_notes").select(*STAY, default="language", language="letter_language").unique()
    languages = letters.filter(pl.len().over(STAY) == 1)
    stays = snapshot.scan("stay_summary").join(languages, on=STAY).sort(STAY).collect()
    present = ", ".join(
        f"{name} ({spoken})" for name, spoken in stays["source", "language"].unique().sort("source").rows()
    )
    of_source = pl.col("source") == source if source else True
    stays = stays.filter(of_source, pl.col("language") == (language or pl.col("default"))).drop("default")
    if stays.is_empty():
        raise UserError(
            f"{workspace.home}: no letters are loaded{f' for {source}' if source else ''}"
            f"{f' in language {language}' if language else ''}. Sources with letters: {present or 'none'}.\n"
            "Load some with `afqi build-cohort`, or give --data FILE."
        )
    if stays["language"].n_unique() > 1:
        raise UserError(f"A model reads one language. Choose with --source or --language among: {present}.")
    return stays


def coded_label(task: str, stays: pl.DataFrame) -> pl.Expr:
    """What the hospital's records say, whatever the letters or the reviewers do."""
    if task == "af":
        return pl.col("af_coded").cast(pl.String)
    if task == "af_type":  # Flutter counts only without fibrillation, and ICD-9 knows no types.
        has = pl.col("coded_types").list.contains
        in_order = ("permanent", "persistent", "paroxysmal", "unspecified", "flutter")
        return pl.when(pl.col("icd_version") == 10).then(pl.coalesce(pl.when(has(t)).then(pl.lit(t)) for t in in_order))
    if task in RISK_FACTORS:
        return pl.when(pl.col("icd_version").is_not_null()).then(pl.col("code").is_not_null()).cast(pl.String)
    if task in LABELLED_BY_RULES:
        return pl.lit(None, pl.String)
    if task not in stays.columns or stays.schema[task].is_nested():
        usual = ", ".join(["af", "af_type", *LABELLED_BY_RULES, *RISK_FACTORS, "department", "died"])
        raise UserError(
            f"The warehouse has no label named {task}. It has {usual}. For your own labels, give --data FILE."
        )
    return pl.col(task).cast(pl.String)


def with_labels(workspace: Workspace, stays: pl.DataFrame, task: str) -> pl.DataFrame:
    """Each stay's `codes` and `reviews` label. A decision on letters that have since changed no longer counts."""
    decision = as_label(pl.col("value"), task)
    decisions = Reviews(workspace).decisions().filter(field=task).select(*STAY, "letters_hash", reviews=decision)
    codes = Snapshot(workspace).scan("findings").filter(finding=task, origin="code").select(*STAY, "code").collect()
    stays = stays.join(codes, on=STAY, how="left", maintain_order="left")
    return stays.join(decisions, on=[*STAY, "letters_hash"], how="left", maintain_order="left").select(
        *STAY,
        pl.col("stay_id").alias("note_id"),
        "patient_id",
        "department",
        "cardiology",
        "reviews",
        codes=coded_label(task, stays),
        date="discharge_date",  # Null in MIMIC, whose shifted dates do not say which stay came later.
    )


def audited_labels(workspace: Workspace, stays: pl.DataFrame, task: str) -> pl.Series:
    """Each stay's blind answer, if it is about today's letters. It may judge a model, and never train one."""
    answer = pl.col("answers").str.json_decode(pl.Struct({"af": pl.String, task: pl.String})).struct
    applies = answer.field("af") == "true" if task == "af_type" else True
    label = pl.when(applies).then(as_label(answer.field(task), task))
    answers = Audits(workspace).items().select(*STAY, "letters_hash", audited=label)
    return stays.join(answers, on=[*STAY, "letters_hash"], how="left", maintain_order="left")["audited"]


def as_label(answer: pl.Expr, task: str) -> pl.Expr:
    """A blanked score is documented, but states no number."""
    return parse_score_labels(answer.replace("blank", "none")) if task == "score" else answer


def letters_of(workspace: Workspace, stays: pl.DataFrame) -> pl.DataFrame:
    """One row a letter, in order within each stay."""
    snapshot = Snapshot(workspace)
    notes = snapshot.scan("stay_notes").join(stays.lazy().select(STAY), on=STAY).sort(*STAY, "position").collect()
    return snapshot.letters(notes).select(*STAY, "note_id", "text", "part", "text_hash")


def with_texts(workspace: Workspace, stays: pl.DataFrame) -> pl.DataFrame:
    """A label is about a whole stay, so its letters are read as one text."""
    letters = letters_of(workspace, stays).drop("note_id")
    is_alone = pl.len().over(STAY) == 1
    joined = letters.remove(is_alone).group_by(STAY).agg(pl.col("text").str.join("\n\n"))
    texts = pl.concat([letters.filter(is_alone), joined], how="diagonal")
    return stays.join(texts, on=STAY, maintain_order="left")


def audited_stays(workspace: Workspace, patients: pl.DataFrame) -> pl.DataFrame:
    findings = Snapshot(workspace).scan("stay_summary").select(*STAY, "patient_id")
    return findings.join(patients.lazy(), on=["source", "patient_id"], how="semi").collect()
