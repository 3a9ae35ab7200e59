import polars as pl
import pytest

from etl.text.sifting import and_then, meets, sift

FRAME = pl.DataFrame({"listed": [True, None, False, True, True], "text": ["5", "6", "many", None, "1"]})
listed, is_high = pl.col("listed"), pl.col("text").cast(pl.Int32) > 2  # It fails on `many`.


def test_a_condition_sees_only_the_rows_that_met_those_before_it():
    assert sift(FRAME, listed, is_high).to_list() == [0]
    assert meets(FRAME, listed, is_high).to_list() == [True, False, False, False, False]


@pytest.mark.parametrize("height", [0, 5])
def test_no_pattern_is_compiled_for_no_rows(height):
    broken = pl.col("text").str.contains("(")
    assert meets(FRAME.head(height), pl.col("text") == "none", broken).to_list() == [False] * height


def test_an_unknown_first_condition_counts_as_false():
    found = FRAME.select(and_then(listed, pl.col("text").str.contains("[2-9]")))
    assert found.to_series().to_list() == [True, False, False, None, False]
