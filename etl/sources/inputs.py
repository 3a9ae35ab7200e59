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
    documents: Named
    others: list[Path]
    letters_are_documents: bool


def find_inputs(workspace: Workspace, source: Source, adapter: Adapter) -> Inputs:
    roots = adapter.paths() | {"documents": source.documents}
    found = {
        role: files_of(root, [path for path in roots.values() if path]) if root else {} for role, root in roots.items()
    }
    documents = found.pop("documents") if source.documents else found.pop("documents") | found["letters"]
    documents = {
        name: path for name, path in documents.items() if is_document(path) and not is_given_as_table(path, roots)
    }
    tables = {
        role: {name: path for name, path in files.items() if is_table(path) or is_given_as_table(path, roots)}
        for role, files in found.items()
    }
    every_file = {path for files in found.values() for path in files.values()}
    others = every_file - {path for files in (documents, *tables.values()) for path in files.values()}
    are_documents = bool(documents) and not tables["letters"] and not source.documents
    if are_documents:
        key, forgotten = workspace_key(workspace), read_forgotten(workspace)
        documents = {  # Format 1 knew an erased letter by its file's name.
            name: path
            for name, path in documents.items()
            if not any(
                forgotten.holds(source.name, "patient_id", id) for id in (name, pseudonym(key, source.name, name))
            )
        }
        tables["letters"] = {pseudonym(key, source.name, name): path for name, path in documents.items()}
    return Inputs(tables, documents, sorted(others), are_documents)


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


def is_given_as_table(path: Path, roots: dict[str, Path | None]) -> bool:
    """A file that is named by itself is a table whatever it is called, such as export.txt."""
    return path in roots.values() and (path.suffix.lower() == ".txt" or not is_document(path))
