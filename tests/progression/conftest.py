import pytest

from jobs import progression
from models.evaluation import metrics


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """The studies that tests share are made before this applies, with their chart and full intervals."""
    monkeypatch.setattr(progression, "draw_missing", lambda *arguments: None)
    monkeypatch.setattr(metrics, "RESAMPLES", 200)
