ODD = "a/b?&<i>"


def test_only_a_coder_takes_a_stay_off_the_coding_queue(reviewer, hospital):
    waiting = reviewer.queue("codes")
    assert "I48.0" in reviewer.get("/queue", queue="codes").text
    reviewer.decide("uncoded", "af", "true")
    reviewer.decide("unsupported", "coding", "change")
    reviewer.decide("conflict", "coding", "keep")
    for _ in range(2):
        assert reviewer.queue("codes") == [stay for stay in waiting if stay not in ("unsupported", "conflict")]
        assert reviewer.listed("/list/coding") == ["unsupported", "conflict"]
        hospital.run()
    assert "unsupported" in hospital.published("coding_audit")["stay_id"]


def test_no_key_confirms_af_that_only_the_codes_show(reviewer):
    for stay, can_confirm in (("unsupported", False), ("uncoded", True)):
        page = reviewer.get("/find", id=stay).text
        assert ("Confirm" in page[page.index('data-field="af"') : page.index('data-field="af_type"')]) == can_confirm


def test_a_coders_decision_holds_for_the_codes_that_she_saw(reviewer, hospital):
    for stay in ("uncoded", "conflict"):
        reviewer.decide(stay, "coding", "change")
    hospital.stays["uncoded"] = ("Neurology", "I48.91", hospital.stays["uncoded"][2])
    reviewer.decide("conflict", "af_type", "paroxysmal")
    assert reviewer.listed("/list/coding") == ["uncoded"]
    hospital.run()
    assert reviewer.listed("/list/coding") == []
    assert reviewer.queue("codes") == [ODD, "conflict", "unsupported"]


def test_a_download_follows_the_filter_and_keeps_text_as_text(reviewer):
    for stay in (ODD, "unsupported"):
        reviewer.decide(stay, "coding", "change")
    columns = "Stay", "Department", "Present code", "Suggested code", "Decision"
    assert reviewer.download("coding").select(columns).rows() == [
        (ODD, "=1+<b>", "No AF code", "I48.91", "Change"),
        ("unsupported", "Neurology", "I48.0", "No AF code", "Change"),
    ]
    assert reviewer.download("coding", department="Neurology")["Stay"].to_list() == ["unsupported"]


def test_confirmed_gaps_are_listed_by_patient_until_they_close(reviewer, hospital):
    for stay, treated in (("gap0", "false"), ("gap1", "true"), ("gap2", "false")):
        reviewer.decide(stay, "anticoagulant", treated)
    reviewer.decide("low", "gap_dose_too_low", "true")
    assert reviewer.download("care_gaps")["Patient"].to_list() == ["p-gap0", "p-gap2", "p-low"]
    reviewer.decide("gap2", "died", "true")
    hospital.run()
    assert reviewer.listed("/list/care_gaps") == ["gap0", "low"]
    assert sorted(hospital.published("care_gaps", reviewed=True)["stay_id"]) == ["gap0", "low"]


def test_a_dismissed_gap_can_still_be_undone_after_the_run(reviewer, hospital):
    reviewer.decide("low", "gap_dose_too_low", "false")
    hospital.run()
    assert "low" not in reviewer.queue("gaps") + reviewer.listed("/list/care_gaps")
    assert "decision=1" in reviewer.get("/find", id="low").text


def test_a_reviewer_sees_her_own_answers_and_which_were_replaced(sign_in, hospital):
    first, second = sign_in("First"), sign_in("Second")
    for stay in ("gap0", "gap1"):
        first.decide(stay, "anticoagulant", "true")
    second.decide("gap0", "anticoagulant", "false")
    states = first.download("decisions").select("Stay", "State").rows()
    assert states == [("gap1", ""), ("gap0", "replaced by a colleague")]
    hospital.afqi("review", "audit", "--size", 3)
    first.submit("/audit/1", "/audit/1", af="true", anticoagulant="true")
    second.submit("/audit/2", "/audit/2", skip="")
    assert (first.listed("/list/audit_answers"), second.listed("/list/audit_answers")) == (["1"], ["2"])
