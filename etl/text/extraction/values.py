"""Measured values in prose and in pseudo-tables, in each test's canonical unit."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.folding import AT_LEAST, AT_MOST, cut, for_folded_text
from etl.text.rules import Rules, listed

WINDOW = 110
NUMBER = r"\d+(?:[.,]\d+)?"
NAMES_NEED_A_VALUE = 3  # Letters. Shorter names mean too many other things.


def read_labs(labs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `number`, and as `value` a `>` or `<` before it, or `blank` where it was removed from the note."""
    same_sentence = pl.col("sentence") == pl.col("sentence").shift(-1)
    stop = pl.min_horizontal(
        "sentence_end", pl.col("end") + WINDOW, pl.when(same_sentence).then(pl.col("start").shift(-1))
    )
    labs = labs.with_columns(window=cut(lower, pl.col("end"), stop), more=same_sentence.fill_null(False))
    labs = table_cells(share_values(labs, rules), lower).with_row_index("row")
    parts = (
        labs.filter(pl.col("window").str.contains("[0-9_]"))
        .select("row", pl.col("window").str.extract_groups(measurement(rules)), test=pl.col("concept").cast(pl.String))
        .unnest("window")
    )
    found = parts.select(
        "row",
        value=pl.when(pl.col("blank").is_not_null())
        .then(pl.lit("blank"))
        .otherwise(pl.col("sign").replace({AT_LEAST: ">", AT_MOST: "<"})),
    ).join(canonical(parts, rules), on="row", how="left")
    found = found.filter(pl.col("number").is_not_null() | (pl.col("value") == "blank"))
    labs = labs.drop("value").join(found, on="row", how="left", maintain_order="left")
    # A value was measured, whatever else its sentence denies.
    measured = pl.col("number").is_not_null() & (pl.col("presence") != "hypothetical")
    labs = labs.with_columns(
        presence=pl.when(measured).then(answer("present")).otherwise("presence"),
        rule=pl.when(measured).then(pl.lit("measured")).otherwise("rule"),
    )
    is_short = pl.col("end") - pl.col("start") <= NAMES_NEED_A_VALUE
    return labs.filter(~is_short | pl.col("number").is_not_null() | pl.col("value").is_not_null()).drop(
        "row", "window", "more"
    )


def measurement(rules: Rules) -> str:
    words = rules.words
    gap = r"(?P<gap>[\s,]*[^\d,;_]*?)"
    earlier = rf"(?P<change>\b{words('from')}\s+{NUMBER}[^\d,;]{{0,9}}?\s{words('to')}\s+)?"
    upper = rf"(?:\s*%?(?:\s?-\s?|\s+{words('to')}\s+)(?P<upper>{NUMBER}))?"
    unit = rf"\s*(?P<unit>%|percent\b|[a-z]*\s?/\s?[a-z][a-z0-9]*|[cm]m[23]?\b|[/:]\d|{words('not_units')}\b)?"
    return for_folded_text(
        rf"^{gap}{earlier}(?:(?P<sign>[<>{AT_LEAST}{AT_MOST}])=?\s*)?(?:(?P<blank>__)|\b(?P<digits>{NUMBER}){upper}{unit})"
    )


