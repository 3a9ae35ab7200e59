import polars as pl
import pytest

from models.score_labels import SCORE_LABELS, parse_score_labels, score_label


@pytest.mark.parametrize(
    ("low", "high", "label"),
    [(4, 4, "4"), (0, 0, "0"), (9, 9, "9"), (3, 9, ">2"), (0, 1, "<2"), (None, None, "none"), (3, 4, None)],
)
def test_bounds_become_a_label(low, high, label):
    assert pl.select(score_label(pl.lit(low, pl.Int8), pl.lit(high, pl.Int8))).item() == label


def test_labels_are_read_as_people_type_them():
    typed = {"4": "4", "4.0": "4", "4,0": "4", " 4/9": "4", "> 2": ">2", "≥ 2": ">1", "<=1": "<2", "None": "none"}
    published = {"10": "none", "11": ">0", "13": ">2", "19": ">8", "20": "<1", "28": "<9"}
    invalid = dict.fromkeys(["29", "4.5", "-1", ">9", "high", "", None])
    expected = typed | published | invalid
    assert pl.select(parse_score_labels(pl.lit(pl.Series(list(expected))))).to_series().to_list() == [
        *expected.values()
    ]
    assert len(set(SCORE_LABELS)) == 29
