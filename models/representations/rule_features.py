"""What the rules found in a note, as named yes-or-no features."""

import numpy as np
import polars as pl
from scipy import sparse

from etl.concepts.library import shipped_library

PREFIX = "rules: "
NAMED_VALUES = ("af_type", "sex", "no_anticoagulant_reason")


def name_findings(examples: pl.DataFrame) -> pl.Series:
    """For each note, names such as `af`, `af_type paroxysmal` and `af absent patient`."""
    findings = examples["findings"].struct.unnest()
    flags = [pl.when(name).then(pl.lit(name)) for name, kind in findings.schema.items() if kind == pl.Boolean]
    values = [pl.format(f"{name} {{}}", name) for name in NAMED_VALUES]
    values.append(pl.format("score {} to {}", "score_min", "score_max"))
    context = [pl.element().struct.field(name) for name in ("concept", "presence", "subject")]
    mentioned = examples["mentions"].list.eval(pl.concat_str(context, separator=" ", ignore_nulls=True))
    names = pl.concat_list(*flags, *values, mentioned.fill_null([]))
    return findings.select(names.list.drop_nulls().list.unique()).to_series()


def mark_findings(found: pl.Series, names: list[str]) -> sparse.csr_matrix:
    """Notes by `names`."""
    columns = pl.Series("name", names, pl.String).to_frame().with_row_index("column")
    cells = found.to_frame("name").with_row_index("row").explode("name").join(columns, on="name")
    places = cells["row"].to_numpy(), cells["column"].to_numpy()
    return sparse.csr_matrix((np.ones(len(cells), np.float32), places), (len(found), len(names)))


def mentions_behind(name: str, mentions: pl.DataFrame) -> pl.DataFrame:
    """Those that gave a note this finding: of its concept, and as close to the rest of its name as any are."""
    library, (field, *qualifiers) = shipped_library(), name.split(" ")
    words = field.split("_")
    # A field is named for its concept, with at most something after it: `af_type`, `score_stated`.
    prefixes = ("_".join(words[:length]) for length in range(len(words), 0, -1))
    families = (library.family(prefix) if prefix in library.concepts else [prefix] for prefix in prefixes)
    found = mentions.filter(pl.col("concept").is_in([concept for family in families for concept in family]))
    for wanted in [*qualifiers, *words[1:], "patient", "present", "active"]:
        closer = found.filter(pl.any_horizontal(pl.col("value", "presence", "subject", "status") == wanted))
        found = closer if closer.height else found
    return found
