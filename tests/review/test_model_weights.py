import re

import polars as pl


def test_a_promoted_model_shows_the_words_that_it_weighs(hospital, reviewer, tmp_path):
    assert "What model" not in reviewer.get("/find", id="gap0").text
    notes = [(f"Seen on day {n} with {'dizziness' if n % 2 else 'cough'} at rest.", n % 2) for n in range(80)]
    pl.DataFrame(notes, ["text", "af"], orient="row").write_csv(tmp_path / "notes.csv")
    data = ["--data", tmp_path / "notes.csv", "--language", "en"]
    hospital.afqi("train", "af", *data, "--model", "tfidf+logistic", "--name", "planted")
    hospital.afqi("promote", "planted", "--force")
    assert "What model planted weighs" in reviewer.get("/find", id="suspected").text
    page = reviewer.get("/stay", source="ward", id="suspected", model="planted").text
    assert "answers <strong>Yes</strong>" in page
    assert re.findall(r'<mark class="for shade-4"[^>]*>(.*?)<', page) == ["dizziness"]

    hospital.afqi("review", "audit", "--size", 36)
    letters = hospital.workspace.home / "letters.csv"
    for origin in (["--note", "gap0"], ["--note", "n-gap0", letters]):
        assert "awaits its audit" in hospital.afqi("explain", "planted", *origin, exit_code=1).output
    hospital.afqi("explain", "planted", "--sample", 50, "--method", "exact")
    shown = (hospital.workspace.home / "explanations" / "planted.html").read_text(encoding="utf-8")
    assert "dizziness" in shown and "Sinus" not in shown and "metoprolol" not in shown
