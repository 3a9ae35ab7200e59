"""afqi's commands: arguments in, one job called, exit code out. Heavy imports wait until a command needs them."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from jobs.console import VERSION, Workspace, private_by_default, reporting_failures, start_validator, tune_process

PATH = click.Path(path_type=Path)  # The job says what is wrong with a path, with exit code 1.
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
LANGUAGE = click.Choice(["en", "nl", "es", "fr"], case_sensitive=False)
RECIPE = click.Choice(["default", "published", "miller", "rietberg", "oleynik"], case_sensitive=False)
POSITIVE = click.IntRange(min=1)
SEED = click.IntRange(0, 2**31 - 1)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of this file, which is that of use."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        with reporting_failures(), private_by_default():
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"max_content_width": 120})
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="AFQI_HOME",
    default="afqi-home",
    help="The workspace folder.  [env: AFQI_HOME; default: ./afqi-home]",
)
@click.version_option(VERSION, prog_name="afqi")
@click.pass_context
def main(ctx: click.Context, home: Path) -> None:
    """Quality indicators for atrial fibrillation care, from codes and discharge letters."""
    tune_process()
    ctx.obj = Workspace(home.absolute())


# The nightly job.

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
@click.option("--input", "input_path", type=PATH, help="MIMIC's folder, or a table or folder of letters.")
@click.option("--notes", type=PATH, help="MIMIC-IV-Note's folder.")
@click.option("--language", type=LANGUAGE, help="Of the letters, for --source notes.")
@click.option("--name", help="For --source notes.  [default: notes]")
@click.option("--documents", type=PATH, help="The folder of the files that a `file` column names.")
@click.option("--stays", type=PATH, help="A table with one row a stay.")
@click.option("--diagnoses", type=PATH, help="A table of code, by stay_id or by patient_id and date.")
@click.option("--procedures", type=PATH, help="The same, of procedure codes.")
@click.option("--labs", type=PATH, help="The same, of test, value and unit.")
@click.option("--medications", type=PATH, help="The same, of drug. For studies only.")
@click.option("--discharge-medications", type=PATH, help="The same, of drug and daily_mg. Counts for the indicators.")
@click.option("--replace", is_flag=True, help="The input is other data: drop what was loaded of this source.")
@click.option("--moved", is_flag=True, help="The input is the same feed in a new place.")
@accept_volume
@click.pass_obj
def build_cohort(
    workspace: Workspace,
    source: str,
    input_path: Path | None,
    language: str | None,
    name: str | None,
    accept_volume: bool,
    replace: bool,
    moved: bool,
    **paths: Path | None,
) -> None:
    """Load and check a source, and build its cohort. The paths are saved for later runs."""
    if name and (source != "notes" or name in ("mimic", "jessa")):
        raise click.UsageError("--name goes with --source notes, and cannot be mimic or jessa.")
    if language and source == "mimic":
        raise click.UsageError("--language does not go with --source mimic, which is English.")
    if replace and moved:
        raise click.UsageError("Give --replace or --moved, not both.")
    for option, path in paths.items():
        if path and (option == "notes") != (source == "mimic"):
            raise click.UsageError(f"--{option.replace('_', '-')} does not go with --source {source}.")
    from jobs.build_cohort import build_cohort
    from jobs.night import Options

    options = Options(accept_volume or replace, load=(name or source,), replace=replace, moved=moved)
    click.echo(build_cohort(workspace, name or source, {"input": input_path, **paths}, language, options))


@main.command()
@accept_volume
@click.option("--reload", is_flag=True, help="Read every source file again, changed or not.")
@click.pass_obj
def run(workspace: Workspace, accept_volume: bool, reload: bool) -> None:
    """The nightly job: every source, from load to publish. Does only what changed."""
    start_validator()  # It imports while afqi does.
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
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Default: the last change.")
@click.pass_obj
def changes(workspace: Workspace, since: datetime | None) -> None:
    """Why each headline moved: an account from the old figure to the new."""
    from jobs.changes import changes

    click.echo(changes(workspace, since.date() if since else None))


@main.command()
@click.option("--source", required=True, help="The source's name, such as jessa.")
@click.option("--patient", required=True, help="The patient's id in that source.")
@click.option("--in-advance", is_flag=True, help="Accept an id that has not been loaded yet.")
@click.pass_obj
def forget(workspace: Workspace, source: str, patient: str, in_advance: bool) -> None:
    """Erase a patient from the workspace and the published tables, and keep them out of later loads."""
    from jobs.forget import forget

    for text in forget(workspace, source, patient.strip(), in_advance):
        click.echo(text)


@main.command()
@click.argument("file", type=PATH)
@click.option("--language", type=LANGUAGE, help="Of a note that does not show its own. [default: the commonest]")
@click.option("--output", required=True, type=NEW_FILE, help="One row a note: .csv, .parquet or .xlsx.")
@click.option("--mentions", type=NEW_FILE, help="Also write one row a mention, with its offsets and context.")
@click.pass_obj
def annotate(workspace: Workspace, file: Path, language: str | None, output: Path, mentions: Path | None) -> None:
    """Read the notes in FILE: a table with note_id and text, or a folder. Needs no workspace."""
    from jobs.annotate import annotate

    annotate(workspace, file, language, output, mentions)


# Results for people and other programs.


@main.command()
@click.option(
    "--language", type=click.Choice(["en", "nl", "fr"], case_sensitive=False), help="[default: as in afqi.toml]"
)
@click.option("--output", type=NEW_FILE, help="An .html file.  [default: in the workspace's reports/]")
@click.pass_obj
def report(workspace: Workspace, language: str | None, output: Path | None) -> None:
    """Write the quality report: one HTML file, with counts rounded and small ones hidden. Each run does so too."""
    from jobs.report.job import report_on_request

    click.echo(report_on_request(workspace, language, output))


@main.command()
@click.argument(
    "what", type=click.Choice(["indicators", "coding-audit", "care-gaps", "note-nlp"], case_sensitive=False)
)
@click.option("--output", type=NEW_FILE, required=True, help="An .xlsx, .csv or .parquet file.")
@click.option("--source", help="Only this source.  [default: all]")
@click.pass_obj
def export(workspace: Workspace, what: str, output: Path, source: str | None) -> None:
    """Write the indicators, the coding audit, the open care gaps, or the mentions as OMOP NOTE_NLP.

    Small counts are not hidden. The audit and the gaps list patients, and NOTE_NLP holds text from their letters.
    """
    from jobs.export import export

    click.echo(export(workspace, what, output, source))


@main.command()
@click.argument("scheduler", type=click.Choice(["systemd", "cron", "windows"], case_sensitive=False), required=False)
@click.option("--at", type=click.DateTime(["%H:%M"]), metavar="HH:MM", default="04:30", show_default=True)
@click.pass_obj
def schedule(workspace: Workspace, scheduler: str | None, at: datetime) -> None:
    """Print a systemd timer, cron line or Windows task that runs this workspace every night."""
    from jobs.schedule import schedule_text

    click.echo(schedule_text(workspace, scheduler, at.time()))


@main.group(invoke_without_command=True)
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
@click.option("--size", type=POSITIVE, default=200, show_default=True, help="Stays to add to the audit.")
@click.option("--seed", type=click.IntRange(0), help="To repeat a draw.")
@click.option("--withdraw", is_flag=True, help="Take back the unread stays of the last draw instead.")
@click.pass_obj
def audit(workspace: Workspace, source: str | None, size: int, seed: int | None, withdraw: bool) -> None:
    """Draw a random sample for a blind audit, or add to it."""
    from jobs.review.team import draw_sample, withdraw_sample

    click.echo(withdraw_sample(workspace, source) if withdraw else draw_sample(workspace, source, size, seed))


@review.command("log")
@click.option("--patient", metavar="ID", help="Only this patient's stays.")
@click.pass_obj
def openings(workspace: Workspace, patient: str | None) -> None:
    """Print who opened which stay and when (UTC), as CSV."""
    from jobs.review.team import list_openings

    click.echo(list_openings(workspace, patient))


# Models.


def with_options(*options: click.Option) -> Callable[[click.Command], click.Command]:
    def add(command: click.Command) -> click.Command:
        command.params.extend(options)
        return command

    return add


ORIGIN = (
    click.Option(["--data"], type=PATH, help="A table of labelled notes, instead of the warehouse."),
    click.Option(["--label-column"], metavar="HEADER", help="The labels' column in --data.  [default: the task]"),
    click.Option(["--text-column"], metavar="HEADER", help="The notes' column in --data, if its header is unusual."),
    click.Option(["--source"], metavar="NAME", help="Only this source of the warehouse."),
    click.Option(
        ["--labels"],
        type=click.Choice(["codes", "reviews", "rules"]),
        help="Only these labels of the warehouse.  [default: reviews, else codes; for score, else rules]",
    ),
)
DATA_LANGUAGE = click.Option(["--language"], type=LANGUAGE, help="Needed with --data.")


def model_options(repeatable: bool) -> tuple[click.Option, ...]:
    def varied(name: str, meaning: str, kind: object = str) -> click.Option:
        return click.Option([name], type=kind, multiple=repeatable, help=meaning + " Repeatable." * repeatable)

    long_notes = click.Choice(["mentions", "sections", "head", "tail", "head-tail", "segments"])
    return (
        varied("--recipe", "afqi's own, the thesis's (published), or another paper's.", RECIPE),
        varied("--ngrams", "Most words in a TF-IDF term: 2, or 3 as published.", click.IntRange(1, 3)),
        click.Option(["--rule-features/--no-rule-features"], default=True, help="Add the rules' findings to TF-IDF."),
        varied("--encoder", "A short name, a hub name or a folder; by default a clinical one."),
        varied("--long-notes", "What an encoder reads of a long note; by default the mentions.", long_notes),
        varied("--vectors", "A file of pretrained word vectors, instead of training them."),
        varied("--pooling", "How word vectors make a note's vector.", click.Choice(["mean", "tfidf", "sentence"])),
        click.Option(["--epochs"], type=POSITIVE, help="Passes over the data, for a neural model."),
        click.Option(["--learning-rate"], type=click.FloatRange(0, 1, min_open=True), help="For those and XGBoost."),
        click.Option(["--batch-size"], type=POSITIVE, help="Notes a step, for a neural model."),
        click.Option(["--max-tokens"], type=click.IntRange(min=8), help="Tokens that a neural model reads at once."),
        click.Option(["--search-trials"], type=POSITIVE, help="Settings to try, for XGBoost or an encoder."),
        click.Option(["--min-class-size"], type=click.IntRange(min=2), help="Drop smaller classes.  [default: 3]"),
        click.Option(["--seed"], type=SEED, help="For the split and the model.  [default: 0]"),
    )


def take_origin(given: dict) -> dict:
    """Remove the options that say where the examples are."""
    origin = {option.name: given.pop(option.name, None) for option in (*ORIGIN, DATA_LANGUAGE)}
    if origin["data"] and (origin["source"] or origin["labels"]):
        raise click.UsageError("--source and --labels are for the warehouse, and do not go with --data.")
    if not origin["data"] and (origin["label_column"] or origin["text_column"]):
        raise click.UsageError("--label-column and --text-column need --data.")
    return origin


@with_options(*ORIGIN, DATA_LANGUAGE, *model_options(repeatable=False))
@main.command()
@click.argument("task")
@click.option("--name", help="The model's name.  [default: the task, numbered if that is taken]")
@click.option("--replace", is_flag=True, help="Overwrite a model of that name.")
@click.option("--model", metavar="PAIR", help="Such as tfidf+svm.  [default: tfidf+blend; for score, finetuned]")
@click.option("--department", multiple=True, help="Train on this department only, and test on all. Repeatable.")
@click.option(
    "--until", type=click.DateTime(["%Y-%m-%d"]), help="Train on notes up to this day, and test on later ones too."
)
@click.pass_obj
def train(workspace: Workspace, /, task: str, name: str | None, replace: bool, model: str | None, **given: Any) -> None:
    """Train a model for TASK: af, af_type, score or any label column."""
    from jobs import train as job

    origin, until = job.Origin(**take_origin(given)), given.pop("until")
    scope = job.Scope(given.pop("department"), until and until.date())
    click.echo(job.train(workspace, task, origin, scope, pair=model, name=name, overwrite=replace, choices=given))


@with_options(*ORIGIN)
@main.command()
@click.argument("name")
@click.option("--output", type=PATH, help="Also write the figures to this JSON file.")
@click.option("--errors", type=NEW_FILE, help="Also write each wrong answer to this .csv, .parquet or .xlsx file.")
@click.pass_obj
def evaluate(workspace: Workspace, /, name: str, output: Path | None, errors: Path | None, **given: Any) -> None:
    """Show a model's figures beside the rules', on its held-out patients or on others."""
    from jobs import evaluate as job

    click.echo(job.evaluate(workspace, name, job.Origin(**take_origin(given)), output, errors))


@main.command()
@click.argument("name")
@click.argument("file", type=PATH)
@click.option("--output", type=PATH, required=True, help="A .csv, .parquet or .xlsx file.")
@click.option("--text-column", metavar="HEADER", help="The notes' column, if its header is unusual.")
@click.pass_obj
def predict(workspace: Workspace, name: str, file: Path, output: Path, text_column: str | None) -> None:
    """Write a model's label for each note in FILE, with its probability."""
    from jobs import predict as job

    click.echo(job.predict(workspace, name, file, output, text_column))


