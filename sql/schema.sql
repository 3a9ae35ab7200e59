-- The warehouse's state, format 2. `mart` is derived, and is made anew from these tables.
-- A new column goes at its table's end, where the migration from format 1 adds it.
CREATE SCHEMA state;
CREATE SCHEMA loaded;
CREATE SCHEMA core;
CREATE SCHEMA mart;

CREATE TABLE state.meta (key VARCHAR PRIMARY KEY, value VARCHAR);

-- `input` is where the letters came from. `signature` changes with all but the files that the core tables depend on.
CREATE TABLE state.sources (
    source VARCHAR, language VARCHAR, columns VARCHAR[], newest_data_at TIMESTAMP, code_system VARCHAR,
    doac_label VARCHAR, input VARCHAR, signature VARCHAR
);

-- `role` is the table that a file fills. `signature` changes with the file, and with how it is to be read.
-- `understood` is JSON: which header became which column, and which names and rows were not used.
CREATE TABLE state.files (
    source VARCHAR, role VARCHAR, file VARCHAR, signature VARCHAR, modified_ns BIGINT, understood VARCHAR
);

-- A delivery is the content of a file of letters, as a hash. `arrival` counts the loads, and stays as it is when
-- the same content is sent again.
CREATE TABLE state.deliveries (source VARCHAR, delivery VARCHAR, arrival INTEGER);

CREATE TABLE state.runs (
    run_id INTEGER, source VARCHAR, command VARCHAR, status VARCHAR, started_at TIMESTAMP, finished_at TIMESTAMP,
    files_read INTEGER, notes_read INTEGER, stays BIGINT, notes BIGINT, diagnoses BIGINT, af_stays BIGINT,
    data_through DATE, newest_data_at TIMESTAMP, rule_version VARCHAR, models VARCHAR, afqi_version VARCHAR
);

CREATE TABLE state.data_checks (
    run_id INTEGER, source VARCHAR, check_name VARCHAR, table_name VARCHAR, severity VARCHAR, status VARCHAR,
    observed DOUBLE, detail VARCHAR
);

CREATE TABLE state.qi_history (
    run_id INTEGER, source VARCHAR, run_at TIMESTAMP, indicator VARCHAR, population VARCHAR, numerator BIGINT,
    denominator BIGINT, proportion DOUBLE, ci_low DOUBLE, ci_high DOUBLE, rule_version VARCHAR, models VARCHAR
);

CREATE TABLE state.qi_changes (
    run_id INTEGER, source VARCHAR, indicator VARCHAR, stay_id VARCHAR, patient_id VARCHAR, before VARCHAR,
    after VARCHAR, cause VARCHAR, in_headline_before BOOLEAN, in_headline_after BOOLEAN
);

-- What last night's answers rested on; see findings/stay_inputs.sql.
CREATE TABLE state.stay_inputs (
    source VARCHAR, stay_id VARCHAR, patient_id VARCHAR, letters_hash VARCHAR, coding VARCHAR,
    decisions UBIGINT, model UBIGINT, codes UBIGINT, records UBIGINT, rule_version VARCHAR, model_version VARCHAR,
    settings_version VARCHAR
);

-- One row for each row of each file. A retired row's file has changed or gone, but its letter is kept.
-- `delivered_hash` is of the letter before it was turned into text. `document` is the name of a file that holds the
-- text: it may be the patient's name, and is never logged or published.
CREATE TABLE loaded.letters (
    source VARCHAR, file VARCHAR, modified_ns BIGINT, row_number BIGINT, retired BOOLEAN, has_own_id BOOLEAN,
    note_id VARCHAR, stay_id VARCHAR, patient_id VARCHAR, admitted_at TIMESTAMP, discharged_at TIMESTAMP,
    written_at TIMESTAMP, sequence BIGINT, age INTEGER, sex VARCHAR, department VARCHAR, died BOOLEAN,
    af_label BOOLEAN, icd_codes VARCHAR, text_hash VARCHAR, procedure_codes VARCHAR, died_on DATE, weight_kg DOUBLE,
    groups STRUCT(name VARCHAR, value VARCHAR)[], note_type VARCHAR, note_status VARCHAR, version DOUBLE,
    delivery VARCHAR, delivered_hash VARCHAR, format VARCHAR, unreadable VARCHAR, delivered_length INTEGER,
    document VARCHAR, document_stamp VARCHAR
);

