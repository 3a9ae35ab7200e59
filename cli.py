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


for module in sorted((Path(__file__).parent / "jobs").glob("commands_*.py")):
    for command in import_module(f"jobs.{module.stem}").COMMANDS:
        main.add_command(command)

if __name__ == "__main__":
    main()