@main.command()
@click.argument("name", required=False)
@click.option("--force", is_flag=True, help="Even if it is worse than what is in use, or cannot be judged.")
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@click.option("--undo", is_flag=True, help="Take NAME, or else the last promoted model, out of use.")
@click.pass_obj
def promote(workspace: Workspace, name: str | None, force: bool, dry_run: bool, undo: bool) -> None:
    """Put a model into the nightly run, if it is no worse than what is in use."""
    from jobs import promote as job

    if undo and not dry_run:
        click.echo(job.undo(workspace, name))
    elif name and not undo:
        for text in job.promote(workspace, name, force, dry_run):
            click.echo(text)
    else:
        raise click.UsageError("Give a model's NAME, or --undo without --dry-run.")


@with_options(*ORIGIN, DATA_LANGUAGE, *model_options(repeatable=True))
@main.command()
@click.argument("task")
@click.option("--model", metavar="PAIR", multiple=True, help="Repeatable.  [default: the baselines and TF-IDF's four]")
@click.option("--split", type=click.Choice(["folds", "leave-one-out", "date"]), default="folds", show_default=True)
@click.option("--folds", type=click.IntRange(min=2), default=5, show_default=True)
@click.option("--oversample/--no-oversample", default=True, help="Balance each training fold, or fit as `train` does.")
@click.option("--sample", type=POSITIVE, help="Use only so many random examples, for a first look.")
@click.option("--output", type=PATH, help="A folder for the table and chart.  [default: reports/comparison]")
@click.pass_obj
def compare(workspace: Workspace, /, task: str, model: tuple[str, ...], output: Path | None, **given: Any) -> None:
    """Compare models for TASK on the same folds. Run again to resume."""
    from jobs import compare as job

    origin = job.Origin(**take_origin(given))
    design = job.Design(*(given.pop(name) for name in ("split", "folds", "oversample", "sample")))
    click.echo(job.compare(workspace, task, origin, design, pairs=model, output=output, choices=given))


