from datetime import date

import polars as pl
import pytest

from etl.text.dates.events import find_times, place_in_time

WRITTEN = date(2020, 6, 15)

# A sentence with its mention in brackets; then the earliest and the latest day, or one day, or nothing.
CASES = {
    "en": """
        [STEMI] in 2008. | 2008-01-01 2008-12-31
        [STEMI] in 2020. | 2020-01-01 2020-06-15
        [MI] (2008), CABG (2012) | 2008-01-01 2008-12-31
        [MI], 2008 | 2008-01-01 2008-12-31
        [MI] in 2002 and again in 2019 | 2019-01-01 2019-12-31
        [MI] in 2002 and CABG in 2019 | 2002-01-01 2002-12-31
        [MI] treated with a stent in March of 2015 | 2015-03-01 2015-03-31
        [MI] on March 3rd, 2012 | 2012-03-03
        [MI] on 3 March 2013 | 2013-03-03
        [MI] on 03/04/2020 | 2020-03-04
        [MI] on 23/04/2020 | 2020-04-23
        [MI] on 3/4/98 | 1998-03-04
        [MI] 2020-03-04 | 2020-03-04
        [MI] 04/2019 | 2019-04-01 2019-04-30
        [MI] in 12/07 | 2007-12-01 2007-12-31
        [MI] on 11/30 | 2019-11-30
        [MI] last December | 2019-12-01 2019-12-31
        [MI] in May | 2020-05-01 2020-05-31
        [MI] three weeks ago | 2020-05-25
        [MI] about a year ago | 2019-06-15
        [MI] a few months ago | 2020-01-15 2020-04-15
        [MI] 2-3 years ago | 2017-06-15
        [MI] 3 hours ago | 2020-06-13 2020-06-15
        [MI] yesterday | 2020-06-14
        In March 2019, she had an [MI] | 2019-03-01 2019-03-31
        Admitted two days ago with an [MI] | 2020-06-13
        2008: [MI] | 2008-01-01 2008-12-31
        A recent anterior [MI] | 2020-03-15 2020-06-15
        Old inferior [MI] | 1980-06-15 2019-06-15
        An 80-year-old with [MI] |
        Recent pneumonia with [MI] |
        [MI] with recent stent |
        CABG in 2005, [MI] |
        CABG in 2005 and [MI] |
        [MI], CABG in 2005 |
        Acute [MI] after a bypass in 2001 |
        Seen today with a history of [MI] |
        [MI] may recur |
        [Vitamin D] 2000 IU |
        [Chest pain] 9/10 |
        [MI] on 02/30/2020 |
        [MI] in ___ |
        [MI] '84 | 1984-01-01 1984-12-31
        CAD s/p [MI] ('84), HTN | 1984-01-01 1984-12-31
        [MI] in Oct '19 | 2019-10-01 2019-10-31
        [IMI] 3/91 | 1991-03-01 1991-03-31
        3/91: [IMI] | 1991-03-01 1991-03-31
        [MI] at age 45 | 1980-06-15 2019-06-15
        [MI] 2 wks PTA | 2020-06-01
        [Obese] at 5'11 |
    """,
    "nl": """
        [Infarct] in 2008 | 2008-01-01 2008-12-31
        [Infarct] op 03/04/2020 | 2020-04-03
        [Infarct] op 3 maart 2013 | 2013-03-03
        [Infarct] in mei 2011 | 2011-05-01 2011-05-31
        Patiënte kreeg drie weken geleden een [infarct] | 2020-05-25
        [Infarct] drie uur geleden | 2020-06-13 2020-06-15
        [Infarct] vorige week | 2020-06-02 2020-06-14
        - 05/2015: [infarct] | 2015-05-01 2015-05-31
        Oud inferior [infarct] | 1980-06-15 2019-06-15
        Een 80 jaar oude man met [infarct] |
    """,
    "es": """
        [Infarto] en 2008 | 2008-01-01 2008-12-31
        [Infarto] el 3 de marzo de 2013 | 2013-03-03
        [Infarto] en agosto del 2011 | 2011-08-01 2011-08-31
        [Infarto] el 03/04/2020 | 2020-04-03
        [Infarto] hace unas 3 horas | 2020-06-13 2020-06-15
        [Infarto] hace tres semanas | 2020-05-25
        Presentó hace 2 años un [infarto] | 2018-06-15
        [Infarto] inferior antiguo. | 1980-06-15 2019-06-15
        Varón de 70 años con [infarto] |
    """,
}


def placed(sentences, language, written=WRITTEN):
    text = pl.col("marked").str.replace_all(r"[\[\]]", "")
    before = pl.col("marked").str.extract(r"^([^\[]*)").str.len_chars()
    through = pl.col("marked").str.extract(r"^([^\]]*)").str.len_chars() - 1
    rows = pl.DataFrame({"marked": sentences}, schema={"marked": pl.String}).with_row_index("note_id")
    rows = rows.with_columns(text=text, start=before, end=through, sentence_start=0, sentence_end=text.str.len_chars())
    return place_in_time(
        find_times(rows.drop("text"), rows.with_columns(language=pl.lit(language))), pl.lit(written, pl.Date)
    )


@pytest.mark.parametrize("language", CASES)
def test_a_sentence_dates_its_mention(language):
    cases = [line.strip().split(" |") for line in CASES[language].strip().splitlines()]
    expected = {sentence: sorted(set(days.split())) for sentence, days in cases}
    rows = placed(list(expected), language).select("marked", "earliest", "latest").iter_rows()
    assert {sentence: sorted({str(day) for day in days if day}) for sentence, *days in rows} == expected


@pytest.mark.parametrize(
    ("language", "lasting", "once"),
    [
        ("en", "[AF] since 2008", "[AF] in 2008"),
        ("nl", "[VKF] sinds 3 jaar", "[VKF] 3 jaar geleden"),
        ("es", "[FA] desde hace 3 años", "[FA] hace 3 años"),
    ],
)
def test_since_gives_the_start_of_what_goes_on(language, lasting, once):
    rows = placed([lasting, once], language)
    assert rows["ongoing"].to_list() == [True, False]
    assert rows["earliest"][0] == rows["earliest"][1] < WRITTEN


def test_an_undated_note_gives_only_full_dates():
    rows = placed(["[MI] in 2008", "[MI] three weeks ago", "[MI] in May"], "en", written=None)
    assert rows["earliest"].to_list() == [date(2008, 1, 1), None, None]


def test_no_mentions():
    assert placed([], "en").is_empty()
