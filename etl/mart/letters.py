"""One letter's findings as long rows: each field of the reader, and each concept that the letter mentions."""

import polars as pl
import polars.selectors as cs
from polars import col

from etl.concepts.library import Library
from etl.concepts.scores import score_label
from etl.text.extraction.drugs import ANTIARRHYTHMICS, ORAL_ANTICOAGULANTS
from etl.text.fields.conditions import RISK_FACTORS
from etl.text.reader import Reading

# Of a stay's letters the weightiest row holds, and among equals the last.
WEAK, USUAL, STRONG = range(3)
# A field's "no" is a statement only where the other field is true. Elsewhere it is silence, and has no row.
STATED_IF = {
    "af": pl.lit(True),
    "af_postoperative": col("af"),
    "anticoagulant": col("anticoagulant_addressed"),
    **dict.fromkeys(["antiarrhythmic", "class_ic"], col("antiarrhythmic_addressed")),
    "antiplatelet": col("antiplatelet_addressed"),
}
# Made from other findings, so they are derived again after reviewers have had their say.
DERIVED = (
    *(
        "set_aside",
        "language",
        "score_stated",
        "score_min",
        "score_max",
        "va_documented",
    ),
    *("structural_heart_disease", "other_anticoagulant_indication", "^.*_addressed$", "needs_review", "review_reasons"),
)
SHOWN_BY = {
    **dict.fromkeys(["af_type", "af_subtype", "af_postoperative", "af_uncertain", "af_conflict"], "af"),
    **dict.fromkeys(["anticoagulant_drug", "anticoagulant_daily_mg"], "anticoagulant"),
    **{"stated_va": "va", "creatinine_measured": "creatinine", "bleeding_risk_documented": "has_bled"},
}
LEFT_OFF_THE_LIST = ("antiarrhythmic", "class_ic", "antiplatelet")  # Worth a row only to overrule an earlier letter.
ONLY_AS_FIELDS = ("va", "af_type", "score")
NOT_ABOUT_NOW = ("considered", "earlier", "allergy")
SKIMMED = "read_for_af_only"
SKIMMED_FINDINGS = pl.DataFrame(
    {"finding": ["af", SKIMMED], "value": ["false", "true"], "weight": WEAK, "is_first": True}
).cast({"weight": pl.Int8})
KEY = ["note_id", "finding"]
finding, concept, value, number, status = map(col, ("finding", "concept", "value", "number", "status"))


def letter_findings(reading: Reading, library: Library, circumstances: pl.DataFrame) -> pl.DataFrame:
    """`note_id`, `finding`, `value`, `number`, `weight`, the passage, and for a drug's rows `drug` and `drug_class`.

    A finding has a row for each drug that gives it. `is_first` marks the one that speaks for the letter.
    """
    numbered = col("note_id").cast(pl.Enum(reading.notes["note_id"]))  # Faster to sort and join than a hash.
    notes, mentions, circumstances = (rows.with_columns(numbered) for rows in (*reading, circumstances))
    names = [*notes.columns, *ONLY_AS_FIELDS]
    fields, mentioned = field_rows(notes), mention_rows(mentions, library, names)
    concepts = mentioned.unique([*KEY, "drug"], keep="first", maintain_order=True).drop("said")
    # A named drug outlasts a later letter that stops another, but only where the reader counts it in its own.
    named_drugs = concepts.filter(weight=STRONG).join(fields, on=[*KEY, "value"], how="semi", maintain_order="left")
    is_denial = finding.is_in(RISK_FACTORS) & (value == "false")
    others = concepts.filter(~finding.is_in(names) | is_denial).join(fields, on=KEY, how="anti", maintain_order="left")
    drug_of_dose = notes.select("note_id", finding=pl.lit("anticoagulant_daily_mg"), code="anticoagulant_drug")
    fields = with_passages(fields, mentioned).join(drug_of_dose, on=KEY, how="left")
    rows = pl.concat([fields, named_drugs, others, doubt_rows(notes), circumstances], how="diagonal")
    rows = rows.with_columns(col("weight").fill_null(USUAL)).sort("note_id", -col("weight"), maintain_order=True)
    only_unlisted = finding.is_in(LEFT_OFF_THE_LIST) & (value == "false") & col("start").is_null()
    return rows.with_columns(
        col("note_id").cast(pl.String), is_first=pl.struct(KEY).is_first_distinct() & ~only_unlisted
    )


