"""A hospital's own indicators: each is one SELECT in the workspace's indicators/NAME.sql."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

import duckdb
import polars as pl

import sql
from etl.errors import UserError
from etl.mart.runner import Runner
from etl.mart.steps import indicator_names
from etl.sources.formats.convert import decoded
from etl.store.warehouse import Connection, connect

STAY = ["source", "stay_id"]
ANSWER = {"source": pl.String(), "stay_id": pl.String(), "met": pl.Boolean(), "exclusion": pl.String()}
ANSWERS = pl.Schema({"indicator": pl.String(), **ANSWER, "undetermined": pl.Boolean()})
HEADER = re.compile(r"^\s*--+ *(.*\S)", re.MULTILINE)
DIRECTIONS = ("higher", "lower", "none")
PATIENCE_SECONDS = 120
HELP = "The last results stand. docs/own-indicators.md shows the format."


@dataclass(frozen=True)
class OwnIndicator:
    path: Path
    query: str

    @property
    def name(self) -> str:
        return self.path.stem.lower()

    @property
    def definition(self) -> dict[str, str]:
        """Its row in `indicators`. The first comment is the title; later ones are such as `direction: lower`."""
        comments = HEADER.findall(self.query)
        given = {key.strip().lower(): text.strip() for key, _, text in (each.partition(":") for each in comments[1:])}
        if (direction := given.get("direction", "higher").lower()) not in DIRECTIONS:
            raise self.fault(f"`direction` must be one of {', '.join(DIRECTIONS)}")
        title = comments[0] if comments else self.name
        return {
            "indicator": self.name,
            "direction": direction,
            "title": title,
            "numerator_definition": given.get("numerator", title),
            "denominator_definition": given.get("denominator", f"As indicators/{self.path.name} defines it"),
        }

    def fault(self, cause: str, line: int | None = None) -> UserError:
        first_line = next((at for at, text in enumerate(self.query.splitlines(), 1) if re.match(r"\s*[\w(]", text)), 1)
        return UserError(f"{self.path}, line {line or first_line}: {cause.rstrip('.!')}. {HELP}")


def read_own_indicators(folder: Path) -> list[OwnIndicator]:
    indicators: list[OwnIndicator] = []
    for path in sorted(folder.glob("[!.]*.[sS][qQ][lL]")):
        if (query := decoded(path.read_bytes(), None)) is None:
            raise UserError(f"{path}: this is no text file. Save it as UTF-8.")
        indicator = OwnIndicator(path, query.replace("\r\n", "\n"))
        if not re.fullmatch("[a-z][a-z0-9_-]{0,59}", indicator.name):
            raise UserError(f"{path}: an indicator's name has only letters, digits, - and _. Rename the file.")
        if indicator.name in (*indicator_names(), *(each.name for each in indicators)):
            raise UserError(f"{path}: there is already an indicator of this name. Rename the file.")
        indicators.append(indicator)
    return indicators


def indicator_list(own: Sequence[OwnIndicator]) -> pl.DataFrame:
    shipped = sql.read_list("indicators")
    return pl.concat([shipped, pl.DataFrame([each.definition for each in own], shipped.schema)])


def own_answers(night: Runner, own: Sequence[OwnIndicator]) -> pl.DataFrame:
    """The queries get copies of two tables, in a database of their own that can reach no file."""
    answers = [pl.DataFrame(schema=ANSWERS)]
    if own:
        night.build("af_stays")
        stays = night.con.sql("FROM af_stays").to_arrow_table()
        findings = night.con.sql("FROM findings SEMI JOIN af_stays USING (source, stay_id)").to_arrow_table()
        with connect() as apart:
            apart.register("af_stays", stays)
            apart.register("findings", findings)
            apart.execute("SET python_enable_replacements = false; SET enable_external_access = false")
            apart.execute("SET lock_configuration = true")
            answers += [for_every_stay(each, ask(apart, each), pl.DataFrame(stays.select(STAY))) for each in own]
    return pl.concat(answers)


def ask(apart: Connection, indicator: OwnIndicator) -> pl.DataFrame:
    timer = Timer(PATIENCE_SECONDS, apart.interrupt)
    try:
        timer.start()
        if [each.type for each in apart.extract_statements(indicator.query)] != [duckdb.StatementType.SELECT]:
            raise indicator.fault("the file must hold one SELECT, and nothing else")
        apart.execute(f"EXPLAIN {indicator.query}").fetchall()  # Unlike `sql`, it gives the line of a fault.
        return apart.sql(indicator.query).pl().rename(str.lower)
    except duckdb.InterruptException:
        raise indicator.fault(f"the query took over {PATIENCE_SECONDS} seconds") from None
    except duckdb.Error as error:
        line = re.search(r"^LINE (\d+):", str(error), re.MULTILINE)
        raise indicator.fault(str(error).partition("\n")[0], line and int(line[1])) from None
    finally:
        timer.cancel()


def for_every_stay(indicator: OwnIndicator, rows: pl.DataFrame, stays: pl.DataFrame) -> pl.DataFrame:
    """A stay that the query leaves out is excluded. One without an answer is not met, and undetermined."""
    if missing := [name for name in (*STAY, "met") if name not in rows.columns]:
        raise indicator.fault(f"the query gives no column `{missing[0]}`")
    if rows.schema["met"] != pl.Boolean:
        raise indicator.fault("`met` must be true or false")
    rows = (
        pl.concat([rows, pl.DataFrame(schema=ANSWER)], how="diagonal_relaxed").select(*ANSWER).cast(pl.Schema(ANSWER))
    )
    if rows.select(STAY).is_duplicated().any():
        raise indicator.fault("the query gives a stay more than once. Use EXISTS or GROUP BY with `findings`")
    if rows.join(stays, on=STAY, how="anti").height:
        raise indicator.fault("the query gives a stay that is not in `af_stays`")
    left_out = stays.join(rows, on=STAY, how="anti").with_columns(exclusion=pl.lit("not_selected"))
    met = pl.col("met")
    answers = pl.concat([rows, left_out], how="diagonal")
    return answers.with_columns(
        met.fill_null(False), indicator=pl.lit(indicator.name), undetermined=met.is_null()
    ).select(*ANSWERS)
