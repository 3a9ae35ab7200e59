import polars as pl

from etl.store.cache import Cache
from etl.store.readings import gather
from etl.workspace import Workspace


def test_a_text_that_is_in_two_parts_has_only_the_rows_of_its_own(home):
    cache = Cache(Workspace(home), "readings", {"nl": "1", "fr": "2"})
    for part in ("nl-a", "fr-a"):
        cache.save(part, pl.DataFrame({"note_id": ["x", "y"], "read_in": part}))
    index = pl.DataFrame({"text_hash": ["x", "y"], "part": ["nl-a", "fr-a"]})
    assert gather(cache, index).collect().rows() == [("y", "fr-a", "fr-a"), ("x", "nl-a", "nl-a")]
