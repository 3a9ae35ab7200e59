import polars as pl
import pytest

from etl.synthetic.documents import SCANNED_PAGE, as_pdf, pdf_of

NOTES = {
    "007": "A 76-year-old woman with HTN, prior TIA and AF.\nCHA2DS2-VASc 6. On apixaban.",
    "=8": "A 60-year-old with diabetes. No AF.",
    "9": "",
}


@pytest.fixture
def notes(tmp_path):
    pl.DataFrame({"note_id": list(NOTES), "text": list(NOTES.values())}).write_csv(tmp_path / "notes.csv")
    return tmp_path / "notes.csv"


def test_annotate_writes_findings_scores_and_mentions(afqi, home, notes, tmp_path):
    output, mentions = tmp_path / "out.parquet", tmp_path / "mentions.csv"
    afqi("annotate", notes, "--language", "en", "--output", output, "--mentions", mentions)
    assert pl.read_parquet(output).select("note_id", "af", "score_min", "computed_score", "computed_va").rows() == [
        ("007", True, 6, 6, 5),
        ("=8", False, None, None, 1),
        ("9", False, None, None, None),
    ]
    found = pl.read_csv(mentions, schema_overrides={"note_id": pl.String}).filter(concept="af")
    assert found.select("note_id", "start", "presence").rows() == [("007", 44, "present"), ("'=8", 32, "absent")]
    assert pl.read_parquet(output)["set_aside"].to_list() == [None, None, "empty"]
    assert not home.exists()


def test_annotate_uses_the_rules_of_a_workspace(afqi, home, notes, tmp_path):
    (home / "rules").mkdir(parents=True)
    (home / "rules" / "en.toml").write_text('[[unless]]\nconcepts = ["af"]\ninside = ["and af"]', encoding="utf-8")
    afqi("annotate", notes, "--language", "en", "--output", tmp_path / "out.csv", "--mentions", tmp_path / "m.parquet")
    assert not pl.read_csv(tmp_path / "out.csv")["af"].any()
    assert pl.read_parquet(tmp_path / "m.parquet").filter(concept="af")["note_id"].to_list() == ["=8"]


@pytest.mark.parametrize(("name", "message"), [("notes.csv", "would overwrite"), ("out.json", "extension")])
def test_annotate_refuses_a_bad_output_before_it_reads(afqi, notes, name, message):
    before = notes.read_bytes()
    assert message in afqi("annotate", notes, "--language", "en", "--output", notes.parent / name, exit_code=1).stderr
    assert notes.read_bytes() == before


@pytest.mark.parametrize("by_table", [False, True])
def test_annotate_reads_documents_and_says_which_it_cannot(afqi, tmp_path, by_table, caplog):
    folder = tmp_path / "letters"
    folder.mkdir()
    files = {"a.pdf": as_pdf("Opname voor VKF."), "b.html": b"Geen&nbsp;VKF gezien.", "c.pdf": pdf_of([SCANNED_PAGE])}
    for name, data in (files | {"d.jpg": b""}).items():
        (folder / name).write_bytes(data)
    expected = [("a.pdf", True, None), ("b.html", False, None), ("c.pdf", None, "no_text")]
    if by_table:
        rows = "".join(f"{name},{name},\n" for name in [*files, "e.pdf"]) + "f,,NULL\ng,,<p>Opname voor VKF.</p>\n"
        (folder / "index.csv").write_text("note_id,file,text\n" + rows, encoding="utf-8")
        expected += [("e.pdf", None, "missing_file"), ("f", None, "null_marker"), ("g", True, None)]
    afqi("annotate", folder, "--language", "nl", "--output", tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").select("note_id", "af", "set_aside").rows() == expected
    assert "files not used: 1 .jpg" in caplog.text
