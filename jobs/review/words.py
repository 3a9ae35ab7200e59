"""The page's language. Numbers, indicators and the audit's verdict are worded as in the report."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from flask import request

from jobs.report.words import Words as ReportWords

LANGUAGES = {"en": "English", "nl": "Nederlands", "fr": "Français"}
LANGUAGE_COOKIE = "afqi-language"


@dataclass(frozen=True)
class Words:
    language: str
    text: dict[str, Any]
    report: ReportWords

    def title(self, field: str) -> str:
        return self.text["questions"][field][0]

    def hint(self, field: str) -> str:
        return "".join(self.text["questions"][field][1:])

    def reason(self, name: str) -> str:
        """The reader's own doubts are named for a field, and then a cause."""
        field, _, cause = name.rpartition("_")
        about = self.title(field) if field in self.text["questions"] else self.text["doubted"].get(field)
        wording = self.text["causes"].get(cause, self.text["causes"]["unclear"])
        return self.text["reasons"].get(name) or wording.format(finding=about or self.text["doubted"]["letter"])

    def answer(self, field: str, value: str | None) -> str:
        answers = self.text["answers"]
        if value is None:
            return answers["unknown"]
        if bound := re.fullmatch(r"([<>])(\d)", value):
            return answers[bound[1]].format(int(bound[2]) + (1 if bound[1] == ">" else -1))
        as_it_is = value.capitalize().replace(".", self.report.text["separators"][1])
        return answers.get(f"{field} {value}") or answers.get(value, as_it_is)


@cache
def words_in(language: str) -> Words:
    text = tomllib.loads((Path(__file__).with_name("words") / f"{language}.toml").read_text(encoding="utf-8"))
    return Words(language, text, ReportWords.of(language, 0))


def words() -> Words:
    """In the language that the reviewer chose, or else the browser's."""
    chosen = request.cookies.get(LANGUAGE_COOKIE, "")
    return words_in(chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES) or "en")


def say(key: str, **values: object) -> str:
    return words().text[key].format(**values)
