"""Bringing one source's changed files into the core tables, inside the caller's transaction."""

import json
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from etl.concepts.library import load_library
from etl.errors import UserError
from etl.fingerprint import code_fingerprint, fingerprint
from etl.keys import workspace_key
from etl.progress import log
from etl.settings import Source
from etl.sources.adapter import Adapter
from etl.sources.changes import Changes, delete_files, find_changes, remember, understood_files
from etl.sources.conversions import Converter, converter_version
from etl.sources.core import rebuild_core, record_source
from etl.sources.documents import Documents, Link, attach_documents, document_texts
from etl.sources.drug_names import drug_pattern, drug_spellings
from etl.sources.feeds import refuse_other_feed
from etl.sources.folders import by_type
from etl.sources.inputs import Inputs, find_inputs
from etl.sources.kinds import adapter_for
from etl.sources.letters import read_letters, replace_letters
from etl.sources.long_tables import AMONG_DIAGNOSES
from etl.sources.queries import fetched_queries
from etl.sources.stay_facts import GROUP
from etl.sources.unfinished import refuse_stump, refuse_unfinished
from etl.sources.volume import TABLES, Volume, columns_kept, rows_by_owner, volume
from etl.store.erasure import erase_forgotten
from etl.store.forgotten import read_forgotten
from etl.store.pseudonyms import rename_in_reviews
from etl.store.warehouse import Connection, beside, get_meta, registered, scalar, set_meta, set_variables
from etl.workspace import Workspace

HOW_CELLS_ARE_READ = {"language", "columns", "day_first", "m_is_female", "encoding", "time_zone"}
SETTINGS_USED = {
    "letters": {"mirror", "groups", "note_types", "note_statuses"},
    "stays": {"groups"},
    "labs": {"lab_tests"},
}


@dataclass(frozen=True)
class Load:
    changed: bool = False
    files_read: int = 0
    share_removed: float | None = None
    columns_kept: dict[str, bool] = field(default_factory=dict)
    rows: dict[str, Volume] = field(default_factory=dict)  # Of each table that had a file changed or removed.


def load_source(con: Connection, workspace: Workspace, source: Source) -> Load:
    with fetched_queries(workspace, source) as fetched:
        return load_changes(con, workspace, source, fetched)


def load_changes(con: Connection, workspace: Workspace, source: Source, fetched: dict[Path, str]) -> Load:
    set_variables(con, source=source.name, language=source.language)
    adapter = adapter_for(source)
    had_tables = scalar(con, "SELECT count(*) FROM loaded.letters WHERE source = ? AND file <> note_id", source.name)
    inputs = find_inputs(workspace, source, adapter, bool(had_tables))
    changes = {
        role: find_changes(con, source.name, role, paths, how_read(workspace, source, role) if paths else "", fetched)
        for role, paths in inputs.tables.items()
    }
    is_one_table = (
        source.input in inputs.tables["letters"].values() and not source.documents and source.input not in fetched
    )
    documents = Documents(inputs.documents, converter_version(source), source.input.parent if is_one_table else None)
    last_signature = scalar(con, "SELECT max(coalesce(signature, '')) FROM state.sources WHERE source = ?", source.name)
    if last_signature is None and not any(
        changes[role].present for role in changes if role in ("letters", "stays", "admissions")
    ):
        found = f" It has {counted(unused(inputs, {}))}." if unused(inputs, {}) else ""
        raise UserError(
            f"{source.feed}: this folder has no table (CSV, xlsx, Parquet) or documents.{found} Check the path."
        )
    if not any(changes.values()) and last_signature == signature(source, inputs, documents.links(con)):
        return Load()
    rows_before = {role: rows_by_owner(con, role) for role in changes if role != "letters" and changes[role].outdated}
    load_files(con, workspace, source, adapter, inputs, changes, documents)
    refuse_other_feed(con, workspace, source)
    for each in filter(None, changes.values()):
        remember(con, source.name, each)
    refuse_headers_not_found(con, source)
    erase_forgotten(con, workspace, source.name)
    forgotten = read_forgotten(workspace).text
    share_removed, brought_news = rebuild_core(con, source, adapter, changes["letters"], forgotten)
    links = documents.links(con)
    record_source(con, source, list(changes.values()), brought_news, signature(source, inputs, links))
    set_meta(con, f"unused_files_of_{source.name}", json.dumps(unused(inputs, links)))
    files_read, present = (
        sum(len(getattr(each, files)) for each in changes.values()) for files in ("to_read", "present")
    )
    left = f"; not used: {counted(unused(inputs, links))}" if unused(inputs, links) else ""
    log.info("%s: read %s of %s files%s", source.name, files_read, present, left)
    kept = {
        column: is_kept
        for each in changes.values()
        for column, is_kept in columns_kept(con, source.name, each, afresh=last_signature is None).items()
    }
    rows = {role: volume(before, rows_by_owner(con, role)) for role, before in rows_before.items()}
    return Load(True, files_read, share_removed, kept, rows)


