"""A made-up Dutch hospital's exports as they really come: separate tables, local headers, and letters in many forms."""

import shutil
from pathlib import Path

import polars as pl
from polars import col

from etl.synthetic.documents import AS_A_FILE, IN_A_CELL, SCANNED_PAGE, pdf_of
from etl.synthetic.hospital import Hospital
from etl.synthetic.phrases import load_wording
from etl.synthetic.writers import DOTTED_CODE

PATHS = {
    "input": "brieven.csv",
    "documents": "documenten",
    "stays": "opnames.csv",
    "diagnoses": "diagnoses.csv",
    "procedures": "ingrepen.csv",
    "labs": "labo.csv",
    "discharge_medications": "apotheek.csv",
}
# One letter in so many has this form. The first that fits counts, and the rest are plain text.
FORMS = {"scan": 997, "null": 991, "docx": 199, "pdf": 47, "base64": 29, "hl7": 19, "rtf": 13, "html": 11}
LAB_NAMES = {"creatinine": "Creatinine (serum)", "hba1c": "4548-4"}


def write_delivery(hospital: Hospital, folder: Path) -> None:
    shutil.rmtree(folder / PATHS["documents"], ignore_errors=True)
    (folder / PATHS["documents"]).mkdir(parents=True)
    for role, table in ({"input": letters(hospital, folder / PATHS["documents"])} | tables(hospital)).items():
        table.write_csv(
            folder / PATHS[role], separator=";", date_format="%d/%m/%Y", decimal_comma=True, include_bom=True
        )


def letters(hospital: Hospital, documents: Path) -> pl.DataFrame:
    rows = []
    for number, (note_id, stay_id, text) in enumerate(hospital.letters["note_id", "stay_id", "text"].iter_rows(), 1):
        form = next((form for form, one_in in FORMS.items() if number % one_in == 0), "text")
        name = None
        if form in ("scan", "pdf", "docx"):
            name = f"{note_id}.{'pdf' if form == 'scan' else form}"
            (documents / name).write_bytes(pdf_of([SCANNED_PAGE]) if form == "scan" else AS_A_FILE[form](text))
        cell = None if name else "NULL" if form == "null" else IN_A_CELL.get(form, str)(text)
        rows.append({"briefnummer": note_id, "opnamenummer": stay_id, "bestand": name, "tekst": cell})
    return pl.DataFrame(rows, infer_schema_length=None)


def tables(hospital: Hospital) -> dict[str, pl.DataFrame]:
    stays = hospital.stays.select(
        opnamenummer="stay_id",
        patiëntnummer="patient_id",
        opnamedatum="admission_date",
        ontslagdatum="discharge_date",
        geboortedatum="birth_date",
        geslacht=col("sex").replace("F", "V"),
        dienst=col("department").replace(load_wording(hospital.language)["department_name"]),
        overleden=pl.when("died").then(pl.lit("ja")).otherwise(pl.lit("nee")),
    )
    labs = hospital.labs.select(
        patiëntnummer="patient_id",
        afnamedatum="date",
        bepaling=col("test").replace(LAB_NAMES),
        resultaat="value",
        eenheid="unit",
    )
    # Only cardiology prescribes through the pharmacy's system.
    prescribed = hospital.stays.filter("cardiology", ~col("died")).select(
        opnamenummer="stay_id",
        geneesmiddel=pl.concat_list(
            pl.when("anticoagulant").then("anticoagulant_drug"),
            pl.when("antiarrhythmic").then("antiarrhythmic_drug"),
            pl.lit("paracetamol"),
        ),
    )
    return {
        "stays": stays,
        "diagnoses": hospital.diagnoses.select(opnamenummer="stay_id", diagnosecode=DOTTED_CODE),
        "procedures": hospital.procedures.select(opnamenummer="stay_id", ingreepcode="code"),
        "labs": labs,
        "discharge_medications": prescribed.explode("geneesmiddel").drop_nulls(),
    }
