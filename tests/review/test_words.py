import re
from pathlib import Path

import pytest

import jobs.review
from etl.mart.steps import all_steps
from etl.validation.questions import AUDIT_CHOICES, AUDIT_TICKS, DECIDED
from jobs.review.words import words_in


def shape(text):
    if isinstance(text, dict):
        return {key: shape(each) for key, each in text.items()}
    return [shape(each) for each in text] if isinstance(text, list) else sorted(re.findall(r"{\w*}", text))


@pytest.mark.parametrize("language", ["nl", "fr"])
def test_each_language_has_the_same_words_and_blanks(language):
    assert shape(words_in(language).text) == shape(words_in("en").text)


def test_all_that_the_page_says_has_words():
    text = words_in("en").text
    files = [path for path in Path(jobs.review.__file__).parent.rglob("*") if path.suffix in (".py", ".html")]
    code = " ".join(path.read_text(encoding="utf-8") for path in files)
    assert set(re.findall(r'(?:\bt\.|say\(")(\w+)', code)) <= text.keys()
    assert (DECIDED | AUDIT_CHOICES | AUDIT_TICKS).keys() == text["questions"].keys()
    reasons = re.findall(r"review_reason\(\d+, '(\w+)'", all_steps()["review_reasons"].query)
    assert set(reasons) - text["reasons"].keys() == {"codes_disagree"}


def test_the_browsers_language_is_spoken_until_another_is_chosen(reviewer):
    french = {"Accept-Language": "fr-BE,de;q=0.5"}
    assert "Séjours à relire" in reviewer.client.get("/", headers=french).text
    assert "Opname gap0" in reviewer.get("/language/nl", next="/stay?source=ward&id=gap0").text
    assert "Na te kijken" in reviewer.client.get("/", headers=french).text
