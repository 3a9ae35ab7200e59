"""What every converter's text still needs: table rows on one line, and words in one piece."""

import re
import unicodedata

CELL_END = "\ue000"  # A private character, with which a converter ends each cell but a row's last.
LIGATURES = "[\ufb00-\ufb06]"
SOFT_HYPHEN = "\xad"
# "hart- en vaatziekten" and "non-valvular" have a hyphen of their own.
BROKEN_WORD = re.compile(
    r"-(?<=[A-Za-zà-ÿ][a-zà-ÿ]-)(?<!\b[Nn]iet-)(?<!\b[Nn]on-)(?<!\b[Ee]x-)(?<!\bnew-)(?<!\brate-) ?\n {0,8}"
    r"(?=[a-zà-ÿ]{2})(?!(?:en|of|and|or|et|ou|up)\b)"
)
BULLETS = re.compile("^[ \t]*[\uf000-\uf0ff·•◦▪][ \t]*", re.MULTILINE)  # Word's own are private characters.


def whole_words(text: str) -> str:
    """A broken word keeps its length, and so the offsets after it: the reader passes over soft hyphens."""
    text = re.sub(LIGATURES, lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return BROKEN_WORD.sub(lambda gap: len(gap[0]) * SOFT_HYPHEN, re.sub("\r\n?", "\n", text))


def tidy(text: str) -> str:
    text = re.sub("\r\n?", "\n", text).replace("\xa0", " ").replace("\u2011", "-").replace("\0", "")
    if CELL_END in text:
        text = "\t".join(cell.strip() for cell in text.split(CELL_END))
    lines = (line.rstrip() for line in BULLETS.sub("- ", text).split("\n") if line.strip() != "-")  # Struck out whole.
    return re.sub("\n{3,}", "\n\n", whole_words("\n".join(lines))).replace(SOFT_HYPHEN, "").strip()
