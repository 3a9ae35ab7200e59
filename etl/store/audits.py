"""Audit samples, the stays that they were drawn from, and the reviewers' blind answers."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from etl.store.review_file import AnsweredMeanwhile, read_rows, writing
from etl.store.reviews import IDS
from etl.workspace import Workspace

FRAME = {**IDS, "draw": pl.Int64, "stratum": pl.String}
ITEMS = {
    "item": pl.Int64,
    **IDS,
    "draw": pl.Int64,
    "answer_id": pl.Int64,
    **dict.fromkeys(["answers", "entries", "letters_hash", "reviewer"], pl.String),
    "answered_at": pl.Datetime,
}
DRAWS = {
    **{"draw": pl.Int64, "source": pl.String, "drawn_by": pl.String, "drawn_at": pl.Datetime},
    **{"size": pl.Int64, "unread": pl.Int64},
}
# The items of each draw that come after its last answer. Those before it stay, or the sample would not be random.
UNREAD = """
    SELECT item FROM audit_items
    LEFT JOIN (SELECT draw, max(item) AS last FROM audit_answers JOIN audit_items USING (item) GROUP BY draw)
    USING (draw) WHERE item > coalesce(last, 0)
"""

# From a draw's number to the stays that it adds to the frame, and those that it samples, in order.
Sampler = Callable[[int], tuple[pl.DataFrame, pl.DataFrame]]


@dataclass(frozen=True)
class Audits:
    workspace: Workspace

    def frame(self) -> pl.DataFrame:
        return read_rows(self.workspace, FRAME, f"SELECT {', '.join(FRAME)} FROM audit_frame")

    def items(self) -> pl.DataFrame:
        """The sampled stays in the order in which they were drawn, each with its last answers if it has any."""
        query = f"""
            SELECT {", ".join(ITEMS)} FROM audit_items
            LEFT JOIN (SELECT *, max(id) AS answer_id FROM audit_answers GROUP BY item) USING (item) ORDER BY item
        """
        return read_rows(self.workspace, ITEMS, query)

    def draws(self) -> pl.DataFrame:
        query = f"""
            WITH unread AS ({UNREAD})
            SELECT draw, draws.source, drawn_by, drawn_at, count(*), sum(item IN unread)
            FROM draws JOIN audit_items USING (draw) GROUP BY draw ORDER BY draw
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
                "INSERT INTO audit_items VALUES (NULL, ?, ?, ?, ?)", sample.select(*IDS, pl.lit(draw)).iter_rows()
            )
        return sample.height

    def withdraw(self, draw: int) -> int:
        """Take back a draw's unread items, whose patients can then be trained on again. Returns how many."""
        with writing(self.workspace) as con:
            return con.execute(f"DELETE FROM audit_items WHERE draw = ? AND item IN ({UNREAD})", [draw]).rowcount

    def answer(
        self,
        item: int,
        answers: Mapping[str, str],
        letters_hash: str,
        reviewer: str,
        can_tell: bool = True,
        seen: int | None = None,
    ) -> None:
        """`seen` is the answer that the reviewer saw in force, or 0: no other may be overruled."""
        given = [json.dumps(answers), None] if can_tell else [None, json.dumps(answers)]
        with writing(self.workspace) as con:
            (last,) = con.execute("SELECT coalesce(max(id), 0) FROM audit_answers WHERE item = ?", [item]).fetchone()
            if seen not in (None, last):
                raise AnsweredMeanwhile
            con.execute(
                "INSERT INTO audit_answers (item, answers, entries, letters_hash, reviewer, answered_at) "
                "SELECT item, ?, ?, ?, ?, datetime() FROM audit_items WHERE item = ?",
                [*given, letters_hash, reviewer, item],
            )
