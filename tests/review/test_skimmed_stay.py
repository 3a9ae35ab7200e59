from etl.store.snapshot import Snapshot
from jobs.review.findings import findings_of, points_of, values_of
from jobs.review.night import Night
from tests.review.conftest import LONG


def test_what_was_not_read_is_unknown_and_the_page_still_marks_the_letter(hospital, reviewer):
    hospital.stays["skimmed"] = ("Neurology", "I10", f"Known diabetes. She was seen on the ward each day.\n{LONG}")
    hospital.run()
    night = Night.read(Snapshot(hospital.workspace), None)
    findings = findings_of(night.stay("ward", "skimmed"), night, [])
    shown = [findings[field].machine for field in ("af", "hypertension", "diabetes", "anticoagulant")]
    assert shown == ["false", "true", None, None]
    assert points_of([values_of(findings)])[0]["computed_score"] is None
    assert ">diabetes</mark>" in reviewer.get("/stay", source="ward", id="skimmed").text