def canonical(parts: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """A number without a unit takes the first unit of its test that makes it plausible."""
    limits = pl.DataFrame(listed("labs")).select("test", pl.col("low", "high").cast(pl.Float64))
    units = (
        pl.DataFrame(listed("lab_units"))
        .join(limits, on="test", maintain_order="left")
        .select(
            "test", "low", "high", pl.col("factor", "offset").cast(pl.Float64), known=pl.col("unit").str.to_lowercase()
        )
    )
    unit = (
        pl.col("unit")
        .str.replace_all(" ", "", literal=True)
        .replace({"percent": "%", "gr/dl": "g/dl", "/mm": "/mm3", "/mcl": "/ul"})
    )
    options = parts.drop_nulls("digits").with_columns(unit=unit).join(units, on="test", maintain_order="left_right")
    # With other words before it, a number counts only with a unit: `EF reduced (TAPSE 10)`.
    leads = (
        rf"(?:^[^a-z]*(?:\([a-z]+\))?|^[^:(]*(?:[:=]|\b(?:{rules.words('value_leads')}|{rules.words('from')})))[^a-z]*$"
    )
    near = pl.col("gap").str.contains(for_folded_text(leads)) | pl.col("change").is_not_null()
    options = options.filter(pl.when(pl.col("unit").is_null()).then(near).otherwise(pl.col("unit") == pl.col("known")))

    def plausible(number: pl.Expr) -> pl.Expr:
        converted = number * pl.col("factor") + pl.col("offset")
        return pl.when(converted.is_between("low", "high")).then(converted)

    digits = pl.col("digits")
    lower, upper, decimal = pl.col("lower"), pl.col("upper"), pl.col("decimal")
    options = options.with_columns(lower=as_number(digits), upper=as_number(upper)).with_columns(
        decimal=pl.when(upper.is_between(lower, 2 * lower)).then((lower + upper) / 2).otherwise(lower),
        grouped=digits.str.contains(r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"),
    )
    thousands = pl.when("grouped").then(decimal * 1000)
    fraction = pl.when((pl.col("test") == "lvef") & pl.col("unit").is_null() & (decimal < 1)).then(decimal * 100)
    number = pl.coalesce(plausible(thousands), plausible(decimal), plausible(fraction)).round(3)
    return options.select("row", number=number).drop_nulls().filter(pl.col("row").is_first_distinct())


def as_number(digits: pl.Expr) -> pl.Expr:
    return digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def share_values(labs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `BUN and creatinine were 32 and 1.2`, each name takes its own value."""
    joined = for_folded_text(rf"\s*(?:[/&]|,\s|(?:,\s*)?\b{rules.conjunctions}\b)\s*")
    labs = labs.with_columns(leads=pl.col("more") & pl.col("window").str.contains(f"^{joined}$"))
    labs = labs.with_columns(follows=pl.col("leads").shift(fill_value=False)).with_row_index("row")
    runs = labs.filter(pl.col("leads") | pl.col("follows")).with_columns(run=(~pl.col("follows")).cum_sum())
    value = for_folded_text(rf"{NUMBER}(?:\s?%|\s?[a-z]+/[a-z]+)?")
    series = pl.col("window").last().over("run").str.extract(rf"^[^0-9]{{0,30}}({value}(?:{joined}{value})+)")
    runs = runs.with_columns(values=series.str.extract_all(value), at=pl.int_range(pl.len()).over("run"))
    runs = runs.filter(pl.col("values").list.len() == pl.len().over("run"))
    shared = runs.select(pl.col("values").list.get("at")).to_series()
    return labs.with_columns(labs["window"].clone().scatter(runs["row"], shared)).drop("row", "leads", "follows")


def table_cells(labs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """A line of names above a line of numbers. Cells are counted from the right, as a date often leads the row."""
    lines = cut(lower, pl.col("end"), pl.col("end") + 300)
    rows = labs.with_row_index("row").filter(
        lines.str.contains(r"^[a-z0-9 \t|/%()-]*\r?\n[ \t|]*[0-9][0-9 \t|.,/:*<>hliv-]*(?:\r|\n|$)")
    )
    cells = r"[^ \t|\r]+"
    lines = lines.str.split_exact("\n", 1)
    rows = rows.select(
        "row", names=lines.struct[0].str.extract_all(cells), values=lines.struct[1].str.extract_all(cells)
    )
    has_values = pl.col("names").list.eval(pl.element().str.contains("^[0-9]")).list.any()
    cell = pl.col("values").list.get(-1 - pl.col("names").list.len().cast(pl.Int32), null_on_oob=True)
    rows = rows.filter(~has_values).select("row", cell=cell).drop_nulls()
    return labs.with_columns(labs["window"].clone().scatter(rows["row"], rows["cell"]))


def read_own_numbers(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """The numbers of terms that bring their own pattern."""
    following = cut(lower, pl.col("end"), pl.min_horizontal("sentence_end", pl.col("end") + WINDOW))
    numbers = [
        pl.when(pl.col("term") == at).then(following).str.extract(for_folded_text(rf"^[\s:=]*(?:{term.number})"))
        for at, term in enumerate(rules.terms)
        if term.number
    ]
    return mentions.with_columns(number=as_number(pl.coalesce(numbers))) if numbers else mentions
