import gzip
import re
from datetime import date

import duckdb
import pytest
from polars import col

import sql
from etl.errors import UserError
from etl.synthetic.hospital import make_hospital

LANGUAGES = ["en", "nl", "es", "fr"]
TABLES = ["stays", "letters", "diagnoses", "procedures", "labs", "prescriptions"]


@pytest.fixture(scope="module")
def hospital():
    return make_hospital(12_000, "en", seed=1)


def test_the_seed_decides_everything():
    first, again, other = (make_hospital(60, "nl", seed, note_length=2500) for seed in (1, 1, 2))
    for table in TABLES:
        assert getattr(first, table).equals(getattr(again, table))
        assert not getattr(first, table).equals(getattr(other, table))


def test_padding_changes_only_the_text():
    short, long = make_hospital(60, "es"), make_hospital(60, "es", note_length=4000)
    assert short.letters.drop("text").equals(long.letters.drop("text"))
    assert short.diagnoses.equals(long.diagnoses)


@pytest.mark.parametrize("options", [{}, {"without_letter": 1}, {"note_length": 10}, {"years": (2024, 2024)}])
def test_the_smallest_hospital_has_the_same_columns(hospital, options):
    small = make_hospital(1, **{"note_length": 3000} | options)
    assert small.stays.height == 1
    assert [getattr(small, table).schema for table in TABLES] == [getattr(hospital, table).schema for table in TABLES]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"language": "de"}, "en, es, fr, nl"),
        ({"stays": 0}, "at least one stay"),
        ({"years": (2024, 2021)}, "first year"),
    ],
)
def test_impossible_hospitals_are_refused(arguments, message):
    with pytest.raises(UserError, match=message):
        make_hospital(**{"stays": 10} | arguments)


def test_parts_share_no_id():
    first, second = make_hospital(50), make_hospital(50, first_id=50)
    for key in ["patient_id", "stay_id"]:
        assert not set(first.stays[key]) & set(second.stays[key])


def test_stays_follow_each_other_and_end_at_death(hospital):
    stays = hospital.stays.with_columns(next_admission=col("admission_date").shift(-1).over("patient_id"))
    returning = stays.drop_nulls("next_admission")
    assert returning.height > 1000
    assert (returning["next_admission"] > returning["discharge_date"]).all()
    assert not returning["died"].any()
    assert date(2021, 1, 1) <= stays["admission_date"].min() < stays["discharge_date"].max() <= date(2024, 12, 31)


def test_the_awkward_cases_occur(hospital):
    stays = hospital.stays
    for case in [col("age") < 18, col("died"), col("hospice"), col("letter_kind").is_null(), col("af_coded").is_null()]:
        assert 0 < stays.filter(case).height < stays.height / 10
    assert set(hospital.letters["kind"]) == {"letter", "addendum", "empty", "headline_only"}


def test_every_score_occurs_within_its_bounds(hospital):
    stated = hospital.stays.drop_nulls("score_min")
    assert set(stated.filter(score_form="exact")["score_min"]) == set(range(10))
    assert set(stated["score_form"]) == {"exact", "above", "at_least", "below"}
    assert stated.select(col("true_score").is_between("score_min", "score_max").all()).item()


def test_the_true_score_is_the_one_that_the_product_computes(hospital):
    risk_factors = hospital.stays  # noqa: F841 (the query reads it)
    computed = duckdb.sql(sql.query("findings/score_points")).pl()
    assert computed["computed_score"].to_list() == computed["true_score"].to_list()


@pytest.mark.parametrize("habit", ["score_stated", "anticoagulant"])
def test_care_improves_and_departments_differ(hospital, habit):
    af = hospital.stays.filter("af").with_columns(year=col("discharge_date").dt.year())
    assert af.filter(year=2024)[habit].mean() > af.filter(year=2021)[habit].mean() + 0.08
    assert af.filter(department="cardiology")[habit].mean() > af.filter(department="orthopaedics")[habit].mean() + 0.1


def test_codes_mostly_agree_with_the_letters(hospital):
    with_code = hospital.diagnoses.filter(col("code").str.starts_with("I48"))["stay_id"]
    assert sorted(with_code) == sorted(hospital.stays.filter("af_coded")["stay_id"])
    assert 0.9 < (hospital.stays["af"] == hospital.stays["af_coded"]).mean() < 0.99


def test_af_codes_are_those_of_their_date():
    diagnoses = make_hospital(1500, years=(2018, 2021), without_letter=1).diagnoses
    split = col("date") >= date(2019, 10, 1)
    changed = diagnoses.filter(col("code").str.contains("^I48[12]"))
    assert set(changed.filter(~split)["code"]) == {"I481", "I482"}
    assert set(changed.filter(split)["code"]) == {"I4819", "I4821"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_long_letters_are_as_varied_as_real_ones(language):
    texts = make_hospital(150, language, note_length=10_500, tidy=True).letters["text"]
    everything = "\n".join(texts)
    assert texts.is_unique().all()
    assert texts.str.contains("Fictional|Fictieve|fictive|ficticio").all()
    assert texts.str.len_chars().mean() == pytest.approx(10_500, rel=0.05)
    assert 3 < len(everything.encode()) / len(gzip.compress(everything.encode(), 6)) < 4.3
    assert len(set(re.findall(r"[^\W\d]+", everything.lower()))) > 3000
    assert not re.search("[{}|§№¶]", everything)
