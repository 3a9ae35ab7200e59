"""Numbers in each test's canonical unit."""

import polars as pl

from etl.text.rules import Rules, listed

SAME_UNITS = {
    **{"percent": "%", "gr/dl": "g/dl", "/mm": "/mm3", "/mcl": "/ul", "micromol/l": "umol/l", "mcmol/l": "umol/l"},
    "micromoles/l": "umol/l",
    "mg%": "mg/dl",
    **dict.fromkeys(("kgs", "kilo", "kilos", "kilogram", "kilograms", "kilogramos", "kilogrammes"), "kg"),
    **dict.fromkeys(("lbs", "pounds", "libras"), "lb"),
}
UNIT = (
    r"(?:mg ?)?%|percent\b|[a-z]*\s?/\s?(?:[dmu]?l|mol|min|m\w*|kg|g|h|d)\b|[cm]m[23]?\b|kgs?\b|kilo\w*|lbs?\b|pounds\b"
    r"|libras\b"
)
HEAVIEST_BARE_KG = 120  # In English, a greater weight without a unit is in pounds.


def as_number(digits: pl.Expr) -> pl.Expr:
    return digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def in_canonical_unit(values: pl.DataFrame, rules: Rules) -> pl.Series:
    """From `test`, `amount`, `digits` and `unit`. Without a unit, the test's first that makes the number plausible."""
    limits = pl.DataFrame(listed("labs")).select("test", pl.col("low", "high").cast(pl.Float64))
    units = pl.DataFrame(listed("lab_units")).join(limits, on="test", maintain_order="left")
    units = units.select(
        "test", "low", "high", pl.col("factor", "offset").cast(pl.Float64), known=pl.col("unit").str.to_lowercase()
    )
    test, amount, unit = pl.col("test"), pl.col("amount"), pl.col("unit")
    pounds = (test == "weight_kg") & (amount > HEAVIEST_BARE_KG) & (rules.language == "en")
    spelled = unit.str.replace_all(" ", "", literal=True).replace(SAME_UNITS)
    options = values.select("test", "amount", "digits", unit=spelled.fill_null(pl.when(pounds).then(pl.lit("lb"))))
    options = options.with_row_index("at").join(units, on="test", maintain_order="left_right")

    def plausible(number: pl.Expr) -> pl.Expr:
        converted = number * pl.col("factor") + pl.col("offset")
        return pl.when(converted.is_between("low", "high")).then(converted)

    thousands = pl.when(pl.col("digits").str.contains(r"^[1-9][0-9]{0,2}[.,][0-9]{3}$")).then(amount * 1000)
    fraction = pl.when((test == "lvef") & unit.is_null() & (amount < 1)).then(amount * 100)
    number = pl.coalesce(plausible(thousands), plausible(amount), plausible(fraction)).round(3)
    found = options.filter(unit.is_null() | (unit == pl.col("known"))).select("at", number=number).drop_nulls()
    found = found.filter(pl.col("at").is_first_distinct())
    return (
        pl.repeat(None, values.height, dtype=pl.Float64, eager=True)
        .scatter(found["at"], found["number"])
        .alias("number")
    )
