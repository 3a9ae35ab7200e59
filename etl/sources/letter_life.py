"""A letter's type, status and version, from the words that hospital systems use for them."""

import re
from collections.abc import Mapping

import polars as pl

from etl.settings import Source
from etl.sources import values
from etl.sources.adapter import Understood
from etl.sources.headers import folded

# The first that matches wins: "consultatie na ontslag" is a consultation, and "niet gevalideerd" a draft.
TYPES = {
    "addendum": r"addend|adenda|aanvull|erratum|complement|^ad$",
    "consultation": r"^(?!ontslag|discharge|lettre de sortie|informe de alta).*(?:consult|raadpleg"
    r"|\bpoli|ambula|out.?patient|\bclinic\b|office visit"
    r"|follow.?up|\bcontrole|telef|teleph)",
    "discharge": r"ontslag|discharge|sortie|\balta\b|hospitali|opnameverslag|epicris|^ds$|18842-5",
}
DRAFT = r"voorlopig|concept|ontwerp|\bklad|draft|prelim|provisi|provisoi|brouillon|borrador"
NOT_YET = (
    r"\b(?:niet|nog|te|not|non|no|sin|a|to be)\b.*(?:valid|teken|sign|firm|definit|final|goedge)"
    r"|\b(?:un|onge)(?:valid|teken|sign|auth|verif)"
)
STATUSES = {
    "cancelled": r"annul|anula|cancel|ingetrokken|verwijderd|vervallen|geschrapt|ongeldig|retract|withdraw|delet|\bvoid"
    r"|in.error|supprim|retir|elimina|invalid|^ca$",
    "draft": rf"{DRAFT}|{NOT_YET}|pending|pendiente|in.progress|en cours|in bewerking|dict|^p$"
    "|vervangen|supersed|replaced|remplac|obsol",
    "final": r"definit|final|valid|getekend|ondertekend|goedgekeurd|verzonden|verstuurd|sign|firmad|authent|complete"
    r"|amended|correct|corrig|corregid|^(?:f|c|au|la)$",
}


def letter_life(source: Source, table: pl.DataFrame, understood: Understood) -> pl.DataFrame:
    """An unknown type is `other`. An unknown status counts as final, and is reported."""
    life = table.select(
        note_type=meaning(table, "note_type", TYPES, source.note_types, "other"),
        note_status=pl.coalesce(
            meaning(table, "note_status", STATUSES, source.note_statuses, "unknown"),
            meaning(table, "note_type", {"draft": DRAFT}, {}, None),  # As in "Voorlopige ontslagbrief".
        ),
        version=values.number(values.cell("version").str.extract(r"^\D{0,9}(\d+(?:[.,]\d+)?)$")),
    )
    if unreadable := table.select(values.cell("version").count()).item() - life["version"].count():
        understood.cells_unread["version"] = unreadable
    return life


def meaning(
    table: pl.DataFrame, column: str, patterns: Mapping[str, str], own: Mapping[str, str], otherwise: str | None
) -> pl.Expr:
    named = {folded(written): meant for written, meant in own.items()}

    def of(written: str) -> str | None:
        found = (meant for meant, pattern in patterns.items() if re.search(pattern, written))
        return named.get(written) or next(found, otherwise)

    cells = table.select(values.cell(column).unique().drop_nulls()).to_series()
    meanings = {cell: of(folded(cell)) for cell in cells}
    return values.cell(column).replace_strict(meanings, default=None, return_dtype=pl.String)
