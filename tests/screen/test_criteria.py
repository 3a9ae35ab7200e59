from pathlib import Path

import pytest

TODAY = "2020-06-15"


def test_unknown_is_never_false(screen, write_criteria, write_patients):
    criteria = write_criteria("""
        [criteria]
        high = { value = "hba1c", above = 7 }
        not_high = { not = { criterion = "high" } }
        proven = { value = "hba1c", above = 7, needs_proof = true }
        no_af = { not = "af" }
        either = { any = ["af", { criterion = "high" }] }
        both = { all = ["af", { criterion = "high" }] }
        two = { at_least = 2, of = ["af", "hypertension", { criterion = "high" }] }
    """)
    notes = {"a": "Atrial fibrillation.", "b": "Feels well today.", "c": "Hypertension. HbA1c 8%.", "d": ""}
    answers = screen(criteria, "--input", write_patients(notes))
    assert {name: list(each.values()) for name, each in answers.items()} == {
        "high": [None, None, True, None],
        "not_high": [None, None, False, None],
        "proven": [False, False, True, None],
        "no_af": [False, True, True, None],
        "either": [True, None, True, None],
        "both": [None, False, False, None],
        "two": [None, False, True, None],
    }


def test_windows_count_back_from_the_latest_note(screen, write_criteria, write_patients):
    expected = {
        "recent_note": ({"2019-12-15": "Admitted with a stroke.", TODAY: "Feels well."}, True),
        "old_note": ({"2019-12-14": "Admitted with a stroke.", TODAY: "Feels well."}, False),
        "ago_from_its_own_note": ({"2020-02-01": "Stroke three months ago.", TODAY: "Feels well."}, False),
        "dated_history": ({TODAY: "History of stroke in April 2020."}, True),
        "undated_history": ({TODAY: "History of stroke."}, None),
        "history_before_the_window": ({"2015-01-01": "History of stroke.", TODAY: "Feels well."}, False),
        "only_note_undated": ("Stroke three weeks ago.", True),
        "year_in_undated_note": ("Stroke in 2008.", None),
        "several_undated_notes": ({"?": "Admitted with a stroke.", "??": "Feels well."}, None),
    }
    folder = write_patients({name: notes for name, (notes, _) in expected.items()})
    criteria = write_criteria('criteria.new = { concept = "stroke", within = "6 months" }')
    assert screen(criteria, "--input", folder)["new"] == {name: met for name, (_, met) in expected.items()}
    earlier = screen(criteria, "--input", folder, "--as-of", "2020-01-01")["new"]
    assert (earlier["old_note"], earlier["dated_history"], earlier["only_note_undated"]) == (True, None, None)


def test_context_values_and_evidence(screen, write_criteria, write_patients):
    criteria = write_criteria(r"""
        [concepts]
        bmi = { words = "bmi", number = '(\d+)' }
        stroke = { words = "heat stroke" }
        [criteria]
        family = { concept = "diabetes", subject = "other" }
        own = "diabetes"
        redefined = "stroke"
        stopped = { concept = "warfarin", status = "stopped" }
        taken = "anticoagulant"
        obese = { value = "bmi", min = 30 }
        ever_low = { value = "lvef", max = 40 }
        now_low = { value = "lvef", max = 40, latest = true }
        score_3 = { value = "score", min = 3 }
        score_4 = { value = "score", min = 4 }
        woman = { sex = "F" }
    """)
    last = "A 70-year-old woman with a stroke. Her mother had diabetes. Warfarin was stopped. BMI 34. LVEF 55%. "
    notes = {"2019-01-01": "LVEF 30%.", TODAY: last + "CHA2DS2-VASc > 2."}
    answers = {name: each["a"] for name, each in screen(criteria, "--input", write_patients({"a": notes})).items()}
    assert [name for name in answers if answers[name]] == ["family", "stopped", "obese", "ever_low", "score_3", "woman"]
    assert [name for name in answers if answers[name] is None] == ["score_4"]
    start = len(f"Record date: {TODAY}\n\n") + last.index("BMI")
    evidence = {"concept": "bmi", "note_id": "a/2", "start": start, "end": start + 3, "number": 34}
    assert screen.evidence["obese", "a"] == [evidence]


def test_words_of_another_language_tell_nothing(screen, write_patients):
    folder = write_patients({"a": {TODAY: "Man van 80 jaar met voorkamerfibrillatie. Hersenbloeding 3 weken geleden."}})
    assert screen("n2c2", "--input", folder, "--language", "nl")["ENGLISH"] == {"a": None}
    trial = screen("af_trial", "--input", folder, "--language", "nl")
    assert [trial[name]["a"] for name in ("af", "at_risk", "excluded", "eligible")] == [True, True, True, False]


def test_the_example_in_the_docs(screen, write_criteria, write_patients):
    example = (Path(__file__).parents[2] / "docs" / "screening.md").read_text(encoding="utf-8").split("```toml")[1]
    note = (
        "An 80-year-old man with atrial fibrillation and hypertension. Creatinine 1.1. Intracranial hemorrhage {} ago."
    )
    folder = write_patients({"a": {TODAY: note.format("2 years")}, "b": {TODAY: note.format("2 months")}})
    assert screen(write_criteria(example.split("```")[0]), "--input", folder)["eligible"] == {"a": True, "b": False}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(screen, write_criteria, write_patients, encoding):
    criteria = write_criteria('concepts.m.words = "Ménière"\ncriteria.m = "m"\n', encoding=encoding)
    assert screen(criteria, "--input", write_patients({"a": "She has Meniere disease."})) == {"m": {"a": True}}


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('criteria.a = "diabetis"', "criterion a: no concept `diabetis`; perhaps `diabetes`"),
        ('criteria.a = { concept = "af", witin = "1 year" }', "criterion a witin: unknown key; perhaps `within`"),
        ('criteria.a.any = ["af", { concept = "af", within = "soon" }]', "criterion a any 2 within: 'soon' is no"),
        ('criteria.a = { value = "age" }', "criterion a: `value` needs"),
        ('criteria.a = { value = "af", min = 1 }', "criterion a: no value `af`"),
        ('criteria.a = { value = "age", min = 9, max = 1 }', "criterion a: its lower limit"),
        ('criteria.a = { at_least = 3, of = ["af", "stroke"] }', "criterion a: `of` needs `at_least`, from 1 to 2"),
        ('criteria.a = { not = "af", within = "1 year" }', "criterion a: within cannot go with `not`"),
        ('criteria.a = { concept = "af", not = "stroke" }', "criterion a: a test needs exactly one"),
        ('criteria.a = { criterion = "b" }', "criterion a: no criterion `b`"),
        ('criteria.a.not.criterion = "a"', "criterion a: it depends on itself"),
        ('criteria.a = "c"\nconcepts.c.icd10 = "I20-I25"', "concept c icd10 1: 'I20-I25' is no code"),
        ('criteria.a = "c"\nconcepts.c = { words = "x", followed_by = "(" }', "concept c followed_by 1"),
        ("[criteria.a", "not valid TOML"),
        ("", "at least one table"),
    ],
)
def test_a_bad_criteria_file_gets_the_name_and_the_cause(afqi, write_criteria, toml, message):
    assert message in afqi("screen", write_criteria(toml), exit_code=1).output