CREATE TABLE loaded.stays (
    source VARCHAR, file VARCHAR, row_number BIGINT, stay_id VARCHAR, patient_id VARCHAR, admitted_at TIMESTAMP,
    discharged_at TIMESTAMP, age INTEGER, sex VARCHAR, department VARCHAR, died BOOLEAN, af_label BOOLEAN,
    icd_codes VARCHAR, procedure_codes VARCHAR, died_on DATE, weight_kg DOUBLE,
    groups STRUCT(name VARCHAR, value VARCHAR)[]
);

CREATE TABLE loaded.admissions (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, admitted_at TIMESTAMP,
    discharged_at TIMESTAMP, died BOOLEAN, hospice BOOLEAN
);

CREATE TABLE loaded.patients (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, sex VARCHAR, anchor_age INTEGER, anchor_year INTEGER,
    real_anchor_year INTEGER, died_on DATE
);

CREATE TABLE loaded.services (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, started_at TIMESTAMP, service VARCHAR
);

-- `discharge_date` is a true date, which MIMIC does not have; `discharge_year` is true or estimated.
-- `died` is during the stay, and `died_on` at any time. `no_note_reason` says why a letter that came does not count.
CREATE TABLE core.stays (
    source VARCHAR, stay_id VARCHAR, patient_id VARCHAR, admitted_at TIMESTAMP, discharged_at TIMESTAMP,
    discharge_date DATE, discharge_year INTEGER, period_window VARCHAR, age INTEGER, sex VARCHAR,
    department VARCHAR, departments VARCHAR[], cardiology BOOLEAN, died BOOLEAN, hospice BOOLEAN, af_label BOOLEAN,
    patient_count INTEGER, file VARCHAR, row_number BIGINT, died_on DATE, no_note_reason VARCHAR
);

CREATE TABLE core.stay_groups (source VARCHAR, stay_id VARCHAR, name VARCHAR, value VARCHAR);

-- The letters in force. `position` orders those of a stay, from 1. The text is in notes/letters, under its hash.
-- A contact, such as a consultation, has a patient and no stay. `doubt` says why its version is uncertain.
CREATE TABLE core.notes (
    source VARCHAR, note_id VARCHAR, stay_id VARCHAR, patient_id VARCHAR, written_at TIMESTAMP, position INTEGER,
    text_hash VARCHAR, file VARCHAR, row_number BIGINT, conflicting BOOLEAN, is_contact BOOLEAN,
    delivered_hash VARCHAR, format VARCHAR, unreadable VARCHAR, document VARCHAR, doubt VARCHAR,
    delivered_length INTEGER
);

-- Rows of letters that are not in force: `repeated`, `cancelled` or `superseded`.
CREATE TABLE core.notes_left_out (
    source VARCHAR, note_id VARCHAR, stay_id VARCHAR, patient_id VARCHAR, step VARCHAR, notes BIGINT
);

-- By these two, a load finds the stays that it must make anew. The queries of the same names explain them.
CREATE TABLE core.row_hashes (
    source VARCHAR, note_id VARCHAR, stay_id VARCHAR, patient_id VARCHAR, hash UBIGINT, place BIGINT
);
CREATE TABLE core.spellings (source VARCHAR, stay_id VARCHAR, name VARCHAR, value VARCHAR, size BIGINT);

-- In these five, a row has a stay, or else a patient and a time by which its stay is found. Codes have no dots.
CREATE TABLE core.diagnoses (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, icd_version TINYINT,
    code VARCHAR, is_principal BOOLEAN
);

CREATE TABLE core.procedures (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, icd_version TINYINT,
    code VARCHAR
);

CREATE TABLE core.medications (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, drug VARCHAR,
    drug_class VARCHAR
);

-- A row without a drug stands for those that are not on our list: it shows that the stay has prescriptions.
CREATE TABLE core.discharge_medications (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, drug VARCHAR,
    drug_class VARCHAR, daily_mg DOUBLE
);

CREATE TABLE core.labs (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, test VARCHAR,
    value DOUBLE
);
