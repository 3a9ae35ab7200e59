"""From matched phrases to mentions: the longest term wins, and an ambiguous one must fit its surroundings."""

from collections.abc import Sequence

import polars as pl

from etl.text.folding import across_lines, cut
from etl.text.frames import is_among, only_where
from etl.text.rules import Rules, any_of

SURROUNDINGS = 90  # Characters on each side of a term, within its sentence.
FENCE = "\x1f"  # Parts the surroundings from the term's number, so that one pattern serves all terms.


def pick_terms(
    matches: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules
) -> pl.DataFrame:
    found = matches.filter(is_among(matches["node"], rules.term_table["node"]))
    found = found.join(rules.term_table, on="node", maintain_order="left_right")
    places = sentences.select("note", "section", "group", sentence_start="start", sentence_end="end")
    found = found.hstack(places[found["sentence"]]).with_row_index("row")
    fitting = found.select("row", "term", "rivals", "first", "last")
    fitting = fitting.filter(~is_among(found["row"], misfits(found, cased, lower, rules)))
    concepts = pl.Series([term.concept for term in rules.terms])
    return (
        found.filter(is_among(found["row"], without_overlaps(fitting).drop_nulls("term")["row"]))
        .with_columns(
            concept=pl.lit(concepts.cast(pl.Enum(concepts.unique(maintain_order=True)))).gather("term"),
            value=pl.lit(pl.Series([term.value for term in rules.terms], dtype=pl.String)).gather("term"),
        )
        .drop("row", "node", "rivals")
        .pipe(absorb_abbreviations, lower)
        .pipe(name_kinds, lower, rules)
    )


def without_overlaps(found: pl.DataFrame) -> pl.DataFrame:
    """Of overlapping rivals, the first and longest stays."""
    apart = pl.col("rivals") * 2**48  # Keeps each group's positions above those of the groups before it.
    reached = (pl.col("last") + apart).cum_max().shift(fill_value=-1)
    return found.sort("rivals", maintain_order=True).filter(pl.col("first") + apart > reached)


def absorb_abbreviations(mentions: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """`Atrial fibrillation (AF)` is one mention, and a cue after the brackets stands next to it."""
    same = (pl.col("concept") == pl.col("concept").shift()) & (pl.col("first") == pl.col("last").shift() + 2)
    around = cut(lower, (pl.col("start") - 1).clip(0), pl.col("end") + 1)
    absorbs = pl.col("repeats").shift(-1)
    return (
        only_where(mentions, same, repeats=around.str.contains(r"^[(\[].*[)\]]$"))
        .with_columns(
            last=pl.when(absorbs).then(pl.col("last").shift(-1) + 1).otherwise("last"),
            end=pl.when(absorbs).then(pl.col("end").shift(-1) + 1).otherwise("end"),
            value=pl.coalesce("value", pl.when(absorbs).then(pl.col("value").shift(-1))),
        )
        .remove("repeats")
        .drop("repeats")
    )


def name_kinds(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    kinds = [kind for file in rules.files for kind in file.kinds]
    table = pl.DataFrame(
        [(at, kind.concept, kind.of, kind.value) for at, kind in enumerate(kinds)],
        schema={"term": pl.UInt32, "concept": pl.String, "value": pl.String, "kind": pl.String},
        orient="row",
    ).cast({"concept": mentions["concept"].dtype}, strict=False)
    options = mentions.select("concept", "value", "note", "start", "end", "sentence_start", "sentence_end")
    options = options.with_row_index("row").filter(pl.col("concept").is_in(table["concept"].implode()))
    options = options.join(table, on=["concept", "value"], nulls_equal=True, maintain_order="left_right")
    fits = preceded([([at], kind.preceded_by) for at, kind in enumerate(kinds)])
    fits |= followed([([at], kind.followed_by) for at, kind in enumerate(kinds)])
    named = options.select("row", "kind", **surroundings(lower, len(kinds))).filter(fits).unique("row", keep="first")
    return mentions.with_columns(mentions["value"].clone().scatter(named["row"], named["kind"]))


def surroundings(lower: pl.Series, terms: int) -> dict[str, pl.Expr]:
    start, end = pl.col("start"), pl.col("end")
    before = cut(lower, pl.max_horizontal("sentence_start", start - SURROUNDINGS), start)
    after = cut(lower, end, pl.min_horizontal("sentence_end", end + SURROUNDINGS))
    fenced = pl.lit(pl.Series([f"{FENCE}{number}{FENCE}" for number in range(terms)])).gather("term")
    return {"before": before + fenced, "after": fenced + after}


def misfits(found: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules) -> pl.Series:
    """The rows whose term means something else where it stands."""
    terms = list(enumerate(rules.terms))
    guarding = (rule for rule in rules.unless if rule.preceded_by or rule.followed_by)
    unless = [([at for at, term in terms if term.concept in rule.concepts], rule) for rule in guarding]
    must_precede = [([at], term.preceded_by) for at, term in terms]
    must_follow = [([at], term.followed_by) for at, term in terms]
    not_precede = [([at], term.not_preceded_by) for at, term in terms] + [(at, r.preceded_by) for at, r in unless]
    not_follow = [([at], term.not_followed_by) for at, term in terms] + [(at, r.followed_by) for at, r in unless]

    def guarded(*guards: Guards) -> pl.Expr:
        return pl.col("term").is_in([at for guard in guards for ats, patterns in guard if patterns for at in ats])

    start, end = pl.col("start"), pl.col("end")
    found = found.select("row", "term", "note", "start", "end", "sentence_start", "sentence_end")
    in_capitals = found.filter(pl.col("term").is_in([at for at, term in terms if term.capitals]))
    not_capitals = in_capitals.filter(~cut(cased, start, end).str.contains("[A-Z].*[A-Z]|^[A-Z]$"))
    around = surroundings(lower, len(terms))
    before = found.filter(guarded(must_precede, not_precede)).select("row", before=around["before"])
    after = found.filter(guarded(must_follow, not_follow)).select("row", after=around["after"])
    fitting = pl.concat([before.filter(preceded(must_precede))["row"], after.filter(followed(must_follow))["row"]])
    demanding = found.filter(guarded(must_precede, must_follow))["row"]
    barred = before.filter(preceded(not_precede)), after.filter(followed(not_follow)), not_capitals
    return pl.concat([demanding.filter(~is_among(demanding, fitting)), *(rows["row"] for rows in barred)])


Guards = Sequence[tuple[list[int], list[str]]]


def preceded(guards: Guards) -> pl.Expr:
    options = (f"{any_of(patterns)}[ -]*{FENCE}{any_of(map(str, ats))}" for ats, patterns in guards if patterns)
    return pl.col("before").str.contains(rf"(?s)(?-u:\b{{start-half}}){across_lines(any_of(options))}{FENCE}$")


def followed(guards: Guards) -> pl.Expr:
    options = (f"{any_of(map(str, ats))}{FENCE}[ -]*{any_of(patterns)}" for ats, patterns in guards if patterns)
    return pl.col("after").str.contains(rf"(?s)^{FENCE}{across_lines(any_of(options))}(?-u:\b{{end-half}})")
