"""Versions that nobody has to bump: hashes of the files and values that a result depends on."""

import ast
import hashlib
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
SQL_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|('[^']*'|"[^"]*"|\w+|\S)""", re.DOTALL)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def code_fingerprint(*patterns: str) -> str:
    """Of afqi's own files."""
    return files_fingerprint(sorted(file for pattern in patterns for file in ROOT.glob(pattern)))


def files_fingerprint(files: Iterable[Path]) -> str:
    """Of what the files mean: comments, docstrings, spacing and line ends change nothing."""
    return fingerprint([meaning(file.read_text("utf-8-sig", "backslashreplace"), file.suffix) for file in files])


@cache
def meaning(text: str, suffix: str) -> str:
    if suffix == ".py":
        return fingerprint(python_meaning(ast.parse(text)))
    if suffix == ".sql":
        return fingerprint([token for token in SQL_TOKEN.findall(text) if token])
    try:
        return fingerprint(tomllib.loads(text) if suffix == ".toml" else text)
    except tomllib.TOMLDecodeError:  # The file's own reader names the fault.
        return fingerprint(text)


def python_meaning(node: object) -> object:
    if isinstance(node, list):
        return [python_meaning(part) for part in node if not is_docstring(part)]
    if isinstance(node, ast.AST):
        return [type(node).__name__, *(python_meaning(getattr(node, field)) for field in node._fields)]
    return node


def is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
