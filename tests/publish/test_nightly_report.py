from datetime import timedelta

from etl.store.history import now
from expectations import freshness
from jobs.report import job
from tests.support import configure_export


def test_a_night_rewrites_the_report_only_when_it_would_change(night, afqi, monkeypatch):
    page = night / "reports" / "report.html"
    afqi("report", "--language", "fr")
    configure_export(night, "export.csv", "max_age_days = 1\n[report]\ntitle = 'Fictional hospital'\n")
    afqi("run")
    assert "Fictional hospital" in page.read_text(encoding="utf-8")
    assert "Fictional hospital" in page.with_name("report.fr.html").read_text(encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(job, "render", None)
        afqi("run")

    monkeypatch.setattr(freshness, "now", lambda: now() + timedelta(days=3))
    afqi("run", exit_code=3)
    assert "nothing new for longer" in page.read_text(encoding="utf-8")


def test_a_report_that_cannot_be_written_is_written_the_next_night(night, afqi):
    page = night / "reports" / "report.html"
    page.unlink()
    page.mkdir()
    assert "the report was not written" in afqi("run", exit_code=3).stderr
    page.rmdir()
    afqi("run")
    assert page.is_file()