@with_options(*ORIGIN)
@main.command()
@click.argument("name")
@click.argument("file", type=PATH, required=False)
@click.option(
    "--method",
    type=click.Choice(["exact", "shap", "lime", "gradients"]),
    multiple=True,
    help="Repeatable.  [default: all that apply]",
)
@click.option(
    "--note", metavar="ID", multiple=True, help="Explain this note, or this stay of the warehouse. Repeatable."
)
@click.option("--sample", type=POSITIVE, default=20, show_default=True, help="How many notes to explain otherwise.")
@click.option(
    "--variants",
    type=click.IntRange(100, 20_000),
    default=1000,
    show_default=True,
    help="Copies of each note, with words left out, that SHAP and LIME try.",
)
@click.option("--word-lists", type=PATH, help="A TOML file of valid, perhaps valid and wrong words.")
@click.option(
    "--output", type=PATH, help="An .html file, which will hold note text.  [default: explanations/NAME.html]"
)
@click.pass_obj
def explain(
    workspace: Workspace, /, name: str, file: Path | None, word_lists: Path | None, output: Path | None, **given: Any
) -> None:
    """Highlight the words behind a model's answers: for the notes in FILE, in --data, or in the warehouse."""
    origin = take_origin(given)
    if file and any(origin.values()):
        raise click.UsageError("Give either FILE, for notes without labels, or --data or the warehouse's options.")
    from jobs import explain as job

    request = job.Request(given["method"], given["note"], given["sample"], given["variants"])
    click.echo(job.explain(workspace, name, file or job.Origin(**origin), request, word_lists, output))


