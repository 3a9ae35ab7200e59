"""A made-up hospital in the tables of MIMIC-IV and MIMIC-IV-Note, with all their columns."""

from datetime import date

import polars as pl
from polars import col, lit

from etl.synthetic.hospital import Hospital
from etl.synthetic.records import LAB_TESTS
from etl.synthetic.stays import DEPARTMENTS, FIRST_STAY_ID

BLANK = lit(None, pl.String)
IDS = {"subject_id": col("patient_id"), "hadm_id": col("stay_id")}
# Each patient's dates move by a whole number of leap-year cycles, which keeps every 29 February.
SHIFT_YEARS = 104 + col("patient_id").cast(int) % 17 * 4
ADMITTED_HOUR, DISCHARGED_HOUR = 8, 15
ROW_IN_STAY = pl.int_range(1, pl.len() + 1).over("stay_id")
ROW_ID = (col("stay_id").cast(int) - FIRST_STAY_ID) * 1000 + ROW_IN_STAY
PROVIDER = pl.format("P{}", col("stay_id").str.tail(5))


def mimic_tables(hospital: Hospital, icd9_before: date | None = None) -> dict[str, pl.DataFrame]:
    """Each table by its path in the download. By default, the hospital's first year is coded in ICD-9."""
    stays = hospital.stays
    switch = icd9_before or date(hospital.years[0] + 1, 1, 1)
    in_icd9 = col("stay_id").is_in(stays.filter(col("discharge_date") < switch)["stay_id"].implode())
    code = {
        "icd_code": pl.when(in_icd9).then("icd9").otherwise("code"),
        "icd_version": pl.when(in_icd9).then(9).otherwise(10),
    }
    return {
        "hosp/patients.csv.gz": _patients(stays),
        "hosp/admissions.csv.gz": _admissions(stays),
        "hosp/services.csv.gz": _services(stays),
        "hosp/diagnoses_icd.csv.gz": hospital.diagnoses.select(**IDS, seq_num=ROW_IN_STAY, **code),
        "hosp/procedures_icd.csv.gz": hospital.procedures.select(
            **IDS, seq_num=ROW_IN_STAY, chartdate=_shifted("date"), **code
        ),
        "hosp/prescriptions.csv.gz": _prescriptions(hospital.prescriptions),
        "hosp/labevents.csv.gz": _labevents(hospital.labs),
        "note/discharge.csv.gz": _discharge(hospital.letters),
    }


