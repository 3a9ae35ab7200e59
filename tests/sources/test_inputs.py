"""No file is passed over, taken too early or converted twice."""

import os
import sys

import pytest

from etl.errors import UserError
from etl.sources import conversions, unfinished
from etl.sources.load import unused_files
from etl.store.letters import stored_texts
from tests.support import letters, write_rows

needs_links = pytest.mark.skipif(os.name == "nt", reason="Links need a privilege on Windows.")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def texts(feed):
    notes = feed.rows("SELECT stay_id, unreadable, text_hash FROM core.notes")
    stored = stored_texts(feed.workspace, [text_hash for *_, text_hash in notes])
    return {stay: unreadable or stored[text_hash].strip() for stay, unreadable, text_hash in notes}


@pytest.fixture
def converted(monkeypatch):
    """Each document and marked-up cell that is converted."""
    seen, documents, cells = [], conversions.documents_as_text, conversions.cells_as_text

    def documents_as_text(paths, encoding, cores):
        seen.extend(path.name for path in paths)
        return documents(paths, encoding)

    def cells_as_text(batch, cores):
        seen.extend(text for text in batch["text"] if "<p>" in text)
        return cells(batch)

    monkeypatch.setattr(conversions, "documents_as_text", documents_as_text)
    monkeypatch.setattr(conversions, "cells_as_text", cells_as_text)
    return seen


def test_documents_are_linked_by_a_file_column_and_converted_once(feed, tmp_path, converted):
    folder = tmp_path / "in"
    files = {
        "a": r"D:\out\2024\Anna.HTML",
        "b": "late.html",
        "c": "broken.pdf",
        "d": "../outside.txt",
        "e": "2023/Anna.html",
    }
    rows = [{"stay_id": stay, "bestand": file} for stay, file in files.items()]
    rows += [{"stay_id": "f", "text": "<p>In a cell</p>"}, {"stay_id": "g", "text": "NULL"}]
    write(folder / "2024" / "anna.html", "<p>Geen&nbsp;VKF</p>")
    write(folder / "broken.pdf", "%PDF-1.4 cut")
    write(folder / "stray.rtf", "x")
    write(folder / "more.zip", "x")
    write(tmp_path / "outside.txt", "not ours")
    feed.load(write_rows(folder / "export.csv", rows).parent)
    expected = {"a": "Geen VKF", "c": "damaged", "f": "In a cell", "g": "null_marker"} | dict.fromkeys(
        "bde", "missing_file"
    )
    assert texts(feed) == expected
    assert dict(feed.rows("SELECT stay_id, no_note_reason FROM core.stays"))["c"] == "damaged"
    assert unused_files(feed.con, "jessa") == {".rtf": 1, ".zip": 1}
    assert not feed.load(folder).changed
    write(folder / "late.html", "<p>VKF</p>")
    assert feed.load(folder).changed
    (folder / "2024" / "anna.html").unlink()
    os.utime(folder / "late.html")
    feed.load(write_rows(folder / "export.csv", [*rows, {"stay_id": "h", "text": "plain"}]).parent)
    assert texts(feed) == expected | {"b": "VKF", "h": "plain"}
    assert sorted(converted) == ["<p>In a cell</p>", "anna.html", "broken.pdf", "late.html"]


def test_a_folder_of_documents_goes_by_pseudonyms_that_last(feed, tmp_path):
    for version in ("first", "second", "first"):
        feed.load(write(tmp_path / "in" / "Anna Lijster.rtf", rf"{{\rtf1 {version}}}").parent)
        [(stay, text)] = texts(feed).items()
        assert text == version and stay.startswith("file-")
    assert "Lijster" not in repr([feed.rows(f"FROM {table}") for table in ("core.stays", "state.files")])
    assert feed.rows("SELECT document FROM core.notes") == [("Anna Lijster.rtf",)]


@needs_links
def test_links_are_followed_and_a_dangling_one_stops_the_load(feed, tmp_path):
    folder = write_rows(tmp_path / "in" / "a.csv", letters(1)).parent
    (folder / "linked").symlink_to(write_rows(tmp_path / "share" / "b.csv", letters(1, start=1)).parent)
    (folder / "loop").symlink_to(folder)
    assert feed.load(folder).files_read == 2
    (folder / "Lijster.pdf").symlink_to(tmp_path / "gone")
    with pytest.raises(UserError, match=r"\*.pdf: this link leads nowhere"):
        feed.load(folder)


def test_an_unreadable_folder_stops_the_load(feed, tmp_path, monkeypatch):
    closed, scandir = write_rows(tmp_path / "in" / "2024" / "a.csv", letters(1)).parent, os.scandir

    def refusing(folder):  # Rights do not hold root back, and tests may run as root.
        if folder == closed:
            raise PermissionError
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    with pytest.raises(UserError, match="2024: this folder cannot be read"):
        feed.load(tmp_path / "in")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who has a file open.")
def test_a_file_that_is_open_for_writing_is_not_loaded(feed, tmp_path):
    path = write_rows(tmp_path / "a.csv", letters(2))
    with path.open("a"), pytest.raises(UserError, match="still being written"):
        feed.load(path)
    assert feed.load(path).files_read == 1


def test_a_file_that_grows_is_not_loaded(feed, tmp_path, monkeypatch):
    path = write(tmp_path / "a.csv", "note_id,text\n1,VKF zonder")
    monkeypatch.setattr(unfinished.time, "sleep", lambda _: write(path, "note_id,text\n1,VKF zonder Eliquis\n"))
    with pytest.raises(UserError, match="still being written"):
        feed.load(path)


@pytest.mark.parametrize("key", ["note_id", "stay_id"])
def test_a_stump_does_not_replace_its_letter(feed, tmp_path, key):
    feed.load(write(tmp_path / "a.csv", f"{key},text\n1,VKF. Eliquis gestopt."))
    with pytest.raises(UserError, match="row 2: the file ends in the middle of a letter"):
        feed.load(write(tmp_path / "a.csv", f"{key},text\n1,VKF. Eliquis"))
    feed.load(write(tmp_path / "a.csv", f"{key},text\n1,Geen VKF."))
    assert texts(feed) == {"1": "Geen VKF."}


def test_documents_beside_one_table_or_named_by_the_stays(feed, tmp_path):
    write(tmp_path / "in" / "2024" / "a.txt", "VKF")
    write(tmp_path / "outside.txt", "not ours")
    files = {"a": "2024/a.txt", "b": r"D:\out\2024\a.txt", "c": "../outside.txt"}
    table = write_rows(tmp_path / "in" / "stays.csv", [{"stay_id": stay, "file": name} for stay, name in files.items()])
    expected = {"a": "VKF", "b": "VKF", "c": "missing_file"}
    feed.load(table)
    assert texts(feed) == expected
    feed.load(tmp_path / "in", f"stays = '{table}'")
    assert texts(feed) == expected


def test_a_document_counts_once_when_its_table_comes_or_goes(feed, tmp_path):
    feed.load(write(tmp_path / "in" / "a.txt", "VKF").parent)
    table = write_rows(tmp_path / "in" / "index.csv", [{"note_id": "n", "file": "a.txt"}])
    feed.load(tmp_path / "in")
    assert texts(feed) == {"n": "VKF"}
    table.unlink()
    feed.load(tmp_path / "in")
    assert texts(feed) == {"n": "VKF"}
