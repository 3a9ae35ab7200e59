import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import polars as pl
import pytest

from etl.errors import UserError
from etl.store.audits import Audits
from etl.store.review_file import AnsweredMeanwhile
from etl.store.reviewers import Reviewers, hash_of
from etl.store.reviews import Decision, Reviews
from etl.workspace import Workspace

YES = Decision("jessa", "s1", "p1", "af", "true", "hash", "first")
NO = replace(YES, value="false", reviewer="second")


@pytest.fixture
def reviews(home):
    return Reviews(Workspace(home))


def test_reading_creates_nothing(reviews, home):
    assert reviews.decisions().is_empty() and reviews.audit_patients().is_empty()
    assert reviews.version() == ""
    assert reviews.forget("jessa", "p1", []) == 0
    assert not home.exists()


def test_the_last_decision_holds_and_undo_brings_back_the_one_before(reviews):
    first, second = reviews.decide(YES), reviews.decide(NO)
    assert reviews.decisions().select("value", "reviewer").rows() == [("false", "second")]
    reviews.undo(second, "third")
    assert reviews.decisions().select("value", "reviewer").rows() == [("true", "first")]
    reviews.undo(first, "first")
    assert reviews.decisions().is_empty()
    assert reviews.history("jessa", "s1").select("value", "undone_by").rows() == [("true", "first"), ("false", "third")]


def test_only_an_answer_that_was_seen_can_be_overruled(reviews):
    first = reviews.decide(YES, seen=0)
    with pytest.raises(AnsweredMeanwhile):
        reviews.decide(NO, seen=0)
    assert reviews.decide(NO, seen=first) == first + 1


def test_the_version_follows_decisions_but_not_tokens_or_double_clicks(reviews):
    decision = reviews.decide(YES)
    version = reviews.version()
    Reviewers(reviews.workspace).issue("first")
    assert reviews.decide(YES) == decision
    assert reviews.version() == version != ""
    reviews.undo(decision, "first")
    assert reviews.version() != version


def test_writers_at_once_lose_nothing_even_when_the_file_is_new(reviews):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(reviews.decide, [replace(YES, stay_id=str(number)) for number in range(12)]))
    assert reviews.decisions().height == 12


def test_forget_leaves_no_trace_in_the_file(reviews):
    stays = pl.DataFrame({"stay_id": ["MARKER-1", "MARKER-2", "s1"], "patient_id": ["MARKER", "other", "p1"]})
    stays = stays.with_columns(source=pl.lit("jessa"), draw=1, stratum=pl.lit("no_af"))
    audits = Audits(reviews.workspace)
    audits.add_draw("jessa", "first", lambda draw: (stays, stays))
    audits.answer(1, {"af": "MARKER"}, "MARKER", "first")
    reviews.undo(reviews.decide(replace(YES, stay_id="MARKER-1", patient_id="MARKER")), "first")
    reviews.decide(YES)
    version = reviews.version()
    reviews.forget("jessa", "MARKER", ["MARKER-2"])
    assert not any(b"MARKER" in path.read_bytes() for path in reviews.workspace.home.iterdir())
    assert reviews.audit_patients().rows() == [("jessa", "p1")]
    assert reviews.decisions()["stay_id"].to_list() == ["s1"]
    assert reviews.version() != version


@pytest.mark.parametrize("damage", [lambda _: b"", lambda _: b"no database" * 50, lambda whole: whole[:5000]])
def test_a_damaged_file_is_named_and_left_as_it_is(reviews, damage):
    reviews.decide(YES)
    path = reviews.workspace.reviews
    path.write_bytes(damaged := damage(path.read_bytes()))
    for use in (reviews.version, reviews.decisions, lambda: reviews.decide(NO)):
        with pytest.raises(UserError, match=r"reviews\.sqlite.*damaged.*backup"):
            use()
    assert path.read_bytes() == damaged


def test_a_newer_format_is_refused(reviews):
    reviews.decide(YES)
    with closing(sqlite3.connect(reviews.workspace.reviews)) as con:
        con.execute("PRAGMA user_version = 3")
    with pytest.raises(UserError, match="newer afqi"):
        reviews.decisions()


def test_tokens_are_kept_hashed_and_a_name_has_one_at_a_time(reviews):
    reviewers = Reviewers(reviews.workspace)
    old, new = reviewers.issue("Coder 1"), reviewers.issue(" coder  1")
    assert new.encode() not in reviews.workspace.reviews.read_bytes()
    assert (reviewers.holder(hash_of(old)), reviewers.holder(hash_of(f" {new}\n"))) == (None, "Coder 1")
    reviewers.revoke("CODER 1")
    assert reviewers.holder(hash_of(new)) is None