def field_rows(notes: pl.DataFrame) -> pl.DataFrame:
    without_value = pl.when("score_stated").then(pl.lit("blank")).when("va_documented").then(pl.lit("va"))
    stated = pl.when(col("score_min").is_not_null()).then(score_label(col("score_min"), col("score_max")))
    flags = notes.select(cs.boolean()).columns
    fields = notes.with_columns(
        *(pl.when(col(name) | STATED_IF.get(name, False)).then(name) for name in flags),
        score=pl.coalesce(stated, without_value),
        af_subtype=pl.coalesce("af_subtype", col("af_type").replace("unspecified", None)),
    ).select(pl.exclude(DERIVED))
    rows = (
        fields.cast({~cs.by_name("note_id"): pl.String})
        .unpivot(index="note_id", variable_name="finding")
        .filter(value != "")
    )
    weight = (
        pl.when(finding == "af_postoperative")  # AF that any letter knows from before is not the operation's.
        .then(pl.when(value="false").then(STRONG).otherwise(USUAL))
        .when(value.is_in(["va", "unspecified"]) | ((finding == "af") & (value == "false")))
        .then(WEAK)
        .when(finding == "score", value != "blank")
        .then(STRONG)
        .otherwise(USUAL)
    )
    return rows.with_columns(number=value.cast(pl.Float64, strict=False), weight=weight.cast(pl.Int8))


def doubt_rows(notes: pl.DataFrame) -> pl.DataFrame:
    """A row `doubt_REASON` for each of the reader's reasons for review. Its value is the finding in doubt."""
    reason = col("review_reasons")
    reasons = notes.select("note_id", reason.str.split(", ")).drop_nulls().explode("review_reasons")
    field = reason.str.replace("_[a-z]+$", "").replace("dose", "anticoagulant_daily_mg")
    in_doubt = pl.when(field.is_in([*notes.columns, "score"])).then(field).otherwise(pl.lit("af"))
    return reasons.select("note_id", finding="doubt_" + reason, value=in_doubt)


def mention_rows(mentions: pl.DataFrame, library: Library, fields: list[str]) -> pl.DataFrame:
    """Lab values and the drugs of other diseases are many, so only a letter about AF or its drugs keeps them."""
    is_drug = concept.is_in(library.drug_classes)
    about_af = concept.is_in(["af", *ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS]) & (col("presence") != "absent")
    own = mentions.filter(~is_drug | ~status.is_in(NOT_ABOUT_NOW), subject="patient")
    in_af_letter = col("note_id").is_in(own.filter(about_af)["note_id"].implode())
    own = own.filter(in_af_letter | concept.is_in(fields) | ~(is_drug | number.is_not_null()))
    presence = col("presence").replace({"present": "true", "absent": "false"})
    rows = own.select(
        *("note_id", "concept", "start", "end", "number"),
        said=pl.coalesce(value, number.cast(pl.String)),
        value=pl.when(is_drug).then((status == "active").cast(pl.String)).otherwise(presence),
        drug=pl.when(is_drug).then(value),
        drug_class=pl.when(is_drug).then(concept),
    )
    kinds, classes = related_concepts(library)
    named = [
        rows.with_columns(finding=concept),
        rows.join(kinds, on=["concept", "said"], maintain_order="left"),
        rows.join(classes, on="concept", maintain_order="left"),
    ]
    is_named_drug = (col("drug") != col("drug_class")).fill_null(False)
    weight = pl.when(value != "true").then(WEAK).when(is_named_drug).then(STRONG).otherwise(USUAL)
    # Of a concept's mentions the first speaks for it, but of lab values the last.
    place = pl.when(number.is_null() | finding.is_in(fields)).then(col("start")).otherwise(-col("start"))
    return (
        pl.concat(named)
        .with_columns(weight=weight.cast(pl.Int8))
        .sort(-col("weight"), place, "end", maintain_order=True)
        .drop("concept")
    )


def related_concepts(library: Library) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What else a mention stands for: by its value, as `doac` for apixaban; and always, as `doac` for anticoagulant."""
    kinds = [
        (name, child if library.concepts[child].atc else library.concepts[child].value, child)
        for name, children in library.children.items()
        for child in children
    ]
    classes = [(name, parent) for name in library.drug_classes for parent in library.concepts[name].parent]
    return (
        pl.DataFrame(kinds, ["concept", "said", "finding"], orient="row").drop_nulls(),
        pl.DataFrame(classes, ["concept", "finding"], orient="row").unique(),
    )


def with_passages(fields: pl.DataFrame, mentioned: pl.DataFrame) -> pl.DataFrame:
    """A mention that gives the field's own value, or else the weightiest of its concept."""
    shown = fields.with_columns(shown_by=finding.replace(SHOWN_BY), said=value)
    passages = mentioned.select("note_id", "said", "start", "end", shown_by=finding)
    passages = passages.filter(col("shown_by").is_in(shown["shown_by"].unique().implode()))
    key = ["note_id", "shown_by"]
    exact, general = passages.unique([*key, "said"], keep="first"), passages.unique(key, keep="first").drop("said")
    return (
        shown.join(exact, on=[*key, "said"], how="left")
        .join(general, on=key, how="left")
        .select(*fields.columns, start=pl.coalesce("start", "start_right"), end=pl.coalesce("end", "end_right"))
    )
