"""A made-up letter in the forms in which hospitals store theirs."""

import base64
import html
import io
import re
import textwrap
import unicodedata
from collections.abc import Callable

PDF_COLUMNS, PDF_LINES = 100, 60
SCANNED_PAGE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q BT /F 8 Tf 9 9 Td (Fax 12:30 pagina 1) Tj ET"


def as_html(text: str) -> str:
    lines = (html.escape(line).replace("  ", " &nbsp;") or "&nbsp;" for line in text.split("\n"))
    return "<html><body>" + "".join(f"<p>{line}</p>\n" for line in lines) + "</body></html>"


def as_rtf(text: str) -> str:
    escaped = re.sub(r"[\\{}]", r"\\\g<0>", text).replace("\n", "\\par\n").replace("\t", "\\tab ")
    body = re.sub(r"[^\x00-\x7f]", lambda letter: f"\\u{ord(letter[0])}?", escaped)
    return r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fswiss Arial;}}\pard\f0\fs20 " + body + "}"


def as_hl7(text: str) -> str:
    return text.replace("\\", "\\E\\").replace("|", "\\F\\").replace("&", "\\T\\").replace("\n", "\\.br\\")


def as_base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def as_docx(text: str) -> bytes:
    from docx import Document

    document, file = Document(), io.BytesIO()
    for line in text.split("\n"):
        document.add_paragraph(line)
    document.save(file)
    return file.getvalue()


def as_pdf(text: str) -> bytes:
    """Wrapped at the page's edge, in a font that has only the characters of Windows-1252."""
    text = unicodedata.normalize("NFKC", text).replace("≥", ">=").replace("≤", "<=").replace("→", "->")
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line, PDF_COLUMNS) or [""]]
    shown = [b"<%b> Tj T*" % line.encode("cp1252", "replace").hex().encode() for line in lines]
    pages = (b" ".join(shown[first : first + PDF_LINES]) for first in range(0, len(shown), PDF_LINES))
    return pdf_of([b"BT /F 10 Tf 12 TL 50 790 Td %b ET" % page for page in pages])


def pdf_of(pages: list[bytes]) -> bytes:
    """Each page is given as its drawing operators."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * at) for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%b]/Count %d>>" % (kids, len(pages))]
    for page in pages:
        size, contents = b"/MediaBox[0 0 595 842]", len(objects) + 2
        objects.append(b"<</Type/Page/Parent 2 0 R%b/Resources%b/Contents %d 0 R>>" % (size, font, contents))
        objects.append(b"<</Length %d>>\nstream\n%b\nendstream" % (len(page), page))
    body, places = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))
    return body + b"xref\n0 %d\n" % (len(objects) + 1) + places + trailer


IN_A_CELL: dict[str, Callable[[str], str]] = {"html": as_html, "rtf": as_rtf, "hl7": as_hl7, "base64": as_base64}
AS_A_FILE: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "html": lambda text: as_html(text).encode(),
    "rtf": lambda text: as_rtf(text).encode(),
    "docx": as_docx,
    "pdf": as_pdf,
}
