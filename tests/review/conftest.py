import html
import re
import shutil

import polars as pl
import pytest

from etl.store.reviewers import Reviewers
from etl.workspace import Workspace
from jobs.review.app import create_app

SCORED = "Atrial fibrillation. CHA2DS2-VASc 4.\n\nDischarge medications:\n"
SETTINGS = '[sources.ward]\ninput = "letters.csv"\nlanguage = "en"\nmax_age_days = 0\n'
# Stay: (department, codes, letter). Only the cardiology stays count in the headlines, and in the audit.
STAYS = {
    **{f"treated{n}": ("Cardiology", "I48.91", f"{SCORED}apixaban 5 mg") for n in range(9)},
    **{f"gap{n}": ("Cardiology", "I48.91", f"{SCORED}aspirin 80 mg") for n in range(3)},
    **{f"sinus{n}": ("Cardiology", "I10", "Admitted with chest pain. Sinus rhythm.") for n in range(24)},
    "suspected": ("Neurology", "I10", "Admitted with dizziness. Possible atrial fibrillation."),
    "uncoded": ("Neurology", "I10", "Known atrial fibrillation and diabetes. No stroke. Continues warfarin."),
    "conflict": ("Neurology", "I48.91", "Atrial fibrillation. CHA2DS2-VASc 2. CHA2DS2-VASc 5. Continues warfarin."),
    "va": ("Neurology", "I48.91", "Atrial fibrillation. CHA2DS2-VA 3. Continues warfarin."),
    "bounds": ("Neurology", "I48.91", "Atrial fibrillation. CHA2DS2-VASc > 2. Continues warfarin."),
    "a/b?&<i>": ("<b>Ward</b>", "I10", "😀 İ <script>window.ran = 1</script> {{ 7 * 7 }} atrial fibrillation &amp;"),
}


class Hospital:
    """A workspace with a table of letters that a test can edit."""

    def __init__(self, home, afqi_at):
        self.workspace, self.stays = Workspace(home), dict(STAYS)
        self.afqi = lambda *arguments, **expected: afqi_at(home, *arguments, **expected)

    def run(self):
        rows = [(stay, f"p-{stay}", f"n-{stay}", 80, "M", *rest) for stay, rest in self.stays.items()]
        columns = ["stay_id", "patient_id", "note_id", "age", "sex", "department", "icd_codes", "text"]
        pl.DataFrame(rows, columns, orient="row").write_csv(self.workspace.home / "letters.csv")
        self.afqi("run")

    def add_to_letter(self, stay, text):
        self.stays[stay] = (*self.stays[stay][:2], self.stays[stay][2] + text)

    def published(self, table, **where):
        return pl.read_parquet(self.workspace.home / "published" / f"{table}.parquet").filter(True, **where)

    def treated_share(self):
        return self.published("headlines", indicator="anticoagulated_score_2_or_more")["proportion"].item()


class Reviewer:
    """Uses the page as a browser does: each form carries what the page before it gave."""

    def __init__(self, app, token):
        self.client = app.test_client()
        self.submit("/sign-in", "/sign-in", token=token)

    def get(self, path, **query):
        return self.client.get(path, query_string=query or None, follow_redirects=True)

    def hidden(self, page):
        return dict(re.findall(r'name="(form_key|letters_hash)" value="(\w*)"', self.get(page).text))

    def submit(self, page, action, **form):
        return self.client.post(action, data=self.hidden(page) | form, follow_redirects=True)

    def decide(self, stay, field, value, **form):
        where = f"?source=ward&id={stay}"
        return self.submit(f"/stay{where}", f"/decide{where}", field=field, value=value, **form)

    def queue(self, name):
        return [
            html.unescape(each) for each in re.findall(r"<td><a [^>]*>(.*?)</a>", self.get("/queue", queue=name).text)
        ]


@pytest.fixture(scope="session")
def first_night(tmp_path_factory, afqi_at):
    hospital = Hospital(tmp_path_factory.mktemp("review"), afqi_at)
    hospital.workspace.settings_file.write_text(SETTINGS, encoding="utf-8")
    hospital.run()
    return hospital.workspace.home


@pytest.fixture
def hospital(first_night, home, afqi_at):
    shutil.copytree(first_night, home)
    return Hospital(home, afqi_at)


@pytest.fixture
def app(hospital):
    return create_app(hospital.workspace)


@pytest.fixture
def sign_in(app, hospital):
    return lambda name: Reviewer(app, Reviewers(hospital.workspace).issue(name))


@pytest.fixture
def reviewer(sign_in):
    return sign_in("Coder")
