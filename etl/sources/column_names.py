"""The headers under which hospitals export each column, best first. Case, accents and punctuation do not count."""

from etl.settings import Source
from etl.sources.headers import Columns, plain

# fmt: off
STAY_HEADERS: Columns = {
    "patient_id": (
        "subject_id", "person_id", "mrn", "patiëntnummer", "patiëntennummer", "patiënt_nr", "pat_id", "pat_nr",
        "patnum", "ead_nr", "id_paciente", "nhc", "id_patient", "numéro_patient", "numéro de patient", "n° patient",
        "no_patient", "num_patient", "ipp",
    ),
    "stay_id": (
        "hadm_id", "admission_id", "encounter_id", "visit_id", "visit_occurrence_id", "opname_id", "opnamenummer",
        "opname_nr", "verblijf_id", "verblijfsnummer", "verblijfnummer", "verblijf_nr", "staynum", "id_episodio",
        "episodio", "id_séjour", "séjour_id", "numéro_séjour", "numéro de séjour", "n° séjour", "no_séjour",
        "num_séjour", "numéro_admission", "numéro d'admission", "nda", "séjour",
    ),
    "admission_date": (
        "admit_date", "visit_start_date", "visit_start_datetime", "opnamedatum", "datum_opname", "datum van opname",
        "fecha_ingreso", "fecha de ingreso", "date_admission", "date d'admission", "date_entrée", "date d'entrée",
    ),
    "discharge_date": (
        "visit_end_date", "visit_end_datetime", "ontslagdatum", "datum_ontslag", "datum van ontslag", "fecha_alta",
        "fecha de alta", "date_sortie", "date de sortie",
    ),
    "birth_date": (
        "date_of_birth", "dob", "birth_datetime", "geboortedatum", "geb_datum", "fecha_nacimiento",
        "fecha de nacimiento", "date_naissance", "date de naissance", "ddn",
    ),
    "age": ("leeftijd", "edad"),
    "sex": ("gender", "geslacht", "sexe", "sexo", "gender_concept_id", "gender_source_value"),
    "department": ("service", "specialty", "afdeling", "dienst", "specialisme", "discipline", "servicio", "spécialité"),
    "died": ("deceased", "overleden", "exitus", "décédé", "décès"),
    "death_date": (
        "date_of_death", "overlijdensdatum", "datum_overlijden", "sterfdatum", "fecha_defunción", "date_décès",
        "date de décès",
    ),
    "weight_kg": ("gewicht", "gewicht_kg", "peso", "peso_kg", "poids", "poids_kg"),
    "af_label": ("vkf_label", "vkf", "voorkamerfibrillatie", "af", "fa_label", "fibrillation auriculaire"),
    "icd_codes": (
        "icd_code", "icd", "icd10", "icd10_codes", "diagnosecodes", "diagnosecode", "codes", "cie10", "cim10",
        "codes_cim10", "codes_diagnostics",
    ),
    "procedure_codes": (
        "procedure_code", "procedurecodes", "icd10_pcs", "ingreepcodes", "ingreepcode", "verrichtingcodes",
        "codes_actes", "codes_procédures",
    ),
}
LETTER_HEADERS: Columns = {
    "note_id": (
        "letter_id", "document_id", "doc_id", "report_id", "brief_id", "briefnummer", "brief_nr", "verslag_id",
        "verslagnummer", "verslag_nr", "documentnummer", "document_nr", "id_informe", "id_documento", "id_lettre",
        "numéro_lettre", "numéro de lettre", "n° lettre", "id_document", "numéro_document", "id_courrier",
    ),
    "note_date": (
        "note_datetime", "letter_date", "briefdatum", "verslagdatum", "datum_brief", "date_lettre", "date de la lettre",
        "date_document", "date", "datum", "fecha",
    ),
    "note_type": (
        "document_type", "letter_type", "brieftype", "type_brief", "type_document", "type de document", "type_lettre",
        "tipo_documento", "tipo_informe", "note_title", "soort", "type", "tipo",
    ),
    "note_status": ("document_status", "letter_status", "briefstatus", "status", "statut", "estado", "état"),
    "version": ("note_version", "document_version", "versie", "versienummer"),
    "file": (
        "file_name", "file_path", "path", "bestand", "bestandsnaam", "pad", "fichier", "nom_fichier", "archivo",
        "fichero",
    ),
    "text": (
        "note_text", "letter_text", "tekst", "brieftekst", "verslagtekst", "ontslagbrief", "brief", "verslag", "texto",
        "informe", "letter", "note", "report", "transcription", "texte", "lettre", "lettre de sortie", "courrier",
        "compte_rendu", "rapport",
    ),
}
USUAL_HEADERS: Columns = {**STAY_HEADERS, **LETTER_HEADERS}
KEYS: Columns = {
    "patient_id": (*STAY_HEADERS["patient_id"], "patient", "paciente"),
    "stay_id": STAY_HEADERS["stay_id"],
    "date": (
        "datum", "fecha", "diagnosedatum", "afnamedatum", "startdatum", "ingreepdatum", "voorschriftdatum",
        "date_prélèvement", "date_acte", "date_prescription", "condition_start_date", "procedure_date",
        "measurement_date", "drug_exposure_start_date", "discharge_date", "ontslagdatum", "date_sortie",
    ),
}
DRUGS: Columns = {
    "drug": (
        "medication", "drug_name", "geneesmiddel", "medicatie", "product", "fármaco", "medicamento", "médicament",
        "drug_source_value",
    ),
    "code": ("atc", "atc_code", "code_atc", "code"),
}
HEADERS: dict[str, Columns] = {
    "letters": USUAL_HEADERS,
    "stays": STAY_HEADERS,
    "diagnoses": {
        **KEYS,
        "code": (
            "código", *STAY_HEADERS["icd_codes"], "icd_codes", "code_diagnose", "code_diagnostic", "diagnosis_code",
            "condition_source_value",
        ),
        "diagnosis_type": ("type_diagnose", "diagnosetype", "type_diagnostic", "tipo_diagnóstico", "type", "tipo"),
    },
    "procedures": {
        **KEYS,
        "code": (
            "código", *STAY_HEADERS["procedure_codes"], "procedure_codes", "code_procedure", "code_acte", "icd_code",
            "procedure_source_value",
        ),
    },
    "labs": {
        **KEYS,
        "test": ("test_name", "bepaling", "analyse", "parameter", "prueba", "examen", "measurement_source_value"),
        "code": ("loinc", "loinc_code", "code_loinc", "test_code", "code"),
        "value": (
            "result", "waarde", "resultaat", "uitslag", "valor", "resultado", "valeur", "résultat", "value_as_number",
        ),
        "unit": ("units", "eenheid", "unidad", "unidades", "unité", "unit_source_value"),
        "specimen": ("sample", "materiaal", "staal", "staaltype", "monster", "muestra", "échantillon", "prélèvement"),
    },
    "medications": {**KEYS, **DRUGS},
    "discharge_medications": {
        **KEYS,
        **DRUGS,
        "daily_mg": ("daily_dose_mg", "daily_dose", "dagdosis", "dagdosis_mg", "mg_per_dag", "dosis_diaria",
                     "dose_journalière", "dose_quotidienne"),
    },
}
# fmt: on


def columns_of(source: Source, role: str) -> Columns:
    """The usual headers, but for those that afqi.toml gives to another column. An empty name turns a column off."""
    usual = dict(HEADERS[role])
    if source.name == "jessa" and "af_label" in usual:  # Anywhere else, a label could be about anything.
        usual["af_label"] = (*usual["af_label"], "label")
    shared = {column: header for column, header in source.named_columns("letters").items() if column in usual}
    named = shared | source.named_columns(role)
    taken = {plain(header) for header in named.values()}
    columns = {}
    for column, headers in usual.items():
        free = [header for header in headers if plain(header) not in taken]
        if header := named.get(column):
            columns[column] = [header, column, *(free if role != "letters" else ())]
        elif column not in named and plain(column) not in taken:
            columns[column] = free
    return columns
