"""The reader's version. A change to what its code, rules or lists mean makes a new one, so no reading goes stale."""

from pathlib import Path

from etl.concepts.library import load_library
from etl.fingerprint import code_fingerprint, files_fingerprint, fingerprint
from etl.text.concept_terms import concept_rules, nightly_concepts
from sql import list_path

FOLDER = Path(__file__).parent
LANGUAGES = ("en", "nl", "es", "fr")


def rule_files(language: str, own_rules: Path | None = None) -> list[Path]:
    """The rules that all languages share, then the language's, then the hospital's."""
    files = [file for name in ("all", language) for file in sorted((FOLDER / "languages" / name).glob("*.toml"))]
    if own_rules is not None and (own := own_rules / f"{language}.toml").is_file():
        files.append(own)
    return files


def reader_version(language: str, own_rules: Path | None = None) -> str:
    lists = map(list_path, ("labs", "lab_units"))
    library = load_library(own_rules)
    concepts = concept_rules(library, nightly_concepts(library), language)
    files = files_fingerprint([*lists, *rule_files(language, own_rules)])
    return fingerprint(concepts, code_fingerprint("etl/text/**/*.py"), files)
