"""The code lists, by kind: each line has ICD-10-CM, WHO ICD-10 and ICD-9 codes where they differ."""

import re

import pytest

from etl.concepts.library import load_library
from etl.concepts.tables import code_table

CODES = code_table(load_library())

# A concept, the ICD version, codes that count and look-alikes that do not.
DIAGNOSES = [
    ("af", 10, "I48.0 I48.21 I48.9 I48.92", "I49.01 I47.1"),
    ("af", 9, "427.31 427.32", "427.41"),
    ("af_permanent", 10, "I48.21", "I48.2 I48.20"),
    ("heart_failure", 10, "I50.32 I50.0 I11.0 I42.1 I25.5", "I11.9 I51.7"),
    ("heart_failure", 9, "428.0 402.91 404.93 425.11", "402.90 404.92"),
    ("hypertension", 10, "I10 I12.9 I16.0 I67.4", "I27.20 K76.6 R03.0 O13.3"),
    ("hypertension", 9, "401.9 403.90", "416.0 572.3 796.2"),
    ("diabetes", 10, "E11.9 E14.9 O24.113", "O24.410 O24.4 R73.03 E23.2 Z86.32 Z83.3"),
    ("diabetes", 9, "250.00 357.2", "648.83 253.5 V18.0"),
    ("stroke", 10, "I63.9 I64 G45.9 I69.354 I69.4 Z86.73 I74.3", "I61.9 I69.1 G45.4 I65.21 I26.99 Z82.3 H34.8"),
    ("stroke", 9, "434.91 433.11 435.9 V12.54 444.22", "433.10 431 362.35 V17.1"),
    ("acute_stroke", 10, "I63.40 I64 G45.9", "I69.354 I69.4 Z86.73"),
    ("acute_stroke", 9, "434.11 435.9", "438.20 V12.54"),
    (
        "vascular_disease",
        10,
        "I21.4 I25.2 I25.9 I25.8 I25.0 I70.0 E11.51 E11.5 I79.2 Z95.1",
        "I25.3 I73.00 E11.65 Z82.49",
    ),
    ("vascular_disease", 9, "410.71 412 411.1 414.8 414.9 250.70 443.9", "414.10 443.0 250.60 V17.3"),
    ("coronary_event", 10, "I21.4 I20.0", "I25.2 I25.10 Z95.5"),
    ("coronary_event", 9, "410.71 411.1", "412 410.72 V45.82"),
    ("major_bleeding", 10, "I61.9 K92.2 K25.4 K57.31 I85.01", "K25.9 K57.30 I85.00 I69.1"),
    ("major_bleeding", 9, "431 578.9 562.12", "562.10 531.90"),
    ("prosthetic_valve", 10, "Z95.2", "Z95.3 Z95.818"),
    ("cardiac_amyloidosis", 10, "E85.82 I43.1", "E85.4 I68.0"),
    ("other_indication", 10, "I26.99 Z86.711 D68.51 Z95.2 I42.1", "Z79.01 Z86.73"),
]
PROCEDURES = [
    ("appendage_closure", 10, "02L73DK", "02L70CK 02L74CK"),
    ("appendage_closure", 9, "37.90", "37.36"),
    ("surgical_appendage_closure", 10, "02L70CK 02B70ZK", "02L73DK"),
    ("cardiac_surgery", 10, "02100Z9 02RF08Z", "02RF38Z 027034Z"),
    ("coronary_event", 9, "00.66 36.07", "36.15"),
]


@pytest.mark.parametrize(
    ("kind", "concept", "version", "counted", "others"),
    [*(("diagnosis", *case) for case in DIAGNOSES), *(("procedure", *case) for case in PROCEDURES)],
)
def test_codes(kind, concept, version, counted, others):
    prefixes = CODES.filter(kind=kind, concept=concept, icd_version=version)["prefix"]
    pattern = "|".join(prefixes).replace("_", ".")
    found = [code for code in f"{counted} {others}".split() if re.match(pattern, code.replace(".", ""))]
    assert found == counted.split()
