"""The XML of the n2c2 2018 cohort selection task: a file a patient, with the notes and perhaps the right answers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import polars as pl
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, parse

from etl.errors import UserError
from etl.files import replacing
from etl.progress import log
from etl.sources.formats.batches import cells_as_text

ROOT = "PatientMatching"
ANSWERS = {"met": True, "not met": False}
NEW_NOTE = "Record date:"
BATCH_BYTES = 20_000_000
PATIENTS = pl.Schema({"patient_id": pl.String, "text": pl.String})
TAGS = pl.Schema({"patient_id": pl.String, "criterion": pl.String, "truth": pl.Boolean})


def patient_files(path: Path) -> list[Path]:
    files = sorted(path.iterdir()) if path.is_dir() else [path] if path.exists() else []
    files = [file for file in files if file.suffix.lower() == ".xml" and not file.name.startswith(".")]
    if not files:
        raise UserError(f"{path}: no .xml files here. Name a folder with an n2c2 file for each patient.")
    return files


def in_batches(files: Sequence[Path]) -> list[list[Path]]:
    sizes = pl.Series([file.stat().st_size for file in files])
    lengths = ((sizes.cum_sum() - sizes) // BATCH_BYTES).rle().struct["len"]
    return [list(files[end - length : end]) for length, end in zip(lengths, lengths.cum_sum(), strict=True)]


def read_patients(files: Sequence[Path]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each patient's whole text, and the answers that the files hold."""
    roots = {file: read_root(file) for file in files}
    texts = [(file.stem, "".join(root.findall("TEXT")[0].itertext())) for file, root in roots.items()]
    tags = [(file.stem, *tag) for file, root in roots.items() for tag in read_tags(root, file)]
    return pl.DataFrame(texts, PATIENTS, orient="row"), pl.DataFrame(tags, TAGS, orient="row")


def read_root(file: Path) -> Element:
    try:
        root = parse(file).getroot()
    except DefusedXmlException:
        raise UserError(f"{file}: it declares XML entities, which are unsafe. Remove its DOCTYPE.") from None
    except ParseError as error:
        line, column = error.position
        raise UserError(
            f"{file}, line {line}, column {column + 1}: this is not well-formed XML. Check that the file is whole, "
            "and saved in the encoding that its first line names."
        ) from None
    except (LookupError, ValueError):
        raise UserError(f"{file}: its encoding cannot be read. Save it as UTF-8.") from None
    if root.tag != ROOT or len(root.findall("TEXT")) != 1:
        raise UserError(f"{file}: this is no n2c2 file, which has one <TEXT> inside <{ROOT}>.")
    return root


def read_tags(root: Element, file: Path) -> Iterator[tuple[str, bool]]:
    answers = {tag.tag: tag.get("met", "").strip().lower() for tag in root.iterfind("TAGS/*")}
    for name, answer in answers.items():
        if answer in ANSWERS:
            yield name, ANSWERS[answer]
        elif answer:
            raise UserError(f'{file}, tag {name}: write met="met" or met="not met".')


def split_notes(patients: pl.DataFrame) -> pl.DataFrame:
    """A row a note, which starts at its `Record date:`. Its id is the patient's, a slash and its number."""
    text = pl.col("text")
    notes = patients.with_columns(text.str.split(NEW_NOTE)).explode("text")
    is_preamble = pl.col("patient_id").is_first_distinct()
    notes = notes.with_columns(pl.when(is_preamble).then(text).otherwise(NEW_NOTE + text).alias("text"))
    position = pl.int_range(1, pl.len() + 1).over("patient_id")
    note_id = pl.format("{}/{}", "patient_id", position)
    day = text.str.head(40).str.extract(rf"^{NEW_NOTE}\s*([0-9]{{4}}-[0-9]{{1,2}}-[0-9]{{1,2}})")
    notes = notes.filter(text.str.contains("[[:alnum:]]")).with_columns(
        note_id=note_id, position=position, recorded=day.str.to_date("%Y-%m-%d", strict=False)
    )
    notes = cells_as_text(notes)
    if unreadable := notes["unreadable"].count():
        log.warning("unreadable notes: %s", f"{unreadable:,}")
    return notes.filter(pl.col("unreadable").is_null()).drop("format", "unreadable")


def write_patients(files: Sequence[Path], answers: pl.DataFrame, folder: Path) -> None:
    """Each file again, with these answers as its tags. The format has no unknown, which becomes `not met`."""
    by_patient = answers.select("patient_id", "criterion", "met").rows_by_key("patient_id")
    for file in files:
        root = Element(ROOT)
        root.extend(read_root(file).findall("TEXT"))
        tags = SubElement(root, "TAGS")
        for criterion, met in by_patient[file.stem]:
            SubElement(tags, criterion, met="met" if met else "not met")
        indent(tags)
        with replacing(folder / file.name) as draft:
            ElementTree(root).write(draft, encoding="UTF-8", xml_declaration=True)
