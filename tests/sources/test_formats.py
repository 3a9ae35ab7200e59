"""Each form of a letter gives its plain text, or the reason why it has none."""

import base64
import io
import zipfile
import zlib

import polars as pl
import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from etl.sources.formats import batches, convert, pdf, word
from etl.sources.formats.batches import cells_as_text, documents_as_text, needs_converting
from etl.sources.formats.convert import read_bytes, read_cell
from etl.synthetic.documents import AS_A_FILE, IN_A_CELL, SCANNED_PAGE, as_docx, as_hl7, as_pdf, as_rtf, pdf_of

LETTER = "Besluit:\nGéén VKF {?} & INR <2, \\ |.\n\nMedicatie bij ontslag:\n- Eliquis 5 mg\n- Bisoprolol 5 mg"
CELLS = IN_A_CELL | {
    "backslashes": lambda text: text.replace("\\", "\\\\").replace("\n", "\\r\\n"),
    "excel": lambda text: text.replace("\n", "_x000D_\n"),
    "mojibake": lambda text: text.encode().decode("cp1252"),
    "rtf in hl7": lambda text: as_hl7(as_rtf(text)),
    "pdf in base64": lambda text: base64.encodebytes(as_pdf(text)).decode(),
    "docx in hexadecimal": lambda text: "0x" + as_docx(text).hex(),
}


@pytest.mark.parametrize("form", CELLS)
def test_a_cell_gives_its_plain_twin(form):
    rows = cells_as_text(pl.DataFrame({"text": ["Eerste brief.", CELLS[form](LETTER), None], "row": [1, 2, 3]}))
    assert rows.select("row", "text", "unreadable").rows() == [
        (1, "Eerste brief.", None),
        (2, LETTER, None),
        (3, "", "empty"),
    ]
    assert rows["format"][1] != "text"


def test_a_document_gives_its_plain_twin_on_every_core_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "SECONDS_TO_MEASURE", 0)
    monkeypatch.setattr(batches, "SECONDS_WORTH_SHARING", 0)
    files = {f"a.{kind}": write(LETTER) for kind, write in AS_A_FILE.items()}
    files |= {
        "b.doc": files["a.rtf"],
        "b.txt": LETTER.encode("utf-16"),
        "b.htm": files["a.html"].decode().encode("cp1252"),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    rows = documents_as_text([tmp_path / name for name in files])
    assert rows["format"].to_list() == ["text", "html", "rtf", "docx", "pdf", "rtf", "text", "html"]
    assert set(rows["text"]) == {LETTER}


@pytest.mark.parametrize(
    "text",
    [
        "Voorkamerfibrillatie",
        "INR <b 2 en >3, p<0.05. <PERSOON> zag R&D; <naam arts>.",
        "Zie C:\\nota's\\2024.\nGeen VKF.\nGeen CVA.",
        "Hart-\nen vaatziekten. Niet-\nvalvulaire VKF. CHA2DS2-\nVASc 3.",
        "Nulla est. NA opname: SÃO PAULO, âgé.",
    ],
)
def test_plain_text_that_looks_like_a_form_stays(text):
    assert read_cell(text) == (text, "text", None)


@given(
    st.lists(st.sampled_from([*"<>/pb\\n&;Ã©ﬁ-\n aNULx0{", "\\rtf1", "nbsp", "\\.br\\", "QUJDIERFRiBHSEkg"])).map(
        "".join
    )
)
def test_the_quick_test_misses_no_cell_that_converting_would_change(text):
    assert needs_converting(pl.Series([text]))[0] or read_cell(text) == (text, "text", None)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Geen&nbsp;VKF", "Geen VKF"),
        ("VKF\0onder Eliquis", "VKF onder Eliquis"),
        ("<b>Besluit</b>\nVKF<br>\nCVA", "Besluit\nVKF\nCVA"),
        ("&lt;p&gt;Geen&lt;/p&gt;&lt;p&gt;VKF&lt;/p&gt;", "Geen\nVKF"),
        ("<p>Geen\n VKF<br>CVA</p><p>Besluit</p><pre>a\nb</pre>", "Geen VKF\nCVA\n\nBesluit\na\nb"),
        ("<style>.x{text-decoration:line-through}</style><p>a <s>b</s><i class='x'>c</i><del>d</del>e</p>", "a e"),
        ("<ul><li><p>a</p></li><li>b</li></ul><ol><li>c</li></ol>", "- a\n- b\n1. c"),
        ("<table><tr><td><p>Eliquis</p></td><td><p>stop</p></td></tr><tr><td>a</td></tr></table>", "Eliquis\tstop\na"),
        (r"{\rtf1 a {\strike b\'e9 \u233?}c \strike d\strike0 e {\v f}{\deleted g}\strike h\plain i}", "a c e i"),
        (
            r"{\rtf1 {\listtext\f3 \'b7\tab}a\par {\pntext 2.\tab}b\par c\cell d\cell\row e\cell\row}",
            "- a\n2. b\nc\td\ne",
        ),
        (r"{\rtf1 Anamnese\par}{\rtf1 Besluit}", "Anamnese\nBesluit"),
        ("^TEXT^RTF^Base64^e1xydGYxIEdlZW4gVktGfQ==", "Geen VKF"),
        (r"{\rtf1 voorkamerﬁ-\par brillatie}", "voorkamerfibrillatie"),
    ],
)
def test_lines_lists_and_rows_survive_and_struck_words_do_not(markup, text):
    assert read_cell(markup).text == text


