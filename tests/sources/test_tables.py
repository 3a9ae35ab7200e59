"""A file as people really save it reads like the clean one, or is refused with its cause."""

import gzip
from datetime import datetime
from unittest.mock import patch

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from etl.errors import UserError
from etl.publish.table_file import write_table
from etl.sources import tables
from etl.sources.notes_table import read_notes_table
from etl.sources.regular_csv import Irregular
from tests.support import write_rows

ROWS = [
    {"note_id": "007", "text": 'Patiënte, 1m70; "VKF"\nLabs:\n7,8,9\n\nPlan: apixaban ’s morgens'},
    {"note_id": "8", "text": "Géén VKF"},
]


def read(path):
    return pl.concat(read_notes_table(path)).to_dicts()


def refusal(path):
    with pytest.raises(UserError) as caught:
        read(path)
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_separators_encodings_and_gzip(tmp_path, encoding, delimiter, name):
    assert read(write_rows(tmp_path / name, ROWS, encoding, delimiter=delimiter)) == ROWS


@pytest.mark.parametrize(
    "above",
    [
        "sep=;\r\n",
        "Export cardiologie, 2021\r\n\r\n",
        "Verslag;\r\n;\r\n",
        "Note ID;Briefnummer;Doc ID\r\n",
        '"Brieven; alle"\r\n',
        "\r\n",
    ],
)
def test_a_title_and_empty_rows(tmp_path, above):
    path = write_rows(tmp_path / "a.csv", ROWS, delimiter=";")
    path.write_bytes(above.encode() + path.read_bytes() + b";\r\n\r\n")
    assert read(path) == ROWS


def test_columns_are_found_by_name_in_any_case_and_place(tmp_path):
    rows = [{" TEKST ": row["text"], "extra": "x", "Brief-nr.": row["note_id"]} for row in ROWS]
    assert read(write_rows(tmp_path / "a.csv", rows)) == ROWS


def test_in_one_column_commas_and_semicolons_are_text(tmp_path):
    (tmp_path / "a.csv").write_text("tekst\nVKF, AHT\nVKF; DM2\n", encoding="utf-8")
    assert [row["text"] for row in read(tmp_path / "a.csv")] == ["VKF, AHT", "VKF; DM2"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_quotes_and_accents_far_down_the_file(tmp_path, encoding):
    rows = [{"note_id": str(at), "text": "Sinus rhythm, seen at the clinic today."} for at in range(30_000)]
    rows.append({"note_id": "last", "text": "Height 5'9\", AF on warfarin; café"})
    assert read(write_rows(tmp_path / "a.csv", rows, encoding)) == rows


def test_a_stray_quote_in_an_unquoted_field_is_text(tmp_path):
    (tmp_path / "a.csv").write_text("note_id,text\n1,Height 5'9\" AF\n2,next\n", encoding="utf-8")
    assert [row["text"] for row in read(tmp_path / "a.csv")] == ["Height 5'9\" AF", "next"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('note_id,text\n1,"fine"\n2,"SECRET is cut he', "row 3: the file ends inside a quoted field"),
        ('note_id,text\n1,"SECRET 5" tall"\n', "row 2: a quote inside a quoted field"),
        ("note_id,text\n1,SECRET, unquoted\n", "row 2: 3 fields, where the header has 2"),
        ("note_id,text\n1,line one\nSECRET line two\n", "row 3: 1 fields"),
        ("note_id,text\n,SECRET\n", "row 2: note_id is empty"),
        ("nr,datum,inhoud\n1,2,SECRET\n", "no column with the letter's text. Found: nr, datum, inhoud."),
        ("nr,soort,inhoud\n1,brief,SECRET\n", "no column with the letter's text"),
        ('nr,inhoud\n1,"SECRET\nVerslag\nmeer"\n', "no column with the letter's text"),
        ("1,SECRET\n", "No header row was found"),
        ("SECRET has atrial fibrillation\n", "no column with the letter's text"),
        ("text,Text\nSECRET,b\n", "two columns have the same header"),
        ("SECRET Peeters, HIV positief, VKF\n", "not shown here"),
        ("", "the file is empty"),
    ],
)
def test_a_broken_file_is_refused_without_quoting_it(tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content, encoding="utf-8")
    message = refusal(tmp_path / "a.csv")
    assert "a.csv" in message and cause in message and "SECRET" not in message


