"""Bringing one source's changed files into the core tables, inside the caller's transaction."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from etl.errors import UserError
from etl.progress import log
from etl.settings import Source
from etl.sources.changes import Changes, delete_outdated, find_changes, remember
from etl.sources.core import columns_kept, rebuild_core, record_source
from etl.sources.kinds import adapter_for
from etl.sources.letters import read_letters, replace_letters
from etl.sources.notes_table import files_in, letter_files
from etl.sources.tables import TABLE_SUFFIXES
from etl.store.erasure import erase_forgotten
from etl.store.forgotten import read_forgotten
from etl.store.warehouse import Connection, scalar, set_variables
from etl.workspace import Workspace

INSERT = (
    "INSERT INTO {table} BY NAME SELECT getvariable('source') AS source, getvariable('file') AS file, * FROM ({query})"
)
LOADED_ONLY = ("patients", "admissions", "services")


@dataclass(frozen=True)
class Load:
    changed: bool = False
    files_read: int = 0
    share_removed: float | None = None
    columns_kept: dict[str, bool] = field(default_factory=dict)


def load_source(con: Connection, workspace: Workspace, source: Source) -> Load:
    paths = adapter_for(source).paths()
    root = paths.pop("letters")
    letter_paths, are_text_files = find_letters(con, workspace, source, root, paths) if root else ([], False)
    letters = find_changes(con, source, "letters", root or source.input, letter_paths)
    others = {
        role: find_changes(con, source, role, path or source.input, files_in(path, TABLE_SUFFIXES) if path else [])
        for role, path in paths.items()
    }
    if not letters and not any(others.values()):
        return Load()
    set_variables(con, source=source.name, drug_names=drug_names(con))
    with ThreadPoolExecutor(1) as beside:  # Unpacking a file takes one core, so two are unpacked at once.
        tables_loaded = beside.submit(load_tables, con, source, others)
        try:
            rows = read_letters(workspace, source, letters, are_text_files)
        except BaseException:
            con.interrupt()  # Or the message would wait for the largest table.
            raise
        tables_loaded.result()
    replace_letters(con, source, letters, rows)
    erase_forgotten(con, workspace, source.name)
    every_change = [letters, *others.values()]
    for changes in filter(None, every_change):
        remember(con, source, changes)
    share_removed, brought_news = rebuild_core(con, source, letters)
    record_source(con, source, every_change, brought_news)
    files_read = sum(len(changes.to_read) for changes in every_change)
    log.info("%s: read %s of %s files", source.name, files_read, sum(len(changes.present) for changes in every_change))
    return Load(True, files_read, share_removed, columns_kept(con, source, letters))


def find_letters(
    con: Connection, workspace: Workspace, source: Source, root: Path, others: dict[str, Path | None]
) -> tuple[list[Path], bool]:
    paths, are_text_files = letter_files(root)
    if not paths and not scalar(con, "SELECT count(*) FROM state.sources WHERE source = ?", source.name):
        raise UserError(f"{source.input}: this folder has no CSV, xlsx, Parquet or .txt files. Check the path.")
    if are_text_files and (forgotten := read_forgotten(workspace)).hashes:  # Even such a file's name may be an id.
        ids = {path: path.relative_to(source.input).as_posix() for path in paths}
        paths = [path for path in paths if not forgotten.holds(source.name, "patient_id", ids[path])]
    beside = list(filter(None, others.values()))
    return [path for path in paths if not any(path.is_relative_to(other) for other in beside)], are_text_files


def load_tables(con: Connection, source: Source, changes_by_role: dict[str, Changes]) -> None:
    for role, changes in changes_by_role.items():
        table = f"{'loaded' if role in LOADED_ONLY else 'core'}.{role}"
        delete_outdated(con, table, source, changes)
        for file in changes.to_read:
            log.info("%s: loading %s", source.name, file.name)
            set_variables(con, file=file.name)
            adapter_for(source).load_table(con, role, file.path, INSERT.replace("{table}", table))


def drug_names(con: Connection) -> str:
    """As one constant pattern, which DuckDB compiles once."""
    return scalar(
        con, r"SELECT '\b(' || string_agg(strip_accents(names) || '|' || lower(atc), '|') || ')\b' FROM list_drugs"
    )
