"""PDF as text. A PDF has no paragraphs and no struck-through words, only letters and lines at places on a page."""

import re
import zlib
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from etl.sources.formats.limits import MOST_BYTES_UNPACKED, MOST_PAGES, Unreadable
from etl.sources.formats.paragraphs import Line, as_paragraphs

Box = tuple[float, float, float, float]  # Left, bottom, right and top, in points.

LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
MOST_DEFLATION = 1032
STAMP_CHARACTERS = 300  # A scanned page may carry this much text: a header, or a fax's stamp.
THICKEST_STROKE = 3
BROKEN_LINE = "[\x02\ufffe]"  # How PDFium gives a hyphen at a line's end, with the next line joined to it.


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
    characters = list(words.get_text_range())
    if len(characters) != words.count_chars():  # Then a character's place in the text is not its number on the page.
        characters = [chr(raw.FPDFText_GetUnicode(words, at)) for at in range(words.count_chars())]
    starts = [0, *(end.end() for end in re.finditer(f"\n|{BROKEN_LINE}", "".join(characters)))]
    lines = [
        range(start, end) for start, end in zip(starts, [*starts[1:], len(characters)], strict=True) if end > start
    ]
    boxes = [words.get_charbox(line[0], loose=True) for line in lines]
    whole = ["".join(characters[line.start : line.stop]) for line in lines]
    for stroke in strokes(page):
        for line, box in zip(lines, boxes, strict=True):
            if crosses(stroke, box):
                strike(words, characters, line, stroke)
    texts = ["".join(characters[line.start : line.stop]) for line in lines]
    rights = [
        words.get_charbox(line.start + max(0, len(text.rstrip()) - 1))[2]
        for line, text in zip(lines, whole, strict=True)
    ]
    page_lines = [
        Line(text, box[0], box[1], right, box[3]) for text, box, right in zip(texts, boxes, rights, strict=True)
    ]
    return re.sub(BROKEN_LINE, "-\n", as_paragraphs(page_lines, page.get_width()))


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