def _shifted(day: str) -> pl.Expr:
    return col(day) + pl.duration(days=SHIFT_YEARS // 4 * 1461 - 1)  # Less one: 2100 is no leap year.


def _time(day: str, hour: int) -> pl.Expr:
    minute = col("stay_id").str.tail(2).cast(int) % 60
    return pl.format("{} {}:{}:00", _shifted(day), lit(f"{hour:02}"), minute.cast(pl.String).str.zfill(2))


def _patients(stays: pl.DataFrame) -> pl.DataFrame:
    death = pl.when("died").then(_shifted("discharge_date")).max().over("patient_id")
    year = col("admission_date").dt.year()
    group_start = year - (year - 2008) % 3
    return (
        stays.with_columns(dod=death)
        .filter(col("visit") == 0)
        .select(
            subject_id="patient_id",
            gender="sex",
            anchor_age="age",
            anchor_year=year + SHIFT_YEARS,
            anchor_year_group=pl.format("{} - {}", group_start, group_start + 2),
            dod="dod",
        )
    )


def _admissions(stays: pl.DataFrame) -> pl.DataFrame:
    destination = pl.when("died").then(lit("DIED")).when("hospice").then(lit("HOSPICE")).otherwise(lit("HOME"))
    return stays.select(
        **IDS,
        admittime=_time("admission_date", ADMITTED_HOUR),
        dischtime=_time("discharge_date", DISCHARGED_HOUR),
        deathtime=pl.when("died").then(_time("discharge_date", DISCHARGED_HOUR)),
        admission_type=lit("EW EMER."),
        admit_provider_id=PROVIDER,
        admission_location=lit("EMERGENCY ROOM"),
        discharge_location=destination,
        insurance=pl.when(col("age") >= 65).then(lit("Medicare")).otherwise(lit("Other")),
        language=lit("ENGLISH"),
        marital_status=BLANK,
        race=lit("UNKNOWN"),
        edregtime=_time("admission_date", ADMITTED_HOUR - 3),
        edouttime=_time("admission_date", ADMITTED_HOUR),
        hospital_expire_flag=col("died").cast(int),
    )


def _services(stays: pl.DataFrame) -> pl.DataFrame:
    """Cardiac surgery takes its patients over from cardiology, so those stays have two rows."""
    service = col("department").replace_strict({name: department.service for name, department in DEPARTMENTS.items()})
    moved = service == "CSURG"
    first = stays.select(
        **IDS,
        transfertime=_time("admission_date", ADMITTED_HOUR),
        prev_service=BLANK,
        curr_service=pl.when(moved).then(lit("CMED")).otherwise(service),
    )
    second = stays.filter(moved).select(
        **IDS, transfertime=_time("admission_date", ADMITTED_HOUR + 4), prev_service=lit("CMED"), curr_service=service
    )
    return pl.concat([first, second]).sort("hadm_id", "transfertime")


def _prescriptions(orders: pl.DataFrame) -> pl.DataFrame:
    return orders.select(
        **IDS,
        pharmacy_id=ROW_ID,
        poe_id=pl.format("{}-{}", "patient_id", ROW_IN_STAY),
        poe_seq=ROW_IN_STAY,
        order_provider_id=PROVIDER,
        starttime=_time("date", 10),
        stoptime=_time("date", 22),
        drug_type=lit("MAIN"),
        drug="drug",
        formulary_drug_cd=col("drug").str.head(4).str.to_uppercase() + col("dose"),
        gsn=lit("000000"),
        ndc=lit("00000000000"),
        prod_strength=pl.format("{} {}", "dose", "unit"),
        form_rx=BLANK,
        dose_val_rx="dose",
        dose_unit_rx="unit",
        form_val_disp=1,
        form_unit_disp=pl.when(col("route") == "PO").then(lit("TAB")).otherwise(lit("VIAL")),
        doses_per_24_hrs=1,
        route="route",
    )


def _labevents(labs: pl.DataFrame) -> pl.DataFrame:
    usual = col("itemid").replace_strict(LAB_TESTS["itemid"], LAB_TESTS["usual"])
    lowest, highest = (usual * 0.92).round(1), (usual * 1.08).round(1)
    return labs.with_columns(row_id=ROW_ID).select(
        labevent_id="row_id",
        subject_id="patient_id",
        # MIMIC leaves many results without their stay, to be found by patient and time.
        hadm_id=pl.when(col("row_id") % 7 != 0).then("stay_id"),
        specimen_id=col("row_id") // 10,
        itemid="itemid",
        order_provider_id=BLANK,
        charttime=_time("date", 9),
        storetime=_time("date", 11),
        value="value",
        valuenum="value",
        valueuom=pl.when(col("unit") != "ratio").then("unit"),
        ref_range_lower=lowest,
        ref_range_upper=highest,
        flag=pl.when(~col("value").is_between(lowest, highest)).then(lit("abnormal")),
        priority=lit("ROUTINE"),
        comments=BLANK,
    )


def _discharge(letters: pl.DataFrame) -> pl.DataFrame:
    note_type = pl.when(col("kind") == "addendum").then(lit("AD")).otherwise(lit("DS"))
    note_seq = pl.int_range(1, pl.len() + 1).over("patient_id")
    return letters.select(
        note_id=pl.format("{}-{}-{}", "patient_id", note_type, note_seq),
        **IDS,
        note_type=note_type,
        note_seq=note_seq,
        charttime=pl.format("{} 00:00:00", _shifted("date")),
        storetime=_time("date", DISCHARGED_HOUR + 2),
        text="text",
    )
