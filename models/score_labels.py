"""The 29 answers to "which CHA2DS2-VASc score does this note state?"."""

import polars as pl

NO_SCORE = "none"
HIGHEST = 9
SCORES = range(HIGHEST + 1)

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
    return (
        pl.when(score_min.is_null())
        .then(pl.lit(NO_SCORE))
        .when(score_min == score_max)
        .then(score_min.cast(pl.String))
        .when((score_min > 0) & (score_max == HIGHEST))
        .then(pl.format(">{}", score_min - 1))
        .when((score_min == 0) & (score_max < HIGHEST))
        .then(pl.format("<{}", score_max + 1))
    )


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
