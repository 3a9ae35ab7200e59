"""DOCX as text: the document as it reads with all tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from docx import Document
from docx.oxml.ns import qn

from etl.sources.formats.limits import MOST_BYTES_UNPACKED, Unreadable
from etl.sources.formats.mending import CELL_END

IS_ON = "[not(@w:val = '0' or @w:val = 'false' or @w:val = 'off')]"
UNSHOWN = f"w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish]{IS_ON}"
PARAGRAPH, ROW, CELL = qn("w:p"), qn("w:tr"), qn("w:tc")


def word_text(data: bytes) -> str:
    with ZipFile(io.BytesIO(data)) as archive:
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise Unreadable("unknown_format")
        if sum(part.file_size for part in archive.infolist()) > MOST_BYTES_UNPACKED:
            raise Unreadable("too_large")
    document = Document(io.BytesIO(data))
    body, styles = document.element.body, document.styles.element
    struck = set(styles.xpath(f"w:style[{UNSHOWN}]/@w:styleId"))
    named = body.xpath(".//w:r/w:rPr/w:rStyle | .//w:pStyle") if struck else []
    unshown = [name.getparent().getparent() for name in named if name.val in struck]
    # A text box is stored twice, the second time as a Fallback for older programs.
    unshown += body.xpath(f".//w:r[{UNSHOWN}] | .//w:del | .//w:moveFrom | .//*[local-name() = 'Fallback']")
    for element in unshown:
        element.clear()
    return "\n".join(lines(body, set(styles.xpath("w:style[w:pPr/w:numPr and not(w:pPr/w:outlineLvl)]/@w:styleId"))))


def lines(parent: Any, list_styles: set[str]) -> Iterator[str]:
    """python-docx's own paragraphs leave out insertions, form fields and text boxes."""
    for element in parent:
        if element.tag == PARAGRAPH:
            in_list = element.style in list_styles or element.xpath("w:pPr/w:numPr/w:numId[@w:val != '0']")
            runs = (run for run in element.iter(qn("w:r")) if next(run.iterancestors(PARAGRAPH)) is element)
            text = "".join(run.text for run in runs)
            yield f"- {text}" if in_list else text
            for box in element.iter(qn("w:txbxContent")):
                yield from lines(box, list_styles)
        elif element.tag == ROW:
            cells = (cell for cell in element.iter(CELL) if next(cell.iterancestors(ROW)) is element)
            yield CELL_END.join("\n".join(lines(cell, list_styles)) for cell in cells)
        else:
            yield from lines(element, list_styles)
