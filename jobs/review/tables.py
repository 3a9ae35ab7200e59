"""Rows as a table on the page, a page at a time, or as a workbook."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from io import BytesIO
from typing import Any, NamedTuple

import polars as pl
from flask import Response, request, send_file

from etl.publish.table_file import fill_workbook
from jobs.review.words import words

PAGE_ROWS = 50
Row = dict[str, Any]


class Page(NamedTuple):
    rows: pl.DataFrame
    number: int
    last: int
    total: int

    @classmethod
    def asked(cls, rows: pl.DataFrame) -> "Page":
        last = max(1, -(-rows.height // PAGE_ROWS))
        number = min(max(1, request.args.get("page", 1, type=int)), last)
        return cls(rows.slice((number - 1) * PAGE_ROWS, PAGE_ROWS), number, last, rows.height)


def filtered(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return rows.filter(True, **{column: request.args[column] for column in columns if request.args.get(column)})


def filter_choices(rows: pl.DataFrame, *columns: str) -> dict[str, list[str]]:
    """What was chosen stays a choice when no row has it any more."""
    choices = {column: {*rows[column].drop_nulls().unique(), request.args.get(column, "")} - {""} for column in columns}
    return {column: sorted(each) for column, each in choices.items() if len(each) > 1 or request.args.get(column)}


def cell(column: str, row: Row) -> str:
    text, value = words().text, row.get(column)
    worded: dict[str, Callable[[Any], str]] = {
        "reason": words().reason,
        "state": text["states"].get,
        "field": words().title,
        "value": lambda value: words().answer(row.get("field", ""), value),
    }
    if value is None:
        return text["no_code"] if column in ("present", "suggested") else ""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return worded.get(column, str)(value)


def workbook(name: str, rows: pl.DataFrame, columns: Sequence[str]) -> Response:
    """Unlike CSV, it opens alike in any locale, and an id keeps its leading zeros."""
    written, file = rows.to_dicts(), BytesIO()
    sheet = {
        words().text["columns"][column]: rows[column]
        if rows.schema[column].to_python() is date
        else pl.Series([cell(column, row) for row in written], dtype=pl.String)
        for column in columns
    }
    fill_workbook({"afqi": pl.DataFrame(sheet)}, file)
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=f"{name}-{date.today()}.xlsx")
