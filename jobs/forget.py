"""Erasing a patient from every file of the workspace, and from what was published."""

import shutil
from collections.abc import Iterator

from etl.errors import NeedsAttention, UserError
from etl.settings import Source, load_settings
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
        if source_name not in settings.sources:
            known = ", ".join(settings.sources) or "none"
            raise UserError(f"{workspace.settings_file}: there is no source {source_name}. Sources: {known}.")
        with open_warehouse(workspace, settings.compute.memory_limit) as con:
            stays = erase_rows(con, workspace, settings.sources[source_name], patient_id)
        shutil.rmtree(workspace.home / "explanations", ignore_errors=True)  # Pages that quote letters.
        with night(workspace, settings, "forget", Options(accept_volume=True, load=())) as (con, _, _):
            sweep(workspace, letter_index(workspace), texts_in_use(con, table="loaded.letters"), dead_share=0)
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


def erase_rows(con: Connection, workspace: Workspace, source: Source, patient_id: str) -> list[str]:
    patient = [source.name, patient_id]
    query = "SELECT stay_id FROM core.stays WHERE source = ? AND patient_id = ?"
    stays = con.sql(query, params=patient).pl()["stay_id"].to_list()
    add_forgotten(workspace, source.name, patient_id)
    Reviews(workspace).forget(source.name, patient_id, stays)
    with transaction(con):
        erase_forgotten(con, workspace, source.name)
        if scalar(con, "SELECT count(*) FROM state.sources WHERE source = ?", source.name):
            rebuild_core(con, source)
        for table in mart_tables(con):  # The night rebuilds its own tables, but not those of a study.
            if "patient_id" in con.table(f"mart.{table}").columns:
                con.execute(f"DELETE FROM mart.{table} WHERE source = ? AND patient_id = ?", patient)
        set_meta(con, "mart_inputs", "")
    return stays
