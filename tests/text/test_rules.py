import polars as pl
import pytest

from etl.errors import UserError
from etl.text.reader import read_notes
from etl.text.rule_file import read_rule_file
from etl.text.rules import Term, lab_tests, listed, load_rules
from etl.text.version import LANGUAGES, reader_version, rule_files

OWN_RULES = """
[[terms]]
concept = "af"
phrases = ["absolute (aritmie|arrhythmie)"]

[[terms]]
concept = "weight"
phrases = ["gewicht"]
number = '(\\d+) ?kg'

[[unless]]
concepts = ["af"]
followed_by = ["folder"]

[cues]
negation = ["nul komma nul"]

[headings]
discharge_drugs = ["meegegeven"]
"""


def read(rules, *texts):
    return read_notes(pl.DataFrame({"note_id": list(map(str, range(len(texts)))), "text": texts}), rules)


def own(folder, rules, encoding="utf-8"):
    (folder / "nl.toml").write_text(rules, encoding=encoding)
    return load_rules("nl", folder)


@pytest.mark.parametrize("language", LANGUAGES)
def test_shipped_patterns_are_valid(language):
    assert all(read_rule_file(file).model_fields_set for file in rule_files(language))


def test_every_lab_test_has_its_canonical_unit_first():
    first = {unit["test"]: (unit["unit"], unit["factor"]) for unit in reversed(listed("lab_units"))}
    assert first == {lab["test"]: (lab["unit"], "1") for lab in listed("labs")}
    assert len(first) == len(lab_tests())


def test_a_hospital_adds_terms_cues_and_headings(tmp_path):
    texts = "Absolute aritmie. Gewicht: 80 kg", "Nul komma nul VKF", "VKF-folder", "Sintrom\n\nMeegegeven:\nAsaflow"
    notes, mentions = read(own(tmp_path, OWN_RULES, "utf-8-sig"), *texts)
    assert notes["af"].to_list() == [True, False, False, False]
    assert not notes["anticoagulant"][3]
    assert mentions.filter(concept="weight")["number"].to_list() == [80]
    shipped = read(load_rules("nl"), *texts).notes
    assert (shipped["af"].to_list(), shipped["anticoagulant"][3]) == ([False, True, True, False], True)


def test_a_new_concept_hides_no_other():
    rules = load_rules("en").extended([Term(concept="eye", phrases=["diabetic retinopathy", "stroke of luck"])])
    mentions = read(rules, "No diabetic retinopathy").mentions
    assert set(mentions.select("concept", "presence").rows()) == {("eye", "absent"), ("diabetes", "absent")}


def test_thousands_of_own_terms_load():
    words = [f"ziekte{number} type{number % 7}" for number in range(5000)]
    mentions = read(load_rules("nl").extended([Term(concept="rare", phrases=words)]), f"Geen {words[4321]}").mentions
    assert mentions.select("concept", "presence").rows() == [("rare", "absent")]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("[cues\n", "line 1"),
        ('[cue]\nnegation = ["x"]', "cue: unknown key"),
        ('[cues]\nnegative = ["x"]', "cues negative: Input should be 'negation'"),
        ('[cues]\nnegation = "x"', "cues negation: Input should be a valid list"),
        ('[[terms]]\nphrases = ["x"]', "terms 1 concept: Field required"),
        ('[[terms]]\nconcept = "af"\nphrases = ["a|b"]', r"terms 1 phrases 1: 'a\|b' has a \| outside brackets"),
        ('[[terms]]\nconcept = "af"\nphrases = ["(a|)"]', "can be empty"),
        ('[[terms]]\nconcept = "af"\nphrases = ["+"]', "needs a word"),
        ('[[terms]]\nconcept = "x"\nphrases = ["x"]\nnumber = "[0-9]"', "needs brackets"),
        ('[[terms]]\nconcept = "x"\nphrases = ["x"]\nfollowed_by = ["(?!a)"]', "look-around"),
        ('[[unless]]\nconcepts = ["af"]\nfollowed_by = ["folder|"]', r"stray \|"),
        ('[[unless]]\nconcepts = ["af"]\npreceded_by = ["(?:poli||folder)"]', r"stray \|"),
        (f'[cues]\nnegation = ["x{"(a|b)" * 40}"]', "over 5000 wordings"),
        ('[[terms]]\nconcept = "warfarin"\nphrases = ["x"]\nvalue = 3', "value: Input should be a valid string"),
        ('[[terms]]\nconcept = "AF"\nphrases = ["x"]', "'AF' is no name for a concept"),
        ('[[unless]]\nconcepts = ["vkf"]\ninside = ["x"]', "no term has the concept 'vkf'"),
    ],
)
def test_a_faulty_rule_is_named(tmp_path, rules, message):
    with pytest.raises(UserError, match=f"nl.toml.*{message}"):
        own(tmp_path, rules)


def test_choices_that_give_one_wording_take_no_time(tmp_path):
    rules = own(tmp_path, f'[[terms]]\nconcept = "af"\nphrases = ["x{"(|)" * 40}"]')
    assert read(rules, "Bekend met x.").notes["af"].item()


def test_an_own_brand_counts_as_its_class(tmp_path):
    rules = own(tmp_path, '[[terms]]\nconcept = "doac"\nphrases = ["huismerk"]')
    assert read(rules, "Start huismerk.", "Huismerk gestopt.").notes["anticoagulant"].to_list() == [True, False]


def test_the_version_follows_the_rules(tmp_path):
    shipped = reader_version("nl")
    assert reader_version("nl", tmp_path / "missing") == shipped != reader_version("en")
    own(tmp_path, OWN_RULES)
    assert (extended := reader_version("nl", tmp_path)) != shipped
    own(tmp_path, f"# Asked for by the ward.\n{OWN_RULES}")
    assert reader_version("nl", tmp_path) == extended
    assert reader_version("en", tmp_path) != reader_version("en")  # An English source may hold a Dutch letter.


def test_a_spelling_that_a_phrase_holds_still_counts_for_its_word(tmp_path):
    rules = own(
        tmp_path,
        """
        terms = [{ concept = "eye_pressure", phrases = ["hypertentie oculair"] }]
        cues = { past = ["zondr datum"] }
        """,
    )
    reading = read(rules, "Gekend met hypertentie.", "Hypertentie oculair.", "Opname zondr diabetes.")
    assert reading.mentions.filter(note_id="0")["concept"].to_list() == ["hypertension"]
    assert "eye_pressure" in reading.mentions.filter(note_id="1")["concept"]
    assert reading.mentions.filter(note_id="2")["presence"].to_list() == ["absent"]


def test_a_loose_own_spelling_takes_no_shipped_word(tmp_path):
    rules = own(tmp_path, "spellings = { vkf = 'v[a-z]f|van' }")
    assert read(rules, "Gekend met vxf.", "Last van hoest.").notes["af"].to_list() == [True, False]
