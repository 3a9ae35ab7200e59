from itertools import product

import polars as pl
import pytest

from etl.text.extraction.series import LONE_NUMBER, read_among_words, read_series
from etl.text.rules import listed, load_rules
from etl.text.version import LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_lone_number_is_read_as_it_would_be_among_words(language):
    units = {"", " %", "mm", " dd/l", *(f" {row['unit'].lower()}" for row in listed("lab_units"))}
    numbers = ("0.55", "1,4", "7", "55", "180", "1.250")
    texts = map("".join, product(("", " : "), numbers, sorted(units), ("", ". ", ",\n")))
    windows = pl.DataFrame(
        list(product(("creatinine", "lvef", "weight_kg", "la_size", "platelets"), texts)),
        ["test", "window"],
        orient="row",
    )
    windows = windows.filter(pl.col("window").str.contains(LONE_NUMBER)).with_row_index("row")
    rules = load_rules(language)
    expected = read_among_words(windows, rules)
    assert expected.height > 100
    assert read_series(windows, rules).select(expected.columns).equals(expected)


def test_a_value_takes_no_moment_from_the_words_of_another_series():
    def moment_after(other):
        windows = pl.DataFrame({"test": "creatinine", "window": [other, " target 1.0, 1.8 yesterday"]})
        return read_series(windows.with_row_index("row"), load_rules("en")).filter(row=1)["moment"].item()

    assert moment_after(" 1.2 today") == moment_after(" 1.2 on admission")