# Studies.


@main.command()
@click.argument("criteria")
@click.option("--input", "folder", type=PATH, help="A folder of n2c2 XML files, instead of the warehouse.")
@click.option("--output", type=PATH, help="A .csv, .parquet or .xlsx file; with --input, also a folder for n2c2 XML.")
@click.option("--source", metavar="NAME", help="Only this source of the warehouse.")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), help="Count back from this day; ignore later records.")
@click.option("--language", type=LANGUAGE, help="Of --input.  [default: the criteria's, or en]")
@click.option("--baseline", multiple=True, metavar="PAIR", help="Also score a model such as tfidf+svm. Repeatable.")
@click.option("--recipe", type=RECIPE, help="Of the baselines.")
@click.option("--vectors", help="A file of pretrained word vectors, for the baselines.")
@click.option("--train", type=PATH, help="A folder of tagged files to train the baselines on, instead of five folds.")
@click.option("--errors", type=NEW_FILE, help="Also write each answer that differs from its tag to this file.")
@click.pass_obj
def screen(
    workspace: Workspace,
    criteria: str,
    folder: Path | None,
    output: Path | None,
    source: str | None,
    as_of: datetime | None,
    language: str | None,
    baseline: tuple[str, ...],
    train: Path | None,
    errors: Path | None,
    **choices: str | None,
) -> None:
    """Find which patients meet a study's criteria.

    CRITERIA is a TOML file, or a shipped one: n2c2 or af_trial. Results go to mart.eligibility, and are published.
    """
    from jobs.screen import Scoring, screen_files, screen_warehouse

    if folder and source:
        raise click.UsageError("--source is for the warehouse, and cannot go with --input.")
    if not folder and (language or baseline or errors):
        raise click.UsageError("--language, --baseline and --errors need --input.")
    if not baseline and (train or any(choices.values())):
        raise click.UsageError("--recipe, --vectors and --train need --baseline.")
    day = as_of.date() if as_of else None
    if folder:
        texts = screen_files(
            workspace, criteria, folder, language, day, output, Scoring(baseline, choices, train, errors)
        )
    else:
        texts = screen_warehouse(workspace, criteria, source, day, output)
    for text in texts:
        click.echo(text)


@main.command()
@click.option("--source", help="Only this source.  [default: each of them]")
@click.option("--gold", type=PATH, help="Your own labels: a table of patient_id and label (1, 0).")
@click.option("--learner", type=click.Choice(["xgboost", "tabpfn"], False), default="xgboost", show_default=True)
@click.option("--seed", type=SEED, default=0, show_default=True, help="Of folds and models.")
@click.pass_obj
def progression(workspace: Workspace, source: str | None, gold: Path | None, learner: str, seed: int) -> None:
    """Study whose AF comes back: onset cohort, features, labels, models and each patient's risk."""
    from jobs.progression import progression

    for text in progression(workspace, source, gold, learner, seed):
        click.echo(text)


if __name__ == "__main__":
    main()
