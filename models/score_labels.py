"""The 29 answers to "which CHA2DS2-VASc score does this note state?"."""

import polars as pl

from etl.concepts import scores

NO_SCORE = "none"
SCORES = range(scores.HIGHEST + 1)

# In the published order: a label's position is its published number.
SCORE_LABELS = (
    *map(str, SCORES),
    NO_SCORE,
    *(f">{score}" for score in SCORES[:-1]),
    *(f"<{score}" for score in SCORES[1:]),
)
SPELLINGS = {
    **{label: label for label in SCORE_LABELS},
    **{str(number): label for number, label in enumerate(SCORE_LABELS)},
    **{f">={score}": f">{score - 1}" for score in SCORES[1:]},
    **{f"<={score}": f"<{score + 1}" for score in SCORES[:-1]},
    **dict.fromkeys(["noscore", "geen", "geenscore", "ninguno", "ninguna"], NO_SCORE),
}


def score_label(score_min: pl.Expr, score_max: pl.Expr) -> pl.Expr:
    """Null for bounds that no label fits, such as a stated "3 to 4"."""
    label = scores.score_label(score_min, score_max)
    return pl.when(score_min.is_null()).then(pl.lit(NO_SCORE)).when(label.is_in(SCORE_LABELS)).then(label)


def parse_score_labels(column: pl.Expr) -> pl.Expr:
    """Read `4`, `4/9`, `> 2`, `≥ 2`, `none` or a published number from 10 to 28. Anything else is null."""
    return (
        column.cast(pl.String)
        .str.to_lowercase()
        .str.replace_all(r"\s", "")
        .str.replace_many({"≥": ">=", "≤": "<="})
        .str.replace(r"(/9|[.,]0+)$", "")
        .replace_strict(SPELLINGS, default=None, return_dtype=pl.String)
    )
