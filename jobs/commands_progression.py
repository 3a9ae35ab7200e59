from pathlib import Path

import click

from jobs.console import Workspace


@click.command()
@click.option("--source", help="Only this source.  [default: each of them]")
@click.option(
    "--gold", type=click.Path(path_type=Path), help="Your own labels: a table of patient_id and label (1, 0)."
)
@click.option("--learner", type=click.Choice(["xgboost", "tabpfn"], False), default="xgboost", show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True, help="Of folds and models.")
@click.pass_obj
def progression(workspace: Workspace, source: str | None, gold: Path | None, learner: str, seed: int) -> None:
    """Study whose AF comes back: onset cohort, features, labels, models and each patient's risk."""
    from jobs.progression import progression

    for text in progression(workspace, source, gold, learner, seed):
        click.echo(text)


COMMANDS = [progression]
