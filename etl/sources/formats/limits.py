"""Why a letter can be unreadable, and how large it may be."""

from typing import Literal

Reason = Literal["empty", "null_marker", "no_text", "locked", "damaged", "too_large", "unknown_format", "missing_file"]

MOST_BYTES = 50_000_000
MOST_BYTES_UNPACKED = 100_000_000
MOST_PAGES = 500
MOST_CHARACTERS = 5_000_000  # Of the text that comes out.


class Unreadable(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason
