"""Bringing a workspace in line with forgotten.txt: after `forget`, a killed `forget`, or a restored backup.

Each step can be repeated. The warehouse notes last that it is done, by keeping a copy of the file.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from etl.files import remove_drafts
from etl.fingerprint import fingerprint
from etl.mart.letters_in_use import texts_in_use
from etl.progress import log
from etl.publish.earlier import clear_earlier_folders
from etl.settings import Settings
from etl.sources.queries import remove_fetched
from etl.store.erasure import erase_forgotten, their_ids
from etl.store.forgotten import Forgotten, read_forgotten
from etl.store.letters import letter_index, sweep
from etl.store.rebuilds import start_over
from etl.store.reviews import Reviews
from etl.store.warehouse import Connection, get_meta, open_warehouse, rewrite, set_meta, transaction
from etl.workspace import Workspace
from models.seen import key_older_models

ERASED = "erased"


@contextmanager
def open_erased_warehouse(workspace: Workspace, settings: Settings) -> Iterator[Connection]:
    """For a job that holds the lock. An erasure replaces the file, so only then is it opened twice."""
    remove_leftovers(workspace)
    with open_warehouse(workspace, settings.compute) as con:
        if is_erased(con, workspace):
            erase_reviews(con, workspace, read_forgotten(workspace))
            yield con
            return
    for notice in finish_erasures(workspace, settings):
        log.warning("%s", notice)
    with open_warehouse(workspace, settings.compute) as con:
        yield con


def is_erased(con: Connection, workspace: Workspace) -> bool:
    copy = get_meta(con, ERASED) or ""
    return read_forgotten(workspace, copy).text == copy


def remove_leftovers(workspace: Workspace) -> None:
    """What a killed job or an older afqi left, and an erasure would not reach."""
    remove_drafts(workspace.home, of=workspace.warehouse.name)
    remove_drafts(workspace.snapshot)
    remove_fetched(workspace)
    key_older_models(workspace)


def finish_erasures(workspace: Workspace, settings: Settings) -> list[str]:
    """For a job that holds the lock, and has not opened the warehouse. Returns what it has to tell."""
    remove_leftovers(workspace)
    with open_warehouse(workspace, settings.compute) as con:
        if is_erased(con, workspace):
            return []
        with transaction(con):
            for (source,) in con.execute("SELECT source FROM state.sources").fetchall():
                erase_forgotten(con, workspace, source, with_mart=True)
            start_over(con)
        erase_reviews(con, workspace, read_forgotten(workspace))
        if con.execute("FROM state.sources").fetchall():  # A rebuilt warehouse has yet to learn which are in use.
            sweep(workspace, letter_index(workspace), texts_in_use(con), dead_share=0)
    for page in (workspace.home / "explanations").glob("*.html"):
        page.unlink()
    shutil.rmtree(f"{workspace.warehouse}.tmp", ignore_errors=True)  # Where a killed DuckDB had spilled rows.
    told = clear_earlier_folders(workspace, settings.publish)
    rewrite(workspace, settings.compute)
    with open_warehouse(workspace, settings.compute) as con:
        set_meta(con, ERASED, read_forgotten(workspace).text)
    return told


def erase_reviews(con: Connection, workspace: Workspace, forgotten: Forgotten) -> None:
    """Whenever it has changed, as reviews.sqlite may be restored by itself."""
    version = fingerprint(Reviews(workspace).version(), forgotten.text)
    if not forgotten.hashes or get_meta(con, "erased_from_reviews") == version:
        return
    for (source,), ids in Reviews(workspace).ids().group_by("source"):
        # Here a stay without a patient has its own id for one.
        given = ~pl.col("patient_id").str.ends_with(pl.col("stay_id"))
        patients, stays = their_ids(con, forgotten, source, ids.with_columns(given=given))
        for patient in patients or [""] * bool(stays):
            Reviews(workspace).forget(source, patient, stays)
    set_meta(con, "erased_from_reviews", fingerprint(Reviews(workspace).version(), forgotten.text))
