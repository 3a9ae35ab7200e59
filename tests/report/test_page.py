import re

import polars as pl
import pytest

from etl.settings import Report
from etl.workspace import Workspace
from expectations.suites import LOADED, RESULTS
from jobs.report.breakdowns import Point
from jobs.report.disclosure import Disclosure
from jobs.report.page import render
from jobs.report.words import Words
from tests.report.hospitals import INDICATORS, some_stays, tables_of
from tests.support import published


def text_of(page):
    return " ".join(re.sub(r"<style.*?</style>|<[^>]+>", " ", page, flags=re.S).split())


def read(home, name="report.html"):
    return (home / "reports" / name).read_text(encoding="utf-8")


def test_the_command_gives_the_runs_page_without_the_warehouse(demo, afqi):
    nightly = read(demo)
    for path in (demo / "warehouse.duckdb", demo / "reports" / "report.html"):
        path.unlink()
    with Workspace(demo).locked():
        assert afqi("report").stdout.strip() == str(demo / "reports" / "report.html")
        afqi("report", "--language", "nl")
    assert read(demo) == nightly
    assert not (demo / "warehouse.duckdb").exists()
    row = published(demo, "headlines").row(0, named=True)
    met, stays = map(Disclosure(5).count, (row["numerator"], row["denominator"]))
    assert f"{met} of {stays} {met / stays:.1%}" in text_of(nightly)
    assert f"{met} van {stays} {met / stays:.1%}".replace(".", ",") in text_of(read(demo, "report.nl.html"))


def test_the_cards_give_the_last_twelve_months_and_their_change(finished_demo):
    assert re.search(r"Last twelve months: January 2024 to December 2024", text_of(read(finished_demo)))
    counts = {("2021-05", True): 20, ("2021-05", False): 30, ("2022-05", True): 30, ("2022-05", False): 10}
    stays = [
        stay
        for (month, met), count in counts.items()
        for stay in some_stays(count, count, month=month, met=met, department="Cardio A")
    ]
    page = text_of(render(tables_of(stays), Report()))
    assert "documented 75.0% +35.0 points, from 40.0% in the twelve months before 30 of 40" in page
    assert "May 2021 to May 2022" in page


def test_the_page_names_no_stay_file_or_row(finished_demo):
    page = read(finished_demo)
    assert published(finished_demo, "data_checks")["detail"].str.contains(r"\.csv.*, row \d").any()
    assert "Some letters are empty" in text_of(page)
    assert not re.search(r"\.csv|row \d", page)
    ids = published(finished_demo, "cohort").select(pl.concat_list("stay_id", "patient_id").explode()).to_series()
    assert not set(re.findall(r"[\w-]{5,}", text_of(page))) & set(ids)


def test_refusals_name_the_cure(afqi, tmp_path):
    assert "Run `afqi run` first" in afqi("report", exit_code=1).stderr
    assert ".html" in afqi("report", "--output", tmp_path / "report.pdf", exit_code=1).stderr


@pytest.mark.parametrize(
    ("size", "language", "min_count"), [(6, "en", 5), (6, "nl", 0), (90, "fr", 5), (400, "en", 40)]
)
def test_a_page_is_written_however_little_can_be_shown(size, language, min_count):
    page = render(tables_of(some_stays(size)), Report(language=language, min_count=min_count))
    assert not re.search(r"\b(None|nan)\b|[{}]", text_of(page))


def validation_section(audited, margin, **corrected):
    measures = [
        {"finding": finding, "measure": measure, "estimate": 0.94}
        | {"cases": 0 if finding == "stroke" and measure in ("sensitivity", "ppv") else 40}
        for finding in ("af", "score_stated", "anticoagulant", "stroke")
        for measure in ("agreement", "sensitivity", "specificity", "ppv")
    ]
    common = {"source": "s", "audited": audited}
    correction = common | {"indicator": "score_documented", "stays_not_covered": 30} | corrected
    tables = tables_of(some_stays(200)) | {
        "validation": pl.DataFrame([row | common | {"ci_low": 0.96 - 2 * margin, "ci_high": 0.96} for row in measures]),
        "qi_corrected": pl.DataFrame([correction]),
    }
    return text_of(re.search(r'<section class="validation">.*?</section>', render(tables, Report()), re.S)[0])


def test_validation_leads_with_a_sentence_and_compares_like_with_like():
    section = validation_section(203, 0.03, machine_proportion=0.57, proportion=0.57, ci_low=0.53, ci_high=0.6)
    assert "about 205 random stays blind. afqi agrees with them on AF in 94% of stays" in section
    assert "That is enough" in section
    assert "embolism 94% (90–96%) few or no cases yet 94% (90–96%) few or no cases yet" in section
    assert "Stroke-risk score documented 0 (−4 to +3)" in section
    assert "arrived after the sample" in section


def test_a_small_audit_is_marked_as_such():
    section = validation_section(15, 0.15, machine_proportion=0.85, proportion=0.4, ci_low=0.1, ci_high=0.9)
    assert "About 120 more letters are needed" in section
    assert "−45* (−75 to +5)" in section


def test_control_limits_are_a_p_charts():
    assert Point(66, 100, centre=0.5).limits == pytest.approx((0.35, 0.65))
    assert [Point(count, 100, centre=0.5).signal for count in (34, 36, 64, 66)] == ["below", None, None, "above"]
    assert Point(9, 10, centre=0.9).limits[1] == 1


def keys(table, prefix=""):
    return {prefix + key for key in table} | {
        deeper for key, value in table.items() if isinstance(value, dict) for deeper in keys(value, f"{prefix}{key}.")
    }


@pytest.mark.parametrize("language", ["nl", "fr"])
def test_each_language_has_words_for_everything(language):
    english, other = Words.of("en", 5).text, Words.of(language, 5).text
    assert set(other.pop("indicators")) == set(INDICATORS["indicator"])
    assert keys(english) == keys(other)
    assert set(english["problems"]) == {"feed_is_fresh", *(check.name for check in (*LOADED, *RESULTS))}
