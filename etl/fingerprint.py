"""Versions that nobody has to bump: hashes of the files and values that a result depends on."""

import hashlib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def fingerprint(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def code_fingerprint(*patterns: str) -> str:
    """Of afqi's own files. Line ends are left out, as a Windows checkout changes them."""
    files = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
    return fingerprint([file.read_bytes().replace(b"\r", b"") for file in files])
