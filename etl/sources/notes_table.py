"""Letters in a table, a folder of tables or a folder of .txt files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.sources.headers import Columns, recognised
from etl.sources.rows import open_text
from etl.sources.tables import TABLE_SUFFIXES, read_batches, unreadable_files

TEXT_FILES_PER_BATCH = 1000
OWN_FOLDER_MARKS = ("run.lock", "afqi.duckdb")  # Of a workspace, and of published tables.

USUAL_HEADERS: Columns = {
    "note_id": (
        *("letter_id", "document_id", "doc_id", "report_id", "brief_id", "briefnummer", "brief_nr", "verslag_id"),
        *("verslagnummer", "verslag_nr", "documentnummer", "document_nr", "id_informe", "id_documento"),
    ),
    "patient_id": (
        *("subject_id", "mrn", "patiëntnummer", "patiëntennummer", "patiënt_nr", "pat_id", "pat_nr", "ead_nr"),
        *("id_paciente", "nhc"),
    ),
    "stay_id": (
        *("hadm_id", "admission_id", "encounter_id", "visit_id", "opname_id", "opnamenummer", "opname_nr"),
        *("verblijf_id", "verblijfsnummer", "verblijfnummer", "verblijf_nr", "id_episodio", "episodio"),
    ),
    "admission_date": ("admit_date", "opnamedatum", "datum_opname", "datum van opname", "fecha_ingreso"),
    "discharge_date": ("ontslagdatum", "datum_ontslag", "datum van ontslag", "fecha_alta", "fecha de alta"),
    "note_date": ("letter_date", "briefdatum", "verslagdatum", "datum_brief", "date", "datum", "fecha"),
    "birth_date": ("date_of_birth", "dob", "geboortedatum", "geb_datum", "fecha_nacimiento", "fecha de nacimiento"),
    "age": ("leeftijd", "edad"),
    "sex": ("gender", "geslacht", "sexe", "sexo"),
    "department": ("service", "specialty", "afdeling", "dienst", "specialisme", "discipline", "servicio"),
    "died": ("deceased", "overleden", "exitus"),
    "text": (
        *("note_text", "letter_text", "tekst", "brieftekst", "verslagtekst", "ontslagbrief", "brief", "verslag"),
        *("texto", "informe", "letter", "note", "report", "transcription"),
    ),
    "af_label": ("vkf_label", "vkf", "voorkamerfibrillatie", "af"),
    "icd_codes": ("icd_code", "icd", "icd10", "icd10_codes", "diagnosecodes", "diagnosecode", "codes", "cie10"),
}


def files_in(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Hidden files, the lock files of an open workbook, and afqi's own folders are not data."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder. Check the path, and that its drive is mounted.")
    if path.is_file():
        return [path]
    found = [
        file
        for file in path.rglob("*")
        if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    ]
    ours = [file.parent for file in found if file.name in OWN_FOLDER_MARKS]
    wanted = (file for file in found if file.name.lower().endswith(suffixes) and file.is_file())
    return sorted(file for file in wanted if not any(map(file.is_relative_to, ours)))


def letter_files(path: Path) -> tuple[list[Path], bool]:
    """The files at a path, and whether each is one letter rather than a table."""
    files = files_in(path, (*TABLE_SUFFIXES, ".txt"))
    texts = [file for file in files if file.suffix.lower() == ".txt" and file.stem.lower() not in ("readme", "leesmij")]
    tables = [file for file in files if file.suffix.lower() != ".txt"]
    if path.is_file():
        return files, False
    if texts and tables:
        raise UserError(
            f"{path}: this folder holds both tables ({tables[0].name}) and .txt letters ({len(texts)}). "
            "Give each kind a folder of its own."
        )
    return texts or tables, bool(texts)


def text_file_batches(folder: Path, files: Sequence[Path], encoding: str | None = None) -> Iterator[pl.DataFrame]:
    for first in range(0, len(files), TEXT_FILES_PER_BATCH):
        batch = files[first : first + TEXT_FILES_PER_BATCH]
        ids = [file.relative_to(folder).as_posix() for file in batch]
        yield pl.DataFrame({"note_id": ids, "text": [one_letter(file, encoding) for file in batch]})


def one_letter(path: Path, encoding: str | None) -> str:
    with unreadable_files(path), open_text(path, encoding) as file:
        text = file.read()
    first_line = text.partition("\n")[0].split("\t")
    if len(first_line) > 1 and recognised(first_line, {"text": USUAL_HEADERS["text"]}):
        raise UserError(f"{path}: this is a table, where a .txt file in a folder is one letter. Rename it to .tsv.")
    return text


def read_notes_table(
    path: Path, extra: Sequence[str] = (), optional: Sequence[str] = (), text_column: str | None = None
) -> Iterator[pl.DataFrame]:
    """Batches of `note_id`, `text` and further columns. Without ids, a note's id is its number in the input."""
    files, are_letters = letter_files(path)
    if not files:
        raise UserError(f"{path}: this folder has no CSV, xlsx, Parquet or .txt files. Check the path.")
    if are_letters:
        if extra:
            raise UserError(f"{path}: .txt files have no column named {extra[0]}. Give a table instead.")
        yield from text_file_batches(path, files)
        return
    columns = {name: USUAL_HEADERS.get(name, ()) for name in ("text", *extra, *optional)}
    columns["note_id"] = (*USUAL_HEADERS["note_id"], "id")
    if text_column:
        columns["text"] = (text_column, "text")
    seen = 0
    for file in files:
        for batch in read_batches(file, columns, required=("text", *extra)):
            if "note_id" not in batch.columns:
                batch = batch.with_columns(note_id=(pl.int_range(pl.len()) + seen + 1).cast(pl.String))
            refuse_blanks(file, batch, "note_id")
            seen += batch.height
            yield batch.select("note_id", pl.col("text").fill_null(""), pl.exclude("note_id", "text", "row"))


def refuse_blanks(path: Path, batch: pl.DataFrame, column: str) -> None:
    blank = batch["row"].filter(batch[column].is_null())
    if blank.len():
        raise UserError(f"{path}, row {blank[0]}: {column} is empty. Fill it in on every row, or remove the row.")
