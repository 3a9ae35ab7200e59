"""An explanation shows a letter beside the machine's answer, which an auditor must not have seen."""

import polars as pl

from etl.store.audits import Audits
from etl.store.letters import with_hashes
from etl.store.snapshot import STAY, Snapshot
from etl.workspace import Workspace
from models.labelled.warehouse import letters_of
from models.seen import hashed


def awaits_audit(workspace: Workspace, notes: pl.DataFrame) -> pl.Series:
    """Whether each is of an audit stay without an answer: by its id, or in any file by the text of a letter."""
    items = Audits(workspace).items()
    if items.is_empty():
        return pl.repeat(False, notes.height, eager=True)
    stays = Snapshot(workspace).scan("stay_summary").select(*STAY, "letters_hash").collect()
    answered = items.drop_nulls("answers").join(stays, on=[*STAY, "letters_hash"], how="semi")
    waiting = items.join(answered, on="item", how="anti").select(STAY)
    texts = hashed(letters_of(workspace, waiting)["text"])
    found = hashed(with_hashes(notes.select("text"))["text"]).is_in(texts.implode())
    if "stay_id" in notes:
        found |= notes.select(pl.struct(STAY).is_in(waiting.to_struct().implode())).to_series().fill_null(False)
    return found
