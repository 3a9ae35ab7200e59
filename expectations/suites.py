"""What afqi expects of the loaded tables and of its own results. A check blocks the night, or warns."""

from typing import Any

from expectations.runner import Check

BLOCK, WARN = True, False
LARGEST_FALL = 0.1
LARGEST_FALL_IN_NEW_LETTERS = 0.8  # Weekends are quiet too.
LARGEST_PREVALENCE_JUMP = 0.15
CODE_FORMAT = r"^(?:9:(?:\d{3,5}|V\d{2,4}|E\d{3,4})|10:[A-Z]\d[0-9A-Z]{1,5})$"
ACCEPT = "If the change is real, run once with --accept-volume."
OUR_FAULT = "This is a fault in afqi: please report it."


def between(column: str, low: float | None, high: float | None, mostly: float = 1) -> tuple[str, dict[str, Any]]:
    return "ExpectColumnValuesToBeBetween", {"column": column, "min_value": low, "max_value": high, "mostly": mostly}


def always(column: str, value: object = True, mostly: float = 1) -> tuple[str, dict[str, Any]]:
    return "ExpectColumnValuesToBeInSet", {"column": column, "value_set": [value], "mostly": mostly}


def unique(column: str) -> tuple[str, dict[str, Any]]:
    return "ExpectColumnValuesToBeUnique", {"column": column}


def matches(column: str, pattern: str, mostly: float = 1) -> tuple[str, dict[str, Any]]:
    return "ExpectColumnValuesToMatchRegex", {"column": column, "regex": pattern, "mostly": mostly}


def at_most(column: str, limit: str) -> tuple[str, dict[str, Any]]:
    return "ExpectColumnPairValuesAToBeGreaterThanB", {"column_A": limit, "column_B": column, "or_equal": True}


def no_fall(unit: str) -> Check:
    fault = f"the number of {unit} fell by {{observed:.0%}}. Check that the export is whole. {ACCEPT}"
    return Check(f"{unit}_volume", "volume", BLOCK, fault, *between(f"{unit}_fall", None, LARGEST_FALL))


