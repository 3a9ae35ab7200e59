import click

from jobs.console import Workspace


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on. Others need --url.")
@click.option("--url", default="", help="The page's address at your HTTPS proxy.")
@click.pass_context
def review(ctx: click.Context, port: int, host: str, url: str) -> None:
    """Serve the page on which reviewers check, correct and audit the findings."""
    if ctx.invoked_subcommand is None:
        from jobs.review.app import serve

        serve(ctx.obj, host, port, url, click.echo)


@review.command()
@click.argument("name")
@click.pass_obj
def add(workspace: Workspace, name: str) -> None:
    """Print a new token for a reviewer. It is shown only once, and ends their earlier one."""
    from jobs.review.team import issue_token

    click.echo(issue_token(workspace, name))


@review.command()
@click.argument("name")
@click.pass_obj
def revoke(workspace: Workspace, name: str) -> None:
    """End a reviewer's token at once. Their decisions stay."""
    from jobs.review.team import revoke_token

    click.echo(revoke_token(workspace, name))


@review.command()
@click.pass_obj
def reviewers(workspace: Workspace) -> None:
    """List who has a token."""
    from jobs.review.team import list_reviewers

    click.echo(list_reviewers(workspace))


@review.command()
@click.option("--source", help="Needed where more than one source has letters.")
@click.option("--size", type=click.IntRange(1), default=200, show_default=True, help="Stays to add to the audit.")
@click.option("--seed", type=click.IntRange(0), help="To repeat a draw.")
@click.pass_obj
def audit(workspace: Workspace, source: str | None, size: int, seed: int | None) -> None:
    """Draw a random sample for a blind audit, or add to it."""
    from jobs.review.team import draw_sample

    click.echo(draw_sample(workspace, source, size, seed))


COMMANDS = [review]
