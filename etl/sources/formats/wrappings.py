"""What a message or a database does to a letter on its way into a cell. The patterns also serve Polars."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple

HL7_CHARACTERS = {"F": "|", "S": "^", "T": "&", "R": "~", "E": "\\"}
HL7_ESCAPE = r"\\(\.(?:br|sp|ce|fi|nf|in|ti|sk) ?[+-]?\d*|X(?:[0-9A-Fa-f]{2})+|[FSTREHN])\\"
JSON_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t"}


class Wrapping(NamedTuple):
    name: str
    sign: str
    unwrap: Callable[[str], str]


def from_hl7(text: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        if escape[1].startswith("X"):
            return bytes.fromhex(escape[1][1:]).decode("latin-1")  # If that was UTF-8, it is mended as mojibake.
        return "\n" if escape[1][:3] in (".br", ".sp", ".ce") else HL7_CHARACTERS.get(escape[1], "")

    return re.sub(HL7_ESCAPE, unescaped, text)


def from_backslashes(text: str) -> str:
    """Beside real line ends, \\n is more likely a path."""
    if text.strip().count("\n") >= text.count("\\n"):
        return text

    def unescaped(escape: re.Match[str]) -> str:
        return chr(int(escape[2], 16)) if escape[2] else JSON_CHARACTERS.get(escape[1], escape[1])

    return re.sub(r"""\\([nrt"'/\\])|\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})""", unescaped, text)


def from_excel(text: str) -> str:
    return re.sub(r"_x000[Dd]_(?:\r?\n|_x000[Aa]_)?|_x000[Aa]_", "\n", text)


def from_entities(text: str) -> str:
    """Only with a semicolon: "R&notitie" is no ¬."""
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]).replace("\xa0", " "), text)


def from_mojibake(text: str) -> str:
    from ftfy import fix_encoding

    return fix_encoding(text)


ESCAPES = (
    Wrapping("hl7", r"\\(?:\.br|\.sp|X0[DAda]|X0[Dd]0[Aa]|[ETFS])\\", from_hl7),
    Wrapping("escaped", r"\\n", from_backslashes),
    Wrapping("escaped", r"_x000[DAda]_", from_excel),
)
ENTITIES = Wrapping(
    "html", r"&(?:nbsp|amp|[lg][te]|quot|apos|micro|deg|[a-zA-Z](?:uml|acute|grave|circ)|#\d+|#x\w+);", from_entities
)
MOJIBAKE = Wrapping("mojibake", "Ã[\x80-\xbfƒ‰]|Â[\xa0-\xbf]|â[€‚‰†\x80\x82]", from_mojibake)
