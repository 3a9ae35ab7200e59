import html
import re
import shutil
from io import BytesIO
from urllib.parse import urlencode

import polars as pl
import pytest

from etl.store.reviewers import Reviewers
from etl.store.reviews import Reviews
from etl.workspace import Workspace
from jobs.review.app import create_app

SCORED = "Atrial fibrillation. CHA2DS2-VASc 4.\n\nDischarge medications:\n"
MEASURED = "Weight 80 kg. Creatinine 1.0 mg/dL. "
LONG = "The patient rested, and felt well.\n" * 80
SETTINGS = '[sources.ward]\ninput = "letters.csv"\nlanguage = "en"\nmax_age_days = 0\n'
# Stay: (department, codes, letter). Only the cardiology stays count in the headlines, and in the audit.
STAYS = {
    **{f"treated{n}": ("Cardiology", "I48.91", f"{MEASURED}{SCORED}apixaban 5 mg twice daily") for n in range(9)},
    **{f"gap{n}": ("Cardiology", "I48.91", f"{SCORED}metoprolol 50 mg") for n in range(2)},
    "gap2": ("Cardiology", "I48.91", f"{LONG}{SCORED}metoprolol 50 mg\n\nHospital course:\n{LONG}"),
    **{f"sinus{n}": ("Cardiology", "I10", "Admitted with chest pain. Sinus rhythm.") for n in range(24)},
    "low": ("Neurology", "I48.91", f"{MEASURED}{SCORED}dabigatran 75 mg twice daily"),
    "suspected": ("Neurology", "I10", "Admitted with dizziness. Possible atrial fibrillation."),
    "uncoded": ("Neurology", "I10", "Known atrial fibrillation and diabetes. No stroke. Continues warfarin."),
    "unsupported": ("Neurology", "I48.0", "Admitted with a fall. Continues warfarin."),
    "conflict": ("Neurology", "I10", "Atrial fibrillation. CHA2DS2-VASc 2. CHA2DS2-VASc 5. Continues warfarin."),
    "va": ("Neurology", "I48.91", "Atrial fibrillation. CHA2DS2-VA 3. Continues warfarin."),
    "bounds": ("Neurology", "I48.91", "Atrial fibrillation. CHA2DS2-VASc > 2. Continues warfarin."),
    "a/b?&<i>": ("=1+<b>", "I10", "😀 İ <script>window.ran = 1</script> {{ 7 * 7 }} atrial fibrillation & <"),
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

    def decisions(self):
        return Reviews(self.workspace).decisions().select("stay_id", "field", "value", "reviewer").rows()


class Reviewer:
    """Uses the page as a browser does: each form carries what the page before it gave."""

    def __init__(self, app, token):
        self.client = app.test_client()
        self.client.post("/sign-in", data={"token": token})

    def get(self, path, **query):
        return self.client.get(path, query_string=query or None, follow_redirects=True)

    def hidden(self, page, field=""):
        text = self.get(page).text
        if field:
            text = text[: text.index("<main")] + "".join(re.findall(f'(?s)data-field="{field}".*?</details>', text))
        found = re.findall(r'name="(form_key|letters_hash|seen|proposal)" value="([^"]*)"', text)
        return {name: html.unescape(value) for name, value in found}

    def submit(self, page, action, **form):
        return self.client.post(action, data=self.hidden(page, form.get("field")) | form, follow_redirects=True)

    def decide(self, stay, field, value, **form):
        where = "?" + urlencode({"source": "ward", "id": stay})
        return self.submit(f"/stay{where}", f"/decide{where}", field=field, value=value, **form)

    def listed(self, path, **query):
        cells = re.findall(r'<td [^>]*class="(?:stay_id|item)"><a [^>]*>(.*?)</a>', self.get(path, **query).text)
        return [html.unescape(each) for each in cells]

    def queue(self, name, **query):
        return self.listed("/queue", queue=name, **query)

    def download(self, name, **query):
        return pl.read_excel(BytesIO(self.get(f"/list/{name}", download=1, **query).data), engine="openpyxl")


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


@pytest.fixture
def wait(monkeypatch):
    """Lets minutes pass for sessions and claims."""
    now = [0]
    monkeypatch.setattr("jobs.review.sessions.monotonic", lambda: now[0] * 60)
    return lambda minutes: now.__setitem__(0, now[0] + minutes)
