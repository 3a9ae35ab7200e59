"""afqi.toml: what a hospital can set. Secrets come from the environment."""

import re
import shutil
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from zoneinfo import available_timezones

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from etl.errors import UserError
from etl.files import replacing
from etl.workspace import QUERIES, Workspace

TEMPLATE = Path(__file__).with_name("settings_template.toml")
SOURCE_NAME = r"[a-z][a-z0-9_-]{0,39}"
DEFAULTS_BY_NAME: dict[str, dict[str, Any]] = {
    "mimic": {"language": "en", "max_age_days": 0, "mirror": True, "doac_label": "us"},  # A release, not a feed.
    "jessa": {"language": "nl", "all_cardiology": True},
}
FEED_MAX_AGE_DAYS = 14
TIME_ZONES = {"nl": "Europe/Brussels", "fr": "Europe/Brussels", "es": "Europe/Madrid"}
SHORTEST_INNER_NAME = 6

Size = Annotated[str, Field(pattern=r"(?i)^\d+(\.\d+)? ?[MG]i?B$")]
ExportColumn = Literal[
    "note_id", "patient_id", "stay_id", "admission_date", "discharge_date", "note_date", "birth_date", "age", "sex",
    "department", "died", "death_date", "weight_kg", "text", "file", "note_type", "note_status", "version", "af_label",
    "icd_codes", "procedure_codes",
]  # fmt: skip
OtherTable = Literal["stays", "diagnoses", "procedures", "labs", "medications", "discharge_medications"]
PATH_SETTINGS = ("notes", "documents", *get_args(OtherTable))
ReportLanguage = Literal["en", "nl", "fr"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Query(Section):
    query: Annotated[str, Field(min_length=1)]
    database: str  # The name of the environment variable that holds its address.

    @field_validator("database")
    @classmethod
    def no_secret(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("name the environment variable that holds the address, and keep the address out of here")
        return name


class Source(Section):
    name: str
    input: Path
    language: Literal["en", "nl", "es", "fr"]
    notes: Path | None = None
    documents: Path | None = None
    stays: Path | None = None
    diagnoses: Path | None = None
    procedures: Path | None = None
    labs: Path | None = None
    medications: Path | None = None
    discharge_medications: Path | None = None
    columns: dict[ExportColumn, str] = {}
    table_columns: dict[OtherTable, dict[str, str]] = Field({}, exclude=True)  # The tables under `columns`.
    note_types: dict[str, Literal["discharge", "addendum", "consultation", "other"]] = {}
    note_statuses: dict[str, Literal["draft", "final", "cancelled"]] = {}
    lab_tests: dict[str, str] = {}
    time_zone: str | None = None
    mirror: bool | None = None
    day_first: bool | None = None
    m_is_female: bool | None = None
    encoding: Literal["utf-8", "utf-16", "cp1252", "cp850", "mac-roman", "iso-8859-15"] | None = None
    max_age_days: Annotated[float, Field(ge=0)] = FEED_MAX_AGE_DAYS
    all_cardiology: bool = False
    code_system: Literal["icd10cm", "icd10who"] | None = None
    doac_label: Literal["eu", "us"] = "eu"
    groups: list[str] = []
    queries: dict[str, Query] = Field({}, exclude=True)  # By setting, whose path is then where the rows are put.
    feed: str = Field("", exclude=True)  # The input as it is written, which stays the same when a link in it changes.

    @model_validator(mode="before")
    @classmethod
    def with_derived_values(cls, given: dict[str, Any]) -> dict[str, Any]:
        derived: dict[str, Any] = {"time_zone": given.get("time_zone", TIME_ZONES.get(str(given.get("language"))))}
        derived["feed"] = str(given.get("input"))
        queries = {key: given[key] for key in ("input", *get_args(OtherTable)) if isinstance(given.get(key), dict)}
        if queries and given.get("name") == "mimic":
            raise ValueError("MIMIC is read from its files. Give a query to a source of another name")
        derived |= {key: Path(QUERIES, f"{key}-query.parquet") for key in queries} | {"queries": queries}
        if "input" in queries:
            derived["feed"] = f"the database in {queries['input'].get('database')}"
        if isinstance(columns := given.get("columns"), dict):
            derived["table_columns"] = {name: each for name, each in columns.items() if isinstance(each, dict)}
            derived["columns"] = {name: each for name, each in columns.items() if not isinstance(each, dict)}
        return given | derived

    @field_validator("time_zone")
    @classmethod
    def known_zone(cls, zone: str | None) -> str | None:
        if zone and zone not in TIME_ZONES.values() and zone not in available_timezones():
            raise ValueError("no such time zone; write it as in Europe/Brussels")
        return zone

    @field_validator("groups")
    @classmethod
    def new_dimensions(cls, groups: list[str]) -> list[str]:
        """Under one name, a stay would count twice."""
        if taken := sorted({"all", "department", "sex", "age_band"}.intersection(groups)):
            raise ValueError(f"the indicators are already split by {taken[0]}; leave it out, or rename the column")
        return groups

    def named_columns(self, role: str) -> dict[str, str]:
        tables: dict[Any, Any] = {"letters": self.columns, **self.table_columns}
        return tables.get(role, {})


class Cohort(Section):
    af_codes: Literal["all", "i48"] = "all"
    af_from: Literal["either", "codes", "text"] = "either"
    cardiology_departments: list[str] = [
        "cardio", "card", "kardio", "hart", "heart", "coronar", "cmed", "csurg", "ccu", "arritmi", "ritme",
    ]  # fmt: skip

    @property
    def cardiology_pattern(self) -> str:
        """A short name must start a word, so that "ccu" does not find "occupational"."""
        names = [
            r"\b" * (len(name) < SHORTEST_INNER_NAME) + re.escape(name.lower()) for name in self.cardiology_departments
        ]
        return "|".join(names) or "$a"  # Which nothing matches.


class Publish(Section):
    folder: Path = Path("published")
    readable_by: Literal["owner", "group", "everyone"] = "owner"
    postgres: bool = False
    postgres_schema: Annotated[str, Field(min_length=1, max_length=63)] = "afqi"


class Report(Section):
    language: ReportLanguage = "en"
    title: str = ""
    min_count: Annotated[int, Field(ge=0)] = 5


class Compute(Section):
    memory: Size | None = None
    memory_limit: Size | None = None  # DuckDB's share of it.
    ray_address: str | None = None


class Settings(Section):
    sources: dict[str, Source] = {}
    cohort: Cohort = Cohort()
    publish: Publish = Publish()
    report: Report = Report()
    compute: Compute = Compute()

    @field_validator("sources", mode="before")
    @classmethod
    def with_defaults_by_name(cls, sources: Any) -> Any:
        if not isinstance(sources, dict) or not all(isinstance(source, dict) for source in sources.values()):
            raise ValueError("give each source a table of its own, such as [sources.jessa]")
        return {name: source_defaults(name) | source | {"name": name} for name, source in sources.items()}


def source_defaults(name: str) -> dict[str, Any]:
    if not re.fullmatch(SOURCE_NAME, name):
        raise ValueError(f"{name!r} is no name for a source: use lower-case letters, digits, - and _")
    return DEFAULTS_BY_NAME.get(name, {})


def load_settings(workspace: Workspace) -> Settings:
    return parse_settings(workspace, settings_text(workspace))


def settings_text(workspace: Workspace) -> str:
    path = workspace.settings_file if workspace.settings_file.exists() else TEMPLATE
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise UserError(f"{path}: this file is not UTF-8. Save it as UTF-8.") from None


def parse_settings(workspace: Workspace, text: str) -> Settings:
    path = workspace.settings_file
    try:
        settings = Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}. Write a Windows path in single quotes: input = 'D:\\export'") from None
    except ValidationError as error:
        raise UserError("\n".join(f"{path}: {describe(fault)}." for fault in error.errors())) from None
    sources = {name: anchored(source, workspace) for name, source in settings.sources.items()}
    return settings.model_copy(update={"sources": sources, "publish": anchored(settings.publish, workspace)})


def describe(fault: Any) -> str:
    place = ".".join(str(step) for step in fault["loc"] if step not in ("[key]", "queries"))
    cause = "no such setting; check its spelling" if fault["type"] == "extra_forbidden" else fault["msg"]
    return f"{place}: {cause.removeprefix('Value error, ')}"


def anchored(section: Section, workspace: Workspace) -> Any:
    """Relative paths start at the workspace, since a scheduler's working folder may be anywhere."""
    paths = {key: (workspace.home / value.expanduser()).resolve() for key, value in section if isinstance(value, Path)}
    return section.model_copy(update=paths)


def with_source(workspace: Workspace, name: str, given: dict[str, str], without: Iterable[str] = ()) -> str:
    """The text of afqi.toml with a source's values set, and the user's comments kept."""
    import tomlkit

    text = settings_text(workspace)
    parse_settings(workspace, text)
    document = tomlkit.parse(text)
    sources = document.setdefault("sources", tomlkit.table(is_super_table=True))
    source = sources.setdefault(name, tomlkit.table())
    for key in (set(without) & set(source)) - set(given):
        del source[key]
    source.update(given)
    return tomlkit.dumps(document)


def save_settings(workspace: Workspace, text: str) -> None:
    with replacing(workspace.settings_file) as draft:
        draft.write_text(text, encoding="utf-8")
        if workspace.settings_file.exists():
            shutil.copymode(workspace.settings_file, draft)
