import os
from unicodedata import normalize

import openpyxl
import polars as pl
import pytest

from etl.publish.omop import note_numbers
from etl.workspace import Workspace
from tests.support import configure_export, published, write_rows

NOTE_NLP = """CREATE TABLE note_nlp (
    note_nlp_id integer NOT NULL, note_id integer NOT NULL, section_concept_id integer, snippet varchar(250),
    "offset" varchar(50), lexical_variant varchar(250) NOT NULL, note_nlp_concept_id integer,
    note_nlp_source_concept_id integer, nlp_system varchar(250), nlp_date date NOT NULL, nlp_datetime timestamp,
    term_exists varchar(1), term_temporal varchar(50), term_modifiers varchar(2000)
)"""


@pytest.fixture
def busy_night(night):
    """Exports must do without the warehouse and its lock."""
    (night / "warehouse.duckdb").unlink()
    with Workspace(night).locked():
        yield night
    assert not (night / "warehouse.duckdb").exists()


def test_indicators_go_to_a_workbook_or_one_table(busy_night, afqi, tmp_path):
    assert "not hidden" in afqi("export", "indicators", "--output", tmp_path / "all.xlsx").stdout
    book = openpyxl.load_workbook(tmp_path / "all.xlsx")
    assert book.sheetnames == ["headlines", "qi_proportions", "qi_monthly", "score_distribution", "indicators"]
    assert list(book["headlines"].values)[1:] == published(busy_night, "headlines").rows()
    assert {cell.data_type for row in book["qi_monthly"] for cell in row if cell.value == "=1+1"} == {"s"}
    afqi("export", "indicators", "--source", "jessa", "--output", tmp_path / "all.csv")
    assert pl.read_csv(tmp_path / "all.csv", infer_schema=False).shape == published(busy_night, "qi_proportions").shape


def test_the_coding_audit_says_where_to_find_each_stay(busy_night, afqi, tmp_path):
    for name in ("audit.xlsx", "audit.csv"):
        afqi("export", "coding-audit", "--output", tmp_path / name)
    header, first, _ = openpyxl.load_workbook(tmp_path / "audit.xlsx").active
    cells = {name.value: cell for name, cell in zip(header, first, strict=True)}
    assert [cells[name].value for name in ("patient_id", "finding", "suggested_icd10")] == ["000", "not_coded", "I48.0"]
    assert (cells["department"].value, cells["department"].data_type) == ("=1+1", "s")
    assert pl.read_csv(tmp_path / "audit.csv")["department"][0] == "'=1+1"


@pytest.mark.parametrize("name", ["nlp.csv", "nlp.parquet"])
def test_note_nlp_points_into_the_letters_and_says_that_it_quotes_them(busy_night, afqi, tmp_path, name):
    assert "holds note text" in afqi("export", "note-nlp", "--output", tmp_path / name).stdout
    read = pl.read_csv if name.endswith("csv") else pl.read_parquet
    mentions, notes = read(tmp_path / name), read(tmp_path / name.replace(".", "_notes."))
    texts = dict(pl.read_csv(busy_night / "export.csv")["note_id", "text"].rows())
    assert mentions["note_nlp_id"].to_list() == list(range(1, mentions.height + 1))
    for row in mentions.join(notes, on="note_id", how="left").iter_rows(named=True):
        assert texts[row["note_source_value"]][int(row["offset"]) :].startswith(row["lexical_variant"])
        assert row["lexical_variant"] in row["snippet"]
        assert len(row["snippet"]) <= 250
    exists = dict(mentions["lexical_variant", "term_exists"].rows())
    assert [exists[word] for word in ("hartfalen", "diabetes", "hypertensie")] == ["Y", "N", "N"]
    assert os.name == "nt" or (tmp_path / name).stat().st_mode & 0o077 == 0


def test_note_nlp_counts_in_the_sources_own_note_and_fits_omops_table(afqi, home, tmp_path, database):
    text = "Patiënte, één opname.\nBesluit:\n- " + "lange zin " * 8 + "met hartfalen\0 " + "en verder " * 40
    crlf = text.replace("\n", "\r\n")
    texts = [text, crlf, normalize("NFD", text), normalize("NFD", crlf), "<p>Opname voor hartfalen.</p>"]
    rows = [{"note_id": at, "text": text} for at, text in enumerate(texts)]
    configure_export(home, write_rows(tmp_path / "a.csv", rows))
    afqi("run")
    afqi("export", "note-nlp", "--output", tmp_path / "nlp.csv")
    database(NOTE_NLP)
    with database.connect() as server, server.cursor().copy("COPY note_nlp FROM STDIN (FORMAT csv, HEADER)") as copy:
        copy.write((tmp_path / "nlp.csv").read_bytes())
    found = database("""SELECT "offset" FROM note_nlp WHERE lexical_variant = 'hartfalen' ORDER BY note_id""")
    assert found == [*((str(text.index("hartfalen")),) for text in texts[:-1]), (None,)]


def test_integer_ids_are_kept_only_when_they_tell_letters_apart():
    assert note_numbers(pl.Series(["7", "30"])).to_list() == [7, 30]
    for ids in (["7", "07"], ["7", "1-DS-2"], ["7", "99999999999"]):
        assert note_numbers(pl.Series(ids)).to_list() == [1, 2]


def test_refusals_name_the_cure(night, afqi, afqi_at, tmp_path):
    def refusal(output, *more, exit_code=1):
        return afqi("export", "indicators", "--output", output, *more, exit_code=exit_code).stderr

    assert ".xlsx" in refusal(tmp_path / "out.xls")
    assert "Sources: jessa" in refusal(tmp_path / "out.csv", "--source", "mimic")
    assert "Choose another" in refusal(night / "published" / "cohort.parquet")
    assert "afqi run" in afqi_at(tmp_path / "new", "export", "indicators", "--output", "x.csv", exit_code=1).stderr
    published(night, "headlines").with_columns(run_id=9).write_parquet(night / "published" / "headlines.parquet")
    assert "two runs" in refusal(tmp_path / "out.csv", exit_code=75)
    (night / "published" / "headlines.parquet").write_bytes(b"cut short")
    assert "damaged" in refusal(tmp_path / "out.csv")
