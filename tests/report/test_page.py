import re

import polars as pl
import pytest

from etl.settings import Report
from etl.store.mart import indicator_names
from etl.workspace import Workspace
from expectations.suites import LOADED, RESULTS
from jobs.report.breakdowns import Point
from jobs.report.page import render
from jobs.report.words import Words
from tests.report.hospitals import Hospital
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
    assert f"{row['numerator']} of {row['denominator']} {row['proportion']:.1%}" in text_of(nightly)
    dutch = f"{row['numerator']} van {row['denominator']} {row['proportion']:.1%}".replace(".", ",")
    assert dutch in text_of(read(demo, "report.nl.html"))


def test_the_page_names_no_stay_file_or_row(finished_demo):
    page = read(finished_demo)
    assert published(finished_demo, "data_checks")["detail"].str.contains(r"\.csv.*, row \d").any()
    assert "Not met: No letter is empty" in text_of(page)
    assert not re.search(r"\.csv|row \d", page)
    ids = published(finished_demo, "cohort").select(pl.concat_list("stay_id", "patient_id").explode()).to_series()
    assert not set(re.findall(r"[\w-]{5,}", text_of(page))) & set(ids)


def test_refusals_name_the_cure(afqi, tmp_path):
    assert "Run `afqi run` first" in afqi("report", exit_code=1).stderr
    assert ".html" in afqi("report", "--output", tmp_path / "report.pdf", exit_code=1).stderr


@pytest.mark.parametrize("seed", range(6))
def test_a_page_is_written_however_little_can_be_shown(seed):
    page = render(
        Hospital.lopsided(seed).tables(), Report(language=("en", "nl")[seed % 2], min_count=(5, 0, 40)[seed % 3])
    )
    assert not re.search(r"\b(None|nan)\b|[{}]", text_of(page))


def test_validation_gives_no_count_of_disagreements():
    common = {"source": "s", "audited": 103, "ci_low": 0.887, "ci_high": 0.971}
    measure = common | {"measure": "sensitivity", "estimate": 0.937}
    corrected = common | {"indicator": "score_documented", "proportion": 0.912, "stays_not_covered": 3}
    tables = Hospital.whole().tables() | {
        "validation": pl.DataFrame(
            [measure | {"finding": "af", "disagreements": 7}, measure | {"finding": "diabetes", "disagreements": 2}]
        ),
        "qi_corrected": pl.DataFrame([corrected | {"disagreements": 9}]),
    }
    section = text_of(re.search(r'<section class="validation">.*?</section>', render(tables, Report()), re.S)[0])
    assert "AF 94% (89–97%) – – – Diabetes 85–100% –" in section
    assert "91% (89–97%)" in section
    assert "at least 100 stays" in section
    assert "arrived after the sample" in section


def test_control_limits_are_a_p_charts():
    assert Point(66, 100, centre=0.5).limits == pytest.approx((0.35, 0.65))
    assert [Point(count, 100, centre=0.5).stands_out for count in (34, 36, 64, 66)] == [True, False, False, True]
    assert Point(9, 10, centre=0.9).limits[1] == 1


def keys(table, prefix=""):
    return {prefix + key for key in table} | {
        deeper for key, value in table.items() if isinstance(value, dict) for deeper in keys(value, f"{prefix}{key}.")
    }


def test_both_languages_have_words_for_everything():
    english, dutch = Words.of("en").text, Words.of("nl").text
    assert set(dutch.pop("indicators")) == set(indicator_names())
    assert keys(english) == keys(dutch)
    assert set(english["checks"]) == {"feed_is_fresh", *(check.name for check in (*LOADED, *RESULTS))}
