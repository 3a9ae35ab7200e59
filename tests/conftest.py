import os
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import cli

os.environ.setdefault("OMP_NUM_THREADS", "1")  # XGBoost's idle threads spin, and starve parallel tests.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The public data sets, which are not part of the project."""
    folder = Path(os.environ.get("AFQI_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("The public data sets are missing: set AFQI_TEST_DATA to their folder.")
    return folder


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def afqi_at():
    """Call a command in a given workspace, and check its exit code."""

    def call(home, *arguments, exit_code=0):
        with pytest.MonkeyPatch.context() as patch:
            if exit_code == 0:  # Show the whole traceback of a failure that nobody expected.
                patch.setattr(cli, "reporting_failures", nullcontext)
            result = CliRunner().invoke(cli.main, ["--home", str(home), *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return call


@pytest.fixture
def afqi(afqi_at, home):
    return lambda *arguments, **expected: afqi_at(home, *arguments, **expected)
