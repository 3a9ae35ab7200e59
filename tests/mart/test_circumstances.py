"""Why a patient was admitted, after which drug, and how long after a coronary event."""

import polars as pl
import pytest

from etl.mart.circumstances import circumstances
from etl.text.reader import read_notes
from etl.text.rules import load_rules

FAILED = {"admitted_for_af": "true", "antiarrhythmic_before": "true"}
CASES = {
    "Admitted with recurrent AF despite flecainide.": FAILED,
    "Admitted for AF, and started on amiodarone.": {"admitted_for_af": "true"},
    "Chief Complaint:\natrial fibrillation\n\nMedications on Admission:\n1. sotalol 80 mg BID": FAILED,
    "Past Medical History:\natrial fibrillation": {},
    "Sotalol was stopped. Referred for ablation.": {"antiarrhythmic_before": "true", "ablation_offered": "true"},
    "She declined ablation.": {"ablation_declined": "true"},
    "No ablation planned.": {},
    "NSTEMI in 2015.": {"coronary_event_on": "2015-12-31"},
    "Admitted with an NSTEMI.": {"coronary_event_days_ago": "0"},
    "NSTEMI 10 days ago, after a STEMI two years ago.": {"coronary_event_days_ago": "10"},
    "Past Medical History:\nNSTEMI": {},
}


@pytest.fixture(scope="module")
def found():
    texts = pl.DataFrame({"note_id": list(CASES), "text": list(CASES)})
    return circumstances(read_notes(texts, load_rules("en")), texts)


@pytest.mark.parametrize("text", CASES)
def test_circumstances(found, text):
    assert dict(found.filter(note_id=text).select("finding", "value").rows()) == CASES[text]
