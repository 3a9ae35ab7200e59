-- The warehouse's state, format 1. `mart` is derived, and is made anew from these tables.
CREATE SCHEMA state;
CREATE SCHEMA loaded;
CREATE SCHEMA core;
CREATE SCHEMA mart;

CREATE TABLE state.meta (key VARCHAR PRIMARY KEY, value VARCHAR);

CREATE TABLE state.sources (
    source VARCHAR, language VARCHAR, columns VARCHAR[], newest_data_at TIMESTAMP
);

-- `role` is the table that a file fills. `signature` changes with the file, and with how it is to be read.
CREATE TABLE state.files (
    source VARCHAR, role VARCHAR, file VARCHAR, signature VARCHAR, modified_ns BIGINT
);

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

-- One row for each row of each file. A retired row's file has changed or gone, but its letter is kept.
CREATE TABLE loaded.letters (
    source VARCHAR, file VARCHAR, modified_ns BIGINT, row_number BIGINT, retired BOOLEAN, has_own_id BOOLEAN,
    note_id VARCHAR, stay_id VARCHAR, patient_id VARCHAR, admitted_at TIMESTAMP, discharged_at TIMESTAMP,
    written_at TIMESTAMP, sequence BIGINT, age INTEGER, sex VARCHAR, department VARCHAR, died BOOLEAN,
    af_label BOOLEAN, icd_codes VARCHAR, text_hash VARCHAR
);

CREATE TABLE loaded.admissions (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, admitted_at TIMESTAMP,
    discharged_at TIMESTAMP, died BOOLEAN, hospice BOOLEAN
);

CREATE TABLE loaded.patients (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, sex VARCHAR, anchor_age INTEGER, anchor_year INTEGER,
    real_anchor_year INTEGER
);

CREATE TABLE loaded.services (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, started_at TIMESTAMP, service VARCHAR
);

-- `discharge_date` is a true date, which MIMIC does not have; `discharge_year` is true or estimated.
CREATE TABLE core.stays (
    source VARCHAR, stay_id VARCHAR, patient_id VARCHAR, admitted_at TIMESTAMP, discharged_at TIMESTAMP,
    discharge_date DATE, discharge_year INTEGER, period_window VARCHAR, age INTEGER, sex VARCHAR,
    department VARCHAR, departments VARCHAR[], cardiology BOOLEAN, died BOOLEAN, hospice BOOLEAN, af_label BOOLEAN,
    patient_count INTEGER, file VARCHAR, row_number BIGINT
);

-- `position` orders the letters of a stay, from 1. The text is in notes/letters, under its hash.
CREATE TABLE core.notes (
    source VARCHAR, note_id VARCHAR, stay_id VARCHAR, patient_id VARCHAR, written_at TIMESTAMP, position INTEGER,
    text_hash VARCHAR, file VARCHAR, row_number BIGINT, conflicting BOOLEAN
);

-- In these four, a row has a stay, or else a time by which its stay is found. Codes have no dots.
CREATE TABLE core.diagnoses (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, icd_version TINYINT,
    code VARCHAR
);

CREATE TABLE core.procedures (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, icd_version TINYINT,
    code VARCHAR
);

CREATE TABLE core.medications (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, drug VARCHAR,
    drug_class VARCHAR
);

CREATE TABLE core.labs (
    source VARCHAR, file VARCHAR, patient_id VARCHAR, stay_id VARCHAR, recorded_at TIMESTAMP, test VARCHAR,
    value DOUBLE
);