def load_files(
    con: Connection,
    workspace: Workspace,
    source: Source,
    adapter: Adapter,
    inputs: Inputs,
    changes: dict[str, Changes],
    documents: Documents,
) -> None:
    letters = changes["letters"]
    for each in changes.values():
        for file in each.to_read if each is not letters or not inputs.letters_are_documents else ():
            refuse_unfinished(file.path)
    cores = scalar(con, "SELECT current_setting('threads')")  # As many as the night's memory allows.
    converter, texts_before = Converter(workspace, source, cores), document_texts(con)
    # Unpacking a file takes one core, so two are unpacked at once.
    with beside(con, lambda: load_tables(con, workspace, source, adapter, changes)), closing(converter.writer):
        rows = read_letters(converter, adapter, inputs, letters)
    if inputs.letters_are_documents:
        rename_in_reviews(workspace, source.name)
    else:
        for file, its_rows in zip(letters.to_read, rows, strict=True):
            refuse_stump(con, workspace, file.path, its_rows)
    set_variables(
        con,
        key=workspace_key(workspace),
        can_be_resent=not inputs.letters_are_documents and "input" not in source.queries,
    )
    replace_letters(con, source, letters, rows)
    attach_documents(con, converter, documents.links(con), texts_before)


def load_tables(
    con: Connection, workspace: Workspace, source: Source, adapter: Adapter, changes: dict[str, Changes]
) -> None:
    spellings = drug_spellings(load_library(workspace.rules))
    set_variables(con, drug_names=drug_pattern(spellings))
    delete_files(
        con, "core.procedures", source.name, [AMONG_DIAGNOSES + name for name in changes["diagnoses"].outdated]
    )
    with registered(con, "drug_spellings", spellings):
        for role in (role for role in changes if role != "letters"):
            delete_files(con, TABLES[role], source.name, changes[role].outdated)
            for file in changes[role].to_read:
                log.info("%s: loading %s", source.name, file.name)
                set_variables(con, file=file.name)
                adapter.load_table(con, role, file.path, file.understood)


def how_read(workspace: Workspace, source: Source, role: str) -> str:
    """Of all but the file that its rows depend on."""
    settings = source.model_dump(include=HOW_CELLS_ARE_READ | SETTINGS_USED.get(role, set()))
    lists: object = None
    if role == "letters":
        lists = converter_version(source)
    elif role in ("labs", "weights"):
        lists = code_fingerprint("sql/lists/lab*.csv")
    elif role.endswith("medications"):
        lists = drug_spellings(load_library(workspace.rules)).rows()
    return fingerprint(code_fingerprint("etl/sources/*.py", "sql/sources/*.sql"), settings, lists)


def signature(source: Source, inputs: Inputs, links: dict[str, Link]) -> str:
    settings = source.model_dump(include={"mirror", "all_cardiology", "code_system", "doac_label", "groups"})
    stamps = sorted(link.stamp for link in links.values())
    return fingerprint(
        code_fingerprint("sql/core/*.sql"), settings, source.feed, bool(source.stays), stamps, unused(inputs, links)
    )


def unused(inputs: Inputs, links: dict[str, Link]) -> dict[str, int]:
    return by_type([*inputs.others, *set(inputs.documents.values()) - {link.path for link in links.values()}])


def unused_files(con: Connection, source: str) -> dict[str, int]:
    """By type, as the last load found them."""
    return json.loads(get_meta(con, f"unused_files_of_{source}") or "{}")


def counted(by_kind: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in by_kind.items())


def refuse_headers_not_found(con: Connection, source: Source) -> None:
    """These may stand in the letters or in the stays, so no single file can miss them."""
    files = understood_files(con, source.name)
    found = {column for _, _, understood in files for columns in understood.headers.values() for column in columns}
    wanted = {GROUP + name: name for name in source.groups} | source.named_columns("letters")
    if files and (missing := [header for column, header in wanted.items() if header and column not in found]):
        raise UserError(
            f'afqi.toml names the column "{missing[0]}" for {source.name}, but neither its letters nor its stays have '
            "that header. Correct it."
        )
