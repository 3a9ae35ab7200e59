"""Audit samples, the stays that they were drawn from, and the reviewers' blind answers."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from etl.store.review_file import read_rows, writing
from etl.workspace import Workspace

STAY = dict.fromkeys(["source", "stay_id", "patient_id"], pl.String)
FRAME = {**STAY, "draw": pl.Int64, "stratum": pl.String}
ITEMS = {
    "item": pl.Int64,
    **STAY,
    **dict.fromkeys(["answers", "letters_hash", "reviewer"], pl.String),
    "answered_at": pl.Datetime,
}
DRAWS = {"source": pl.String, "drawn_by": pl.String, "drawn_at": pl.Datetime, "size": pl.Int64}

# From a draw's number to the stays that it adds to the frame, and those that it samples, in order.
Sampler = Callable[[int], tuple[pl.DataFrame, pl.DataFrame]]


@dataclass(frozen=True)
class Audits:
    workspace: Workspace

    def frame(self) -> pl.DataFrame:
        return read_rows(self.workspace, FRAME, f"SELECT {', '.join(FRAME)} FROM audit_frame")

    def items(self) -> pl.DataFrame:
        """The sampled stays in the order in which they are shown, each with its last answers if it has any."""
        query = f"""
            SELECT {", ".join(ITEMS)} FROM audit_items
            LEFT JOIN (SELECT *, max(id) FROM audit_answers GROUP BY item) USING (item) ORDER BY item
        """
        return read_rows(self.workspace, ITEMS, query)

    def draws(self) -> pl.DataFrame:
        query = """
            SELECT draws.source, drawn_by, drawn_at, count(item) FROM draws LEFT JOIN audit_items USING (draw)
            GROUP BY draw ORDER BY draw
        """
        return read_rows(self.workspace, DRAWS, query)

    def add_draw(self, source: str, drawn_by: str, sampler: Sampler) -> int:
        """The sampler runs while other writers wait, so two draws at once cannot take the same stay."""
        with writing(self.workspace) as con:
            (draw,) = con.execute("SELECT coalesce(max(draw), 0) + 1 FROM draws").fetchone()
            newcomers, sample = sampler(draw)
            con.execute("INSERT INTO draws VALUES (?, ?, ?, datetime())", [draw, source, drawn_by])
            con.executemany("INSERT INTO audit_frame VALUES (?, ?, ?, ?, ?)", newcomers.select(*FRAME).iter_rows())
            con.executemany(
                "INSERT INTO audit_items VALUES (NULL, ?, ?, ?, ?)", sample.select(*STAY, pl.lit(draw)).iter_rows()
            )
        return sample.height

    def answer(self, item: int, answers: Mapping[str, str] | None, letters_hash: str, reviewer: str) -> None:
        """None says that the reviewer could not tell."""
        with writing(self.workspace) as con:
            con.execute(
                "INSERT INTO audit_answers SELECT NULL, item, ?, ?, ?, datetime() FROM audit_items WHERE item = ?",
                [answers and json.dumps(answers), letters_hash, reviewer, item],
            )
