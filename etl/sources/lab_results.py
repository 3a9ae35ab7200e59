"""Knowing a hospital's tests by LOINC code or by name, and reading their results."""

import re
from functools import cache

import polars as pl

import sql
from etl.errors import UserError
from etl.settings import Source
from etl.sources import values
from etl.sources.headers import folded
from etl.sources.numbers import NUMBER, measured, plain_digits

LOINC = re.compile(r"\b\d{1,6}-\d\b")
# What may stand beside a test's name and leave it the same test. Any other word, such as urine, makes it another.
FILLERS = {
    "serum", "serique", "serica", "serico", "suero", "ser", "s", "plasma", "plasmatique", "plas", "p", "blood", "bld",
    "bloed", "sang", "sanguine", "sanguin", "sangre", "b", "whole", "volbloed", "venous", "veneus", "edta", "in", "en",
    "or", "of", "de", "du", "dans", "le", "by", "mass", "moles", "units", "volume", "level", "total", "totaal",
    "enzymatic", "enzymatisch", "enzymatique", "enz", "idms", "jaffe", "automated", "count", "poc", "poct", "hs",
    "high", "sensitivity", "method", "calculated", "berekend", "nuchter", "fasting", "ifcc", "ngsp",
}  # fmt: skip
NOT_BLOOD = r"urin|orina|^u$|liquor|csf|lcr|vocht|fluid|liquide|líquido|ascit|pleur|dialys|drain|fa?eces|stool"
UNIT_IN_NAME = r"[(\[,]? ?((?:[mnpuµμ]?(?:g|mol|eq|i?u)|ml)/(?:[dm]?l|min|mol)[^)\]]*|\bkg\b|%)[)\]]? ?$"
# "<5" is taken at its bound. A unit or the lab's own flag may follow.
RESULT = rf"^[<>=≤≥ ]*(?<number>{NUMBER}) ?(?:\(?[hl]{{1,2}}\)?$|[*!+↑↓]+$|(?<unit>[\pL%/][^ ]*)?$)"
UNIT_SPELLINGS = {
    " ": "",
    "[µμ]|micro": "u",
    r"/\{?1[.,]73.*": "",
    r"^[x×*]?(?:10[\^*e]?9/l|10⁹/l|giga/l|(?:10[\^*e]?3|10³|1000)/(?:ul|mm3))$": "k/ul",
    "^me/l$": "mu/l",
    "^lbs$": "lb",
}


def lab_results(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    """`test` becomes ours, or null. `name` is what the hospital calls it."""
    own = own_tests(source)
    written = pl.concat([table["test"], table["code"]]).unique().drop_nulls()
    tests = {name: own.get(folded(name), test_named(name)) for name in written}
    by_name, by_code = (
        pl.col(column).replace_strict(tests, default=None, return_dtype=pl.String) for column in ("test", "code")
    )
    is_blood = ~values.cell("specimen").str.contains(NOT_BLOOD).fill_null(False)
    # Under another LOINC code, "Creatinine" may be that of urine.
    has_loinc = pl.col("code").str.contains(f"^{LOINC.pattern}$").fill_null(False)
    result = plain_digits(values.cell("value")).str.extract_groups(RESULT)
    unit = pl.coalesce(values.cell("unit"), result.struct["unit"], values.cell("test").str.extract(UNIT_IN_NAME))
    for spelling, usual in UNIT_SPELLINGS.items():
        unit = unit.str.replace_all(spelling, usual)
    return table.with_columns(
        name=pl.concat_str("code", "test", pl.when(~is_blood).then("specimen"), separator=" ", ignore_nulls=True),
        test=pl.when(is_blood).then(pl.coalesce(by_code, pl.when(~has_loinc).then(by_name))).replace("", None),
        value=measured(result.struct["number"]),
        unit=unit,
    )


def own_tests(source: Source) -> dict[str, str]:
    tests = set(known_names().values())
    if stray := set(source.lab_tests.values()) - tests - {""}:
        raise UserError(
            f"afqi.toml, under [sources.{source.name}.lab_tests]: there is no test {min(stray)}. "
            f"Choose from: {', '.join(sorted(tests))}."
        )
    return {folded(name): test for name, test in source.lab_tests.items()}


def test_named(name: str) -> str | None:
    if code := LOINC.search(name):
        return known_names().get(code[0])
    return known_names().get(essence(re.sub(UNIT_IN_NAME, "", name.lower())))


def essence(name: str) -> str:
    return "".join(word for word in re.findall(r"[a-z0-9]+", folded(name)) if word not in FILLERS)


@cache
def known_names() -> dict[str, str]:
    """Our test for each LOINC code and each name."""
    labs, codes = (pl.read_csv(sql.list_path(name), infer_schema=False, glob=False) for name in ("labs", "lab_codes"))
    names = [*labs.select("test", "names").rows(), *codes.select("test", "names").drop_nulls().rows()]
    return {essence(name): test for test, listed in names for name in (test, *listed.split("|"))} | {
        code: test for test, listed in codes.select("test", "loinc").drop_nulls().rows() for code in listed.split("|")
    }
