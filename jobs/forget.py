"""Erasing a patient from every file of the workspace, and from what was published."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from etl.errors import NeedsAttention, UserError
from etl.settings import Publish, Settings, Source, load_settings
from etl.sources.core import rebuild_core
from etl.store.forgotten import add_forgotten, erase_forgotten
from etl.store.letters import letter_index, sweep
from etl.store.mart import mart_tables
from etl.store.reviews import Reviews
from etl.store.warehouse import Connection, open_warehouse, rewrite, scalar, set_meta, transaction
from etl.workspace import Workspace
from jobs.night import Options, night
from jobs.publishing import publish
from jobs.reading import texts_in_use
from models.nightly import trained_on


def forget(workspace: Workspace, source_name: str, patient_id: str) -> Iterator[str]:
    """Every step can be repeated, so an interrupted `forget` is finished by calling it again."""
    with workspace.locked():
        settings = load_settings(workspace)
        with open_warehouse(workspace, settings.compute.memory_limit) as con:
            stays = erase_rows(con, workspace, known_source(con, settings, source_name), patient_id)
        # Pages that quote letters, and tables from before the published folder was moved.
        for folder in {workspace.home / "explanations", workspace.home / Publish().folder}:
            if folder.exists() and not settings.publish.folder.is_relative_to(folder.resolve()):
                shutil.rmtree(folder)
        with night(workspace, settings, "forget", Options(accept_volume=True, load=())) as (con, _, _):
            sweep(workspace, letter_index(workspace), texts_in_use(con), dead_share=0)
            problems = publish(con, workspace, settings)
        rewrite(workspace)
    if stays:
        yield f"Erased {len(stays)} stays of this patient from {source_name}. Later loads leave the patient out."
    else:
        yield f"{source_name} has no stay of this patient: check the id. Later loads leave it out all the same."
    if models := trained_on(workspace, source_name, patient_id):
        yield f"Models trained on this patient: {', '.join(models)}. Train new ones, and delete these from trained/."
    else:
        yield "No model was trained on this patient."
    if problems:
        raise NeedsAttention("\n".join([*problems, "Until then, those published tables still hold the patient."]))


def known_source(con: Connection, settings: Settings, name: str) -> Source:
    """A source that has left afqi.toml still has its rows."""
    loaded = con.execute("SELECT source, language FROM state.sources").fetchall()
    sources = {each: Source(name=each, input=Path(), language=language) for each, language in loaded} | settings.sources
    if name not in sources:
        raise UserError(f"There is no source {name}. Choose from: {', '.join(sources) or 'none'}.")
    return sources[name]


def erase_rows(con: Connection, workspace: Workspace, source: Source, patient_id: str) -> list[str]:
    patient = [source.name, patient_id]
    query = "SELECT stay_id, note_id FROM core.stays LEFT JOIN core.notes USING (source, stay_id) WHERE source = ?"
    theirs = con.sql(f"{query} AND stays.patient_id = ?", params=patient).pl()
    stays, notes = (ids.drop_nulls().unique().to_list() for ids in theirs.iter_columns())
    add_forgotten(workspace, source.name, {"patient_id": [patient_id], "stay_id": stays, "note_id": notes})
    Reviews(workspace).forget(source.name, patient_id, stays)
    with transaction(con):
        erase_forgotten(con, workspace, source.name)
        if scalar(con, "SELECT count(*) FROM state.sources WHERE source = ?", source.name):
            rebuild_core(con, source)
        for table in mart_tables(con):  # The night rebuilds its own tables, but not those of a study.
            if "patient_id" in con.table(f"mart.{table}").columns:
                con.execute(f"DELETE FROM mart.{table} WHERE source = ? AND patient_id = ?", patient)
        for note_id in notes:  # A .txt letter's id is its file's name.
            con.execute("DELETE FROM state.files WHERE source = ? AND file = ?", [source.name, note_id])
            con.execute("UPDATE state.data_checks SET detail = NULL WHERE starts_with(detail, ? || ',')", [note_id])
        set_meta(con, "mart_inputs", "")
    return stays