# fmt: off
LOADED = (
    Check("stay_has_id", "stays", BLOCK, "a stay has no id. Fill it in.", *always("has_id")),
    Check("stay_id_unique", "stays", BLOCK, "a stay, or its patient, is listed twice. Remove the repeat.",
          *unique("stay_key")),
    Check("stay_has_one_patient", "stays", BLOCK,
          "a stay belongs to two patients, or to one who is not in the patients table. Correct the ids.",
          *always("patient_count", 1)),
    Check("age_in_range", "stays", WARN, "an age is not 0 to 120, and counts as unknown.", *between("age", 0, 120)),
    Check("ages_mostly_in_range", "stays", BLOCK, "ages are not from 0 to 120. Check the age and birth date columns.",
          *between("age", 0, 120, mostly=0.5)),
    Check("discharge_after_admission", "stays", WARN, "a stay ends before it begins.",
          *between("days_in_hospital", 0, None)),
    Check("discharge_date_in_range", "stays", WARN, "a discharge date is in the future, or over 50 years ago.",
          *between("days_from_today", -50 * 365, 1)),
    Check("note_id_unique", "notes", BLOCK, "one note_id is on rows that differ. Give each letter an id of its own.",
          *always("conflicting", False)),
    Check("note_has_stay", "notes", WARN,
          "a letter's stay is not among the stays, or a consultation has no patient: it is left out. Check that the "
          "ids are written alike.", *always("has_stay")),
    Check("letter_readable", "notes", WARN, "a letter cannot be read ({unreadable}), and counts as missing.",
          *always("is_readable")),
    Check("version_order_known", "notes", WARN,
          "another version of this letter was passed over, and neither has a later version, status or date. A file "
          "that is sent again is old; otherwise the last to arrive counts. Export a version column.",
          *always("order_known")),
    Check("corrections_known", "notes", WARN,
          "without a note_id, afqi cannot tell whether this letter corrects an earlier one. Export a note_id.",
          *always("corrections_known")),
    Check("status_known", "notes", WARN,
          "a letter's status is unknown, and counts as final. Name it in afqi.toml, in note_statuses under "
          "[sources.{source}].", *always("status_known")),
    Check("files_used", "files", WARN,
          "{count:,} files of this type were not used. Unpack an archive; link documents through a `file` column; "
          "move other files away.", *always("is_used")),
    Check("procedure_format", "procedures", WARN,
          "a procedure code is not ICD-10-PCS or ICD-9-CM, and counts for nothing.",
          *always("is_icd")),
    Check("code_format", "codes", WARN, "a diagnosis code is not an ICD code.", *matches("code", CODE_FORMAT)),
    Check("codes_mostly_valid", "codes", BLOCK, "most diagnosis codes are not ICD codes. Check the column.",
          *matches("code", CODE_FORMAT, mostly=0.5)),
    Check("coded_patients_known", "long_tables", WARN,
          "{unknown_rows:,} of its {rows_in_all:,} rows name a stay or patient that is not among the stays, and are "
          "not used. Check that the ids are written alike.", *always("unknown_rows", 0)),
    Check("rows_fall_in_stays", "long_tables", WARN,
          "{rows_outside:,} of its {rows_in_all:,} rows have a date that falls in no stay. If that is the day of "
          "coding or billing, export the stay_id.", *always("falls_in_stays")),
    Check("rows_recognised", "tables_read", WARN,
          "no row of this table could be used. `afqi build-cohort` lists its commonest names.", *always("is_used")),
    Check("lab_values_readable", "labs", WARN,
          "a result has an unknown or unclear unit, or an impossible value, and counts as unknown.",
          *always("has_values")),
    Check("columns_kept", "columns", BLOCK,
          "the last export filled this column, and this one does not. If its header changed, name it under "
          f"[sources.{{source}}.columns] in afqi.toml. {ACCEPT}", *always("kept")),
    Check("letters_removed", "volume", BLOCK,
          "this load would remove {observed:.0%} of the letters of the source or of a file. If the feed sends only new "
          f"letters, set mirror = false under [sources.{{source}}] in afqi.toml, and never reuse a note_id. {ACCEPT}",
          *between("share_removed", None, LARGEST_FALL)),
    Check("table_volume", "tables", BLOCK,
          "{left:,} are left of the {before:,} rows that afqi used. Check that the export is whole. "
          f"{ACCEPT}", *always("is_whole")),
    no_fall("stays"),
    no_fall("notes"),
    no_fall("diagnoses"),
    Check("new_letters_volume", "volume", WARN,
          "this load adds {observed:.0%} fewer letters than usual. Check that the export is whole.",
          *between("new_letters_fall", None, LARGEST_FALL_IN_NEW_LETTERS)),
)

RESULTS = (
    Check("text_not_empty", "readings", WARN, "a letter is empty or only a headline, and is set aside.",
          *always("has_text")),
    Check("texts_mostly_not_empty", "readings", BLOCK, "nearly all letters are empty. Check the text column.",
          *always("has_text", mostly=0.1)),
    Check("text_within_limit", "readings", WARN, "a letter is too long to be one letter, and is set aside.",
          *always("within_limit")),
    Check("text_in_known_language", "readings", WARN, "a letter is in a language without rules, and is set aside.",
          *always("known_language")),
    Check("af_stay_unique", "scores", BLOCK, f"a stay has two rows. {OUR_FAULT}", *unique("stay_key")),
    Check("stated_score_in_range", "scores", BLOCK, f"a score is not 0 to 9. {OUR_FAULT}", *between("score_max", 0, 9)),
    Check("computed_score_in_range", "scores", BLOCK, f"a score is not 0 to 9. {OUR_FAULT}",
          *between("computed_score", 0, 9)),
    Check("numerator_within_denominator", "qi_proportions", BLOCK, f"a numerator is too large. {OUR_FAULT}",
          *at_most("numerator", "denominator")),
    Check("proportion_within_interval", "qi_proportions", BLOCK, f"an interval is wrong. {OUR_FAULT}",
          *always("in_interval")),
    Check("af_prevalence_steady", "prevalence", WARN,
          "the share of stays with AF moved by {observed:+.0%}. Check the export's filter, its codes, and the rules.",
          *between("jump", -LARGEST_PREVALENCE_JUMP, LARGEST_PREVALENCE_JUMP)),
)
# fmt: on
