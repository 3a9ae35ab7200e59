"""The reader's version. A change to what its code, rules or lists mean makes a new one, so no reading goes stale."""

from pathlib import Path
from typing import get_args

from etl.concepts.library import load_library
from etl.concepts.schema import Language
from etl.fingerprint import code_fingerprint, files_fingerprint, fingerprint
from etl.text.concept_terms import concept_rules, nightly_concepts
from sql import FOLDER as SQL_FOLDER
from sql import list_path

FOLDER = Path(__file__).parent
SCORE_POINTS = SQL_FOLDER / "findings" / "score_points.sql"  # A stated score is checked against it.
LANGUAGES: tuple[Language, ...] = get_args(Language)


def rule_files(language: str, own_rules: Path | None = None) -> list[Path]:
    """The rules that all languages share, then the language's, then the hospital's."""
    files = [file for name in ("all", language) for file in sorted((FOLDER / "languages" / name).glob("*.toml"))]
    if own_rules is not None and (own := own_rules / f"{language}.toml").is_file():
        files.append(own)
    return files


def reader_version(language: str, own_rules: Path | None = None) -> str:
    """Any letter may be in any language, so all their rules count. `language` is the default."""
    library = load_library(own_rules)
    concepts = [concept_rules(library, nightly_concepts(library), each) for each in LANGUAGES], library.events
    shipped = sorted([*FOLDER.rglob("*.toml"), *FOLDER.rglob("*.csv")])  # The second opinion's weights too.
    own = [path for each in LANGUAGES for path in rule_files(each, own_rules) if path not in shipped]
    files = files_fingerprint([*map(list_path, ("labs", "lab_units")), SCORE_POINTS, *shipped, *own])
    return fingerprint(language, concepts, [path.name for path in own], code_fingerprint("etl/text/**/*.py"), files)
