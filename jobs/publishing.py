"""What follows a committed night. Each step remembers which mart it last served, so a failed one catches up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

from etl.errors import NeedsAttention, UserError, require_extra, safe_message
from etl.fingerprint import code_fingerprint, fingerprint
from etl.mart.build import published_tables
from etl.mart.letters_in_use import texts_in_use
from etl.progress import log
from etl.publish.earlier import remember_target
from etl.publish.files import KEPT, Ready, publish_files
from etl.publish.owner import Owner
from etl.settings import ReportLanguage, Settings
from etl.store.cache import drop_other_files, files_version
from etl.store.letters import sweep
from etl.store.rebuilds import last_build
from etl.store.snapshot import Snapshot, write_snapshot
from etl.store.warehouse import Connection, beside, get_meta, set_meta
from etl.workspace import Workspace
from jobs.reading import Readers

Target = Callable[[Connection, Workspace, Settings], None]


def tidy(con: Connection, readers: Readers) -> dict[str, Path]:
    """Leave the snapshot, and then remove what only the old one needed.

    Returns the files that it wrote. Older ones may have been damaged, or restored from a backup.
    """
    workspace, version = readers.workspace, get_meta(con, "mart_version") or ""
    if get_meta(con, "snapshot") == version and Snapshot(workspace).is_whole:
        return {}
    caches = [*readers.caches.all, *map(readers.prediction_cache, readers.models)]
    try:
        written = write_snapshot(con, workspace, readers.rule_versions)
        drop_other_files(workspace, caches, readers.index["part"].unique())
        sweep(workspace, readers.index, texts_in_use(con))
    except PermissionError as refusal:  # Windows, while the review page reads. The next run tries again.
        log.warning("the review page keeps its older data: %s", safe_message(refusal))
        return {}
    set_meta(con, "note_files", files_version(workspace))
    set_meta(con, "snapshot", version)
    return written


def to_files(con: Connection, workspace: Workspace, settings: Settings, ready: Ready) -> None:
    version = fingerprint(get_meta(con, "mart_version"), settings.publish)
    publish_files(con, workspace, settings.publish, published_tables(con), version, ready)
    log.info("published to %s", settings.publish.folder)


def to_report(con: Connection, workspace: Workspace, settings: Settings) -> None:
    """Of all that it shows, only a feed's freshness can change while the mart does not."""
    translations = {workspace.reports / f"report.{language}.html": language for language in get_args(ReportLanguage)}
    pages = {path: language for path, language in translations.items() if path.exists()}
    pages[workspace.reports / "report.html"] = settings.report.language
    freshness = con.execute(
        "SELECT source, status FROM mart.data_checks WHERE table_name = 'feed' "
        "QUALIFY run_id = max(run_id) OVER () ORDER BY source"
    ).fetchall()
    code = code_fingerprint("jobs/report/*.py", "jobs/report/words/*", "jobs/report/templates/*")
    inputs = get_meta(con, "mart_version"), freshness, settings.report, code
    try:
        if get_meta(con, "report") == fingerprint(inputs, *map(contents, pages)):
            return
        from jobs.report.job import tables_in_mart, write_report

        tables = tables_in_mart(con)
        for path, language in pages.items():
            write_report(tables, settings.report.model_copy(update={"language": language}), path)
        set_meta(con, "report", fingerprint(inputs, *map(contents, pages)))
    except OSError as error:
        raise NeedsAttention(
            f"{workspace.reports}: the report was not written. {safe_message(error)}\n{KEPT}"
        ) from None
    log.info("wrote %s", ", ".join(map(str, pages)))


def contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def to_postgres(con: Connection, workspace: Workspace, settings: Settings) -> None:
    try:
        require_extra("postgres", "psycopg")
    except UserError as missing:
        raise NeedsAttention(f"PostgreSQL: {missing}\n{KEPT}") from None
    from etl.publish.postgres import publish_postgres

    tables = published_tables(con)
    loaded = publish_postgres(con, Owner.of(workspace), settings.publish.postgres_schema, tables, last_build(con))
    remember_target(workspace, "schemas", settings.publish.postgres_schema)
    log.info("published to PostgreSQL: %d of %d tables had changed", len(loaded), len(tables))


def publish_night(con: Connection, readers: Readers) -> list[str]:
    """The snapshot is written meanwhile, and its files are copied."""
    problems = publish(con, readers.workspace, readers.settings, partial(tidy, readers=readers))
    if problems:  # Perhaps before it came to that.
        tidy(con, readers)
    return problems


def publish(con: Connection, workspace: Workspace, settings: Settings, ready: Ready = lambda _: {}) -> list[str]:
    """Returns what went wrong: one refusal does not hold the others up. PostgreSQL works beside the files."""
    here = partial(to_files, ready=ready), to_report

    def problems(on: Connection, *targets: Target) -> list[str]:
        found = []
        for target in targets:
            try:
                target(on, workspace, settings)
            except NeedsAttention as refusal:
                found.append(str(refusal))
        return found

    if not settings.publish.postgres:
        return problems(con, *here)
    with con.cursor() as second, beside(con, lambda: problems(con, *here)) as of_files:
        of_server = problems(second, to_postgres)
    return of_files.result() + of_server
