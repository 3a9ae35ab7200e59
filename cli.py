"""afqi's commands: arguments in, one job called, exit code out. Heavy imports wait until a command needs them."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from jobs.console import Workspace, reporting_failures


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with reporting_failures():
            return super().invoke(ctx)


@click.group(cls=Commands)
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="AFQI_HOME",
    default="afqi-home",
    help="The workspace folder.  [env: AFQI_HOME; default: ./afqi-home]",
)
@click.version_option(package_name="afqi")
@click.pass_context
def main(ctx: click.Context, home: Path) -> None:
    """Quality indicators for atrial fibrillation care, from codes and discharge letters."""
    ctx.obj = Workspace(home.absolute())


ANY_PATH = click.Path(path_type=Path)  # The job says what is wrong with a path, with exit code 1.
LANGUAGE = click.Choice(["en", "nl", "es"], case_sensitive=False)
accept_volume = click.option("--accept-volume", is_flag=True, help="Accept a large fall in stays, letters or codes.")


@main.command()
@click.pass_obj
def init(workspace: Workspace) -> None:
    """Make the workspace, with a commented afqi.toml."""
    from jobs.init import init

    click.echo(init(workspace))


@main.command()
@click.option("--stays", type=click.IntRange(50), default=3000, show_default=True, help="For each of the two sources.")
@click.pass_context
def demo(ctx: click.Context, stays: int) -> None:
    """Make up a hospital, run everything, and print its indicators.

    Uses ./afqi-demo, unless --home or AFQI_HOME names a workspace.
    """
    from jobs.demo import run_demo

    is_default = ctx.find_root().get_parameter_source("home") is click.ParameterSource.DEFAULT
    for text in run_demo(Workspace(Path("afqi-demo").absolute()) if is_default else ctx.obj, stays):
        click.echo(text)


@main.command("build-cohort")
@click.option("--source", type=click.Choice(["mimic", "jessa", "notes"], case_sensitive=False), required=True)
@click.option("--input", "input_path", type=ANY_PATH, help="MIMIC's folder, or a table or folder of letters.")
@click.option("--notes", type=ANY_PATH, help="MIMIC-IV-Note's folder.")
@click.option("--language", type=LANGUAGE, help="Of the letters, for --source notes.")
@click.option("--name", help="For --source notes.  [default: notes]")
@click.option("--diagnoses", type=ANY_PATH, help="A table of patient_id, date, code.")
@click.option("--labs", type=ANY_PATH, help="A table of patient_id, date, test, value, unit.")
@click.option("--medications", type=ANY_PATH, help="A table of patient_id, date, drug.")
@accept_volume
@click.pass_obj
def build_cohort(
    workspace: Workspace,
    source: str,
    input_path: Path | None,
    language: str | None,
    name: str | None,
    accept_volume: bool,
    **paths: Path | None,
) -> None:
    """Load and check a source, and build its cohort. The paths are saved for later runs."""
    if name and (source != "notes" or name in ("mimic", "jessa")):
        raise click.UsageError("--name goes with --source notes, and cannot be mimic or jessa.")
    if language and source == "mimic":
        raise click.UsageError("--language does not go with --source mimic, which is English.")
    for option, path in paths.items():
        if path and (option == "notes") != (source == "mimic"):
            raise click.UsageError(f"--{option} does not go with --source {source}.")
    from jobs.build_cohort import build_cohort

    click.echo(build_cohort(workspace, name or source, {"input": input_path, **paths}, language, accept_volume))


@main.command()
@accept_volume
@click.option("--reload", is_flag=True, help="Read every source file again, changed or not.")
@click.pass_obj
def run(workspace: Workspace, accept_volume: bool, reload: bool) -> None:
    """The nightly job: every source, from load to publish. Does only what changed."""
    from jobs.night import Options, run_night

    for text in run_night(workspace, Options(accept_volume, reload)):
        click.echo(text)


@main.command()
@click.option("--json", "as_json", is_flag=True, help="For a monitor.")
@click.pass_obj
def status(workspace: Workspace, as_json: bool) -> None:
    """Last runs, freshness, failed checks and models in use."""
    from jobs.status import status_text

    click.echo(status_text(workspace, as_json))


@main.command()
@click.option("--source", required=True, help="The source's name, such as jessa.")
@click.option("--patient", required=True, help="The patient's id in that source.")
@click.pass_obj
def forget(workspace: Workspace, source: str, patient: str) -> None:
    """Erase a patient from the workspace and the published tables, and keep them out of later loads."""
    from jobs.forget import forget

    for text in forget(workspace, source, patient.strip()):
        click.echo(text)


for module in sorted((Path(__file__).parent / "jobs").glob("commands_*.py")):
    for command in import_module(f"jobs.{module.stem}").COMMANDS:
        main.add_command(command)

if __name__ == "__main__":
    main()
