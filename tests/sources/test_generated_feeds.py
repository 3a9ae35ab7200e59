"""Loading night after night gives what one load of all the files gives."""

import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from etl.store.warehouse import open_warehouse
from etl.workspace import Workspace
from tests.support import write_rows

ROW = st.fixed_dictionaries(
    {
        "stay_id": st.sampled_from(["s0", "s1", "s2", ""]),
        "text": st.sampled_from(["VKF. Start apixaban.", "Geen VKF.", "<p>VKF</p>", "NULL"]),
        "status": st.sampled_from(["", "voorlopig", "definitief", "geannuleerd"]),
        "type": st.sampled_from(["", "Ontslagbrief", "Ontslagbrief", "Consultatie"]),
        "version": st.sampled_from(["", "", "1", "2"]),
        "note_date": st.sampled_from(["", "2024-02-01", "2024-02-03"]),
        "icd_codes": st.sampled_from(["", "I48.0"]),
    }
)
# A night brings a new file, or one of the earlier files again, under its own name or a new one.
NIGHT = st.dictionaries(st.integers(0, 4), ROW, min_size=1, max_size=4) | st.tuples(st.integers(0, 9), st.booleans())
CORE = (
    "SELECT * EXCLUDE (file, row_number, doubt) FROM core.notes WHERE NOT is_contact",
    "SELECT note_id, patient_id, text_hash FROM core.notes WHERE is_contact",
    "SELECT * EXCLUDE (file, row_number, departments) FROM core.stays",
    "SELECT DISTINCT stay_id, code FROM core.diagnoses",
)


@settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=["generate"])
@given(nights=st.lists(NIGHT, min_size=4, max_size=4), has_ids=st.booleans())
def test_drafts_retractions_and_files_sent_again(feed, tmp_path_factory, nights, has_ids):
    root = tmp_path_factory.mktemp("nights")
    files = [write_rows(root / "in" / "0.csv", [{"note_id": "n0" * has_ids, "patient_id": "p", "text": "VKF."}])]
    nightly, fresh = Workspace(root / "nightly"), Workspace(root / "fresh")
    with open_warehouse(nightly) as con:
        for number, night in enumerate(nights, 1):
            type(feed)(nightly.home, con).load(root / "in")
            if isinstance(night, dict):
                rows = [{"note_id": f"n{at}" * has_ids, "patient_id": "p"} | row for at, row in night.items()]
                files.append(write_rows(root / "in" / f"{number}.csv", rows))
            else:
                again = files[night[0] % len(files)]
                shutil.copy(again, root / "in" / f"{number}.csv") if night[1] else again.touch()
        type(feed)(nightly.home, con).load(root / "in")
        expected = [con.sql(f"{query} ORDER BY ALL").fetchall() for query in CORE]
    with open_warehouse(fresh) as con:
        type(feed)(fresh.home, con).load(root / "in")
        assert [con.sql(f"{query} ORDER BY ALL").fetchall() for query in CORE] == expected