def test_a_word_document_with_tracked_changes_a_list_and_a_table():
    document, file = Document(), io.BytesIO()
    paragraph = document.add_paragraph("Start ")
    paragraph.add_run("Xarelto").font.strike = True
    for change in (
        "<w:del {}><w:r><w:delText>Pradaxa</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>Eliquis</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_paragraph("VKF", style="List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Marcoumar", "stop"], strict=True):
        cell.text = text
    document.save(file)
    assert read_bytes(file.getvalue()).text == "Start Eliquis\n- VKF\nMarcoumar\tstop"


def test_a_pdf_with_a_struck_word_an_underlined_one_and_a_broken_one():
    lines = b"BT /F 10 Tf 12 TL 50 700 Td (Xarelto Eliquis bij voorkamerfi-) Tj T* (brillatie) Tj ET "
    assert (
        read_bytes(pdf_of([lines + b"0.5 w 50 703 m 82 703 l S 85 698.5 m 114 698.5 l S"])).text
        == "Eliquis bij voorkamerfibrillatie"
    )


def test_a_pdfs_wrapped_lines_are_joined_and_its_short_ones_are_not():
    letter = "Er waren geen tekens van hartfalen bij de opname " * 11 + "zelf\nGeen koorts\nhypertensie"
    assert read_bytes(as_pdf(letter)).text == letter


def test_a_pdfs_columns_stay_apart():
    row = b"BT /F 10 Tf 50 700 Td (Eliquis 5 mg) Tj 200 0 Td (stop) Tj ET"
    assert read_bytes(pdf_of([row])).text == "Eliquis 5 mg\tstop"


def test_a_scan_attached_to_a_letter_does_not_spoil_it():
    typed = b"BT /F 10 Tf 12 TL 50 700 Td " + b"(Opname voor voorkamerfibrillatie.) Tj T* " * 30 + b"ET"
    assert read_bytes(pdf_of([typed, SCANNED_PAGE])).unreadable is None
    assert read_bytes(pdf_of([typed, SCANNED_PAGE, SCANNED_PAGE])).unreadable == "no_text"


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, "<")
    return file.getvalue()


PASSWORD = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>/ID[(a)(a)]/Root" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"NULL", "null_marker"),
        ("a.txt", b"\\N", "null_marker"),
        ("a.txt", base64.b64encode(bytes(range(256))), "unknown_format"),
        ("a.pdf", pdf_of([SCANNED_PAGE]), "no_text"),
        ("a.pdf", as_pdf(LETTER).replace(b"/Root", PASSWORD), "locked"),
        ("a.pdf", as_pdf(LETTER)[:300], "damaged"),
        ("a.pdf", b"Error 404: not found", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "locked"),
        ("a.docx", zipped("word/document.xml"), "damaged"),
        ("a.docx", zipped("content.xml"), "unknown_format"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "unknown_format"),
        ("a.rtf", as_rtf(LETTER).encode()[:-20], "damaged"),
        ("a.html", b"<html><body><img src='scan.png'></body></html>", "no_text"),
        ("gone.pdf", None, "missing_file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_letter_has_no_text_and_a_reason(tmp_path, name, data, reason):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    assert documents_as_text([tmp_path / name]).select("text", "unreadable").rows() == [("", reason)]


def test_size_limits_also_hold_unpacked(tmp_path, monkeypatch):
    for module, limit in ((word, "MOST_BYTES_UNPACKED"), (pdf, "MOST_BYTES_UNPACKED"), (convert, "MOST_BYTES")):
        monkeypatch.setattr(module, limit, 100_000)
    files = {"a.docx": as_docx(LETTER), "a.pdf": pdf_of([zlib.compress(b" " * 200_000)]), "a.txt": b"a " * 60_000}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert set(documents_as_text([tmp_path / name for name in files])["unreadable"]) == {"too_large"}