def test_a_gzip_cut_in_half(tmp_path):
    packed = gzip.compress(b"note_id,text\n" + b"".join(b"%d,letter %d\n" % (at, at) for at in range(5000)))
    (tmp_path / "a.csv.gz").write_bytes(packed[: len(packed) // 2])
    assert "cut off" in refusal(tmp_path / "a.csv.gz")


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_a_file_that_is_not_what_it_is_called(tmp_path, name):
    (tmp_path / name).write_text("note_id,text\n1,SECRET\n", encoding="utf-8")
    assert "damaged" in refusal(tmp_path / name)


def workbook(path, *sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def test_a_workbook_with_a_cover_a_title_and_two_sheets(tmp_path):
    header = ["Note_ID", "Tekst"]
    first = [["Export", datetime(2021, 1, 1)], [], header, ["007", ROWS[0]["text"]], []]
    assert read(workbook(tmp_path / "a.xlsx", [["Toelichting"]], first, [header, [8, ROWS[1]["text"]]])) == ROWS


def test_no_sheet_is_dropped(tmp_path):
    first = [["note_id", "text"], ["1", "a"]]
    assert len(read(workbook(tmp_path / "a.xlsx", first, [["text"], ["b"]]))) == 2
    assert "sheet 2 seems to go on" in refusal(workbook(tmp_path / "b.xlsx", first, [["2", "b"]]))


def test_one_stray_byte_does_not_turn_utf8_into_windows_1252(tmp_path):
    (tmp_path / "a.csv").write_bytes("text\nPatiënte, CHA₂DS₂-VASc 3\n".encode() + b"caf\xe9\n")
    assert "UTF-8 but for a few bytes" in refusal(tmp_path / "a.csv")


def test_a_cell_that_excel_cut_off(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["text"], ["x" * 32_766], ["x" * 32_767]])
    assert "row 3" in refusal(path) and "cut off by Excel" in refusal(path)


@pytest.mark.parametrize("kind", [pl.Float64, pl.Decimal(38, 10)])
def test_parquet_ids_that_became_fractions(tmp_path, kind):
    pl.DataFrame({"note_id": [1, 20], "text": ["a", None]}).cast({"note_id": kind}).write_parquet(
        tmp_path / "a.parquet"
    )
    assert read(tmp_path / "a.parquet") == [{"note_id": "1", "text": "a"}, {"note_id": "20", "text": ""}]


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "2021").mkdir()
    (tmp_path / "2021" / "a.txt").write_bytes("Patiënte met VKF".encode("cp1252"))
    (tmp_path / "b.TXT").write_bytes("Géén VKF".encode("utf-16"))
    (tmp_path / ".hidden.txt").write_text("x", encoding="utf-8")
    assert read(tmp_path) == [
        {"note_id": "2021/a.txt", "text": "Patiënte met VKF"},
        {"note_id": "b.TXT", "text": "Géén VKF"},
    ]


@settings(max_examples=60)
@given(
    texts=st.lists(st.text('ab ,;"\n\téë€', min_size=1, max_size=30), min_size=1, max_size=5),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_any_text_survives_any_dialect(tmp_path_factory, texts, delimiter, encoding):
    rows = [{"note_id": str(at), "text": text} for at, text in enumerate(texts)]
    assert read(write_rows(tmp_path_factory.getbasetemp() / "any.csv", rows, encoding, delimiter=delimiter)) == rows


def outcome(path):
    try:
        return pl.concat(tables.read_batches(path, {"a": (), "b": ()}, ["a"])).rows()
    except UserError as refused:
        return str(refused)


CELL = st.one_of(
    st.text("a é\0", max_size=3),
    st.text('a,"\r\n', max_size=4).map(lambda text: text.replace('"', '""')).map('"{}"'.format),
)
LINE = st.builds("{},{}{}".format, CELL, CELL, st.sampled_from(["\n", "\r\n", "\r"]))


@settings(max_examples=300)
@given(
    lines=st.lists(
        st.one_of(LINE, LINE, st.sampled_from(["a,b\n", "\n"]), st.text('a ,"\r\n', max_size=5)), max_size=8
    ),
    block_size=st.integers(8, 60),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_blocks_give_the_rows_and_the_refusals_of_the_row_reader(tmp_path_factory, lines, block_size, encoding):
    path = tmp_path_factory.getbasetemp() / "blocks.csv"
    path.write_bytes("".join(['"a",b\n', *lines]).encode(encoding))
    with patch.object(tables, "regular_cells", side_effect=Irregular):
        expected = outcome(path)
    with patch.object(tables, "BATCH_CHARACTERS", block_size):
        assert outcome(path) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_regular_file_needs_no_row_reader(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(tables, "BATCH_CHARACTERS", 200)
    monkeypatch.delattr(tables, "row_cells")
    path = write_rows(tmp_path / "a.csv", ROWS * 20, encoding)
    assert read(path) == ROWS * 20


def test_written_text_is_never_a_formula(tmp_path):
    import openpyxl

    table = pl.DataFrame({"id": ["=1+1", "{=1+1}", "@x", "-3"]})
    write_table(table, tmp_path / "a.csv")
    write_table(table, tmp_path / "a.xlsx")
    assert (tmp_path / "a.csv").read_text(encoding="utf-8").split() == ["id", "'=1+1", "{=1+1}", "'@x", "-3"]
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in table["id"]]


def test_a_cell_far_from_the_table_is_not_called_damage(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "VKF"])
        sheet.write("XFD1048576", " ")
    assert "one stray cell far from the table" in refusal(tmp_path / "a.xlsx")


def test_a_cell_past_the_limit(tmp_path):
    (tmp_path / "a.csv").write_text("note_id,text\n1," + "x" * 51_000_000 + "\n", encoding="utf-8")
    assert "row 2: a field is longer than 50,000,000 characters" in refusal(tmp_path / "a.csv")
