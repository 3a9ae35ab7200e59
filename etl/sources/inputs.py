"""Sorting the files at a source's paths into tables by role, documents, and the rest."""

from dataclasses import dataclass
from pathlib import Path

from etl.keys import workspace_key
from etl.settings import Source
from etl.sources.adapter import Adapter
from etl.sources.folders import is_table, walk
from etl.sources.formats.convert import DOCUMENT_SUFFIXES
from etl.store.forgotten import read_forgotten
from etl.store.pseudonyms import pseudonym
from etl.workspace import Workspace

Named = dict[str, Path]


@dataclass(frozen=True)
class Inputs:
    tables: dict[str, Named]  # By role. Without a table of letters, `letters` has the documents, by pseudonym.
    documents: Named  # All that a `file` column could name.
    others: list[Path]
    letters_are_documents: bool


def find_inputs(workspace: Workspace, source: Source, adapter: Adapter, had_tables: bool) -> Inputs:
    """Documents whose table has gone, as after a clean-up, do not become letters of their own."""
    roots = adapter.paths()
    every_root = [path for path in (*roots.values(), source.documents) if path]
    found = {role: files_of(root, every_root) if root else {} for role, root in roots.items()}
    tables = {
        role: {name: path for name, path in files.items() if is_table(path) or is_given_as_table(path, roots[role])}
        for role, files in found.items()
    }
    every_table = {path for files in tables.values() for path in files.values()}
    near = files_of(source.documents, every_root) if source.documents else found["letters"]
    documents = {name: path for name, path in near.items() if path not in every_table}
    letters = {name: path for name, path in documents.items() if is_document(path)}
    are_documents = bool(letters) and not tables["letters"] and not source.documents
    if are_documents and tables.get("stays"):  # Its `file` column links them.
        tables["letters"], are_documents = tables["stays"], False
    elif are_documents := are_documents and not had_tables:
        tables["letters"] = by_pseudonym(workspace, source, letters)
    used = every_table | set(documents.values())
    others = {path for files in found.values() for path in files.values()} - used
    return Inputs(tables, documents, sorted(others), are_documents)


def by_pseudonym(workspace: Workspace, source: Source, letters: Named) -> Named:
    """Without those of erased patients, whom format 1 knew by the file's name."""
    key, forgotten = workspace_key(workspace), read_forgotten(workspace)
    pseudonyms = {name: pseudonym(key, source.name, name) for name in letters}
    return {
        hidden: letters[name]
        for name, hidden in pseudonyms.items()
        if not any(forgotten.holds(source.name, "patient_id", each) for each in (name, hidden))
    }


def files_of(root: Path, roots: list[Path]) -> Named:
    """By their path within the root. What lies under another role's path inside it belongs to that role."""
    inner = [other for other in roots if other != root and other.is_relative_to(root)]
    return {
        path.name if path == root else path.relative_to(root).as_posix(): path
        for path in walk(root)
        if not any(map(path.is_relative_to, inner))
    }


def is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENT_SUFFIXES


def is_given_as_table(path: Path, root: Path | None) -> bool:
    """A file that is named by itself is a table whatever it is called, such as export.txt."""
    return path == root and (path.suffix.lower() == ".txt" or not is_document(path))
