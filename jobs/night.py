"""The nightly job: load, check, read, build the mart, check, commit, publish."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import duckdb
import polars as pl

from etl.errors import NeedsAttention, UserError, safe_message
from etl.fingerprint import code_fingerprint, fingerprint
from etl.mart.build import build_mart, kept, prepare, steps_version
from etl.mart.runner import Runner
from etl.mart.scope import Scope
from etl.mart.update import update_mart
from etl.progress import log
from etl.settings import Settings, load_settings
from etl.sources.feeds import accept_move, drop_source
from etl.sources.load import Load, load_source
from etl.store import history
from etl.store.audits import Audits
from etl.store.cache import files_version
from etl.store.forgotten import read_forgotten
from etl.store.history import CheckResult, Run
from etl.store.rebuilds import start_over
from etl.store.reviews import Reviews
from etl.store.status import update_status
from etl.store.warehouse import Connection, get_meta, open_warehouse, scalar, set_meta, transaction
from etl.validation.tables import add_validation
from etl.workspace import Workspace
from expectations.freshness import check_freshness
from expectations.nightly import check_loaded, check_results
from expectations.validator_process import start_validator
from jobs.erasing import open_erased_warehouse
from jobs.publishing import publish_night
from jobs.reading import Readers
from jobs.summary import headline_table, leave_status
from models.nightly import in_use
from models.promotions import Promotion


@dataclass(frozen=True)
class Options:
    accept_volume: bool = False
    reload: bool = False
    load: tuple[str, ...] | None = None  # Only these sources; the others stand as they are.
    replace: bool = False  # Drop what was loaded of them.
    moved: bool = False  # Their input is the same feed in a new place.


@dataclass(frozen=True)
class Preview:
    headlines: pl.DataFrame
    af_stays: pl.DataFrame


def run_night(workspace: Workspace, options: Options) -> Iterator[str]:
    """Yields what to print, which comes before any NeedsAttention."""
    with workspace.locked(), night(workspace, None, "run", options) as (con, readers, run):
        problems = [str(check) for check in run.checks if check.failed and check.table_name == "feed"]
        problems += publish_night(con, readers)
        yield headline_table(con)
        if problems:
            raise NeedsAttention("\n".join(problems))


@contextmanager
def night(
    workspace: Workspace, given: Settings | None, command: str, options: Options
) -> Iterator[tuple[Connection, Readers, Run]]:
    """Bring the warehouse up to date, all or nothing, and hand it over to `tidy`. The caller holds the lock."""
    update_status(workspace, state="running", since=history.now(), problem=None)
    try:
        start_validator()
        settings = given or load_settings(workspace)
        if not settings.sources:
            raise UserError(
                f"{workspace.settings_file}: no source is configured. Add one with `afqi build-cohort --source ...`."
            )
        with open_erased_warehouse(workspace, settings) as con:
            run = history.start_run(con, command, list(settings.sources))
            try:
                readers = Readers.of(workspace, settings, in_use(workspace))
                with transaction(con):
                    update_warehouse(con, run, readers, options)
            except BaseException:
                with suppress(duckdb.Error):
                    with transaction(con):
                        history.record_run(con, run, "failed")
                        history.copy_history_to_mart(con)
                    leave_status(con, workspace, settings, run)
                raise
            leave_status(con, workspace, settings, run)
            yield con, readers, run
    except BaseException as error:
        with suppress(OSError):
            state = "needs_attention" if isinstance(error, NeedsAttention) else "failed"
            update_status(workspace, state=state, since=history.now(), problem=safe_message(error))
        raise
    update_status(workspace, state="ok", since=history.now())


def update_warehouse(con: Connection, run: Run, readers: Readers, options: Options) -> None:
    workspace, settings = readers.workspace, readers.settings
    has_its_files = get_meta(con, "note_files") == files_version(workspace)
    if options.reload:
        con.execute("UPDATE state.files SET signature = ''")
    for name in options.load or ():
        if options.replace:
            drop_source(con, name)
            start_over(con)
        elif options.moved:
            accept_move(con, name)
    wanted = settings.sources if options.load is None else options.load
    loads = {
        name: load_source(con, workspace, source) if name in wanted else Load()
        for name, source in settings.sources.items()
    }
    before = {name: history.last_totals(con, name) for name in loads}
    for name, source in settings.sources.items():
        run.sources[name] = history.totals(con, name) | {
            "files_read": loads[name].files_read,
            "notes_read": 0,
            "af_stays": before[name].get("af_stays"),
            "rule_version": readers.rule_version(source.language),
            "models": None,
        }
    inputs, reviews = inputs_version(readers), Reviews(workspace).version()
    same_inputs = get_meta(con, "mart_inputs") == inputs
    changed = any(load.changed for load in loads.values()) or not same_inputs or get_meta(con, "reviews") != reviews
    if changed:
        for name, load in loads.items():
            enforce(run, check_loaded(con, name, run.sources[name], before[name], load, options.accept_volume))
        rebuild_mart(con, run, readers, everyone=options.reload or not (same_inputs and has_its_files))
        for name in loads:
            enforce(run, check_results(con, name, run.sources[name], before[name]))
        set_meta(con, "mart_inputs", inputs)
        set_meta(con, "reviews", reviews)
        set_meta(con, "mart_version", fingerprint(run.run_id, run.started_at, inputs))
    else:
        log.info("nothing has changed since the last run")
        run.checks = history.standing_checks(con)
    for name, totals in run.sources.items():
        languages = scalar(con, "SELECT list(DISTINCT letter_language) FROM mart.stay_notes WHERE source = ?", name)
        used = (f"{model.task}: {model.name}" for model in readers.models if model.language in (languages or ()))
        totals["models"] = ", ".join(used) or None
    run.checks += [
        check_freshness(source, run.sources[name]["newest_data_at"]) for name, source in settings.sources.items()
    ]
    history.record_run(con, run, "done" if changed else "unchanged")
    if changed:
        history.record_headlines(con)
    history.copy_history_to_mart(con)


def rebuild_mart(con: Connection, run: Run, readers: Readers, everyone: bool) -> None:
    workspace, settings, own = readers.workspace, readers.settings, readers.own_indicators

    def read(notes: str) -> dict[str, pl.DataFrame]:
        inputs, fresh = readers.read(con, notes)
        con.register("fresh_texts", fresh.to_arrow())
        log.info("building the indicators")
        return inputs

    mart = Runner(
        con,
        rule_versions=[{"source": name, "version": totals["rule_version"]} for name, totals in run.sources.items()],
        model_version=models_version(readers),
        cohort_version=fingerprint(settings.cohort),
    )
    audit = Audits(workspace).items()
    prepare(mart, settings, run.run_id, given_to_the_mart(readers, audit), own)
    update_mart(Scope(mart, everyone), run.run_id, read, own)
    add_validation(mart, workspace, audit)
    for name, totals in run.sources.items():
        totals["af_stays"] = scalar(con, "SELECT count(*) FROM mart.scores WHERE source = ?", name)
        totals["notes_read"] = scalar(
            con, "SELECT count(*) FROM core.notes SEMI JOIN fresh_texts USING (text_hash) WHERE source = ?", name
        )


def given_to_the_mart(readers: Readers, audit: pl.DataFrame) -> dict[str, pl.DataFrame]:
    decisions = Reviews(readers.workspace).decisions()
    return readers.lists | {"decisions": decisions, "audited_stays": audit.select("source", "stay_id")}


def models_version(readers: Readers) -> str:
    return fingerprint([(each.name, each.version, each.overrules) for each in readers.models])


def inputs_version(readers: Readers) -> str:
    """Of all that the mart depends on, but for the loaded rows and the reviews."""
    settings, erased = readers.settings, read_forgotten(readers.workspace).text
    steps = steps_version(*kept("private", "published"), "new_changes", "auditable_stays", "validated_findings")
    code = code_fingerprint("etl/mart/*.py", "etl/validation/*.py", "jobs/reading.py")
    rules = [*map(readers.rule_version, readers.rule_versions), *(each.definition for each in readers.own_indicators)]
    return fingerprint(list(settings.sources), settings.cohort, rules, steps, code, models_version(readers), erased)


def enforce(run: Run, results: list[CheckResult]) -> None:
    run.checks += results
    failed = [result for result in results if result.failed]
    for result in failed:
        if result.severity == "warn":
            log.warning("%s", result)
    if blocking := [str(result) for result in failed if result.severity == "block"]:
        raise UserError("\n".join([*blocking, "Nothing was changed: the last results stand."]))


def preview(workspace: Workspace, *on_trial: Promotion) -> Preview:
    """The results as they would be with these promotions: the last night's, if they stand. Changes only the cache."""
    settings = load_settings(workspace)
    readers = Readers.of(workspace, settings, in_use(workspace, *on_trial))
    with (
        workspace.locked(),
        open_warehouse(workspace, settings.compute) as con,
        transaction(con, keep=False),
    ):
        built_from = get_meta(con, "mart_inputs"), get_meta(con, "reviews")
        if built_from != (inputs_version(readers), Reviews(workspace).version()):
            mart, own = Runner(con), readers.own_indicators
            prepare(mart, settings, 0, given_to_the_mart(readers, Audits(workspace).items()), own)
            mart.give(**readers.read(con, "core.notes")[0])
            build_mart(mart, ["headlines"], own)
        af_stays = con.sql("SELECT source, stay_id FROM mart.stay_summary WHERE af").pl()
        return Preview(con.table("mart.headlines").pl(), af_stays)
