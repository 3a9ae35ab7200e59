"""Loading without a whole night, so that many cases stay cheap."""

import pytest

from etl.settings import load_settings
from etl.sources.load import load_source
from etl.store.warehouse import open_warehouse, transaction
from etl.workspace import Workspace
from tests.support import configure_export


class Feed:
    def __init__(self, home, con):
        self.workspace, self.con = Workspace(home), con

    def load(self, path, more=""):
        configure_export(self.workspace.home, path, more)
        with transaction(self.con):
            return load_source(self.con, self.workspace, load_settings(self.workspace).sources["jessa"])

    def rows(self, query):
        return self.con.sql(query).fetchall()


@pytest.fixture
def feed(home):
    Workspace(home).create()
    with open_warehouse(Workspace(home)) as con:
        yield Feed(home, con)
