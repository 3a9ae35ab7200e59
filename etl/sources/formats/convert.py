"""One cell or document to its text, or to the reason why it has none. Its content tells its format, not its name."""

import binascii
import math
import pkgutil
import re
from pathlib import Path
from typing import NamedTuple

from etl.errors import UserError
from etl.sources.formats.limits import MOST_BYTES, MOST_CHARACTERS, Reason, Unreadable
from etl.sources.formats.mending import LIGATURES, tidy, whole_words
from etl.sources.formats.wrappings import ENTITIES, ESCAPES, MOJIBAKE

DOCUMENT_SUFFIXES = (".txt", ".pdf", ".docx", ".rtf", ".html", ".htm", ".xhtml", ".doc")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Strictest first: nearly any bytes are valid Windows-1252.
MOST_LAYERS = 4  # Such as RTF in an HL7 field in Base64.
CONVERTERS = {"html": "html:html_text", "rtf": "rtf:rtf_text", "docx": "word:word_text", "pdf": "pdf:pdf_text"}

NULL_MARKER = r"(?i)^\s*(?:[<(\[]?null[>)\]]?|\\N|#?N/A|NA|NaN|None|\((?:clob|blob|memo)\)|<binary data>)\s*$"
BASE64 = r"^\s*(?:data:[\w/.+;=-]*,|[\w/^.-]*\^(?i:base64)\^)?([A-Za-z0-9+/]{16}[A-Za-z0-9+/\r\n]*=*)\s*$"
HEXADECIMAL = r"^(?:0x|\\x)([0-9A-Fa-f]{16,})\s*$"
RTF = r"\{\\rtf\d"
HTML = (
    r"</?(?i:html|body|p|br|div|span|font|b|i|u|s|em|strong|strike|del|su[bp]|h[1-6]|[uo]l|li|table|tr|td|pre|paragraph)"
    r"(?:\s+[\w:-]+=[^<>]*|\s*/?)>"
)
# A cell in which none of these is found is plain text, and stays as it is.
WHOLE_CELL_SIGNS = (NULL_MARKER, BASE64, HEXADECIMAL, r"^%PDF-")
INNER_SIGNS = (
    RTF,
    HTML,
    LIGATURES,
    r"\x00",
    r"- ?\r?\n {0,8}[a-zà-ÿ]",
    *(each.sign for each in (*ESCAPES, ENTITIES, MOJIBAKE)),
)


class Letter(NamedTuple):
    text: str
    format: str
    unreadable: Reason | None = None


def read_document(path: Path, encoding: str | None = None) -> Letter:
    named = path.suffix.lower()[1:] if path.suffix.lower() in DOCUMENT_SUFFIXES else "unknown"
    try:
        if not path.is_file():
            return Letter("", named, "missing_file")
        if path.stat().st_size > MOST_BYTES:
            return Letter("", named, "too_large")
        data = path.read_bytes()
    except OSError as error:  # No fault of the letter's. Its name is left out, as it may be the patient's.
        raise UserError(
            f"A document cannot be opened: {error.strerror}. Let afqi read every file of the input."
        ) from None
    letter = read_bytes(data, encoding)
    if letter.format in ("text", "unknown") and named in ("pdf", "docx"):  # Such as an error page under its name.
        return Letter("", named, letter.unreadable if letter.unreadable in ("locked", "empty") else "damaged")
    return letter


def read_bytes(data: bytes, encoding: str | None = None, layers: int = 0) -> Letter:
    if data.startswith(b"PK\x03\x04"):
        return converted("docx", data)
    if b"%PDF-" in data[:1024]:
        return converted("pdf", data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # An old .doc, or the container of a DOCX with a password.
        return Letter("", "unknown", "locked" if "EncryptedPackage".encode("utf-16-le") in data else "unknown_format")
    text = (
        data.decode("cp1252", "replace") if data.startswith(b"{\\rtf") and b"\\bin" in data else decoded(data, encoding)
    )
    return Letter("", "unknown", "unknown_format") if text is None else read_cell(text, layers)


def decoded(data: bytes, encoding: str | None) -> str | None:
    """None for bytes that are no text, such as a picture's."""
    if not encoding and (not data.isascii() or b"\0" in data):
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        if not (encoding := min((match.encoding for match in matches), key=ENCODINGS.index, default=None)):
            return None
    text = data.decode(encoding or "ascii", "replace").removeprefix("\ufeff")
    return text if len(re.findall("[\x00-\x08\x0e-\x19\ufffd]", text[:2000])) < 2 + min(len(text), 2000) / 20 else None


def read_cell(text: str, layers: int = 0) -> Letter:
    if not text.strip():
        return Letter(text, "text", "empty")
    if re.match(NULL_MARKER, text):
        return Letter("", "text", "null_marker")
    if len(text) > MOST_BYTES:
        return Letter("", "text", "too_large")
    if text.startswith("%PDF-"):  # Its bytes did not survive being taken for text.
        return Letter("", "pdf", "damaged")
    if layers < MOST_LAYERS and (letter := unpacked(text, layers) or unescaped(text, layers)):
        return letter
    if re.search(RTF, text):
        return converted("rtf", text)
    if re.search(HTML, text):
        return converted("html", text)
    return (
        Letter("", "text", "too_large")
        if len(text) > MOST_CHARACTERS
        else Letter(whole_words(text).replace("\0", " "), "text")
    )


def unpacked(text: str, layers: int) -> Letter | None:
    if not (packed := re.match(HEXADECIMAL, text) or re.match(BASE64, text)):
        return None
    try:
        data = bytes.fromhex(packed[1]) if packed.re.pattern == HEXADECIMAL else binascii.a2b_base64(packed[1])
        letter = read_bytes(data, None, layers + 1)
    except ValueError:
        letter = Letter("", "text", "damaged")
    # "Voorkamerfibrillatie" is valid Base64 too.
    if letter.format in ("text", "unknown") and " " not in letter.text and len(text) < 100:
        return None
    return letter._replace(format="base64") if letter.format in ("text", "unknown") else letter


def unescaped(text: str, layers: int) -> Letter | None:
    """Markup has backslashes and entities of its own."""
    has_markup = re.search(HTML, text) or re.search(RTF, text)
    for name, sign, unwrap in (
        *(() if re.search(RTF, text) else ESCAPES),
        MOJIBAKE,
        *(() if has_markup else [ENTITIES]),
    ):
        if re.search(sign, text) and (inner := unwrap(text)) != text:
            letter = read_cell(inner, layers + 1)
            return letter._replace(format=name) if letter.format == "text" else letter
    return None


def converted(kind: str, content: str | bytes) -> Letter:
    """Each library is imported when its format is first met."""
    convert = pkgutil.resolve_name(f"etl.sources.formats.{CONVERTERS[kind]}")
    try:
        text = tidy(convert(content))
    except Unreadable as refusal:
        return Letter("", kind, refusal.reason)
    except MemoryError:
        raise
    except Exception:  # Damage can make a parser fail in any way, and its message may quote the letter.
        return Letter("", kind, "damaged")
    if len(text) > MOST_CHARACTERS:
        return Letter("", kind, "too_large")
    has_words = sum(map(str.isalpha, text[:2000])) > min(len(text), 2000) / 5  # Not so with a font that has no map.
    return Letter(text, kind) if has_words else Letter("", kind, "no_text")
