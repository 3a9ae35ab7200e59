"""From the lines on a printed page back to what was typed. A wrapped line would cut "geen" from its "VKF"."""

import re
from itertools import pairwise
from typing import NamedTuple

PARAGRAPH_GAP = 1.45  # Times the usual distance between lines.
NARROWEST_TEXT = 0.75  # Of the page. Where no line reaches that far, none was wrapped.
RAGGED_LETTERS = 16  # Text that was wrapped by counting letters ends this far from the margin.
NEW_ITEM = re.compile(r"\s*(?:[-•·*\uf000-\uf0ff]\s|1[.)]\s|\d+\)\s|[A-ZÀ-Ý][\w /'()-]{0,40}:)")


class Line(NamedTuple):
    """Places are in points, from the page's lower left corner."""

    text: str
    left: float
    bottom: float
    right: float
    top: float


def as_paragraphs(lines: list[Line], page_width: float) -> str:
    if not lines:
        return ""
    drops = sorted(
        drop
        for above, below in pairwise(lines)
        if (drop := above.bottom - below.bottom) > 0.7 * (above.top - above.bottom)
    )
    usual = drops[len(drops) // 4] if drops else page_width
    margin = max(NARROWEST_TEXT * page_width, *(line.right for line in lines))
    parts = []
    for above, below in pairwise(lines):
        if above.bottom - below.bottom > PARAGRAPH_GAP * usual:
            parts.append(above.text + "\n")
        elif above.text.endswith("\n") and is_wrapped(above, below, margin):
            parts.append(above.text.rstrip() + " ")
        else:
            parts.append(above.text)
    return "".join([*parts, lines[-1].text])


def is_wrapped(above: Line, below: Line, margin: float) -> bool:
    """The next word would not have fitted, and does not look like the start of a line."""
    text = below.text.strip()
    if (
        not text
        or "\t" in above.text + text
        or NEW_ITEM.match(text)
        or (not text[0].islower() and above.text.rstrip().endswith((".", ":")))
    ):
        return False
    letter = (below.right - below.left) / len(text)
    slack = RAGGED_LETTERS if not text[0].isupper() and not above.text.rstrip().endswith(".") else 2
    return above.right + (len(text.split()[0]) + slack) * letter > margin
