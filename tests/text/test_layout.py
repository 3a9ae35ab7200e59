import random
import re

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from etl.text.joined import Joined
from etl.text.layout.blocks import lay_out
from etl.text.layout.pieces import ENDINGS, POSSIBLE_END, ends, split_pieces
from etl.text.reader import read_notes
from etl.text.rules import load_rules

LETTER = """Heart Failure Clinic

Dear Doctor,

Mr Jones, 74, was admitted with a fall and a bleed from the stomach. He made a good recovery after it had been \
clipped, and we found no evidence of Stroke or of any other injury on the scan of his head.

Family history:
Diabetes

Risk factors
[x] Hypertension
[ ] Peripheral arterial disease

CHA2DS2-VASc
Hypertension: 1
Stroke: 0
Age 65-74: 1
Total: 2

Test          03/03    11/03    Range
Creatinine    2.0      1.3      0.7-1.2

Medication on admission
Warfarin 3 mg daily

Discharge medication
Apixaban 5 mg twice daily

Medicines stopped
Flecainide 100 mg twice daily
"""
FLAT = "She is well. " * 40
FIELDS = {
    **{"age": 74, "score_min": 2, "creatinine": 1.3, "anticoagulant_drug": "apixaban", "antiarrhythmic": False},
    **{"hypertension": True, "diabetes": False, "stroke": False, "vascular_disease": False},
}
EXPORTS = {
    "as typed": lambda text: text,
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "without empty lines": lambda text: text.replace("\n\n", "\n"),
    "double spaced": lambda text: re.sub(r"\n+", "\n\n", text),
    "indented": lambda text: text.replace("\n", " \n   "),
    "with tabs": lambda text: re.sub(r"   +", "\t", text),
    "with bars": lambda text: re.sub(r"   +", " | ", text),
    "wrapped": lambda text: re.sub(r"(.{55,70}) (?=.{9})", "\\1\n", text),
    "flattened": lambda text: re.sub(r"\s+", " ", text),
    "flattened to two blanks": lambda text: re.sub(r"\n+", "  ", text),
}


def read(texts):
    return read_notes(pl.DataFrame({"note_id": list(texts), "text": list(texts.values())}), load_rules("en"))


@pytest.fixture(scope="module")
def exports():
    return read({name: export(LETTER) for name, export in EXPORTS.items()}).notes


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_of_a_letter_reads_the_same(exports, name):
    assert exports.filter(note_id=name).select(*FIELDS).row(0, named=True) == FIELDS


def test_no_block_reaches_into_the_next_note():
    chance, lines = random.Random(0), [*LETTER.splitlines(keepends=True), "No\n", "- AF\n", "+ Gout\n", "Regards,\n"]
    parts = {str(at): "".join(chance.sample(lines, chance.randint(1, 4))) for at in range(400)}
    forwards, backwards = read(parts), read(dict(reversed(parts.items())))
    assert forwards.notes.equals(backwards.notes.reverse())
    assert forwards.mentions.sort(pl.all()).equals(backwards.mentions.sort(pl.all()))


@given(st.lists(st.text("..!?:,,  \n\r\t1a_-", max_size=12), max_size=5))
@example(["", "a. ", " ,b", "", "1,2?? \n"])
def test_pieces_cut_by_their_seams_are_those_that_the_patterns_give_on_each_text(texts):
    column = pl.Series("text", texts, pl.String)
    wanted = column.str.split(POSSIBLE_END, inclusive=True, literal=False).to_frame().with_row_index("note")
    wanted = wanted.explode("text").filter(pl.col("text") != "")
    wanted = wanted.with_columns(**{name: ends(pattern) for name, pattern in ENDINGS.items()})
    assert split_pieces(Joined.of(column)).select(wanted.columns).rows() == wanted.rows()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Dr. Smith saw her. All is well", "Dr. Jones found atrial fibrillation.\nShe is well."),
        ("Discharge summary", "Hypertension - Diabetes - Gout\nShe is well."),
        ("Well.\n  ", "+ apixaban\n- aspirin\n= sotalol"),
        (FLAT + "Gout  Stroke  Asthma  Diabetes  ", FLAT),
    ],
    ids=["doctors", "title", "indent", "double blanks"],
)
def test_the_edge_of_one_note_does_not_change_the_next(first, second):
    def laid_out(*texts):
        return lay_out(pl.Series(texts), load_rules("en")).sentences.drop("note")

    assert laid_out(first, second).rows() == laid_out(first).rows() + laid_out(second).rows()
