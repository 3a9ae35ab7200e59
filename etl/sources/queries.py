"""A source's queries are fetched into files, which are loaded like any other and then deleted."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from etl.errors import require_extra
from etl.progress import log
from etl.settings import Source
from etl.workspace import QUERIES, Workspace


@contextmanager
def fetched_queries(workspace: Workspace, source: Source) -> Iterator[dict[Path, str]]:
    """Each file with a signature of its rows: its date is always new, and tells nothing."""
    signatures = {}
    try:
        for setting, query in source.queries.items():
            require_extra("database", "sqlalchemy")
            from etl.sources.database import fetch

            log.info("%s: running the query for %s", source.name, setting)
            path = getattr(source, setting)
            path.parent.mkdir(exist_ok=True)
            signatures[path] = fetch(query.query, query.database, path, f"sources.{source.name}.{setting}")
        yield signatures
    finally:
        remove_fetched(workspace)


def remove_fetched(workspace: Workspace) -> None:
    shutil.rmtree(workspace.home / QUERIES, ignore_errors=True)
