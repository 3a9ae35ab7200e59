from etl.store.snapshot import Snapshot
from jobs.review.findings import findings_of
from jobs.review.night import Night
from tests.review.conftest import LONG


def test_what_was_not_read_is_unknown_and_the_page_still_marks_the_letter(hospital, reviewer):
    hospital.stays["skimmed"] = ("Neurology", "", f"Known diabetes. She was seen on the ward each day.\n{LONG}")
    hospital.run()
    night = Night.read(Snapshot(hospital.workspace), None)
    findings = findings_of(night.stay("ward", "skimmed"), night, [])
    assert [findings[field].machine for field in ("af", "diabetes", "anticoagulant")] == ["false", None, None]
    assert ">diabetes</mark>" in reviewer.get("/stay", source="ward", id="skimmed").text
