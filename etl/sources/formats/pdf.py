"""PDF as text. A PDF has no paragraphs and no struck-through words, only letters and lines at places on a page."""

import re
import zlib
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from etl.sources.formats.limits import MOST_BYTES_UNPACKED, MOST_PAGES, Unreadable
from etl.sources.formats.mending import whole_words
from etl.sources.formats.paragraphs import Line, as_paragraphs

Box = tuple[float, float, float, float]  # Left, bottom, right and top, in points.

LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
MOST_DEFLATION = 1032
STAMP_CHARACTERS = 300  # A scanned page may carry this much text: a header, or a fax's stamp.
THICKEST_STROKE = 3
BROKEN_LINE = "\x02\ufffe"  # How PDFium gives a hyphen at a line's end, with the next line joined to it.
LINE = re.compile(f"[^\n{BROKEN_LINE}]+.?|.", re.DOTALL)
LONG_LINE, SPARSE_LINE = 40, 1.2  # In characters; times the width that these have in the densest line.


def pdf_text(data: bytes) -> str:
    refuse_too_large(data)
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise Unreadable("locked" if error.err_code in LOCKED else "damaged") from None
    with document:
        if len(document) > MOST_PAGES:
            raise Unreadable("too_large")
        pages = [page_text(page) for page in document]
    text, scans = "\n".join(filter(None, pages)), pages.count(None)
    # A letter may have a scanned ECG attached, but a scanned letter may also have a typed cover.
    if scans and (2 * scans > len(pages) or len(text) < 2 * STAMP_CHARACTERS):
        raise Unreadable("no_text")
    return text


def refuse_too_large(data: bytes) -> None:
    """PDFium unpacks without a limit. It leaves images alone when it is asked only for text."""
    room = MOST_BYTES_UNPACKED
    for stream in re.finditer(rb"stream\r?\n", data) if len(data) * MOST_DEFLATION > room else ():
        if b"/Image" not in data[max(0, stream.start() - 500) : stream.start()].rpartition(b" obj")[2]:
            try:
                packed = memoryview(data)[stream.end() : data.find(b"endstream", stream.end())]
                room -= len(zlib.decompressobj().decompress(packed, room + 1))
            except zlib.error:
                continue
            if room < 0:
                raise Unreadable("too_large")


def page_text(page: pdfium.PdfPage) -> str | None:
    """None for a scan."""
    words = page.get_textpage()
    if words.count_chars() < STAMP_CHARACTERS and is_picture(page):
        return None
    text = words.get_text_range()
    if len(text) != words.count_chars():  # Then a character's place in the text is not its number on the page.
        text = "".join(chr(raw.FPDFText_GetUnicode(words, at)) for at in range(words.count_chars()))
    spans = [range(*line.span()) for line in LINE.finditer(text)]
    boxes = [line_box(words, text, span) for span in spans]
    characters = list(text)
    mark_columns(words, characters, spans, boxes)
    for stroke in strokes(page):
        for span, box in zip(spans, boxes, strict=True):
            if crosses(stroke, box):
                strike(words, characters, span, stroke)
    lines = [Line("".join(characters[span.start : span.stop]), *box) for span, box in zip(spans, boxes, strict=True)]
    joined = whole_words(re.sub(f"[{BROKEN_LINE}]", "-\n", as_paragraphs(lines, page.get_width())))
    return re.sub(r"(?<=\w)-\n(?=\w)", "-", joined)


def line_box(words: pdfium.PdfTextPage, text: str, span: range) -> Box:
    left, bottom, _, top = words.get_charbox(span.start, loose=True)
    last = span.start + max(0, len(text[span.start : span.stop].rstrip()) - 1)
    return left, bottom, words.get_charbox(last)[2], top


def mark_columns(words: pdfium.PdfTextPage, characters: list[str], spans: list[range], boxes: list[Box]) -> None:
    """PDFium gives any gap as one space. Measuring is slow, so only lines that are wide for their text are."""
    widths = [(box[2] - box[0]) / max(1, len(span) - 2) for span, box in zip(spans, boxes, strict=True)]
    usual = min((width for width, span in zip(widths, spans, strict=True) if len(span) > LONG_LINE), default=0)
    for span, box, width in zip(spans, boxes, widths, strict=True):
        for at in span[1:-1] if width > SPARSE_LINE * usual else ():
            if characters[at] == " " and not characters[at + 1].isspace():
                gap = words.get_charbox(at + 1, loose=True)[0] - words.get_charbox(at - 1, loose=True)[2]
                characters[at] = "\t" if gap > box[3] - box[1] else " "


def is_picture(page: pdfium.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return (
        sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
        > page.get_width() * page.get_height() / 3
    )


def strokes(page: pdfium.PdfPage) -> Iterator[Box]:
    """Thin level lines: drawn by the word processor, or by a reader who struck words out."""
    for number in range(raw.FPDFPage_CountObjects(page)):
        drawn = raw.FPDFPage_GetObject(page, number)
        if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = box = pdfium.PdfObject(drawn, page=page).get_bounds()
            if top - bottom < THICKEST_STROKE < right - left:
                yield box
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        mark, corners = raw.FPDFPage_GetAnnot(page, number), raw.FS_QUADPOINTSF()
        if raw.FPDFAnnot_GetSubtype(mark) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(mark)):
                raw.FPDFAnnot_GetAttachmentPoints(mark, line, corners)
                yield corners.x1, corners.y3, corners.x2, corners.y1
        raw.FPDFPage_CloseAnnot(mark)


def crosses(stroke: Box, character: Box) -> bool:
    """An underline or a table's border passes lower or higher."""
    height = character[3] - character[1]
    return character[1] + 0.3 * height < (stroke[1] + stroke[3]) / 2 < character[1] + 0.65 * height


def strike(words: pdfium.PdfTextPage, characters: list[str], line: range, stroke: Box) -> None:
    for at in line:
        left, _, right, _ = words.get_charbox(at, loose=True)
        if stroke[0] < (left + right) / 2 < stroke[2] and not characters[at].isspace():
            characters[at] = ""
