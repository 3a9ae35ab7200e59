"""What follows a committed night. Each step remembers which mart it last served, so a failed one catches up."""

from collections.abc import Callable

from etl.errors import NeedsAttention
from etl.fingerprint import fingerprint
from etl.progress import log
from etl.publish.files import all_present, publish_files
from etl.settings import Settings
from etl.store.cache import drop_other_files
from etl.store.history import HISTORY_TABLES
from etl.store.letters import letter_index, sweep
from etl.store.mart import published_tables
from etl.store.snapshot import Snapshot, write_snapshot
from etl.store.warehouse import Connection, get_meta, set_meta
from etl.workspace import Workspace
from jobs.reading import Readers, texts_in_use

Target = Callable[[Connection, Workspace, Settings], None]


def tidy(con: Connection, readers: Readers) -> None:
    """Leave the snapshot, and then remove what only the old one needed."""
    workspace, version = readers.workspace, get_meta(con, "mart_version") or ""
    if get_meta(con, "snapshot") == version and Snapshot(workspace).exists:
        return
    write_snapshot(con, workspace, readers.rule_versions)
    index = letter_index(workspace)
    drop_other_files(
        workspace, [*readers.caches.all, *map(readers.prediction_cache, readers.models)], index["part"].unique()
    )
    sweep(workspace, index, texts_in_use(con, table="loaded.letters"))
    set_meta(con, "snapshot", version)


def to_files(con: Connection, workspace: Workspace, settings: Settings) -> None:
    tables, version = published_tables(con), fingerprint(get_meta(con, "mart_version"), settings.publish)
    only_history = get_meta(con, "published_files") == version and all_present(settings.publish, tables)
    publish_files(con, settings.publish, HISTORY_TABLES if only_history else tables, keep_others=only_history)
    set_meta(con, "published_files", version)
    log.info("published to %s", settings.publish.folder)


TARGETS: tuple[Target, ...] = (to_files,)


def publish(con: Connection, workspace: Workspace, settings: Settings) -> list[str]:
    """Returns what went wrong: one refusal does not hold the others up."""
    problems = []
    for target in TARGETS:
        try:
            target(con, workspace, settings)
        except NeedsAttention as refusal:
            problems.append(str(refusal))
    return problems
