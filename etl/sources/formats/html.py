"""HTML as text: a line for each paragraph, list item and table row."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from etl.sources.formats.limits import Unreadable
from etl.sources.formats.mending import CELL_END

BLOCKS = (
    *("p", "div", "li", "tr", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "caption", "pre"),
    *("hr", "blockquote", "section", "article", "header", "footer", "address", "center", "legend", "paragraph", "item"),
)
UNSHOWN = ("head", "script", "style", "template", "s", "strike", "del")
UNSHOWN_STYLE = re.compile(r"line-through|display\s*:\s*none", re.IGNORECASE)
KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
HAS_BLOCKS = re.compile(r"<(?:p|div|li|tr|pre|paragraph)[\s>]", re.IGNORECASE)
BLOCK_EDGE, LINE_END = "\ue001", "\ue002"
COLUMN_GAP = re.compile(r"(?<=[^\s\ue001])(?:\t|  )[ \t]*(?=[^\s\ue001])")  # Typed, though no browser shows it.


def html_text(markup: str) -> str:
    if not HAS_BLOCKS.search(markup):  # Plain text with some bold words: its line ends are meant.
        markup = re.sub(r"(?i)(?:<br\s*/?>)?\r?\n", "<br>", markup)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|<!\[(?:if[^<>]*|endif)\]>", "", markup)
    page = document_fromstring(markup.encode(), parser)
    if parser.error_log.filter_from_fatals():  # Such as nesting so deep that the rest is left out.
        raise Unreadable("damaged")
    for element in [*styled(page, UNSHOWN_STYLE), *page.iter(*UNSHOWN)]:
        element.drop_tree()
    for element in [*styled(page, KEEPS_LINES), *page.iter("pre", "textarea")]:
        keep_lines(element)
    mark_layout(page)
    text = COLUMN_GAP.sub(
        lambda gap: gap[0].expandtabs().replace(" ", "\xa0"), etree.tostring(page, method="text", encoding=str)
    )
    text = re.sub(r"[ \t\r\n]+", " ", text)
    text = re.sub(f"{LINE_END}? ?{BLOCK_EDGE}[ {BLOCK_EDGE}]*", "\n", text)
    return re.sub(f"{LINE_END} ?", "\n", text)


def styled(page: HtmlElement, style: re.Pattern[str]) -> list[HtmlElement]:
    """The elements with a style: their own, or that of a class in the page's style sheet."""
    rules = (rule.partition("{") for sheet in page.iter("style") for rule in (sheet.text or "").split("}"))
    names = {
        name for which, _, how in rules if style.search(how) for name in re.findall(r"\.([\w-]+)\s*(?:,|$)", which)
    }
    return [
        element
        for element in page.xpath("body/descendant-or-self::*[@style or @class]")
        if style.search(element.get("style", "")) or names.intersection(element.get("class", "").split())
    ]


def keep_lines(element: HtmlElement) -> None:
    for part in element.iter():
        part.text = part.text and part.text.replace("\n", LINE_END)
        if part is not element:
            part.tail = part.tail and part.tail.replace("\n", LINE_END)


def mark_layout(page: HtmlElement) -> None:
    def put(element: HtmlElement, before: str = "", after: str = "") -> None:
        element.text, element.tail = before + (element.text or ""), after + (element.tail or "")

    for paragraph in page.iter("p"):
        # Editors make a paragraph of each line. One with several lines, or none, sets its neighbours apart.
        if any((line_end.tail or "").strip() for line_end in paragraph.findall("br")):
            put(paragraph, LINE_END + BLOCK_EDGE, LINE_END + BLOCK_EDGE)
        elif not len(paragraph) and not (paragraph.text or "").strip():
            paragraph.text = LINE_END
    for items in page.iter("ul", "ol"):
        for number, item in enumerate(items.findall("li"), 1):
            first = item[0] if len(item) and item[0].tag in BLOCKS and not (item.text or "").strip() else item
            put(first, f"{number}. " if items.tag == "ol" else "- ")
    for box in page.xpath("//input[@type = 'checkbox' or @type = 'radio']"):
        put(box, after="☐ " if box.get("checked") is None else "☒ ")
    for cell in page.iter("td", "th"):
        put(cell, after=CELL_END if cell.getnext() is not None else "")
    for line_end in page.iter("br"):
        put(line_end, after=LINE_END)
    for block in page.iter(*BLOCKS):
        put(block, BLOCK_EDGE, BLOCK_EDGE)
