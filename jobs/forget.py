"""`forget`: erasing a patient from every file of the workspace, and from what was published."""

from collections.abc import Iterator

from etl.errors import NeedsAttention, UserError
from etl.keys import workspace_key
from etl.publish.earlier import earlier_schemas
from etl.settings import Settings, load_settings
from etl.sources.formats.convert import DOCUMENT_SUFFIXES
from etl.store.erasure import ids_in
from etl.store.forgotten import add_forgotten, read_forgotten
from etl.store.pseudonyms import pseudonym
from etl.store.reviews import Reviews
from etl.store.warehouse import open_warehouse
from etl.workspace import Workspace
from jobs.erasing import finish_erasures
from jobs.night import Options, night
from jobs.publishing import publish_night
from models.nightly import trained_on


def forget(workspace: Workspace, source: str, given: str, in_advance: bool) -> Iterator[str]:
    """Once the patient is in forgotten.txt, any later run finishes an interrupted `forget`."""
    with workspace.locked():
        settings = load_settings(workspace)
        patient_id, stays = given, stays_of(workspace, settings, source, given)
        if stays is None and given.lower().endswith(DOCUMENT_SUFFIXES):  # A folder's document goes by a pseudonym.
            add_forgotten(workspace, source, {"patient_id": [given] if in_advance else []})
            patient_id = pseudonym(workspace_key(workspace), source, given.replace("\\", "/"))
            stays = stays_of(workspace, settings, source, patient_id)
        if stays is None and not in_advance and not read_forgotten(workspace).holds(source, "patient_id", patient_id):
            raise UserError(
                f"{source} has no patient with this id, so nothing was erased. Check it, leading zeros included. "
                "To keep a patient out who has not been loaded yet, add --in-advance."
            )
        add_forgotten(workspace, source, {"patient_id": [patient_id], "stay_id": stays or []})
        told = finish_erasures(workspace, settings)
        with night(workspace, settings, "forget", Options(accept_volume=True, load=())) as (con, readers, _):
            problems = publish_night(con, readers)
    erased = len(stays or [])
    yield f"Erased {erased} stay{'s' * (erased != 1)} of this patient from {source}. Later loads leave the patient out."
    yield from told
    for schema in earlier_schemas(workspace, settings.publish):
        yield f"afqi once published to the PostgreSQL schema {schema}, which may still hold the patient. Drop it."
    if models := sorted({name for each in (given, patient_id) for name in trained_on(workspace, source, each)}):
        yield f"Models trained on this patient: {', '.join(models)}. Train new ones, and delete these from trained/."
    else:
        yield "No model was trained on this patient."
    if problems:
        raise NeedsAttention("\n".join([*problems, "Until then, those published tables still hold the patient."]))


def stays_of(workspace: Workspace, settings: Settings, source: str, patient_id: str) -> list[str] | None:
    """None for a patient whom no table names. A source that has left afqi.toml still has its rows."""
    with open_warehouse(workspace, settings.compute) as con:
        sources = sorted({*con.sql("SELECT source FROM state.sources").pl()["source"], *settings.sources})
        if source not in sources:
            raise UserError(f"There is no source {source}. Choose from: {', '.join(sources) or 'none'}.")
        loaded = ids_in(con, source).filter(patient_id=patient_id)["stay_id"]
    stays = {*loaded, *Reviews(workspace).ids().filter(source=source, patient_id=patient_id)["stay_id"]}
    return sorted(stays - {None}) if stays else None
