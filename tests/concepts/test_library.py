import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from etl.concepts.checks import read_toml
from etl.concepts.library import FILE, FOLDER, load_library
from etl.concepts.tables import drug_table
from etl.errors import UserError
from etl.text.reader import read_notes
from etl.text.rules import load_rules
from etl.text.version import LANGUAGES, reader_version
from tests.support import published, write_rows

FILES = sorted(FOLDER.rglob("*.toml"))
EXAMPLE = re.search(r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/concepts.md").read_text("utf-8"), re.S)[1]


def own(folder, concepts, encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "concepts.toml").write_text(concepts, encoding=encoding)
    return folder


def read(rules, *texts):
    return read_notes(pl.DataFrame({"note_id": list(map(str, range(len(texts)))), "text": texts}), rules)


def test_shipped_concepts_are_valid_and_defined_once():
    names = Counter(name for file in FILES for name in read_toml(file, FILE, ""))
    assert [name for name, count in names.items() if count > 1] == []
    assert list(load_library().faults()) == []


def test_a_concept_with_words_in_english_has_them_in_every_language():
    library = load_library()
    read_in = {
        language: {term.concept for term in load_rules(language).also_reading(library.concepts).terms}
        for language in LANGUAGES
    }
    assert {language: read_in["en"] - names for language, names in read_in.items()} == {each: set() for each in read_in}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_documented_example(tmp_path, encoding):
    rules = load_rules("nl", own(tmp_path, EXAMPLE, encoding))
    texts = "Absolute aritmie. Start Huismerk.", "Naar de VKF-kliniek. Echo cor normaal.", "Ziekte van Bürger. Jicht."
    notes, mentions = read(rules, *texts)
    assert notes.select("af", "anticoagulant_drug", "vascular_disease").rows() == [
        (True, "apixaban", False),
        (False, None, False),
        (False, None, True),
    ]
    assert {"buerger", "gout"} <= set(mentions["concept"])
    assert "huismerk" in drug_table(rules.library).filter(drug="apixaban")["names"].item().split("|")


def test_an_own_code_gives_a_point(afqi, home, tmp_path):
    own(home / "rules", EXAMPLE)
    stay = {"patient_id": "1", "stay_id": "1", "discharge_date": "2024-03-01"}
    letters = write_rows(tmp_path / "letters.csv", [stay | {"age": 50, "sex": "M", "text": "VKF."}])
    codes = write_rows(tmp_path / "codes.csv", [stay | {"date": "2024-03-01", "code": "I73.1"}])
    afqi("build-cohort", "--source=jessa", f"--input={letters}", f"--diagnoses={codes}")
    afqi("run")
    assert published(home, "scores")["computed_score"].to_list() == [1]


def test_words_change_the_readers_version_and_codes_do_not(tmp_path):
    shipped = reader_version("nl")
    assert reader_version("nl", own(tmp_path, 'stroke.icd10 = "I67.8"')) == shipped
    assert reader_version("nl", own(tmp_path, 'af.nl = "wiebel"')) != shipped


def test_a_child_counts_for_each_parent():
    mentions = read(load_rules("en"), "HOCM. NSTEMI.").mentions
    assert set(mentions.select("concept", "start").rows()) == {
        *((name, 0) for name in ("hypertrophic_cardiomyopathy", "heart_failure", "cardiomyopathy", "other_indication")),
        *((name, 6) for name in ("vascular_disease", "coronary_event")),
    }


@pytest.mark.parametrize(
    ("concepts", "message"),
    [
        ("[af\n", "not valid TOML"),
        ('AF.words = "x"', "'AF' is no name for a concept"),
        ('af.phrases = "x"', "af phrases: unknown key"),
        ('af.nl = ["a|b"]', "outside brackets"),
        ('af.not_followed_by = "a|"', "can be empty"),
        ('af.followed_by = "a"', "need `words`"),
        ('x.icd10 = "I20-I25"', "a range must be written out"),
        ('x.parent = "strok"', "x: no concept `strok`"),
        ('stroke.parent = "acute_stroke"', "its own ancestor"),
    ],
)
def test_a_faulty_concept_is_named(tmp_path, concepts, message):
    with pytest.raises(UserError, match=f"concepts.toml.*{message}"):
        load_library(own(tmp_path, concepts))
