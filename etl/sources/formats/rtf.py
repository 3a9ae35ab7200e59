"""RTF as text. striprtf keeps struck-through words and drops the marks of lists, so those are seen to first."""

import re

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from etl.sources.formats.limits import Unreadable
from etl.sources.formats.mending import CELL_END

UNSHOWN = ("strike", "striked", "deleted", "v")  # \v is hidden text.
HAS_UNSHOWN = re.compile(rf"\\(?:{'|'.join(UNSHOWN)})(?![a-z0])")
TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
LIST_MARK = re.compile(r"\{\\(?:listtext|pntext)\b([^{}]*)\}")
CONTROL_WORD = re.compile(r"\\[a-z]+-?\d* ?|\\'..")
PICTURE_DIGITS = re.compile(r"[0-9a-f]{64}[0-9a-f\r\n]*")  # Megabytes, which striprtf would read one by one.


def rtf_text(markup: str) -> str:
    markup = remove_pict_groups(markup)
    braces = re.sub(r"\\[\\{}]", "", markup)
    if braces.count("{") > braces.count("}"):  # Cut off, as by a database column that is too narrow.
        raise Unreadable("damaged")
    if "\\pict" in markup or "\\objdata" in markup or "\\themedata" in markup:
        markup = PICTURE_DIGITS.sub("", markup)
    markup = LIST_MARK.sub(list_mark, markup).replace("HYPERLINK", "")  # Or a link's address joins the text.
    if HAS_UNSHOWN.search(markup):
        markup = without_unshown(markup)
    markup = re.sub(r"\\(?:nest)?cell(?![a-z]) ?", "{" + CELL_END + "}", markup)
    markup = re.sub(r"\\row(?![a-z]) ?|(?=\{\\\*\\nesttableprops)", "{\ue001}", markup)
    text = rtf_to_text(f"{{{markup}}}", errors="replace")  # It stops after one group, and a cell may hold several.
    text = re.sub(f"{CELL_END}?\ue001", "\n", text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji in two halves.


def list_mark(group: re.Match[str]) -> str:
    mark = CONTROL_WORD.sub("", group[1]).strip()
    return f"{{{mark} }}" if re.fullmatch(r"\w+[.)]", mark) else "{- }"


def without_unshown(markup: str) -> str:
    kept: list[str] = []
    outer: list[frozenset[str]] = []
    marks: frozenset[str] = frozenset()
    for token in TOKEN.finditer(markup):
        word = token[1]
        if token[0] == "{":
            outer.append(marks)
        elif token[0] == "}":
            marks = outer.pop() if outer else marks
        elif word in UNSHOWN:
            marks = marks - {word} if token[2] == "0" else marks | {word}
        elif word == "plain":
            marks = frozenset()
        elif marks and word in (None, "u") and token[0] != "\\*":
            continue
        kept.append(token[0])
    return "".join(kept)
