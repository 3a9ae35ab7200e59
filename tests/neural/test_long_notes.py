import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.neural.long_notes import from_priority_section, passages, segments, whole_words
from models.options import Options

SCORE = Options("score", "en")


def test_the_published_ways_to_fit_510_tokens():
    assert segments(1000, 510, "head") == [list(range(510))]
    assert segments(1000, 510, "tail") == [list(range(490, 1000))]
    assert segments(1000, 510, "head-tail") == [[*range(128), *range(618, 1000)]]
    assert segments(300, 510, "head-tail") == [list(range(300))]


@given(st.integers(0, 3000), st.integers(6, 510), st.sampled_from(["segments", "mentions"]))
def test_segments_lose_no_token(tokens, room, strategy):
    parts = segments(tokens, room, strategy)
    assert [position for part in parts for position in part] == list(range(tokens))
    assert all(0 < len(part) <= room for part in parts)


@pytest.mark.parametrize(
    ("language", "text", "start"),
    [
        ("nl", "Brief\nMEDISCHE ANTECEDENTEN\nVKF\nBESLUIT EN BESPREKING\nCHADSVASc 3", "BESLUIT EN"),
        ("nl", "Brief\r\nMedische antecedenten\r\nVKF. Het besluit volgt.", "Medische"),
        ("nl", "Echo\nConclusie: goede LV\nBESLUIT EN BESPREKING\nVKF\nConclusie: ontslag", "BESLUIT EN"),
        ("nl", "Echo\nConclusie: goede LV\nBesluit\nVKF", "Besluit"),
        ("nl", "Brief zonder kopjes", "Brief"),
        ("en", "HISTORY:, Palpitations.,ASSESSMENT AND PLAN:, AF.", "ASSESSMENT"),
        ("es", "Varón.\nAntecedentes personales: HTA\nEvolución clínica\nBien", "Evolución"),
    ],
)
def test_section_priority_is_conclusion_then_history_then_start(language, text, start):
    assert from_priority_section(text, language).startswith(start)


@pytest.mark.parametrize(
    "spelling",
    ["CHA 2Ds2- VASc van 2", "Chas Vasc 4/9", "CHA2DSV2VASc = 0", "CHADSVasc (4/9)", "CHA₂DS₂-VASc 3", "CAHDS-vasc 5"],
)
def test_a_score_that_the_rules_missed_still_gets_a_window(spelling, as_examples, filler):
    [passage] = passages(as_examples([f"{filler(3000, 1)} é😀 {spelling}. {filler(3000, 2)}"]), SCORE)
    assert spelling in passage
    assert len(passage) < 160


def test_a_note_without_anything_like_a_score_has_no_passage(as_examples):
    texts = ["Norvasc 5 mg for cardiovascular risk.", "Rama derecha 2 mm, fecha 2020.", "Peripheral vasc. disease", ""]
    assert passages(as_examples(texts), SCORE) == [""] * 4


def test_windows_keep_each_mention_and_its_section(as_examples, filler):
    text = f"old AF {filler(500, 1)} stroke {filler(500, 2)} no AF and no flutter"
    mentions = [
        {"concept": "af", "start": 4, "end": 6, "section": "history"},
        {"concept": "stroke", "start": text.index("stroke"), "end": text.index("stroke") + 6, "section": "history"},
        {"concept": "af", "start": text.rindex("AF"), "end": text.rindex("AF") + 2, "section": "conclusion"},
        {"concept": "af", "start": len(text) - 7, "end": len(text), "section": "conclusion"},
    ]
    examples = as_examples([text, "Nothing found here."], [mentions, []])
    windowed, unmentioned = passages(examples, Options("af", "en"))
    assert windowed.startswith("[history] old AF")
    assert windowed.endswith("no AF and no flutter")
    assert (windowed.count("[conclusion]"), windowed.count("flutter"), windowed.count("stroke")) == (1, 1, 0)
    assert unmentioned == ""
    assert passages(examples, Options("a_task_without_rules", "en"))[0] == text


def test_a_window_never_cuts_a_number():
    assert whole_words("for 14 days at 25 mg", 5, 16) == "14 days at 25"
