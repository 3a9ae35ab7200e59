import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from etl.text.grouped import anywhere, highest, lowest

number = pl.col("number")


@given(st.lists(st.tuples(st.integers(0, 5), st.none() | st.integers(-(2**40), 2**40))))
def test_each_row_gets_what_polars_finds_over_its_group(rows):
    frame = pl.DataFrame(rows, {"note": pl.UInt32, "number": pl.Int64}, orient="row")
    found = frame.select(high=highest(number), low=lowest(number / 2), odd=anywhere(number % 2 == 1))
    expected = frame.select(
        high=number.max().over("note"), low=(number / 2).min().over("note"), odd=(number % 2 == 1).any().over("note")
    )
    assert found.equals(expected)
