"""Dates, ages, sexes, flags and codes, as people type them."""

from datetime import datetime
from pathlib import Path

import polars as pl
import pytest

from etl.errors import UserError
from etl.settings import Source
from etl.sources.adapter import Understood
from etl.sources.column_names import columns_of
from etl.sources.export import Export
from etl.sources.headers import positions
from etl.sources.numbers import measured


def read(language="nl", settings=None, **columns):
    table = pl.DataFrame({name: pl.Series(cells, dtype=pl.String) for name, cells in columns.items()})
    source = Source(name="x", input=Path("a.csv"), language=language, **settings or {})
    return Export(source).letter_rows(Path("a.csv"), table.with_row_index("row", 2), Understood())


@pytest.mark.parametrize(
    "written",
    ["2021-04-03", "03/04/2021", "3-4-2021", "03.04.21", "20210403", "20210403000000",
     "2021/4/3", "44289", "3 april 2021", "03-Apr-21",
     "03APR2021", "3 de abril de 2021", "April 3, 2021", "zaterdag 3 april 2021", "2021-04-02T22:00:00Z",
     "2021-04-03T00:00:00-05:00", "samedi 3 avril 2021", "3 avr. 2021"],
)  # fmt: skip
def test_spellings_of_the_third_of_april(written):
    assert read(discharge_date=[written, None])["discharged_at"].to_list() == [datetime(2021, 4, 3), None]


@pytest.mark.parametrize(
    "written",
    [
        "03/04/2021 18:00",
        "2021-04-03 18:00:00.000",
        "44289,75",
        "3/4/2021 6:00 PM",
        "03/04/2021 18.00",
        "03-APR-21 06.00.00.000000 PM",
    ],
)
def test_dates_with_a_time(written):
    assert read(discharge_date=[written])["discharged_at"][0] == datetime(2021, 4, 3, 18)


def test_what_databases_write_for_no_date():
    assert read(discharge_date=["00000000", "99991231", "00.00.0000", "31/12/9999"])["discharged_at"].count() == 0


def test_english_dates_follow_the_files_own_evidence():
    assert read("en", discharge_date=["03/04/2021", "03/25/2021"])["discharged_at"][0].month == 3
    assert read("en", discharge_date=["03/04/2021", "25/03/2021"])["discharged_at"][0].month == 4
    assert read("en", {"day_first": True}, discharge_date=["03/04/2021"])["discharged_at"][0].month == 4


def test_age_is_counted_at_admission_and_a_short_birth_year_is_in_the_past():
    rows = read(birth_date=["04/04/1946", "03/04/46", "01/01/22", "NULL"], admission_date=["03/04/2021"] * 4)
    assert rows["age"].to_list() == [74, 75, 99, None]


def test_a_babys_age_and_a_capped_one():
    assert read(age=["3 mnd", ">89"], sex=["1.0", "2.0"]).select("age", "sex").rows() == [(0, "M"), (89, "F")]


def test_ids_stay_text():
    assert read(stay_id=["007", "12.0", "1.10", "NULL"])["stay_id"].to_list() == ["007", "12", "1.10", None]


def test_ages_sexes_and_flags():
    rows = read(age=["74,9", "80 jaar", "?"], sex=["V", "m", "onbekend"], af_label=["Ja", "NEE", "-"])
    assert rows.select("age", "sex", "af_label").rows() == [(74, "F", True), (80, "M", False), (None, None, None)]


@pytest.mark.parametrize(("written", "meant"), [("HM", "MF"), ("VM", "MF"), ("MF", "MF")])
def test_spanish_m_depends_on_its_neighbour(written, meant):
    assert "".join(read("es", sex=list(written))["sex"]) == meant


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        ("i48.0; I10", "I480 I10"),
        ("I480,E11.9|Z79.01", "I480 E119 Z7901"),
        ("42731  ", "42731"),
        ("04280 4280", "04280 4280"),
        ("42.8", "0428"),
        ("427,31", "42731"),
        ("428,250", "428 250"),
        ("['I48.91', 'S72.001A']", "I4891 S72001A"),
        ("I48.0 Paroxysmale VKF", "I480"),
        ("J18.9 - pneumonie 250 mg; I 48.0 sinds 2015", "J189 I480"),
        ("VKF 427.31", "42731"),
        ("[]", None),
    ],
)
def test_codes(written, codes):
    assert read(icd_codes=[written])["icd_codes"][0] == codes


@pytest.mark.parametrize(
    ("language", "columns", "cause"),
    [
        ("nl", {"discharge_date": ["2021-01-01", "31/02/2021"]}, "row 3, column discharge_date"),
        ("nl", {"discharge_date": ["04/25/2021"]}, "expected a date"),
        ("nl", {"discharge_date": ["2021"]}, "expected a date"),
        ("en", {"discharge_date": ["03/04/2021"]}, "day_first"),
        ("nl", {"age": ["SECRET"]}, "row 2, column age"),
        ("nl", {"af_label": ["2"]}, "column af_label"),
        ("nl", {"sex": ["0", "1"]}, "which is which"),
        ("es", {"sex": ["M"]}, "mujer or masculino"),
        ("nl", {"icd_codes": ["SECRET"]}, "expected ICD codes"),
        ("nl", {"patient_id": ["4,50123E+11"]}, "Excel has rounded"),
        ("nl", {"note_id": ["1", None]}, "row 3: note_id is empty"),
    ],
)
def test_a_cell_that_cannot_be_read_is_named_but_not_shown(language, columns, cause):
    with pytest.raises(UserError, match=cause) as caught:
        read(language, **columns)
    assert "SECRET" not in str(caught.value)


def test_named_columns_go_before_the_usual_ones():
    columns = {"discharge_date": "Datum", "age": "", "text": "label"}
    headers = columns_of(Source(name="jessa", input=Path("a.csv"), language="nl", columns=columns), "letters")
    assert positions(Path("a.csv"), ["datum", "age", "label"], headers, []) == {"discharge_date": 0, "text": 2}


def test_a_time_in_utc_counts_in_the_hospitals_zone():
    written = ["2024-12-31T23:30:00Z", "2024-12-31 23:30:00.000000+00:00", "2024-12-31T23:30:00+01:00"]
    assert read(discharge_date=written)["discharged_at"].dt.year().to_list() == [2025, 2025, 2024]
    in_chicago = read("en", {"time_zone": "America/Chicago"}, discharge_date=["2025-01-01T03:00:00Z"])
    assert in_chicago["discharged_at"][0] == datetime(2024, 12, 31, 21)


def test_french_cells():
    rows = read(
        "fr", discharge_date=["3 juin 2021", "le 3 juillet 2021 à 14h30", "3 août 2021"], died=["oui", "Non", "inconnu"]
    )
    assert rows["discharged_at"].dt.month().to_list() == [6, 7, 8] and rows["died"].to_list() == [True, False, None]


@pytest.mark.parametrize(
    ("column", "numbers"),
    [
        (["1,250", "2,5"], [1.25, 2.5]),
        (["1,250", "2.5"], [1250, 2.5]),
        (["10.000", "2.500", None], [10, 2.5, None]),
        (["1.250", "5"], [None, 5]),
        (["1.088,4", "12 500", "1,000,000", "0,125", "2.5e+01"], [1088.4, 12500, 1e6, 0.125, 25]),
    ],
)
def test_thousands_are_told_from_decimals_by_their_column(column, numbers):
    assert (
        pl.DataFrame({"cell": column}).select(measured(pl.col("cell")).fill_nan(None)).to_series().to_list() == numbers
    )
