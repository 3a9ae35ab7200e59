import shutil

import pytest


@pytest.fixture(scope="session")
def finished_demo(afqi_at, tmp_path_factory):
    home = tmp_path_factory.mktemp("report") / "home"
    afqi_at(home, "demo", "--stays", 500)
    return home


@pytest.fixture
def demo(finished_demo, home):
    return shutil.copytree(finished_demo, home)
