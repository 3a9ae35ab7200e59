"""Writing the report: on request from the published files, and each night from the mart."""

from pathlib import Path

from etl.errors import UserError
from etl.files import for_sharing, replacing
from etl.publish.outputs import check_output
from etl.publish.published import Tables, read_published
from etl.settings import Report, load_settings
from etl.store.warehouse import Connection
from etl.workspace import Workspace
from jobs.report.figures import NEEDED
from jobs.report.page import render


def report_on_request(workspace: Workspace, language: str | None, output: Path | None) -> Path:
    settings = load_settings(workspace)
    report = settings.report.model_copy(update={"language": language} if language else {})
    # Another language gets a file of its own, so that it neither replaces the nightly one nor is replaced by it.
    output = output or workspace.reports / ("report.html" if report == settings.report else f"report.{language}.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{output}: the report is a web page. End the name with .html; a browser prints it to PDF.")
    check_output(workspace, output)
    write_report(read_published(settings.publish.folder, NEEDED), report, output)
    return output


def tables_in_mart(con: Connection) -> Tables:
    return {
        name: con.sql(f"SELECT {', '.join([*columns, 'run_id']) if columns else '*'} FROM mart.{name}").pl()
        for name, columns in NEEDED.items()
    }


def write_report(tables: Tables, settings: Report, output: Path) -> None:
    page = render(tables, settings)
    with for_sharing(), replacing(output) as draft:
        draft.write_text(page, encoding="utf-8", newline="\n")
